"""A family of four roles, behind a front door."""

from dataclasses import replace

import pytest

from tonttu.dialog.turn import finish
from tonttu.domains.lock import Lock
from tonttu.ports.dialog import Dialog, Request

PEOPLE = """
people:
  mia: {name: Mia, role: owner}
  eva: {name: Eva, role: adult}
  ben: {name: Ben, role: child}
  gus: {name: Gus, role: guest}
"""


class Door(Lock):
    state = "locked"

    def __init__(self, name, area=None):
        self.name, self.area, self.unique_id, self.openings = name, area, name, []

    def unlock(self, code=None):
        self.openings.append(code)
        self.state = "unlocked"
        self.write()

    def lock(self, code=None):
        self.state = "locked"
        self.write()


@pytest.fixture
def family(start_hub, clock):
    """`hub = await family(yaml)` has `lock.front`, and short cuts that take a person's id."""

    async def start(yaml="", **options):
        hub = await start_hub(PEOPLE + yaml, **{"clock": clock, **options})

        def add_door(name="Front", area="Hall"):
            hub.scope.add_entity(door := Door(name, area))
            return door

        def person(who):
            return hub.kernel.home.people[who].caller("test") if isinstance(who, str) else who

        async def say(text, who="mia", **more):
            request = replace(Request(text, person(who), "talk"), **more)
            return (await finish(hub.scope.require(Dialog), request)).text

        async def resolve(request_id, approve=True, who="mia"):
            data = {"id": request_id, "approve": approve}
            return await hub.call("approval.resolve", data, person(who))

        hub.add_door, hub.person, hub.say, hub.resolve = add_door, person, say, resolve
        hub.door = add_door()
        return hub

    return start
