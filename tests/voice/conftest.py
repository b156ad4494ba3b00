import os

import pytest

from support import daemon
from support.things import Plug
from support.wyoming_peers import FakeSatellite, FakeSpeechServer, wyoming


@pytest.fixture
async def satellite():
    async with FakeSatellite() as peer:
        yield peer


@pytest.fixture
async def server():
    async with FakeSpeechServer() as peer:
        yield peer


@pytest.fixture
def start_home(start_hub, satellite, server):
    """A hub with `assist_satellite.desk`, a speech server, and plugs with these names."""

    async def start(yaml="", plugs=("Kitchen light",), **options):
        hub = await start_hub(wyoming(desk=satellite, speech=server) + yaml, **options)
        for name in plugs:
            hub.scope.add_entity(Plug(name))
        await satellite.connected()
        return hub

    return start


@pytest.fixture
def tonttu():
    """Runs the command, and gives its status, its output and its errors."""

    async def run(*words, config, **environment):
        done = await daemon.tonttu(*words, "--config", config, env={**os.environ, **environment})
        return done.code, done.out, done.err

    return run
