"""Home Assistant's commands for choosing what voice and the agent see."""

from dataclasses import replace
from functools import partial
from typing import Any

import voluptuous as vol

from tonttu.dialog.catalogue import is_exposed
from tonttu.integration import Fields, InvalidCall, Scope, values
from tonttu.ports.web import Command, Message

_ASSISTANT = "conversation"
_FIELDS = Fields(
    {
        vol.Required("assistants"): values.list_of(values.string),
        vol.Required("entity_ids"): values.entity_ids,
        vol.Required("should_expose"): values.boolean,
    }
)


def offer_exposure(scope: Scope) -> None:
    scope.provide(Command, Command("homeassistant/expose_entity", partial(_set, scope), _FIELDS))
    scope.provide(Command, Command("homeassistant/expose_entity/list", partial(_list, scope)))


def _set(scope: Scope, message: Message) -> None:
    if _ASSISTANT not in message.data["assistants"]:
        raise InvalidCall(f"The only assistant here is '{_ASSISTANT}'.")
    records = {one: scope.registry.entity(one) for one in message.data["entity_ids"]}
    if unknown := [entity_id for entity_id, record in records.items() if record is None]:
        raise InvalidCall(f"The registry has no {unknown[0]}.")
    for record in filter(None, records.values()):
        scope.registry.entities.put(replace(record, exposed=message.data["should_expose"]))


def _list(scope: Scope, _: Message) -> dict[str, Any]:
    exposed = (state.entity_id for state in scope.states if is_exposed(state, scope.registry))
    return {"exposed_entities": {entity_id: {_ASSISTANT: True} for entity_id in exposed}}
