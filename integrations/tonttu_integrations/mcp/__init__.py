"""An MCP client. Each instance is one server, and each of its tools is an action."""

from tonttu.integration import Scope

from .connection import Connection
from .settings import SCHEMA, Settings

__all__ = ["SCHEMA", "setup"]


async def setup(scope: Scope, settings: Settings) -> None:
    if settings.disabled:
        scope.set_status("Disabled")
        return
    for secret in settings.secrets():
        scope.spans.keep_secret(secret)
    connection = Connection(scope, settings)
    # The SDK ends a broken connection by cancelling the task that opened it, so it gets its own.
    scope.spawn(connection.run())
    await connection.ready.wait()
