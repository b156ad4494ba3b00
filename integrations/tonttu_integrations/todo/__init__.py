"""The items of to-do lists, for websocket clients."""

from typing import Any

import voluptuous as vol

from tonttu.domains.todo import ITEMS_CHANGED, TodoList
from tonttu.integration import Event, Fields, Role, Scope, values
from tonttu.kernel.errors import NotFound
from tonttu.ports.web import Command, Message

_WHICH = Fields({vol.Required("entity_id"): values.entity_id})


async def setup(scope: Scope, _: object) -> None:
    def items(message: Message) -> dict[str, Any]:
        entity = scope.entities.get(message.data["entity_id"])
        if not isinstance(entity, TodoList):
            raise NotFound(f"There is no to-do list {message.data['entity_id']}.")
        return entity.get_items()

    def subscribe(message: Message) -> None:
        def updated(event: Event) -> None:
            if event.data.get("entity_id") == message.data["entity_id"]:
                message.send(items(message))

        first = items(message)
        message.subscribe().listen(ITEMS_CHANGED, updated)
        message.send(first)

    scope.provide(Command, Command("todo/item/list", items, _WHICH, Role.CHILD))
    scope.provide(Command, Command("todo/item/subscribe", subscribe, _WHICH, Role.CHILD))
