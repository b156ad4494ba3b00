"""Drives a stage through the history, as fast as its rules can follow."""

import asyncio
import itertools
import threading
from collections.abc import Callable, Collection, Iterator
from contextvars import Context
from dataclasses import dataclass
from typing import Any

from tonttu.automation.mentions import Mentions
from tonttu.automation.rehearsal.stage import LOOK_AHEAD, Setting, Stage
from tonttu.ports.history import Recorded

MAX_TRIES = 8
"""With only the entities that the rules are known to read. After that, all are replayed."""


@dataclass(frozen=True, slots=True)
class Period:
    start: float
    end: float
    changes: Callable[[Collection[str] | None], Iterator[list[Recorded]]]
    given_up: threading.Event


class _Loop(asyncio.SelectorEventLoop):
    """Counts what is scheduled, and so knows when every run has come to a wait."""

    scheduled = 0

    def call_soon(self, *arguments: Any, **options: Any) -> asyncio.Handle:  # type: ignore[override]
        self.scheduled += 1
        return super().call_soon(*arguments, **options)


def replay(setting: Setting, period: Period) -> Stage:
    """It blocks. It begins again whenever a rule turns out to read an entity that it left out."""
    configs: list[Any] = [*setting.draft.automations.values(), *setting.draft.scripts.values()]
    wanted: set[str] | None = Mentions.of([one.node for one in configs]).entity_ids
    loop = _Loop()
    with asyncio.Runner(loop_factory=lambda: loop) as runner:
        for tries in itertools.count(1):
            stage = Stage(setting, period.start)
            runner.run(_Player(loop, stage, period, wanted).play(), context=Context())
            needs = stage.needed
            if wanted is None or _covers(wanted, needs) or period.given_up.is_set():
                break
            wanted = None if needs is None or tries == MAX_TRIES else wanted | needs
    return stage


def _covers(wanted: set[str] | None, needed: set[str] | None) -> bool:
    return wanted is None or (needed is not None and needed <= wanted)


class _Player:
    def __init__(self, loop: _Loop, stage: Stage, period: Period, wanted: set[str] | None) -> None:
        self._loop = loop
        self._stage = stage
        self._period = period
        self._wanted = wanted

    async def play(self) -> None:
        stage = self._stage
        try:
            stage.begin()
            await self._settle()
            for batch in () if self._must_end() else self._period.changes(self._wanted):
                stage.upcoming.extend(batch)
                await self._go_on(keep=LOOK_AHEAD)
                if self._must_end():
                    return
            if not self._must_end():
                await self._go_on(keep=0)
        finally:
            await stage.end()

    def _must_end(self) -> bool:
        return not _covers(self._wanted, self._stage.needed) or self._period.given_up.is_set()

    async def _go_on(self, keep: int) -> None:
        """Until `keep` changes are left. With none to keep, until the end."""
        stage, loop, upcoming = self._stage, self._loop, self._stage.upcoming
        while (len(upcoming) > keep or not keep) and not self._period.given_up.is_set():
            before = loop.scheduled
            if not stage.clock.run_next(upcoming[0].time if upcoming else self._period.end):
                if not upcoming:
                    return
                stage.apply(upcoming.popleft())
            if loop.scheduled != before:
                await self._settle()

    async def _settle(self) -> None:
        while not self._period.given_up.is_set():
            before = self._loop.scheduled
            await asyncio.sleep(0)
            if self._loop.scheduled == before + 1:  # only this task's own next step
                return
