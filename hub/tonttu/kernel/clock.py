"""The one clock. Nothing else reads the time or sets a timer, so tests can move it."""

import asyncio
import heapq
import itertools
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from contextvars import Context

Undo = Callable[[], object]

JUMP_CHECK_SECONDS = 10.0

_LOG = logging.getLogger(__name__)


class Clock:
    """Callbacks run outside any span: time passing has no cause."""

    def now(self) -> float:
        """Seconds since 1970. It can jump, as a Pi's does once it reaches the network."""
        return time.time()

    def monotonic(self) -> float:
        return time.monotonic()

    def call_later(self, seconds: float, callback: Callable[[], object]) -> Undo:
        """After a duration, whatever happens to the time of day."""
        return asyncio.get_running_loop().call_later(seconds, callback, context=Context()).cancel

    def call_at(self, when: float, callback: Callable[[], object]) -> Undo:
        """At a time of day and never before it. A jump is noticed within `JUMP_CHECK_SECONDS`."""

        cancel: Undo

        def arm() -> Undo:
            remaining = when - self.now()
            # The loop rounds to milliseconds, and would spin on less.
            return self.call_later(min(max(remaining, 0.001), JUMP_CHECK_SECONDS), check)

        def check() -> None:
            nonlocal cancel
            if self.now() >= when:
                callback()
            else:
                cancel = arm()

        cancel = arm()
        return lambda: cancel()

    async def sleep(self, seconds: float) -> None:
        woken = asyncio.Event()
        cancel = self.call_later(seconds, woken.set)
        try:
            await woken.wait()
        finally:
            cancel()

    async def instant(self, work: Awaitable[object]) -> None:
        """Await brief real work, such as a write. A manual clock does not move on without it."""
        await work

    @asynccontextmanager
    async def timeout(self, seconds: float | None) -> AsyncIterator[asyncio.Timeout]:
        """As `asyncio.timeout`, on this clock."""
        async with asyncio.timeout(None) as limit:
            if seconds is None:
                yield limit
                return
            cancel = self.call_later(seconds, lambda: limit.reschedule(0))
            try:
                yield limit
            finally:
                cancel()


class ManualClock(Clock):
    """Stands still until it is moved. For tests and rehearsals."""

    def __init__(self, start: float) -> None:
        self._now = start
        self._jumped = 0.0
        self._working = 0
        self._worked = 0
        self._numbers = itertools.count()
        self._timers: list[tuple[float, int]] = []
        self._pending: dict[int, tuple[Callable[[], object], bool]] = {}

    def now(self) -> float:
        return self._now

    def monotonic(self) -> float:
        return self._now - self._jumped

    def call_later(self, seconds: float, callback: Callable[[], object]) -> Undo:
        return self._schedule(self._now + seconds, callback, time_of_day=False)

    def call_at(self, when: float, callback: Callable[[], object]) -> Undo:
        return self._schedule(when, callback, time_of_day=True)

    def _schedule(self, when: float, callback: Callable[[], object], time_of_day: bool) -> Undo:
        number = next(self._numbers)
        heapq.heappush(self._timers, (when, number))
        self._pending[number] = callback, time_of_day
        return lambda: self._pending.pop(number, None)

    @property
    def timer_count(self) -> int:
        return len(self._pending)

    def run_next(self, until: float) -> bool:
        """Move to the next timer and run it. With none due by `until`, move there and say no."""
        while self._timers and self._timers[0][0] <= until:
            when, number = heapq.heappop(self._timers)
            if timer := self._pending.pop(number, None):
                self._now = max(self._now, when)
                try:
                    Context().run(timer[0])
                except Exception:
                    _LOG.exception("A timer failed")
                return True
        self._now = max(self._now, until)
        return False

    async def advance(self, seconds: float) -> None:
        """Let time pass. What each timer sets off runs before the next timer does."""
        until = self._now + seconds
        await self.rest()
        while self.run_next(until):
            await self.rest()

    async def jump(self, seconds: float) -> None:
        """Set the time of day, forward or back, with no time passing."""
        self._now += seconds
        self._jumped += seconds
        self._timers = [
            (when if self._pending[number][1] else when + seconds, number)
            for when, number in self._timers
            if number in self._pending
        ]
        heapq.heapify(self._timers)
        await self.advance(0)

    async def instant(self, work: Awaitable[object]) -> None:
        self._working += 1
        try:
            await work
        finally:
            self._working -= 1
            self._worked += 1

    async def rest(self) -> None:
        """Settle, and wait for what was passed to `instant`."""
        while True:
            worked = self._worked
            await self.settle()
            if self._working:
                await asyncio.sleep(0.001)
            elif self._worked == worked:  # work that ended meanwhile has had too few turns since
                return

    @staticmethod
    async def settle() -> None:
        """Give tasks that wait only for each other enough turns to finish."""
        for _ in range(50):
            await asyncio.sleep(0)
