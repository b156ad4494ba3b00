"""Tasks for an agent that speaks Agent2Agent (A2A). Each instance is one agent, and one action."""

from tonttu.dialog.delegating import Delegate
from tonttu.integration import Scope

from .client import Client
from .settings import SCHEMA, Settings

__all__ = ["SCHEMA", "setup"]


async def setup(scope: Scope, settings: Settings) -> None:
    scope.spans.keep_secret(settings.token)
    delegate = Delegate(scope, Client(scope, settings).perform, settings.timeout)
    scope.add_action(
        delegate.outside(scope.name, settings.description, settings.risk, settings.role)
    )
