"""The web server's settings."""

from tonttu.integration import Fields, Scope, values

SCHEMA = Fields({"server_host": values.host, "server_port": values.integer(0, 65535)})


async def setup(scope: Scope, config: object) -> None:
    pass
