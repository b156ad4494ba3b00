"""A family with satellites and phones, for whatever must find its person."""

from types import SimpleNamespace

import pytest

from tonttu.dialog.turn import finish
from tonttu.integration import Audience, Caller, Role
from tonttu.ports.dialog import Dialog, Request
from tonttu.testing import RecordingSurface

HOME = """
tonttu: {time_zone: Europe/Berlin}
people:
  mia: {name: Mia, role: owner, notify: [notify.mia, notify.chat], room_sensor: sensor.mia_room}
  tom: {name: Tom, role: adult, notify: notify.tom}
  ben: {name: Ben, role: child}
person: [{id: mia, device_trackers: device_tracker.mia}]
areas: {kitchen: {name: Kitchen}, study: {name: Study}}
"""
MICROPHONE = Caller(Role.CHILD, "voice", audience=Audience.ROOM)


class Household:
    """Two rooms with a satellite each, and the phones. It is 13:00 on Monday 1 March 2027."""

    yaml = HOME

    def __init__(self, hub):
        self.hub = hub
        self.furnish()

    def furnish(self):
        hub = self.hub
        self.due = hub.record_events("reminder_due")
        self.kitchen = RecordingSurface(hub.scope, "kitchen", "Kitchen").said
        self.study = RecordingSurface(hub.scope, "study", "Study").said
        self.phones = {name: hub.record_calls(f"notify.{name}") for name in ("mia", "tom")}

    async def restart(self, down_for=0):
        await self.hub.restart(down_for)
        self.furnish()

    def who(self, person):
        return self.hub.kernel.home.people[person].caller("test") if person else MICROPHONE

    def sent(self, person):
        return [call.data["message"] for call in self.phones[person]]

    @property
    def panel(self):
        return [one.message for one in self.hub.kernel.notices if one.title]

    async def say(self, text, person=None, room="kitchen"):
        satellite_id = room and f"assist_satellite.{room}"
        request = Request(text, self.who(person), "talk", satellite_id=satellite_id)
        done = await finish(self.hub.scope.require(Dialog), request)
        await self.hub.settle()
        return done.text

    async def call(self, action, person="mia", /, **data):
        return await self.hub.call(action, data, self.who(person))

    async def listed(self, person="mia"):
        answer = await self.call("reminder.list", person)
        return [SimpleNamespace(**one) for one in answer["reminders"]]


@pytest.fixture
def household(start_hub, clock):
    async def start(more=""):
        return Household(await start_hub(HOME + more, clock=clock))

    return start
