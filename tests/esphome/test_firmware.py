"""Against ESPHome's own firmware, built for the `host` platform from `bench.yaml`."""

import contextlib
import subprocess

import pytest

from support import esphome_firmware
from support.netns import ZEROCONF, accept, announce
from support.things import becomes
from tonttu.testing import eventually

pytestmark = [pytest.mark.long, pytest.mark.netns, pytest.mark.timeout(1800)]

ROUND_TRIPS = [
    ("switch.relay", "turn_on", {}, "on", {}),
    ("number.level", "set_value", {"value": 0.3}, "0.3", {"step": 0.1}),
    ("select.mode", "select_option", {"option": "强"}, "强", {}),
    ("text.note", "set_value", {"value": "你好"}, "你好", {}),
    ("cover.garage", "set_cover_position", {"position": 40}, "open", {"current_position": 40}),
    ("cover.garage", "close_cover", {}, "closed", {"device_class": "garage"}),
    ("valve.tap", "close_valve", {}, "closed", {}),
    ("valve.tap", "open_valve", {}, "open", {}),
    ("lock.door", "lock", {}, "locked", {}),
    ("lock.door", "unlock", {}, "unlocked", {}),
    ("fan.fan", "turn_on", {"percentage": 60}, "on", {"percentage": 75}),
    ("fan.fan", "oscillate", {"oscillating": True}, "on", {"oscillating": True}),
    ("fan.fan", "set_direction", {"direction": "reverse"}, "on", {"direction": "reverse"}),
    ("fan.fan", "set_preset_mode", {"preset_mode": "Night"}, "on", {"preset_mode": "Night"}),
    ("alarm_control_panel.alarm", "alarm_arm_away", {"code": "1234"}, "armed_away", {}),
    ("alarm_control_panel.alarm", "alarm_disarm", {"code": "1234"}, "disarmed", {}),
    ("climate.heating", "set_hvac_mode", {"hvac_mode": "heat"}, "heat",
        {"current_temperature": 21.5}),
    ("climate.heating", "set_temperature", {"target_temp_low": 22, "target_temp_high": 24},
        "heat", {"target_temp_low": 22, "hvac_action": "heating"}),
    ("climate.heating", "set_preset_mode", {"preset_mode": "away"}, "heat",
        {"target_temp_low": 15}),
    ("water_heater.boiler", "set_temperature", {"temperature": 55, "operation_mode": "eco"},
        "eco", {"temperature": 55, "current_temperature": 45}),
]  # fmt: skip

LIGHTS = [
    ("dimmer", "brightness", {"brightness": 77}),
    ("strip", "rgb", {"rgb_color": (200, 100, 0), "brightness": 128}),
    ("strip", "rgb", {"effect": "Pulse"}),
    ("spot", "rgbw", {"rgbw_color": (200, 100, 0, 50)}),
    ("locked", "rgb", {"rgb_color": (0, 255, 0)}),
    ("tube", "color_temp", {"color_temp_kelvin": 4000, "brightness": 10}),
    ("bulb", "rgbww", {"rgbww_color": (10, 20, 30, 40, 50)}),
    ("panel", "rgbww", {"rgbww_color": (10, 20, 30, 40, 50)}),
]


@contextlib.contextmanager
def running(home):
    with subprocess.Popen([esphome_firmware.build()], env={"HOME": home}) as process:
        try:
            yield
        finally:
            process.kill()


def named(short):
    return short.replace(".", ".workshop_bench_")


async def test_from_the_inbox_to_every_kind_of_entity(start_hub, tmp_path):
    said = {"mac": "020000000001"}
    with running(tmp_path):
        hub = await start_hub(ZEROCONF)
        async with announce("bench._esphomelib._tcp.local.", 6053, said):
            await accept(hub, "esphome")
        await becomes(hub, named("sensor.temperature"), "21.46", unit_of_measurement="°C")
        await eventually(lambda: all(one.state != "unavailable" for one in hub.kernel.states))

        for short, verb, data, state, attributes in ROUND_TRIPS:
            await hub.call(f"{short.split('.')[0]}.{verb}", {"entity_id": named(short), **data})
            await becomes(hub, named(short), state, **attributes)
        await becomes(hub, named("binary_sensor.powered"), "on")
        assert hub.state("switch.annex_relay") == "off"
        await hub.call("switch.turn_on", {"entity_id": "switch.annex_relay"})
        await becomes(hub, "switch.annex_relay", "on")

        for name, mode, data in LIGHTS:
            await hub.call("light.turn_on", {"entity_id": named(f"light.{name}"), **data})
            await becomes(hub, named(f"light.{name}"), "on", color_mode=mode, **data)
        await hub.call("light.turn_on", {"entity_id": named("light.locked"), "white": 99})
        await becomes(hub, named("light.locked"), "on", color_mode="white", brightness=99)

        await hub.call("esphome.bench_show", {"message": "早", "times": -2, "levels": [1, 2.5]})
        await becomes(hub, named("sensor.shown"), "早 -2 2.5")
        events = hub.record_events("esphome.rang")
        await hub.call("button.press", {"entity_id": named("button.ring")})
        await becomes(hub, named("event.bell"), event_type="ring")
        assert (await eventually(lambda: events))[0].data["where"] == "门口"
        await eventually(lambda: any("input_boolean.turn_on" in one for one in hub.notices))

    await becomes(hub, named("switch.relay"), "unavailable")
    with running(tmp_path):
        await becomes(hub, named("switch.relay"), "off")
