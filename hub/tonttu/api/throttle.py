"""The limit on failed logins."""

from tonttu.kernel.clock import Clock

MAX_FAILURES = 5
WINDOW_SECONDS = 300.0
MAX_KEYS = 10_000


class Throttle:
    """An attempt counts as failed from its start, so that many at once gain nothing."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._failures: dict[str, list[float]] = {}

    def attempt(self, *keys: str) -> float:
        """0 if the attempt may go ahead, or else the seconds until one may."""
        now = self._clock.monotonic()
        recent = {
            key: [time for time in self._failures.get(key, ()) if now - time < WINDOW_SECONDS]
            for key in keys
        }
        if blocked := [times[0] for times in recent.values() if len(times) >= MAX_FAILURES]:
            return max(blocked) + WINDOW_SECONDS - now
        for key, times in recent.items():
            self._failures.pop(key, None)
            self._failures[key] = [*times, now]
        while len(self._failures) > MAX_KEYS:
            del self._failures[next(iter(self._failures))]
        return 0.0

    def succeeded(self, *keys: str) -> None:
        """Take back this one attempt. Signing in as oneself does not clear guesses at others."""
        for key in keys:
            if times := self._failures.get(key):
                times.pop()
