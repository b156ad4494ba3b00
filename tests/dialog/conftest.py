"""A furnished home, and a way to talk to it."""

from dataclasses import replace
from pathlib import Path

import pytest

from tonttu.dialog.turn import finish
from tonttu.evaluation.dataset import read_layout
from tonttu.evaluation.furnish import furnish
from tonttu.kernel.caller import Caller, Role
from tonttu.ports.dialog import Dialog, Request


@pytest.fixture
def home(start_hub):
    """`hub = await home(yaml)` has the devices of `homes/flat_en.yaml`, and `hub.say(text)`."""

    async def start(yaml="", name="flat_en", **options):
        hub = await start_hub(yaml, **options)
        furnish(hub.scope, read_layout(Path(__file__).parent / "homes" / f"{name}.yaml"))

        async def say(text, by=Role.OWNER, **more):
            caller = by if isinstance(by, Caller) else hub.caller(by)
            request = replace(Request(text, caller, "talk"), **more)
            return await finish(hub.scope.require(Dialog), request)

        hub.say = say
        return hub

    return start
