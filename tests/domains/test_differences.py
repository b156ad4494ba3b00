"""Where a domain does on purpose what Home Assistant does not."""

import math

import pytest

from support.dummies import add_dummy, ask
from tonttu.integration import InvalidCall


async def test_toggling_starts_from_what_is_known(start_hub):
    hub = await start_hub()
    valve = add_dummy(hub, "valve", features=7, reports_position=True, current_position=0)
    assert await ask(hub, valve, "toggle") == [["set_valve_position", {"position": 100}]]
    select = add_dummy(hub, "select", options=["a", "b"])
    assert await ask(hub, select, "select_next") == [["select_option", {"option": "a"}]]


async def test_a_name_that_the_entity_lacks_is_refused_with_a_hint(start_hub):
    hub = await start_hub()
    for domain, fields, verb, field in (
        ("humidifier", {"features": 1, "available_modes": ["quiet"]}, "set_mode", "mode"),
        ("vacuum", {"features": 32, "fan_speed_list": ["quiet"]}, "set_fan_speed", "fan_speed"),
        ("media_player", {"features": 2048, "source_list": ["quiet"]}, "select_source", "source"),
    ):
        with pytest.raises(InvalidCall, match="Did you mean 'quiet'"):
            await ask(hub, add_dummy(hub, domain, **fields), verb, **{field: "quite"})
    with pytest.raises(InvalidCall, match="Did you mean 'skyblue'"):
        await ask(hub, add_dummy(hub, "light"), "turn_on", color_name="skybleu")


async def test_a_limit_may_be_asked_for_as_it_is_shown(start_hub):
    hub = await start_hub("tonttu: {unit_system: us_customary}")
    climate = add_dummy(hub, "climate", features=1, min_temp=16.3, max_temp=30)
    assert hub.get(climate.entity_id).attributes["min_temp"] == 61
    told = await ask(hub, climate, "set_temperature", temperature=61)
    assert told == [["set_temperature", {"temperature": 16.3}]]


async def test_a_reading_that_does_not_fit_is_passed_over(start_hub, caplog):
    hub = await start_hub()
    sensor = add_dummy(hub, "sensor", unit="W", value=5)
    for sensor.value in ("warm", math.nan, "inf", [1], 10**400):
        sensor.write()
        assert hub.state(sensor.entity_id) == "5"
    assert caplog.text.count("which is not a number") == 1
    for domain in ("climate", "water_heater"):
        thermal = add_dummy(hub, domain, precision=1, current_temperature=math.nan)
        assert hub.get(thermal.entity_id).attributes["current_temperature"] is None


async def test_a_devices_pattern_cannot_hold_up_the_hub(start_hub):
    hub = await start_hub()
    for pattern in ("(a|aa)+$", "("):
        with pytest.raises(InvalidCall, match="cannot be used"):
            await ask(
                hub, add_dummy(hub, "text", pattern=pattern), "set_value", value="a" * 99 + "!"
            )
