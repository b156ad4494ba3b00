"""For each kind of entity: what the device says, what is shown, and what a command sends."""

import asyncio
import math

import pytest
from aioesphomeapi import api_pb2 as pb
from google.protobuf.json_format import MessageToDict

from support.things import becomes
from tonttu.integration import InvalidCall, Role
from tonttu.kernel.errors import NeedsApproval


@pytest.fixture
def add(connect, device):
    async def add(kind, info, report=None, domain=None):
        device.listed = [getattr(pb, f"ListEntities{kind}Response")(key=1, name="It", **info)]
        state = getattr(pb, f"{kind}StateResponse", None)
        device.states = [] if report is None else [state(key=1, **report)]
        hub = await connect()
        hub.it = f"{domain or kind.lower()}.desk_it"

        async def sent(verb, **data):
            await hub.call(f"{hub.it.partition('.')[0]}.{verb}", {"entity_id": hub.it, **data})
            message = await device.next(getattr(pb, f"{kind}CommandRequest"))
            fields = MessageToDict(message, preserving_proto_field_name=True)
            return {
                key: round(value, 2) if isinstance(value, float) else value
                for key, value in fields.items()
                if key != "key" and not (key.startswith("has_") and key[4:] in fields)
            }

        hub.sent = sent
        return hub

    return add


@pytest.mark.parametrize(
    ("kind", "info", "report", "shown"),
    [
        ("Sensor", {"unit_of_measurement": "W"}, {"state": 21.46}, "21.46"),
        ("Sensor", {}, {"state": 16777216}, "16777216.0"),
        (
            "Sensor",
            {"unit_of_measurement": "°F", "device_class": "temperature"},
            {"state": 68},
            "20.0",
        ),
        ("Sensor", {}, {"state": math.nan}, "unknown"),
        ("Sensor", {}, {"missing_state": True}, "unknown"),
        ("Sensor", {"device_class": "timestamp"}, {"state": 86400}, "1970-01-02T00:00:00+00:00"),
        ("Sensor", {"device_class": "timestamp"}, {"state": 1e30}, "unknown"),
        ("TextSensor", {}, {"state": "晴"}, "晴"),
        ("TextSensor", {}, {"state": "x" * 300}, "unknown"),
        ("TextSensor", {"device_class": "date"}, {"state": "2027-03-01"}, "2027-03-01"),
    ],
)
async def test_sensor(add, kind, info, report, shown):
    await becomes(await add(kind, info, report), "sensor.desk_it", shown)


async def test_the_status_sensor_is_off_while_the_device_is(add, device):
    hub = await add("BinarySensor", {"is_status_binary_sensor": True}, {}, "binary_sensor")
    await becomes(hub, hub.it, "on")
    await device.stop()
    await becomes(hub, hub.it, "off")


async def test_event(add, device):
    hub = await add("Event", {"event_types": ["ring"]})
    device.send(*(pb.EventResponse(key=1, event_type=kind) for kind in ("odd", "ring")))
    await becomes(hub, hub.it, event_type="ring")


async def test_a_setting_is_not_for_children(add):
    hub = await add("Button", {"entity_category": pb.ENTITY_CATEGORY_CONFIG})
    assert await hub.sent("press") == {}
    with pytest.raises(NeedsApproval):
        await hub.call("button.press", {"entity_id": hub.it}, by=Role.CHILD)


async def test_number(add):
    hub = await add("Number", {"min_value": 0.1, "max_value": 0.7, "step": 0.1}, {"state": 0.3})
    await becomes(hub, hub.it, "0.3", min=0.1, max=0.7, step=0.1, mode="auto")
    assert await hub.sent("set_value", value=0.7) == {"state": 0.7}


async def test_select(add):
    hub = await add("Select", {"options": ["弱", "强"]}, {"state": "弱"})
    await becomes(hub, hub.it, "弱")
    assert await hub.sent("select_next") == {"state": "强"}


async def test_text(add):
    hub = await add("Text", {"max_length": 5}, {"state": "a"})
    await becomes(hub, hub.it, "a", max=5, pattern=None)
    assert await hub.sent("set_value", value="b") == {"state": "b"}


async def test_update(add):
    said = {"current_version": "1.0", "latest_version": "1.1", "release_url": "javascript:a()"}
    hub = await add("Update", {}, said)
    await becomes(hub, hub.it, "on", release_url=None)
    assert await hub.sent("install") == {"command": "UPDATE_COMMAND_UPDATE"}


async def test_cover(add):
    info = {"supports_position": True, "supports_tilt": True, "supports_stop": True}
    hub = await add("Cover", info, {"position": 0.4, "tilt": 1, "current_operation": 2})
    await becomes(hub, hub.it, "closing", current_position=40, current_tilt_position=100)
    assert await hub.sent("toggle") == {"stop": True}
    assert await hub.sent("open_cover") == {"position": 1}
    assert await hub.sent("close_cover") == {"has_position": True}
    assert await hub.sent("set_cover_position", position=25) == {"position": 0.25}
    assert await hub.sent("set_cover_tilt_position", tilt_position=50) == {"tilt": 0.5}


async def test_valve(add):
    hub = await add("Valve", {}, {"position": 0})
    await becomes(hub, hub.it, "closed", current_position=None, supported_features=3)
    assert await hub.sent("toggle") == {"position": 1}


async def test_fan(add):
    info = {"supports_speed": True, "supported_speed_count": 3, "supports_direction": True}
    hub = await add("Fan", info, {"state": True, "speed_level": 2})
    await becomes(hub, hub.it, "on", percentage=66, direction="forward")
    assert await hub.sent("increase_speed") == {"state": True, "speed_level": 3}
    assert await hub.sent("set_percentage", percentage=0) == {"has_state": True}
    assert await hub.sent("set_direction", direction="reverse") == {
        "direction": "FAN_DIRECTION_REVERSE"
    }


async def test_lock(add):
    info = {"supports_open": True, "requires_code": True, "code_format": r"^\d+$"}
    hub = await add("Lock", info, {"state": pb.LOCK_STATE_JAMMED})
    await becomes(hub, hub.it, "jammed")
    assert await hub.sent("open", code="12") == {"command": "LOCK_OPEN", "code": "12"}


async def test_alarm(add):
    report = {"state": pb.ALARM_STATE_ARMED_NIGHT}
    hub = await add("AlarmControlPanel", {"supported_features": 2}, report, "alarm_control_panel")
    await becomes(hub, hub.it, "armed_night")
    assert await hub.sent("alarm_arm_away") == {"command": "ALARM_CONTROL_PANEL_ARM_AWAY"}


async def test_siren(add):
    hub = await add("Siren", {"tones": ["bell"], "supports_duration": True}, {})
    await becomes(hub, hub.it, "off", available_tones=["bell"])
    sent = await hub.sent("turn_on", tone="bell", duration=3, volume_level=1)
    assert sent == {"state": True, "tone": "bell", "duration": 3}


WHITES = {"min_mireds": 200, "max_mireds": 400}
ORANGE = {"has_rgb": True, "red": 1, "green": 0.5, "color_brightness": 0.4}


@pytest.mark.parametrize(
    ("modes", "asked", "sent"),
    [
        ([1], {"brightness": 51, "flash": "short"}, {"flash_length": 2000}),
        ([3], {"brightness": 51, "transition": 1.5},
            {"brightness": 0.2, "transition_length": 1500}),
        ([11], {"color_temp_kelvin": 0}, {"color_temperature": 400}),
        ([19], {"color_temp_kelvin": 4000},
            {"color_temperature": 250, "cold_white": 1, "warm_white": 0.33}),
        ([35], {"rgb_color": [102, 51, 0]}, ORANGE),
        ([35, 7], {"white": 51}, {"brightness": 0.2, "white": 1}),
        ([39], {"rgbw_color": [102, 51, 0, 255]}, ORANGE | {"white": 1}),
        ([47], {"rgbww_color": [102, 51, 0, 51, 51]},
            ORANGE | {"white": 0.2, "color_temperature": 300}),
        ([51], {"rgbww_color": [102, 51, 0, 51, 255]},
            ORANGE | {"cold_white": 0.2, "warm_white": 1}),
    ],
)  # fmt: skip
async def test_light(add, modes, asked, sent):
    hub = await add("Light", {"supported_color_modes": modes, **WHITES}, {})
    await becomes(hub, hub.it, "off")
    fields = await hub.sent("turn_on", **asked)
    assert (
        pb.ColorMode.Value(fields.pop("color_mode", "COLOR_MODE_UNKNOWN"))
        == (modes[-1] > 3) * modes[-1]
    )
    assert fields == {"state": True, **sent}


async def test_a_lights_report(add):
    said = {"state": True, "brightness": 0.2, "color_mode": 47, "color_brightness": 0.4, "red": 1}
    said |= {"white": 0.6, "color_temperature": 250}
    hub = await add("Light", {"supported_color_modes": [47], **WHITES}, said)
    await becomes(hub, hub.it, "on", brightness=51, rgbww_color=(102, 0, 0, 153, 51))


async def test_climate(add):
    info = {
        "supports_current_temperature": True,
        "supported_modes": [pb.CLIMATE_MODE_OFF, pb.CLIMATE_MODE_COOL],
        "supported_fan_modes": [pb.CLIMATE_FAN_LOW],
        "supported_custom_fan_modes": ["Turbo"],
        "visual_min_temperature": 16,
        "visual_max_temperature": 30,
    }
    said = {"mode": 2, "current_temperature": math.nan, "target_temperature": 24.5, "fan_mode": 3}
    hub = await add("Climate", info, said)
    await becomes(hub, hub.it, "cool", current_temperature=None, temperature=24.5, fan_mode="low")
    assert await hub.sent("set_temperature", temperature=22) == {"target_temperature": 22}
    assert await hub.sent("set_fan_mode", fan_mode="Turbo") == {"custom_fan_mode": "Turbo"}
    assert await hub.sent("set_fan_mode", fan_mode="low") == {"fan_mode": "CLIMATE_FAN_LOW"}
    assert await hub.sent("turn_on") == {"mode": "CLIMATE_MODE_COOL"}


async def test_one_temperature_is_one_end_of_a_range(add):
    info = {"feature_flags": 2, "supported_modes": [1, 2, 3], "visual_max_temperature": 30}
    hub = await add("Climate", info, {"mode": 3, "target_temperature_low": 19})
    await becomes(hub, hub.it, "heat", temperature=19)
    assert await hub.sent("set_temperature", temperature=20) == {"target_temperature_low": 20}
    with pytest.raises(InvalidCall, match="only to heat or to cool"):
        await hub.sent("set_temperature", temperature=20, hvac_mode="heat_cool")


async def test_water_heater(add):
    info = {"supported_modes": [0, 1], "supported_features": 8}
    hub = await add(
        "WaterHeater", info, {"mode": 1, "target_temperature": 50, "state": 1}, "water_heater"
    )
    await becomes(hub, hub.it, "eco", temperature=50, away_mode="on")
    assert await hub.sent("set_temperature", temperature=55) == {
        "has_fields": 2,
        "target_temperature": 55,
    }


async def test_media_player(add):
    hub = await add(
        "MediaPlayer", {"supports_pause": True}, {"state": 2, "volume": 0.3}, "media_player"
    )
    await becomes(hub, hub.it, "playing", volume_level=0.3)
    assert await hub.sent("media_play_pause") == {"command": "MEDIA_PLAYER_COMMAND_PAUSE"}
    assert await hub.sent("volume_set", volume_level=0.5) == {"volume": 0.5}
    media = {"media_content_id": "http://nas.invalid/a.mp3", "media_content_type": "music"}
    sent = await hub.sent("play_media", **media, announce=True)
    assert sent == {"media_url": media["media_content_id"], "announcement": True}


async def test_camera(add, device):
    http = await (await add("Camera", {})).http()
    for still in (b"first", b"second"):
        getting = asyncio.create_task(http.get("/api/camera_proxy/camera.desk_it"))
        await device.next(pb.CameraImageRequest)
        chunk = pb.CameraImageResponse
        device.send(chunk(key=1, data=still[:2]), chunk(key=1, data=still[2:], done=True))
        assert await (await getting).read() == still
