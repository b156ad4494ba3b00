"""`todo.shopping_list`, with the actions that it had before there were to-do lists."""

from collections.abc import Callable
from functools import partial
from typing import Any

import voluptuous as vol

from tonttu.domains._stored import helper_fields
from tonttu.domains.todo import DONE, OPEN, SUMMARY, TodoList
from tonttu.integration import Action, Fields, Risk, Scope, values

SCHEMA = helper_fields({})


async def setup(scope: Scope, config: dict[str, Any]) -> None:
    items = TodoList(scope, {"name": "Shopping list", "icon": "mdi:cart", **config})
    scope.add_entity(items)

    def mark(status: str, name: str) -> None:
        items.update_item(name, status=status)

    def mark_all(status: str) -> None:
        items.keep([items.edited(one, status=status) for one in items.value])

    def sort(reverse: bool = False) -> None:
        items.keep(sorted(items.value, key=lambda one: one["summary"].casefold(), reverse=reverse))

    def offer(verb: str, run: Callable[..., None], fields: dict[Any, Any], wording: str) -> None:
        name, schema = f"shopping_list.{verb}", Fields(fields)
        scope.add_action(Action(name, lambda call: run(**call.data), schema, Risk.WRITE, wording))

    named = {vol.Required("name"): SUMMARY}
    offer("add_item", lambda name: items.add_item(name), named, "Add to the shopping list.")
    offer("remove_item", lambda name: items.remove_item([name]), named, "Remove a shopping item.")
    offer("complete_item", partial(mark, DONE), named, "Mark a shopping item as bought.")
    offer("incomplete_item", partial(mark, OPEN), named, "Mark a shopping item as still needed.")
    offer("complete_all", partial(mark_all, DONE), {}, "Mark all the shopping as bought.")
    offer("incomplete_all", partial(mark_all, OPEN), {}, "Mark all the shopping as still needed.")
    offer("clear_completed_items", items.remove_completed_items, {}, "Remove the bought items.")
    offer("sort", sort, {"reverse": values.boolean}, "Sort the shopping list by name.")
