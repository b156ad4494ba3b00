"""`todo.shopping_list`, with the actions and the event that are older than to-do lists."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import voluptuous as vol

from tonttu.domains._stored import helper_fields
from tonttu.domains.todo import DONE, OPEN, SUMMARY, Item, TodoList
from tonttu.integration import Action, Fields, Risk, Scope, values

SCHEMA = helper_fields({})


class ShoppingList(TodoList):
    def keep(self, value: list[Item]) -> None:
        changes = list(_changes(self.value, value))
        super().keep(value)
        for action, one in changes:
            item = {"name": one["summary"], "id": one["uid"], "complete": one["status"] == DONE}
            self.scope.events.fire("shopping_list_updated", {"action": action, "item": item})

    def mark(self, status: str, name: str | None = None) -> None:
        """All items of that name, or with none the whole list."""
        summary = name and self.find(name)["summary"]
        self.keep(
            [
                self.edited(one, status=status) if summary in (None, one["summary"]) else one
                for one in self.value
            ]
        )

    def sort(self, reverse: bool = False) -> None:
        self.keep(sorted(self.value, key=lambda one: one["summary"].casefold(), reverse=reverse))


def _changes(before: list[Item], after: list[Item]) -> Iterator[tuple[str, Item]]:
    gone = {one["uid"]: one for one in before}
    for one in after:
        old = gone.pop(one["uid"], None)
        if old is None:
            yield "add", one
        elif old != one:
            yield "complete" if one["status"] == DONE != old["status"] else "update", one
    yield from (("remove", one) for one in gone.values())


async def setup(scope: Scope, config: dict[str, Any]) -> None:
    items = ShoppingList(scope, {"name": "Shopping list", "icon": "mdi:cart", **config})
    scope.add_entity(items)

    def offer(verb: str, run: Callable[..., None], fields: dict[Any, Any], wording: str) -> None:
        name, schema = f"shopping_list.{verb}", Fields(fields)
        scope.add_action(Action(name, lambda call: run(**call.data), schema, Risk.WRITE, wording))

    named = {vol.Required("name"): SUMMARY}
    bought, needed = partial(items.mark, DONE), partial(items.mark, OPEN)
    offer("add_item", lambda name: items.add_item(name), named, "Add to the shopping list.")
    offer("remove_item", lambda name: items.remove_item([name]), named, "Remove a shopping item.")
    offer("complete_item", bought, named, "Mark a shopping item as bought.")
    offer("incomplete_item", needed, named, "Mark a shopping item as still needed.")
    offer("complete_all", bought, {}, "Mark all the shopping as bought.")
    offer("incomplete_all", needed, {}, "Mark all the shopping as still needed.")
    offer("clear_completed_items", items.remove_completed_items, {}, "Remove the bought items.")
    offer("sort", items.sort, {"reverse": values.boolean}, "Sort the shopping list by name.")
