"""MQTT: the connection to a broker."""

import asyncio
import contextlib

from tonttu.integration import Scope, values
from tonttu.ports.broker import Broker

from .connection.client import Client
from .connection.settings import FIELDS, Settings
from .publish import publish_action

FIRST_TRY_SECONDS = 3.0
"""Set-up waits this long for the broker, so that a rule which runs at start-up can publish."""

SCHEMA = values.into(Settings, FIELDS)


async def setup(scope: Scope, config: Settings) -> None:
    tls = await asyncio.to_thread(config.tls_context, scope.home.config_dir)
    client = Client(scope, config, tls)
    scope.provide(Broker, client)
    scope.add_action(publish_action(client))
    scope.spawn(client.stay_connected())
    with contextlib.suppress(TimeoutError):
        async with scope.clock.timeout(FIRST_TRY_SECONDS):
            await client.tried.wait()
