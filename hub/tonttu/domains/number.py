"""A value on a scale."""

import math
from collections.abc import Callable

import voluptuous as vol

from tonttu.config import values
from tonttu.domains._base import Adjustable, Data, check_range, command
from tonttu.domains._units import number_text, shown_unit, temperature


class Number(Adjustable):
    """A subclass has `set_value(value)`. That value and the fields are in its own `unit`."""

    domain = "number"

    value: float | None = None
    min: float = 0.0
    max: float = 100.0
    step: float = 1.0
    mode = "auto"
    """`auto`, `box` or `slider`."""
    unit: str | None = None

    _units: tuple[str, str] | None = None
    """Its own and the home's, if they differ. Only temperatures are converted."""

    @property
    def state(self) -> str | None:
        return None if self.value is None else number_text(self._to_shown(self.value, round))

    @property
    def shown_range(self) -> tuple[float, float]:
        return self._to_shown(self.min, math.floor), self._to_shown(self.max, math.ceil)

    def capabilities(self) -> Data:
        kind = self.device_class if self.device_class == "temperature" else None
        unit = shown_unit(self.kernel.home, kind, self.unit)
        self._units = (
            (self.unit, unit) if kind and self.unit and unit and unit != self.unit else None
        )
        low, high = self.shown_range
        return {
            "min": low,
            "max": high,
            "step": self.step,
            "mode": self.mode,
            "unit_of_measurement": unit,
        }

    def _to_shown(self, value: float, rounding: Callable[[float], int]) -> float:
        if self._units is None:
            return value
        scale: int = 10 ** len(str(value).partition(".")[2])  # keep as many decimals as it had
        return rounding(temperature(value, *self._units) * scale) / scale


def _check(number: Number, data: Data) -> None:
    check_range(number, "value", data["value"], *number.shown_range)
    if number._units:
        own = temperature(data["value"], *reversed(number._units))
        data["value"] = min(max(own, number.min), number.max)


ACTIONS = (
    command(
        "number.set_value", "Set a number.", {vol.Required("value"): values.number()}, check=_check
    ),
)
