"""What `agent:` takes."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import voluptuous as vol

from tonttu.integration import Fields, values
from tonttu.kernel.names import is_entity_id
from tonttu.ports.prompt import Persona

HISTORY_TOKENS = 1200


@dataclass(frozen=True, slots=True)
class Settings:
    personas: Mapping[str, Persona] = field(default_factory=dict)
    history_tokens: int = HISTORY_TOKENS


def _action_name(value: Any) -> str:
    if not is_entity_id(name := values.string(value)):
        raise vol.Invalid(f"'{name[:80]}' is not an action's name, such as light.turn_on")
    return name


def _action_pattern(value: Any) -> str:
    if not re.fullmatch(r"[a-z0-9_*]+\.[a-z0-9_*]+", pattern := values.string(value)):
        raise vol.Invalid(f"'{pattern[:80]}' is neither an action's name, nor such as light.*")
    return pattern


def _tuple_of(item: Any) -> vol.All:
    return vol.All(values.list_of(item), vol.Coerce(tuple))


_EXCHANGE = values.into(
    lambda user, assistant: (user, assistant),
    {vol.Required("user"): values.string, vol.Required("assistant"): values.string},
)
_PERSONA = values.into(
    Persona,
    {
        "prompt": values.string,
        "opening": _tuple_of(_EXCHANGE),
        "voice": values.string,
        "model": values.string,
        "tools": _tuple_of(_action_pattern),
        "pinned_tools": _tuple_of(_action_name),
        "rooms": _tuple_of(values.string),
        "chats": _tuple_of(values.string),
        "people": _tuple_of(values.string),
    },
)
SCHEMA = values.into(
    Settings,
    {"personas": Fields({values.string: _PERSONA}), "history_tokens": values.integer(300, 100_000)},
)
