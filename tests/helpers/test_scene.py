"""Scenes: what they tell devices, and who may use them."""

import pytest

from support.dummies import add_dummy
from tonttu.integration import InvalidCall, Role
from tonttu.kernel.errors import NeedsApproval
from tonttu_integrations import scene

YAML = """
input_boolean: {guests: }
input_number: {level: {min: 0, max: 10}}
input_select: {mood: {options: [calm, "off"]}}
input_datetime: {alarm: {has_time: true}}
group:
  outer: [group.doors, group.outer]
  doors: [cover.blind, cover.garage]
cover: [{platform: group, name: Both, entities: [cover.blind, cover.garage]}]
scene:
  - id: "1700000000"
    name: 晚上
    metadata: {input_boolean.guests: {entity_only: true}}
    entities:
      input_boolean.guests: on
      input_number.level: 4
      input_select.mood: off
      input_datetime.alarm: {state: "06:30:00"}
      light.sold_long_ago: on
  - {name: Arrive, entities: {input_boolean.guests: on, lock.front: unlocked}}
"""
HELPERS = (
    "input_boolean.guests",
    "input_number.level",
    "input_select.mood",
    "input_datetime.alarm",
)


@pytest.fixture
async def hub(start_hub, clock):
    return await start_hub(YAML, clock=clock)


async def activate(hub, name, by=Role.OWNER):
    await hub.call("scene.turn_on", {"entity_id": f"scene.{name}"}, by)


async def test_a_snapshot_undoes_a_scene_even_after_a_restart(hub):
    before = [*map(hub.state, HELPERS)]
    await hub.call("scene.create", {"scene_id": "before", "snapshot_entities": list(HELPERS)})
    await hub.call("homeassistant.turn_on", {"entity_id": "scene.wan_shang"}, Role.CHILD)
    await hub.restart()
    assert [*map(hub.state, HELPERS)] == ["on", "4.0", "off", "06:30:00"]
    assert hub.state("scene.wan_shang") == "2027-03-01T12:00:00+00:00"
    await activate(hub, "before")
    assert [*map(hub.state, HELPERS)] == before
    await hub.call("scene.delete", {"entity_id": "scene.before"})
    await hub.restart()
    assert hub.state("scene.before") is None


async def test_each_kind_of_device_is_told_in_its_own_words(hub):
    colour = {"supported_color_modes": ["hs", "color_temp"], "features": 32}
    saved = {"brightness": 90, "hs_color": [30, 50], "color_temp_kelvin": 2700}
    for domain, fields, wish, told in (
        (
            "light",
            colour,
            {"state": "on", "color_mode": "color_temp", **saved},
            [["turn_on", {"brightness": 90, "color_temp_kelvin": 2700, "transition": 2}]],
        ),
        (
            "light",
            colour,
            {"state": "on", "color_temp": 250},
            [["turn_on", {"color_temp_kelvin": 4000, "transition": 2}]],
        ),
        ("light", colour, {"state": False, **saved}, [["turn_off", {"transition": 2}]]),
        ("switch", {"is_on": True}, "on", []),
        ("switch", {"is_on": True, "assumed_state": True}, "on", [["turn_on", {}]]),
        ("switch", {"is_on": True}, "unavailable", []),
        ("cover", {}, {"state": "open", "current_position": 30}, [["open_cover", {}]]),
        (
            "cover",
            {"features": 255},
            {"state": "open", "current_position": 30, "current_tilt_position": 60},
            [
                ["set_cover_position", {"position": 30}],
                ["set_cover_tilt_position", {"tilt_position": 60}],
            ],
        ),
        ("valve", {}, "closed", [["close_valve", {}]]),
        ("lock", {}, "locked", [["lock", {}]]),
        (
            "fan",
            {"features": 51},
            {"state": "on", "percentage": 50, "oscillating": True, "direction": "reverse"},
            [["turn_on", {"percentage": 50}], ["oscillate", {"oscillating": True}]],
        ),
        (
            "climate",
            {"features": 1, "hvac_modes": ["off", "heat"]},
            {"state": "heat", "temperature": 21, "current_temperature": 18},
            [["set_hvac_mode", {"hvac_mode": "heat"}], ["set_temperature", {"temperature": 21}]],
        ),
        (
            "humidifier",
            {},
            {"state": "on", "humidity": 45},
            [["turn_on", {}], ["set_humidity", {"humidity": 45}]],
        ),
        (
            "water_heater",
            {"features": 2, "operation_list": ["eco"]},
            "eco",
            [["set_operation_mode", {"operation_mode": "eco"}]],
        ),
        (
            "media_player",
            {"features": 5},
            {"state": "paused", "volume_level": 0.2},
            [["volume_set", {"volume_level": 0.2}], ["media_pause", {}]],
        ),
        ("vacuum", {"features": 16}, "docked", [["return_to_base", {}]]),
        ("select", {"options": ["a"]}, "a", [["select_option", {"option": "a"}]]),
        ("number", {}, 7, [["set_value", {"value": 7}]]),
        ("sensor", {}, 7, []),
    ):
        device = add_dummy(hub, domain, name="It", **fields)
        await hub.call("scene.apply", {"entities": {device.entity_id: wish}, "transition": 2})
        assert device.told == told, (domain, wish)
        device.remove()


async def test_a_scene_is_as_risky_as_what_it_reaches(hub):
    front = add_dummy(hub, "lock", name="Front", state="unlocked")
    garage = add_dummy(hub, "cover", name="Garage", device_class="garage", is_closed=False)
    blind = add_dummy(hub, "cover", name="Blind", is_closed=True)
    await hub.settle()
    for action, data in (
        ("scene.turn_on", {"entity_id": "scene.arrive"}),
        ("scene.turn_on", {"entity_id": "all"}),
        ("homeassistant.turn_on", {"entity_id": "scene.arrive"}),
        ("scene.apply", {"entities": {"cover.garage": "open"}}),
        ("scene.apply", {"entities": {"cover.both": "open"}}),
        ("scene.apply", {"entities": {"group.outer": "open"}}),
        ("scene.create", {"scene_id": "a", "entities": {"lock.front": "unlocked"}}),
        ("scene.create", {"scene_id": "a", "snapshot_entities": "cover.garage"}),
    ):
        with pytest.raises(NeedsApproval):
            await hub.call(action, data, Role.CHILD)
    assert (front.told, garage.told, blind.told) == ([], [], [])
    assert (hub.state("input_boolean.guests"), hub.state("scene.arrive")) == ("off", "unknown")

    harmless = {"lock.front": "locked", "group.outer": "open", "cover.garage": "closed"}
    await hub.call("scene.apply", {"entities": harmless}, Role.CHILD)
    verbs = [verb for device in (front, garage, blind) for verb, _ in device.told]
    assert verbs == ["lock", "close_cover", "open_cover"]
    await activate(hub, "arrive", Role.ADULT)
    assert hub.state("input_boolean.guests") == "on"


async def test_a_childs_scene_gains_nothing_from_the_adult_who_activates_it(hub):
    data = {"scene_id": "before", "entities": {"cover.garage": "open"}}
    await hub.call("scene.create", data, Role.CHILD)  # while the door is not there to be judged
    await hub.restart()
    garage = add_dummy(hub, "cover", name="Garage", device_class="garage", is_closed=True)
    with pytest.raises(NeedsApproval):
        await activate(hub, "before")
    assert garage.told == []
    await hub.call("scene.create", data)
    await activate(hub, "before")
    assert garage.told == [["open_cover", {}]]


async def test_one_failure_is_reported_and_stops_no_other_entity(hub):
    wishes = {"input_number.level": 99, "input_boolean.guests": True}
    with pytest.raises(InvalidCall, match="takes 0 to 10"):
        await hub.call("scene.apply", {"entities": wishes})
    assert hub.state("input_boolean.guests") == "on"


async def test_made_scenes_are_bounded_and_leave_written_ones_alone(hub, monkeypatch):
    monkeypatch.setattr(scene, "MAX_CREATED", 2)
    snapshot = {"snapshot_entities": "input_boolean.guests"}
    for scene_id in "abac":
        await hub.call("scene.create", {"scene_id": scene_id, **snapshot})
    assert [hub.state(f"scene.{one}") for one in "abc"] == ["unknown", None, "unknown"]
    for action, data in (
        ("scene.create", {"scene_id": "arrive", **snapshot}),
        ("scene.delete", {"entity_id": "scene.arrive"}),
    ):
        with pytest.raises(InvalidCall, match=r"not one that scene\.create made"):
            await hub.call(action, data)
