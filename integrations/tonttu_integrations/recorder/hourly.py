"""One sensor's hour, boiled down to a row."""

import math
from dataclasses import dataclass

from tonttu.integration import State

HOUR = 3600

# A meter that falls by less than this has jittered; by more, it has started again from zero.
_RESET_BELOW = 0.9


def reading(state: State | None) -> float | None:
    try:
        value = float(state.state) if state else math.nan
    except ValueError:
        return None
    return value if math.isfinite(value) else None


class Gauge:
    """A measurement: its least, its greatest, and its mean over the time that it was known."""

    def __init__(self, start: float, state: State | None) -> None:
        self._since, self._value = start, reading(state)
        self._area = self._seconds = 0.0
        self._low, self._high = math.inf, -math.inf

    def add(self, time: float, state: State | None) -> None:
        if self._value is not None:
            self._area += self._value * (time - self._since)
            self._seconds += time - self._since
            self._low, self._high = min(self._low, self._value), max(self._high, self._value)
        self._since, self._value = time, reading(state)

    def close(self, end: float) -> dict[str, float] | None:
        self.add(end, None)
        if not self._seconds:
            return None
        return {"mean": self._area / self._seconds, "min": self._low, "max": self._high}


@dataclass(slots=True)
class Meter:
    """A total: its last reading, and all that it has counted since it was first seen."""

    only_rises: bool
    state: float | None = None
    sum: float = 0.0
    last_reset: object = None

    def add(self, time: float, state: State | None) -> None:
        if state is None or (value := reading(state)) is None:
            return
        last_reset = state.attributes.get("last_reset")
        if self.state is not None:
            if self.only_rises:
                was_reset = value < self.state * _RESET_BELOW
            else:
                was_reset = self.last_reset not in (None, last_reset)
            self.sum += value if was_reset else value - self.state
        self.state, self.last_reset = value, last_reset

    def close(self, end: float) -> dict[str, float] | None:
        return None if self.state is None else {"state": self.state, "sum": self.sum}
