"""An MCP client. Each instance is one server, and each of its tools is an action."""

from tonttu.integration import NotReady, Scope

from .connection import Connection
from .settings import SCHEMA, Settings

__all__ = ["SCHEMA", "setup"]

START_SECONDS = 100.0
"""`npx` and `uvx` download their server first."""


async def setup(scope: Scope, settings: Settings) -> None:
    if settings.disabled:
        scope.set_status("Disabled")
        return
    for secret in settings.secrets():
        scope.spans.keep_secret(secret)
    connection = Connection(scope, settings)
    # The SDK ends a broken connection by cancelling the task that opened it, so it gets its own.
    scope.spawn(connection.run())
    try:
        async with scope.clock.timeout(START_SECONDS):
            await connection.ready.wait()
    except TimeoutError:
        cure = "Check that it speaks MCP, and on this transport."
        raise NotReady(f"The server has not answered in {START_SECONDS:g} s.", cure) from None
