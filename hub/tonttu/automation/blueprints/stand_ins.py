"""Values for a blueprint's inputs, so that it can be checked before anyone has filled it in."""

from collections.abc import Iterator, Mapping, Set
from typing import Any

from tonttu.automation.blueprints.blueprint import filled
from tonttu.automation.blueprints.selectors import examples_for
from tonttu.config.nodes import Input, Map, Origin, Seq, Text, walk

_ANYTHING: tuple[Any, ...] = (
    *("sensor.example", 1, "07:30:00", "zone.home", "scene.example", "calendar.example"),
    *([], {}, True, [{"trigger": "event", "event_type": "example"}]),
)


class Blanks:
    """Each place where an input is used has its own stand-in, and others to try."""

    def __init__(self, body: Any, inputs: Mapping[str, Mapping[str, Any]]) -> None:
        self._body = body
        uses = {one for one in walk(body) if isinstance(one, Input)}
        self._choices = {use: list(_choices(inputs.get(use.name, {}))) for use in uses}

    def filled(self) -> Any:
        return filled(self._body, lambda use: _placed(self._choices[use][0], use.origin))

    def at(self, origin: Origin) -> list[Input]:
        return [use for use in self._choices if use.origin == origin]

    def try_others(self, origins: Set[Origin]) -> bool:
        """Move on to the next stand-in on each of these lines. False if there is none left."""
        movable = [use for one in origins for use in self.at(one) if len(self._choices[use]) > 1]
        for use in movable:
            del self._choices[use][0]
        return bool(movable)


def _choices(declared: Mapping[str, Any]) -> Iterator[Any]:
    """A default such as `[]` or `none` often only marks an input that the user has to fill in."""
    default = declared.get("default")
    if default not in (None, "", [], {}):
        yield default
    if "selector" in declared:
        yield from examples_for(declared["selector"])
    if "default" in declared:
        yield default
    yield from _ANYTHING


def _placed(value: Any, origin: Origin) -> Any:
    """So that a complaint about it points to where it is used. Written steps keep their lines."""
    if isinstance(value, Map) and value:
        return value
    placed: Any
    if isinstance(value, dict):
        placed = Map.at(origin)
        for key, item in value.items():
            placed.put(key, _placed(item, origin), origin)
        return placed
    if isinstance(value, list):
        placed = Seq(_placed(item, origin) for item in value)
    elif type(value) in (str, Text):
        placed = Text(value)
    else:
        return value
    placed.origin = origin
    return placed
