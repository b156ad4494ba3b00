"""Tasmota's own discovery. The devices are played by a client that sends what the firmware does."""

import pytest

MAC = "02AA00000001"
CONFIG, SENSORS = f"tasmota/discovery/{MAC}/config", f"tasmota/discovery/{MAC}/sensors"
BOARD = {
    "ip": "192.0.2.9",
    "dn": "Shed",
    "fn": ["Shed", "Pump", None],
    "hn": "shed-1",
    "mac": MAC,
    "md": "Generic",
    "ty": 0,
    "if": 0,
    "ofln": "Offline",
    "onln": "Online",
    "sw": "14.2.0",
    "state": ["OFF", "ON", "TOGGLE", "HOLD"],
    "t": "shed",
    "ft": "%prefix%/%topic%/",
    "tp": ["cmnd", "stat", "tele"],
    "rl": [0, 0],
    "swc": [-1],
    "swn": [None],
    "btn": [0],
    "so": {"4": 0, "30": 0},
    "lk": 1,
    "lt_st": 0,
    "sho": [],
    "sht": [],
    "ver": 1,
}


@pytest.fixture
def announce(hub, mosquitto):
    async def announce(**board):
        await mosquitto.publish("tele/shed/LWT", "Online", retain=True)
        await mosquitto.send(hub, CONFIG, BOARD | board, retain=True)

    return announce


@pytest.fixture
def commands(hub, mosquitto):
    async def commands(action, entity_id, **data):
        await mosquitto.sync(hub)
        mosquitto.heard.clear()
        await hub.call(action, {"entity_id": entity_id, **data})
        await mosquitto.sync(hub)
        sent = [f"{topic} {text}" for topic, text in mosquitto.heard if "cmnd/" in topic]
        return [one.removeprefix("cmnd/shed/") for one in sent]

    return commands


def entities(hub, *domains):
    ids = (one.entity_id for one in hub.kernel.states if one.domain in domains)
    return sorted(one for one in ids if ".shed" in one)


async def test_relays(hub, mosquitto, announce, commands):
    await announce(rl=[1, 1, 1, 0])
    assert entities(hub, "switch") == ["switch.shed", "switch.shed_pump", "switch.shed_switch_3"]
    assert mosquitto.payloads("cmnd/shed/STATE") == [""]
    assert mosquitto.payloads("cmnd/shed/STATUS") == ["10", "1"]
    await mosquitto.send(hub, "tele/shed/STATE", {"POWER1": "ON", "POWER2": "OFF", "MqttCount": 3})
    await mosquitto.send(hub, "stat/shed/RESULT", {"POWER2": "ON"})
    await mosquitto.send(hub, "stat/shed/POWER2", "ON")
    await mosquitto.send(
        hub, "stat/shed/STATUS1", {"StatusPRM": {"StartupUTC": "2027-01-02T03:04"}}
    )
    assert [hub.state(one) for one in entities(hub, "switch")] == ["on", "on", "unknown"]
    assert hub.state("sensor.shed_mqtt_connect_count") == "3"
    assert hub.state("sensor.shed_last_restart_time") == "2027-01-02T03:04:00+00:00"
    assert await commands("switch.turn_off", "switch.shed_pump") == ["Power2 OFF"]
    await mosquitto.send(hub, "tele/shed/LWT", "Offline")
    assert hub.state("switch.shed") == "unavailable"

    await announce(rl=[1], so={"30": 1})
    await mosquitto.send(hub, "stat/shed/POWER", {"POWER": "ON"})
    assert (entities(hub, "switch"), hub.state("light.shed")) == ([], "on")
    assert await commands("light.turn_off", "light.shed") == ["Power1 OFF"]
    await mosquitto.send(hub, CONFIG, "")
    assert (entities(hub, "light", "sensor"), list(hub.kernel.registry.devices)) == ([], [])


async def test_its_own_topics_and_words(hub, mosquitto, announce, commands):
    await announce(rl=[1], ft="家/%id%/%prefix%", state=["关", "开", "T", "H"], dslp=1)
    await mosquitto.send(hub, "家/000001/stat/RESULT", {"POWER": "开"})
    assert hub.state("switch.shed") == "on"
    assert await commands("switch.turn_off", "switch.shed") == ["家/000001/cmnd/Power1 关"]


async def test_sensors_may_come_before_their_board(hub, mosquitto, announce):
    def report(value):
        energy = {"Total": value, "Power": [value, 2 * value], "TotalStartTime": "2026-01-01"}
        chips = {"ENERGY": energy, "ANALOG": {"Temperature1": 10 * value}}
        return {"Time": "now", **chips, "TX23": {"Speed": {"Avg": value}}, "TempUnit": "F"}

    await mosquitto.send(hub, SENSORS, {"sn": report(1), "ver": 1})
    await announce()
    await mosquitto.send(hub, "stat/shed/STATUS10", {"StatusSNS": report(5)})
    expected = {
        "energy_total": ("5", "kWh", "energy", "total"),
        "energy_power_1": ("10", "W", "power", "measurement"),
        "analog_temperature1": ("10.0", "°C", "temperature", "measurement"),
        "tx23_speed_avg": ("5", "km/h", "wind_speed", "measurement"),
        "energy_totalstarttime": ("2026-01-01", None, None, None),
    }
    for key, facts in expected.items():
        state = hub.get(f"sensor.shed_{key}")
        shown = map(state.attributes.get, ("unit_of_measurement", "device_class", "state_class"))
        assert (state.state, *shown) == facts
    await mosquitto.send(hub, "tele/shed/SENSOR", {"ENERGY": {"Power": 7}})
    assert [hub.state(f"sensor.shed_energy_power_{phase}") for phase in (0, 1)] == ["7", "10"]
    await mosquitto.send(hub, SENSORS, "")
    assert hub.state("sensor.shed_energy_total") is None


async def test_a_lamp(hub, mosquitto, announce, commands):
    await announce(rl=[2], lt_st=5)
    report = {"POWER": "ON", "Dimmer": 50, "HSBColor": "120,80,50", "White": 0, "CT": 250}
    await mosquitto.send(hub, "stat/shed/RESULT", report | {"Scheme": 2})
    shown = hub.get("light.shed").attributes
    assert (shown["color_mode"], shown["hs_color"]) == ("hs", (120, 80))
    assert (shown["brightness"], shown["effect"]) == (128, "Cycle up")
    await mosquitto.send(hub, "stat/shed/RESULT", report | {"White": 50})
    assert hub.get("light.shed").attributes["color_temp_kelvin"] == 4000
    for action, data, expected in [
        ("turn_on", {"brightness": 1, "hs_color": [9, 8]}, "Dimmer 1;HsbColor1 9;HsbColor2 8"),
        ("turn_on", {"color_temp_kelvin": 1000, "effect": "Solid"}, "Power1 ON;CT 500;Scheme 0"),
        ("turn_off", {"transition": 3}, "Fade2 1;Speed2 12;Power1 OFF"),
    ]:
        [sent] = await commands(f"light.{action}", "light.shed", **data)
        assert sent.replace("NoDelay;", "") == f"Backlog {expected}"


@pytest.mark.parametrize(
    ("board", "modes", "dims"),
    [
        ({"lt_st": 5, "lk": 0}, [["hs"], ["color_temp"]], "Dimmer2 100"),
        ({"lt_st": 2, "so": {"68": 1}}, [["brightness"]] * 2, "Channel2 100"),
        ({"lt_st": 4, "so": {"20": 1}}, [["hs", "white"]] * 2, "Dimmer 100;NoDelay;Power2 ON"),
        ({"lt_st": 1, "ty": 1}, [["brightness"]] * 2, "Dimmer3 100"),
    ],
)
async def test_ways_to_wire_two_lamps(hub, announce, commands, board, modes, dims):
    await announce(rl=[2, 2], **board)
    lamps = entities(hub, "light")
    assert [hub.get(one).attributes["supported_color_modes"] for one in lamps] == modes
    assert await commands("light.turn_on", lamps[1], brightness=255) == [f"Backlog NoDelay;{dims}"]


async def test_shutters_and_a_fan(hub, mosquitto, announce, commands):
    await announce(rl=[2, 3, 3, 3, 3], sho=[0, 1], sht=[[-90, 90, 24]], **{"if": 1})
    moving = {"Position": 30, "Direction": 1, "Tilt": 45}
    await mosquitto.send(hub, "stat/shed/RESULT", {"Shutter1": moving, "Shutter2": moving})
    await mosquitto.send(hub, "stat/shed/RESULT", {"FanSpeed": 2})
    first, second = map(hub.get, entities(hub, "cover"))
    assert (first.state, first.attributes["current_tilt_position"]) == ("opening", 75)
    assert (second.state, second.attributes["current_position"]) == ("closing", 70)
    assert hub.get("fan.shed").attributes["percentage"] == 66
    assert hub.get("light.shed").attributes["supported_color_modes"] == ["onoff"]
    for action, entity_id, data, expected in [
        ("cover.open_cover", first.entity_id, {}, "ShutterOpen1 "),
        (
            "cover.set_cover_tilt_position",
            first.entity_id,
            {"tilt_position": 0},
            "ShutterTilt1 -90",
        ),
        ("cover.set_cover_position", second.entity_id, {"position": 10}, "ShutterPosition2 90"),
        ("fan.turn_on", "fan.shed", {"percentage": 100}, "FanSpeed 3"),
        ("fan.turn_off", "fan.shed", {}, "FanSpeed 0"),
    ]:
        assert await commands(action, entity_id, **data) == [expected]


async def test_inputs_and_buttons(hub, mosquitto, announce):
    await announce(swc=[1, 5], swn=["Door", None], btn=[1], so={"73": 1})
    await mosquitto.send(hub, "tele/shed/SENSOR", {"Door": "ON", "Switch2": "ON"})
    await mosquitto.send(hub, "stat/shed/RESULT", {"Switch2": {"Action": "OFF"}})
    assert hub.state("binary_sensor.shed_door") == "on"
    assert hub.state("binary_sensor.shed_binary_sensor_2") == "off"
    [device] = hub.kernel.registry.devices
    client = await hub.connect()
    for subtype, press, report in [
        ("button_1", "button_double_press", {"Button1": {"Action": "DOUBLE"}}),
        ("switch_2", "button_long_press", {"Switch2": {"Action": "HOLD"}}),
    ]:
        trigger = {"trigger": "device", "domain": "tasmota", "device_id": device.id}
        fired = await client.subscribe(
            "subscribe_trigger", trigger=trigger | {"type": press, "subtype": subtype}
        )
        await mosquitto.send(hub, "stat/shed/RESULT", {"Button1": {"Action": "SINGLE"}})
        await mosquitto.send(hub, "stat/shed/RESULT", report)
        assert (await fired.next())["variables"]["trigger"]["payload_json"] == report


@pytest.mark.parametrize(
    "fault", [{"mac": "02"}, {"t": "#"}, {"rl": "x"}, {"sht": [[1]]}, {"so": 1}]
)
async def test_a_malformed_board_turns_its_things_off_until_it_is_mended(hub, announce, fault):
    await announce(rl=[1])
    await announce(**{"rl": [1]} | fault)
    [notice] = hub.notices
    assert (CONFIG in notice, hub.state("switch.shed")) == (True, "unavailable")
    await announce(rl=[1])
    assert (hub.notices, hub.state("switch.shed")) == ([], "unknown")
