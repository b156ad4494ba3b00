"""Groups: how they read, what they pass on, and who may use them."""

from pathlib import Path

import pytest
import yaml

from support.dummies import add_dummy
from tonttu.integration import InvalidCall, Role
from tonttu.kernel.errors import NeedsApproval

ALIKE = "binary_sensor button cover event fan lock media_player switch valve"
YAML = """
group:
  lamps: [light.a, light.b]
  locks: [lock.a, lock.b]
  covers: [cover.a, cover.b]
  players: [media_player.a, media_player.b]
  ways_in: {name: Ways in, all: true, entities: [group.locks, group.covers, sensor.a]}
  hen: [group.egg, switch.a]
  egg: [group.hen, light.a]
light:
  - {platform: group, name: G, entities: [light.a, light.b]}
  - {platform: group, name: All, all: true, entities: [light.a, light.b]}
  - {platform: group, name: Hen, entities: [light.egg, light.a]}
  - {platform: group, name: Egg, entities: [light.hen, light.g]}
sensor:
  - {platform: group, name: G, type: mean, entities: &two [sensor.a, sensor.b]}
  - {platform: group, name: Max, type: max, ignore_non_numeric: true, entities: *two}
  - {platform: group, name: Sum, type: sum, ignore_non_numeric: true, entities: *two}
""" + "".join(
    f"{domain}: [{{platform: group, name: G, entities: [{domain}.a, {domain}.b]}}]\n"
    for domain in ALIKE.split()
)
DOMAINS = {"lamps": "light", "locks": "lock", "covers": "cover", "players": "media_player"}


@pytest.fixture
async def hub(start_hub, clock):
    return await start_hub(YAML, clock=clock)


def shows(hub, entity_id, /, **attributes):
    shown = hub.get(entity_id).attributes
    assert {key: shown.get(key) for key in attributes} == attributes


async def test_every_pair_of_states_reads_as_in_home_assistant(hub):
    recorded = yaml.safe_load(Path(__file__).with_name("group_states.yaml").read_text())
    for entity_id, by_state in recorded.items():
        domain, key = entity_id.split(".")
        for state, pairs in by_state.items():
            for pair in pairs.split():
                for member, its_state in zip("ab", pair.split("+"), strict=True):
                    hub.kernel.states.set(f"{DOMAINS.get(key, domain)}.{member}", its_state, {})
                assert hub.state(entity_id) == state, (entity_id, pair)


async def test_attributes_are_merged_as_in_home_assistant(hub):
    hue = {"supported_color_modes": ["hs"], "color_mode": "hs"}
    await hub.set("light.a", "on", **hue, hs_color=[350, 100], brightness=100)
    await hub.set("light.b", "on", **hue, hs_color=[30, 50], brightness=201)
    shows(hub, "light.g", brightness=150, hs_color=(10, 75), rgb_color=(255, 96, 64))
    for domain, position in (("cover", 30), ("valve", 15)):
        await hub.set(f"{domain}.a", "open", current_position=30, supported_features=15)
        await hub.set(f"{domain}.b", "closed", current_position=0, supported_features=3)
        shows(hub, f"{domain}.g", current_position=position, supported_features=15)
    await hub.set("sensor.a", "20", device_class="temperature", unit_of_measurement="°C")
    await hub.set("sensor.b", "77", device_class="temperature", unit_of_measurement="°F")
    assert (hub.state("sensor.g"), hub.state("sensor.max")) == ("22.5", "25.0")
    shows(hub, "sensor.max", max_entity_id="sensor.b", unit_of_measurement="°C")
    await hub.set("lock.a", "unlocked")
    assert hub.state("group.ways_in") == "on"
    await hub.set("lock.a", "locked")
    assert hub.state("group.ways_in") == "off"


async def test_an_action_reaches_each_member_that_can_do_it(hub):
    dimmer = {"supported_color_modes": ["brightness"], "is_on": True, "brightness": 100}
    a, b = add_dummy(hub, "light", name="A", **dimmer), add_dummy(hub, "light", name="B")
    await hub.call("light.turn_on", {"entity_id": "light.g", "brightness_step": 20}, Role.CHILD)
    await hub.call("light.toggle", {"entity_id": "light.g", "brightness": 5})
    assert a.told == [["turn_on", {"brightness": 120}], ["turn_off", {}]]
    assert b.told == [["turn_on", {}], ["turn_off", {}]]
    a, b = add_dummy(hub, "cover", name="A", features=15), add_dummy(hub, "cover", name="B")
    await hub.call("cover.set_cover_position", {"entity_id": "cover.g", "position": 40})
    assert (a.told, b.told) == ([["set_cover_position", {"position": 40}]], [])
    button = add_dummy(hub, "button", name="A")
    await hub.call("button.press", {"entity_id": "button.g"})
    assert (button.told, hub.state("button.g")) == ([["press", {}]], "2027-03-01T12:00:00+00:00")


async def test_groups_that_hold_each_other_come_to_an_end(hub):
    lamp = add_dummy(hub, "light", name="A", is_on=True)
    plug = add_dummy(hub, "switch", name="A", is_on=True)
    await hub.call("light.turn_off", {"entity_id": "light.hen"})
    await hub.call("homeassistant.turn_off", {"entity_id": "group.hen"})
    assert (lamp.told, plug.told) == ([["turn_off", {}]] * 2, [["turn_off", {}]])
    for device in (lamp, plug):
        device.is_on = False
        device.write()
    assert {*map(hub.state, ("light.hen", "light.egg", "group.hen", "group.egg"))} == {"off"}


async def test_a_group_is_as_risky_as_its_riskiest_member(hub):
    blind = add_dummy(hub, "cover", name="A", is_closed=True)
    garage = add_dummy(hub, "cover", name="B", is_closed=True, device_class="garage")
    lock = add_dummy(hub, "lock", name="A", state="locked")
    plug = add_dummy(hub, "switch", name="A", is_on=True)
    setting = add_dummy(hub, "switch", name="B", is_on=True, category="config")
    for action, target in (
        ("cover.open_cover", "cover.g"),
        ("cover.toggle", "cover.g"),
        ("cover.open_cover", "group.ways_in"),
        ("homeassistant.toggle", "group.ways_in"),
        ("homeassistant.turn_off", "switch.g"),
        ("lock.unlock", "lock.g"),
    ):
        with pytest.raises(NeedsApproval):
            await hub.call(action, {"entity_id": target}, Role.CHILD)
    assert not any(device.told for device in (blind, garage, lock, plug, setting))
    await hub.call("cover.close_cover", {"entity_id": "cover.g"}, Role.CHILD)
    await hub.call("cover.toggle", {"entity_id": "cover.g"}, Role.ADULT)
    assert blind.told == garage.told == [["close_cover", {}], ["open_cover", {}]]


async def test_an_event_group_repeats_new_events_only(hub):
    fields = {"event_types": ["press"], "event_type": "press", "button": 2}
    await hub.set("event.a", "unknown", event_types=["press"])
    await hub.set("event.a", "2027-03-01T12:00:00.000+00:00", **fields)
    shows(hub, "event.g", **fields)
    first = hub.state("event.g")
    await hub.clock.advance(5)
    await hub.set("event.a", "unavailable")
    await hub.set("event.a", "2027-03-01T12:00:00.000+00:00", **fields)
    assert hub.state("event.g") == first == "2027-03-01T12:00:00.000+00:00"


async def test_adults_make_groups_that_outlive_a_restart(hub):
    made = {"object_id": "made"}
    with pytest.raises(NeedsApproval):
        await hub.call("group.set", {**made, "entities": "lock.a"}, Role.CHILD)
    await hub.call("group.set", {**made, "entities": ["light.a", "light.b"], "name": "客厅"})
    await hub.call("group.set", {**made, "add_entities": "switch.a"})
    await hub.call("group.set", {**made, "remove_entities": "light.b"})
    await hub.restart()
    shows(hub, "group.made", entity_id=["light.a", "switch.a"], friendly_name="客厅")
    await hub.set("switch.a", "on")
    assert hub.state("group.made") == "on"
    await hub.call("group.remove", made)
    assert hub.state("group.made") is None
    with pytest.raises(InvalidCall, match=r"not one that group\.set made"):
        await hub.call("group.remove", {"object_id": "lamps"})
