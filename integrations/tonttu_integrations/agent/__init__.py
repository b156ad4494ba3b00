"""The agent. It is always loaded, so that `llm:` alone is enough to bring it to life."""

from dataclasses import replace

from tonttu.dialog.turn import Agent
from tonttu.integration import Scope
from tonttu.ports.prompt import Persona

from .ask import prompt_action
from .loop import ToolLoop
from .settings import SCHEMA, Settings

__all__ = ["SCHEMA", "setup"]


async def setup(scope: Scope, settings: Settings) -> None:
    for name, persona in settings.personas.items():
        scope.provide(Persona, replace(persona, id=name))
    scope.provide(Agent, ToolLoop(scope, settings.history_tokens))
    scope.add_action(prompt_action(scope))
