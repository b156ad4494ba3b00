"""What a child may do alone hangs on the action, the entity and sometimes the data."""

import pytest

from support.dummies import add_dummy, ask
from tonttu.domains import standard_actions
from tonttu.integration import Risk, Role
from tonttu.kernel.actions import Proxy
from tonttu.kernel.errors import Denied, NeedsApproval

GARAGE = {"features": 255, "device_class": "garage"}
BLIND = {"features": 255, "device_class": "blind"}
SETTING = {"category": "config"}
ALARM = {"features": 63, "code_arm_required": False}

GUARDED = [
    *(("cover", GARAGE | {"device_class": one}, "open_cover", {}) for one in ("door", "gate")),
    *(("cover", GARAGE, verb, {}) for verb in ("open_cover", "toggle", "open_cover_tilt")),
    ("cover", GARAGE, "set_cover_position", {"position": 50}),
    *(("valve", {"device_class": one}, "open_valve", {}) for one in ("gas", "water")),
    ("lock", {}, "unlock", {}),
    ("lock", {"features": 1}, "open", {}),
    ("alarm_control_panel", ALARM, "alarm_disarm", {}),
    ("alarm_control_panel", ALARM | {"state": "armed_away"}, "alarm_arm_home", {}),
    ("alarm_control_panel", ALARM | {"state": "triggered"}, "alarm_arm_night", {}),
    ("water_heater", {"features": 1}, "set_temperature", {"temperature": 61}),
    ("button", {"device_class": "restart"}, "press", {}),
    ("button", SETTING, "press", {}),
    ("switch", SETTING, "turn_off", {}),
    ("number", SETTING, "set_value", {"value": 1}),
    ("select", SETTING | {"options": ["a"]}, "select_next", {}),
    ("text", SETTING, "set_value", {"value": "a"}),
]
FREE = [
    *(("cover", BLIND, verb, {}) for verb in ("open_cover", "toggle", "open_cover_tilt")),
    *(("cover", GARAGE, verb, {}) for verb in ("close_cover", "stop_cover")),
    ("valve", {"device_class": "gas"}, "close_valve", {}),
    ("valve", {}, "open_valve", {}),
    ("lock", {}, "lock", {}),
    ("alarm_control_panel", ALARM | {"state": "disarmed"}, "alarm_arm_home", {}),
    ("water_heater", {"features": 1}, "set_temperature", {"temperature": 60}),
    ("button", SETTING | {"device_class": "identify"}, "press", {}),
    ("switch", {}, "turn_on", {}),
    ("light", {}, "toggle", {}),
]


def test_which_actions_are_dangerous_whatever_they_reach():
    assert {one.name for one in standard_actions() if one.risk is Risk.DANGEROUS} == {
        *("alarm_control_panel.alarm_disarm", "alarm_control_panel.alarm_trigger"),
        *("lock.unlock", "lock.open", "siren.turn_on", "siren.turn_off", "siren.toggle"),
        *("lawn_mower.start_mowing", "update.install", "vacuum.send_command"),
    }


async def test_a_child_needs_approval_and_an_adult_does_not(start_hub):
    hub = await start_hub()
    for domain, fields, verb, data in GUARDED:
        dummy = add_dummy(hub, domain, **fields)
        with pytest.raises(NeedsApproval):
            await ask(hub, dummy, verb, Role.CHILD, **data)
        assert dummy.told == []
        assert await ask(hub, dummy, verb, Role.ADULT, **data)


async def test_a_child_has_ordinary_control_and_a_guest_has_none(start_hub):
    hub = await start_hub()
    for domain, fields, verb, data in FREE:
        dummy = add_dummy(hub, domain, **fields)
        assert await ask(hub, dummy, verb, Role.CHILD, **data)
        with pytest.raises(Denied, match="'guest' may not"):
            await ask(hub, dummy, verb, Role.GUEST, **data)


async def test_a_garage_door_is_guarded_however_it_is_reached(start_hub):
    hub = await start_hub("""
        group: {all: {entities: [cover.blind, cover.garage]}}
        scene: [{name: Airy, entities: {cover.blind: open, cover.garage: open}}]
    """)
    blind = add_dummy(hub, "cover", name="Blind", area="Yard", is_closed=True, **BLIND)
    garage = add_dummy(hub, "cover", name="Garage", area="Yard", is_closed=True, **GARAGE)
    for action, target in (
        ("cover.open_cover", {"area_id": "yard"}),
        ("cover.open_cover", {"entity_id": "all"}),
        ("cover.open_cover", {"entity_id": "group.all"}),
        ("homeassistant.toggle", {"entity_id": "cover.garage"}),
        ("scene.turn_on", {"entity_id": "scene.airy"}),
        ("homeassistant.turn_on", {"entity_id": "scene.airy"}),
    ):
        with pytest.raises(NeedsApproval):
            await hub.call(action, target, Role.CHILD)
    assert blind.told == garage.told == []
    target = {"area_id": "yard", "exclude": {"entity_id": "cover.garage"}}
    await hub.call("cover.open_cover", target, Role.CHILD)
    assert (blind.told, garage.told) == ([["open_cover", {}]], [])


@pytest.mark.parametrize(
    ("domain", "verb"), [("cover", "open_cover"), ("switch", "turn_on"), ("button", "press")]
)
async def test_the_owner_can_say_that_something_works_a_door(start_hub, domain, verb):
    hub = await start_hub(f"tonttu: {{customize: {{{domain}.it: {{device_class: garage}}}}}}")
    with pytest.raises(NeedsApproval):
        await ask(hub, add_dummy(hub, domain, name="It"), verb, Role.CHILD)


async def test_scalding_is_judged_in_the_homes_unit(start_hub):
    hub = await start_hub("tonttu: {unit_system: us_customary}")
    heater = add_dummy(hub, "water_heater", features=1)
    assert await ask(hub, heater, "set_temperature", Role.CHILD, temperature=140)
    with pytest.raises(NeedsApproval):
        await ask(hub, heater, "set_temperature", Role.CHILD, temperature=141)


async def test_another_hubs_water_heater_can_scald_too(start_hub):
    class Far(Proxy):
        domain, name, features = "water_heater", "Far", 1

        async def forward(self, call):
            pytest.fail("it was passed on")

    hub = await start_hub()
    hub.scope.add_entity(Far())
    data = {"entity_id": "water_heater.far", "temperature": 80}
    with pytest.raises(NeedsApproval):
        await hub.call("water_heater.set_temperature", data, Role.CHILD)


async def test_a_code_reaches_the_lock_and_no_listener(start_hub):
    hub = await start_hub()
    events = hub.record_events("call_service")
    assert await ask(hub, add_dummy(hub, "lock"), "unlock", code="4711") == [
        ["unlock", {"code": "4711"}]
    ]
    assert events[0].data["service_data"]["code"] == "**redacted**"
