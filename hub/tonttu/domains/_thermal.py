"""What thermostats and water heaters share: temperatures, which the home sees in its own unit."""

from math import isfinite

from tonttu.domains._base import Data, Declared
from tonttu.domains._units import temperature

SET_POINTS = ("temperature", "target_temp_low", "target_temp_high")

_TEMPERATURES = ("current_temperature", *SET_POINTS)


class Thermal(Declared):
    """Its fields, and the temperatures that its methods are given, are in `temperature_unit`."""

    DEFAULT_RANGE: tuple[float, float, str]

    features: int = 0

    temperature_unit = "°C"
    precision: float | None = None
    """What is shown is rounded to 0.1, 0.5 or 1. By default, to 0.1 °C or 1 °F."""
    min_temp: float | None = None
    max_temp: float | None = None
    target_temp_step: float | None = None

    current_temperature: float | None = None
    temperature: float | None = None
    """The one that it aims for."""
    target_temp_low: float | None = None
    target_temp_high: float | None = None

    @property
    def limits(self) -> tuple[float, float]:
        low, high, unit = self.DEFAULT_RANGE
        low, high = (temperature(one, unit, self.temperature_unit) for one in (low, high))
        return (
            low if self.min_temp is None else self.min_temp,
            high if self.max_temp is None else self.max_temp,
        )

    def capabilities(self) -> Data:
        low, high = map(self.to_shown, self.limits)
        return super().capabilities() | {
            "temperature_unit": self.kernel.home.temperature_unit,
            "min_temp": low,
            "max_temp": high,
            "target_temp_step": self.target_temp_step or None,
        }

    def attributes(self) -> Data:
        return {
            name: self._reading(value) if name in _TEMPERATURES else value
            for name, value in super().attributes().items()
        }

    def _reading(self, own: float | None) -> float | None:
        """A probe that has come loose reads NaN."""
        return self.to_shown(own) if own is not None and isfinite(own) else None

    def to_shown(self, own: float) -> float:
        unit = self.kernel.home.temperature_unit
        value = temperature(own, self.temperature_unit, unit)
        precision = self.precision or (0.1 if unit == "°C" else 1)
        if precision == 0.5:
            return round(value * 2) / 2
        return round(value, 1) if precision == 0.1 else round(value)

    def to_own(self, shown: float) -> float:
        return temperature(shown, self.kernel.home.temperature_unit, self.temperature_unit)
