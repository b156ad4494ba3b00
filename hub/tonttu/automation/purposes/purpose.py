"""A purpose: a test on a reading. A condition asks it, and a trigger waits for it to turn true."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import voluptuous as vol

from tonttu.automation.purposes.readings import Reading, convert
from tonttu.automation.syntax import Config, target, texts
from tonttu.config import values
from tonttu.kernel.explain import Fields
from tonttu.kernel.scope import Scope
from tonttu.kernel.states import State

_SIDES = {
    "any": (),
    "above": ("value",),
    "below": ("value",),
    "between": ("value_min", "value_max"),
    "outside": ("value_min", "value_max"),
}


@dataclass(frozen=True, slots=True)
class Purpose:
    reading: Reading
    test: Callable[[Any, Config, Scope], bool]
    """Takes what was read, and the settings."""
    options: Mapping[Any, Any] = field(default_factory=dict)
    is_news: Callable[[Any, Any], bool] | None = None
    """Takes the old reading and the new. Without it, news is that the old one failed the test."""
    momentary: bool = False
    """It tells of a moment, so it has no `behavior` and no `for`."""
    stamped: bool = False
    """Its state is the time when it last happened, which is `unknown` before the first."""
    subject: Callable[[Config], str] | None = None
    """Gives the one entity that it is about, if it takes no target."""

    def holds(self, state: State | None, config: Config, scope: Scope) -> bool | None:
        """None for a state that does not count."""
        if state is None or not self.reading.counts(state):
            return None
        return self.test(self.reading.read(state), config, scope)

    def entity_ids(self, config: Config, scope: Scope) -> list[str]:
        if self.subject:
            return [self.subject(config)]
        return self.reading.entity_ids(scope, config["target"])

    def fields(self, behaviors: Callable[[Any], str]) -> dict[Any, Any]:
        aimed = {} if self.subject else {vol.Required("target"): target}
        lasting = {"for": values.positive_duration, "behavior": behaviors}
        return {**aimed, **({} if self.momentary else lasting), **self.options}


def among(reading: Reading, *wanted: Any, after: tuple[Any, ...] = ()) -> Purpose:
    """With `after`, it is news only coming from one of those."""
    is_news = (lambda old, _: old in after) if after else None
    return Purpose(reading, lambda value, *_: value in wanted, is_news=is_news)


def other_than(reading: Reading, unwanted: Any) -> Purpose:
    return Purpose(reading, lambda value, *_: value != unwanted)


def chosen(reading: Reading, key: str) -> Purpose:
    """The option `key` lists what is wanted."""
    options = {vol.Required(key): vol.All(texts, vol.Length(min=1))}
    return Purpose(reading, lambda value, config, _: value in config[key], options)


def moved(reading: Reading, is_news: Callable[[Any, Any], bool]) -> Purpose:
    return Purpose(reading, lambda *_: True, is_news=is_news, momentary=True)


def bounded(reading: Reading, on_any_change: bool = False) -> Purpose:
    """The option `threshold` says where the number must be."""
    kinds = [kind for kind in _SIDES if on_any_change or kind != "any"]
    options = {vol.Required("threshold"): partial(_threshold, reading, kinds)}
    is_news = (lambda old, new: old != new) if on_any_change else None
    return Purpose(reading, partial(_within, reading), options, is_news, momentary=on_any_change)


_LIMIT = Fields(
    {
        "active_choice": values.one_of(("number", "entity")),
        "number": values.or_none(values.number()),
        "entity": values.or_none(values.entity_id),
        "unit_of_measurement": values.or_none(values.string),
    }
)


def _limit(reading: Reading, node: Any) -> float | str:
    """A number in the reading's unit, or an entity id."""
    config = _LIMIT(node)
    given = [key for key in ("number", "entity") if config.get(key) is not None]
    given = [key for key in given if config.get("active_choice", key) == key]
    if len(given) != 1:
        raise vol.Invalid("needs either 'number' or 'entity'")
    if given == ["entity"]:
        return str(config["entity"])
    unit = config.get("unit_of_measurement") or reading.unit
    if (number := convert(config["number"], unit, reading.unit, reading.molar_mass)) is None:
        raise vol.Invalid(f"'{unit}' cannot be turned into {reading.unit}", ["unit_of_measurement"])
    return number


def _threshold(reading: Reading, kinds: list[str], node: Any) -> tuple[Any, ...]:
    typed = {vol.Required("type"): values.one_of(kinds)}
    kind = Fields(typed, extra=vol.ALLOW_EXTRA)(node)["type"]
    sides = {vol.Required(key): partial(_limit, reading) for key in _SIDES[kind]}
    config = Fields({**typed, **sides})(node)
    limits = [config[key] for key in _SIDES[kind]]
    if all(isinstance(one, float) for one in limits) and limits != sorted(limits):
        raise vol.Invalid("cannot be more than 'value_max'", ["value_min"])
    return kind, *limits


def _within(reading: Reading, number: float | None, config: Config, scope: Scope) -> bool:
    def value_of(limit: float | str) -> float | None:
        if isinstance(limit, float):
            return limit
        if (state := scope.states.get(limit)) is None:
            return None
        unit = state.attributes.get("unit_of_measurement")
        return convert(state.state, unit, reading.unit, reading.molar_mass)

    kind, *written = config["threshold"]
    limits: list[float] = [limit for limit in map(value_of, written) if limit is not None]
    if number is None or len(limits) < len(written):
        return False
    if kind in ("above", "below"):
        return number > limits[0] if kind == "above" else number < limits[0]
    return not limits or (limits[0] <= number <= limits[1]) is (kind == "between")
