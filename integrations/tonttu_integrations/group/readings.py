"""A sensor that is worked out from several others."""

import math
import statistics
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from tonttu.domains._units import between, number_text
from tonttu.integration import State

from .alike import AlikeGroup
from .summaries import Summary

_Readings = dict[State, float]

# These choose one member, and an attribute says which.
_CHOICES: Mapping[str, Callable[[_Readings], State]] = {
    "min": lambda readings: min(readings, key=readings.__getitem__),
    "max": lambda readings: max(readings, key=readings.__getitem__),
    "last": lambda readings: max(readings, key=lambda one: one.last_updated),
    "first_available": lambda readings: next(iter(readings)),
}
_FORMULAS: Mapping[str, Callable[[list[float]], float | None]] = {
    "mean": statistics.mean,
    "median": statistics.median,
    "range": lambda numbers: max(numbers) - min(numbers),
    "stdev": lambda numbers: statistics.stdev(numbers) if len(numbers) > 1 else None,
    "sum": sum,
    "product": math.prod,
}
CALCULATIONS = (*_CHOICES, *_FORMULAS)


def _number(state: State) -> float | None:
    try:
        return number if math.isfinite(number := float(state.state)) else None
    except ValueError:
        return None


class SensorGroup(AlikeGroup):
    def summarise(self, states: Sequence[State]) -> Summary:
        numbers = {one: number for one in states if (number := _number(one)) is not None}
        self.device_class = self._agreed(states, "device_class")
        key = "unit_of_measurement"
        unit = self.config.get(key) or next((one.attributes.get(key) for one in states), None)
        shown = {key: unit, "state_class": self._agreed(states, "state_class")}
        shown = {key: value for key, value in shown.items() if value}
        readings = self._in_unit(numbers, unit)
        complete = len(readings) == len(self.members) or self.config.get("ignore_non_numeric")
        if not readings or not complete:
            return Summary(None, None, shown)
        kind = self.config["type"]
        if choose := _CHOICES.get(kind):
            chosen = choose(readings)
            shown[f"{kind}_entity_id"] = chosen.entity_id
            return Summary(number_text(readings[chosen]), None, shown)
        result = _FORMULAS[kind](list(readings.values()))
        known = result is not None and math.isfinite(result)
        return Summary(number_text(result) if known else None, None, shown)

    def _agreed(self, states: Sequence[State], key: str) -> Any:
        found = {one.attributes.get(key) for one in states}
        return self.config.get(key) or (found.pop() if len(found) == 1 else None)

    def _in_unit(self, numbers: _Readings, unit: str | None) -> _Readings:
        """With a device class the members measure one thing, so their units must agree."""
        if not self.device_class:
            return numbers
        ways = {one: between(one.attributes.get("unit_of_measurement"), unit) for one in numbers}
        return {one: convert(numbers[one]) for one, convert in ways.items() if convert}
