"""From a board to the settings of each thing on it. Ids and names are those of Home Assistant."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from .board import Board, Relay, SetOption, item
from .lights import Lamp, RelayLight
from .parts import CeilingFan, Fact, Greeter, Input, Measurement, Press, RelaySwitch, Shutter
from .quantities import readings

# By `SwitchMode`.
_WITH_STATE = (1, 2, 3, 4, 5, 6, 9, 10, 13, 14, 15, 16)
_WITHOUT_OFF = (13, 14)
_WITH_SHORT_PRESS = (0, 3, 4, 5, 6, 7, 8, 11, 12)
_HOLD_MEANS = {5: "long", 6: "long", 8: "double", 9: "double", 10: "double"}

_PRESSES = {
    "SINGLE": "short",
    "DOUBLE": "double",
    "TRIPLE": "triple",
    "QUAD": "quadruple",
    "PENTA": "quintuple",
    "HOLD": "long",
}

_RESTLESS = {"enabled_by_default": False}
_SIGNAL = {"device_class": "signal_strength", "unit_of_measurement": "dBm", **_RESTLESS}
_BATTERY = {"device_class": "battery", "unit_of_measurement": "%", "state_class": "measurement"}
_DIAGNOSTICS: dict[str, tuple[str, str, dict[str, Any]]] = {
    "last_restart_time": ("Last Restart Time", "StartupUTC", {"device_class": "timestamp"}),
    "status_restart_reason": ("Restart Reason", "RestartReason", {}),
    "status_link_count": ("WiFi Connect Count", "Wifi LinkCount", {}),
    "status_mqtt_count": ("MQTT Connect Count", "MqttCount", {}),
    "status_ssid": ("SSID", "Wifi SSId", {}),
    "status_rssi": ("RSSI", "Wifi RSSI", {"unit_of_measurement": "%", **_RESTLESS}),
    "status_signal": ("Signal", "Wifi Signal", _SIGNAL),
    "status_battery_percentage": ("Battery Level", "BatteryPercentage", _BATTERY),
    "status_ip": ("IP", "address", _RESTLESS),
    "status_version": ("Firmware Version", "version", _RESTLESS),
}
"""Each with its name, its path in a report or its field of the board, and its settings."""


class Entry(NamedTuple):
    id: str
    kind: Any
    settings: dict[str, Any]


def inventory(board: Board, sensors: dict[str, Any]) -> Iterator[Entry]:
    will = f"{board.telemetry_prefix}LWT"
    shared = {
        "board": board,
        "device": _device(board),
        "state_topic": f"{board.telemetry_prefix}+",
        "result_topic": f"{board.status_prefix}+",
        "topic": f"{board.status_prefix}+",
    }
    entries = [*_outputs(board), *_inputs(board), *_buttons(board), *_sensors(board, sensors)]
    if not board.sleeps:
        words = {"payload_available": board.online, "payload_not_available": board.offline}
        shared |= {"availability_topic": will, **words}
        entries.append(Entry("greeter", Greeter, {"topic": will}))
    for entry in entries:
        unique_id = f"{board.mac}_{entry.id}"
        yield Entry(unique_id, entry.kind, {**shared, "unique_id": unique_id, **entry.settings})


def _device(board: Board) -> dict[str, Any]:
    facts = {"name": board.name, "model": board.model, "sw_version": board.version}
    if board.address:
        host = f"[{board.address}]" if ":" in board.address else board.address
        facts["configuration_url"] = f"http://{host}/"
    return {"connections": [["mac", board.mac]], "manufacturer": "Tasmota", **facts}


def _outputs(board: Board) -> Iterator[Entry]:
    for number, relay in enumerate(board.relays, 1):
        kind: type[RelayLight | Lamp | RelaySwitch]
        if relay not in (Relay.PLAIN, Relay.LIGHT):
            continue
        if board.is_fan and number == 1:
            kind = RelayLight
        elif relay == Relay.LIGHT:
            kind = Lamp
        else:
            kind = RelayLight if board.has(SetOption.RELAYS_ARE_LIGHTS) else RelaySwitch
        name = item(board.relay_names, number) or f"{kind.domain} {number}"
        settings = {"number": number, "name": None if (number, name) == (1, board.name) else name}
        wiring = "light" if kind is Lamp else "relay"
        yield Entry(f"{kind.domain}_{wiring}_{number - 1}", kind, settings)
    for index in range(board.relays.count(Relay.SHUTTER) // 2):
        settings = {"number": index + 1, "name": f"cover {index + 1}"}
        yield Entry(f"cover_shutter_{index}", Shutter, settings)
    if board.is_fan:
        yield Entry("fan_fan_ifan", CeilingFan, {"name": None})


def _inputs(board: Board) -> Iterator[Entry]:
    for number, mode in enumerate(board.switch_modes, 1):
        name = item(board.switch_names, number)
        key = name or f"Switch{number}"
        if mode in _WITH_STATE:
            settings = {"name": name or f"binary_sensor {number}", "path": (key,)}
            delay = {"off_delay": 1} if mode in _WITHOUT_OFF else {}
            yield Entry(f"binary_sensor_switch_{number - 1}", Input, settings | delay)
        if mode in _WITH_SHORT_PRESS:
            yield _press(f"switch_{number}", key, board.toggle, "short")
        if mode in _HOLD_MEANS:
            yield _press(f"switch_{number}", key, board.hold, _HOLD_MEANS[mode])


def _buttons(board: Board) -> Iterator[Entry]:
    presses = _PRESSES
    if board.has(SetOption.SINGLE_PRESS):
        presses = {"SINGLE": "short"}
    elif board.has(SetOption.SWAPPED_PRESSES):
        presses = _PRESSES | {"SINGLE": "double", "DOUBLE": "short"}
    for number, is_there in enumerate(board.buttons, 1):
        if is_there and board.has(SetOption.DETACHED_BUTTONS):
            for action, press in presses.items():
                yield _press(f"button_{number}", f"Button{number}", action, press)


def _press(subtype: str, key: str, action: str, press: str) -> Entry:
    named = {"automation_type": "trigger", "type": f"button_{press}_press", "subtype": subtype}
    return Entry(f"{subtype}_{press}", Press, {**named, "path": (key, "Action"), "payload": action})


def _sensors(board: Board, sensors: dict[str, Any]) -> Iterator[Entry]:
    for path, settings in readings(sensors):
        words = [str(step) for step in path]
        named = {"name": " ".join(words), "path": path, **settings}
        yield Entry(f"sensor_sensor_{'_'.join(words)}", Measurement, named)
    for key, (name, where, settings) in _DIAGNOSTICS.items():
        if settings is not _BATTERY or board.has_battery:
            named = {"name": name, "path": where.split(), "entity_category": "diagnostic"}
            kind = Fact if hasattr(board, where) else Measurement
            yield Entry(f"status_sensor_status_sensor_{key}", kind, named | settings)
