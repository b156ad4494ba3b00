"""An entity in one line, as the model reads it."""

import re
from collections.abc import Iterable, Iterator

from tonttu.dialog.catalogue import Thing
from tonttu.kernel.codec import encode
from tonttu.kernel.scope import Scope
from tonttu.kernel.states import State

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
_WRITTEN_FREELY = ("input_text", "text", "sensor")
_WORD_OR_NUMBER = re.compile(r"[A-Za-z]{1,12}|[-+:.,0-9e ]*")


def _quoted(value: object) -> str:
    """Names and states come from devices. They stay short, and cannot break out of their line."""
    shown = value if isinstance(value, int | float) else str(value)[:_MAX_TEXT].replace("<", "‹")
    return encode(shown).decode()


def _is_free_text(thing: Thing, state: State) -> bool:
    """Such as a note that a child left, or a headline from a feed."""
    if thing.domain not in _WRITTEN_FREELY or "device_class" in state.attributes:
        return False
    return not _WORD_OR_NUMBER.fullmatch(state.state)


def describe(scope: Scope, things: Iterable[Thing]) -> Iterator[str]:
    for thing in things:
        if state := scope.states.get(thing.entity_id):
            if _is_free_text(thing, state):
                scope.spans.note_outside_text()
            aliases = ", ".join(thing.aliases) or None
            details = {"also_called": aliases, "area": thing.area and thing.area.name}
            details |= {key: state.attributes.get(key) for key in _DETAILS}
            more = "".join(f" {k}={_quoted(v)}" for k, v in details.items() if v is not None)
            line = f"{thing.entity_id} {_quoted(thing.name)} is {_quoted(state.state)}{more}"
            yield scope.spans.redact(line)
