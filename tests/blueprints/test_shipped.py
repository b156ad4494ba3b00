"""The blueprints that come with Tonttu, each from its trigger to what the household hears."""

from datetime import UTC, datetime

import pytest
import yaml

from tonttu.domains.notify import Notify
from tonttu.domains.valve import Valve, ValveFeature
from tonttu.testing import RecordingSurface, eventually

HOME = """
tonttu: {time_zone: UTC}
input_button: {bell: }
local_calendar: {family: {name: Family}}
local_todo: {chores: {name: Chores}}
template:
  light: {name: Hall, turn_on: [], turn_off: []}
  switch: {name: Pump}
  weather:
    name: Home
    condition: rainy
    temperature: 4
    humidity: 90
    forecast_daily: "{{ [dict(datetime='2027-03-01', condition='snowy')] }}"
"""


class Phone(Notify):
    name = "Phone"

    def __init__(self):
        self.received = []

    def send_message(self, message):
        self.received.append(message)


class Mains(Valve):
    name = "Mains"
    features = ValveFeature.CLOSE

    def close_valve(self):
        self.is_closed = True
        self.write()


@pytest.fixture
def use(start_hub, clock):
    """The hub starts at noon. `hub.said` is what its satellite has said."""

    async def start(name, more="", heard=True, **inputs):
        if heard:
            inputs["satellites"] = ["assist_satellite.desk"]
        rule = {"alias": name, "use_blueprint": {"path": f"tonttu/{name}.yaml", "input": inputs}}
        hub = await start_hub(HOME + more + yaml.safe_dump({"automation": [rule]}), clock=clock)
        hub.said = RecordingSurface(hub.scope, "desk").said
        return hub

    return start


async def test_motion_light(use, clock):
    hub = await use(
        "motion_light",
        heard=False,
        sensors=["binary_sensor.a", "binary_sensor.b"],
        lights={"entity_id": "light.hall"},
        illuminance="sensor.lux",
    )

    async def moves(sensor, seconds=0):
        await hub.set(sensor, "on")
        await clock.advance(seconds)
        await hub.set(sensor, "off")

    await hub.set("sensor.lux", "200")
    await moves("binary_sensor.a")
    assert hub.state("light.hall") == "unknown"
    await hub.set("sensor.lux", "3")
    await moves("binary_sensor.a")
    assert hub.state("light.hall") == "on"
    await hub.set("sensor.lux", "200")
    await moves("binary_sensor.b", 600)
    await clock.advance(119)
    assert hub.state("light.hall") == "on"
    await clock.advance(2)
    assert hub.state("light.hall") == "off"


async def test_leak_alarm(use, clock):
    hub = await use(
        "leak_alarm",
        sensors=["binary_sensor.sink", "binary_sensor.bath"],
        shut_off=["valve.mains", "switch.pump"],
        notifiers="notify.phone",
    )
    hub.scope.add_entity(phone := Phone())
    hub.scope.add_entity(Mains())
    await hub.set("binary_sensor.sink", "on", friendly_name="水槽 {{ 1 }}")
    assert (hub.state("valve.mains"), hub.state("switch.pump")) == ("closed", "off")
    await hub.set("binary_sensor.bath", "on", friendly_name="Bath")
    await hub.set("binary_sensor.sink", "off")
    await clock.advance(301)
    await hub.set("binary_sensor.bath", "off")
    await clock.advance(1000)
    told = ["水槽 {{ 1 }}", "Bath, 水槽 {{ 1 }}", "Bath"]
    assert hub.said == phone.received == [f"Water leak: {names}." for names in told]
    assert hub.state("valve.mains") == "closed"


async def test_a_dead_satellite_does_not_silence_the_phone(use):
    hub = await use(
        "leak_alarm",
        heard=False,
        sensors="binary_sensor.sink",
        satellites="assist_satellite.gone",
        notifiers="notify.phone",
    )
    hub.scope.add_entity(phone := Phone())
    await hub.set("binary_sensor.sink", "on")
    assert phone.received == ["Water leak: sink."]


async def test_appliance_finished(use, clock):
    hub = await use("appliance_finished", power="sensor.washer", message="衣服洗好了。")
    blip, wash = [(0, 1), (500, 30), (1, 600)], [(500, 200), (1, 200), (300, 200), (1, 299)]
    for watts, seconds in blip + wash:
        await hub.set("sensor.washer", str(watts))
        await clock.advance(seconds)
    assert hub.said == []
    await clock.advance(2)
    assert hub.said == ["衣服洗好了。"]


async def test_low_batteries(use, clock):
    hub = await use("low_batteries", heard=False, exclude=["sensor.phone"], at="12:01:00")

    def shown():
        return [one for one in hub.notices if "batteries:" in one]

    await hub.set("sensor.remote", "80", device_class="battery")
    await clock.advance(61)
    assert shown() == []
    await hub.restart(down_for=24 * 3600 - 60)
    for name, state in {"remote": "7.5", "phone": "3", "lost": "unavailable"}.items():
        await hub.set(f"sensor.{name}", state, device_class="battery")
    await hub.set("binary_sensor.lock", "on", device_class="battery")
    await hub.set("sensor.cold", "2")
    await clock.advance(61)
    assert shown() == ["Low batteries: lock, remote (7%)."]


async def plan(hub, summary, day):
    start = datetime(2027, 3, day, 15, tzinfo=UTC)
    when = {"start_date_time": str(start), "end_date_time": str(start.replace(hour=16))}
    await hub.call(
        "calendar.create_event", {"entity_id": "calendar.family", "summary": summary, **when}
    )


async def morning(use, llm):
    hub = await use(
        "morning_briefing",
        llm,
        at="12:01:00",
        weather="weather.home",
        calendars=["calendar.family"],
        lists=["todo.chores"],
    )
    await plan(hub, "Dentist", 1)
    await plan(hub, "Sauna", 2)
    await hub.call("todo.add_item", {"entity_id": "todo.chores", "item": "买牛奶"})
    await hub.clock.advance(60)
    return hub


async def evening(use, llm):
    hub = await use("evening_summary", llm, at="12:01:00", calendars="calendar.family")
    await plan(hub, "Dentist", 1)
    await plan(hub, "Sauna", 2)
    await hub.set("binary_sensor.attic", "on", device_class="window")
    await hub.set("binary_sensor.motion", "on")
    await hub.set("lock.front", "unlocked")
    await hub.clock.advance(60)
    return hub


async def doorbell(use, llm):
    hub = await use("doorbell", llm, bell="input_button.bell")
    for _ in range(2):
        await hub.call("input_button.press", {"entity_id": "input_button.bell"})
    return hub


async def door(use, llm):
    hub = await use("door_left_open", llm, door="binary_sensor.back")
    await hub.set("binary_sensor.back", "on", friendly_name="Back door")
    await hub.clock.advance(600)
    return hub


FACTS = {
    morning: 'Weather now: rainy, 4.0°C\nForecast: {"datetime":"2027-03-01","condition":"snowy"}\n'
    "Today, 15:00: Dentist\nTo do: 买牛奶\nGive",
    evening: "Open: attic\nNot locked: front\nLights on: none\nTomorrow, 15:00: Sauna\nSum up",
    doorbell: "The doorbell has just rung.",
    door: '"Back door" has been open for 10 minutes.\nRemind',
}
FALLBACKS = {
    morning: "Good morning.",
    evening: "Good night. Please check the doors and the lights.",
    doorbell: "Someone is at the door.",
    door: "Back door is still open.",
}


@pytest.mark.parametrize("scene", FACTS)
async def test_the_model_gets_the_facts_and_is_heard(use, model, scene):
    model.say("Well, {{ 1 + 1 }}.")
    hub = await scene(use, model.yaml)
    assert await eventually(lambda: hub.said) == ["Well, {{ 1 + 1 }}."]
    [request] = model.requests
    assert request["messages"][-1]["content"].partition("</context>\n")[2].startswith(FACTS[scene])


@pytest.mark.parametrize("fault", ["no model", "down", "hangs"])
@pytest.mark.parametrize("scene", FALLBACKS)
async def test_without_the_model_a_fixed_sentence_is_heard(use, model, clock, scene, fault):
    if fault == "down":
        await model.kill()
    model.hang("Half a")
    hub = await scene(use, "" if fault == "no model" else model.yaml)
    if fault == "hangs":
        await eventually(lambda: model.streaming)
        await clock.advance(60)
    assert await eventually(lambda: hub.said) == [FALLBACKS[scene]]


async def test_reminders_end_when_the_door_closes_or_at_their_number(use, clock):
    hub = await door(use, "")
    await clock.advance(600)
    await hub.set("binary_sensor.back", "off")
    await clock.advance(700)
    assert len(hub.said) == 2
    await hub.set("binary_sensor.back", "on")
    await clock.advance(2500)
    assert len(hub.said) == 2 + 3


async def test_a_bell_that_comes_back_has_not_rung(use):
    hub = await use("doorbell", bell="event.bell")
    for state in ("2027-01-01T00:00:00", "unavailable", "2027-01-01T00:00:00"):
        await hub.set("event.bell", state)
    assert hub.said == []
    await hub.set("event.bell", "2027-03-01T12:00:00")
    assert await eventually(lambda: hub.said) == ["Someone is at the door."]
