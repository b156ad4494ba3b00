"""An entity in one line, as the model reads it."""

from collections.abc import Iterable, Iterator

from tonttu.dialog.catalogue import Thing
from tonttu.kernel.codec import encode
from tonttu.kernel.scope import Scope

_MAX_TEXT = 80
_DETAILS = (
    "unit_of_measurement",
    "brightness",
    "current_position",
    "percentage",
    "current_temperature",
    "temperature",
    "humidity",
    "volume_level",
)


def _quoted(value: object) -> str:
    """Names and states come from devices. They stay short, and cannot break out of their line."""
    shown = value if isinstance(value, int | float) else str(value)[:_MAX_TEXT].replace("<", "‹")
    return encode(shown).decode()


def describe(scope: Scope, things: Iterable[Thing]) -> Iterator[str]:
    for thing in things:
        if state := scope.states.get(thing.entity_id):
            details = {"area": thing.area and thing.area.name}
            details |= {key: state.attributes.get(key) for key in _DETAILS}
            more = "".join(f" {k}={_quoted(v)}" for k, v in details.items() if v is not None)
            line = f"{thing.entity_id} {_quoted(thing.name)} is {_quoted(state.state)}{more}"
            yield scope.spans.redact(line)
