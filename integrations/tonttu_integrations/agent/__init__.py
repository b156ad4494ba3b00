"""The agent. It is always loaded, so that `llm:` alone is enough to bring it to life."""

from tonttu.dialog.turn import Agent
from tonttu.integration import Scope

from .ask import prompt_action
from .loop import ToolLoop
from .settings import SCHEMA, Settings

__all__ = ["SCHEMA", "setup"]


async def setup(scope: Scope, settings: Settings) -> None:
    scope.provide(Agent, ToolLoop(scope, settings))
    scope.add_action(prompt_action(scope))
