"""To-do lists that the hub keeps."""

from typing import Any

from tonttu.domains._stored import helper_fields
from tonttu.domains.todo import TodoList
from tonttu.integration import Scope

SCHEMA = helper_fields({})


async def setup(scope: Scope, config: dict[str, Any]) -> None:
    scope.add_entity(TodoList(scope, config))
