"""Scripts. The engine is in `tonttu.automation`, where a rehearsal can use it too."""

from functools import partial
from typing import Any

from tonttu.automation import blueprints
from tonttu.automation.rule import Item, sweep_after_reloads
from tonttu.automation.scripts import ACTIONS, Script, ScriptConfig, script
from tonttu.integration import Scope

SCHEMA = script
expand = partial(blueprints.expand, "script")


class Rejected(Item):
    domain = "script"
    available = False


async def setup_shared(scope: Scope) -> None:
    for action in ACTIONS:
        scope.add_action(action)
    sweep_after_reloads(scope)


async def setup(scope: Scope, config: ScriptConfig) -> None:
    Script(scope, config).install()


async def setup_rejected(scope: Scope, node: Any) -> None:
    item = Rejected(scope, node)
    item.unique_id = item.suggested_id = scope.id
    item.name = str(node.get("alias", scope.id)) if isinstance(node, dict) else scope.id
    item.install()
