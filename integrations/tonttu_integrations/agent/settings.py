"""What `agent:` takes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import voluptuous as vol

from tonttu.integration import Fields, InvalidCall, values
from tonttu.kernel.names import did_you_mean, is_entity_id

DEFAULT = "default"


@dataclass(frozen=True, slots=True)
class Persona:
    prompt: str = "You are Tonttu, the friendly spirit who looks after this home."
    pinned_tools: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Settings:
    personas: Mapping[str, Persona] = field(default_factory=dict)

    def persona(self, name: str | None) -> Persona:
        known = {DEFAULT: Persona(), **self.personas}
        if name and name not in known:
            raise InvalidCall(f"There is no persona '{name[:80]}'.{did_you_mean(name, known)}")
        return known[name or DEFAULT]


def _action_name(value: Any) -> str:
    if not is_entity_id(name := values.string(value)):
        raise vol.Invalid(f"'{name[:80]}' is not an action's name, such as light.turn_on")
    return name


_PERSONA = values.into(
    Persona,
    {
        "prompt": values.string,
        "pinned_tools": vol.All(values.list_of(_action_name), vol.Coerce(tuple)),
    },
)
SCHEMA = values.into(Settings, {"personas": Fields({values.string: _PERSONA})})
