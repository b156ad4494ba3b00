"""What Home Assistant's editor writes for a device's entity, reworded in the general language."""

from collections.abc import Mapping
from typing import Any

import voluptuous as vol

from tonttu.automation.syntax import Config, entity_ref, lookup, without
from tonttu.config import values
from tonttu.kernel.explain import Fields

Table = Mapping[str, Mapping[str, Config]]
"""By domain and type, the keys to add."""

_OWN_KEYS = ("device_id", "domain", "type", "metadata")
_BASE = Fields(
    {
        vol.Required("device_id"): values.string,
        vol.Required("domain"): values.string,
        vol.Required("type"): values.string,
        vol.Required("entity_id"): entity_ref,
    },
    extra=vol.ALLOW_EXTRA,
)
_ON_OFF = ("fan", "humidifier", "light", "remote", "switch")
_WITH_NO = ("co", "gas", "glass_break", "light", "motion", "problem", "smoke", "sound", "update")
_WITH_NOT = (
    *("bat_low", "charging", "cold", "connected", "hot", "moist", "moving", "occupied", "open"),
    *("opened", "plugged_in", "powered", "present", "running", "tampered", "unsafe"),
)
_BINARY = {
    **dict.fromkeys((*_WITH_NO, "vibration", *_WITH_NOT, "not_locked"), "on"),
    **{f"no_{word}": "off" for word in (*_WITH_NO, "vibration")},
    **{f"not_{word}": "off" for word in _WITH_NOT},
    "locked": "off",
}
_ARMED = ("armed_away", "armed_home", "armed_night", "armed_vacation", "armed_custom_bypass")
_STATES = {
    "alarm_control_panel": (*_ARMED, "arming", "disarmed", "triggered"),
    "cover": ("open", "opening", "closed", "closing"),
    "lock": ("jammed", "locked", "locking", "open", "opening", "unlocked", "unlocking"),
    "media_player": ("buffering", "idle", "paused", "playing"),
    "vacuum": ("cleaning", "docked"),
}
_POSITIONS = {"position": "current_position", "tilt_position": "current_tilt_position"}


def _merged(*tables: Table) -> Table:
    domains = {domain for table in tables for domain in table}
    return {one: {k: v for t in tables for k, v in t.get(one, {}).items()} for one in domains}


def _crossing(attribute: str) -> Config:
    return {"trigger": "numeric_state", "attribute": attribute}


_TURNED: Mapping[str, Config] = {
    "turned_on": {"to": "on"},
    "turned_off": {"to": "off"},
    "changed_states": {"to": None},
}
_TRIGGERS = _merged(
    dict.fromkeys((*_ON_OFF, "binary_sensor", "media_player", "update"), _TURNED),
    {domain: {state: {"to": state} for state in states} for domain, states in _STATES.items()},
    {
        "binary_sensor": {word: {"to": state} for word, state in _BINARY.items()},
        "button": {"pressed": {"not_from": "unavailable", "not_to": "unavailable"}},
        "climate": {
            "hvac_mode_changed": {},
            "current_temperature_changed": _crossing("current_temperature"),
            "current_humidity_changed": _crossing("current_humidity"),
        },
        "cover": {"opened": {"to": "open"}, **{k: _crossing(v) for k, v in _POSITIONS.items()}},
        "device_tracker": {
            "enters": {"trigger": "zone", "event": "enter"},
            "leaves": {"trigger": "zone", "event": "leave"},
        },
        "humidifier": {
            "current_humidity_changed": _crossing("current_humidity"),
            "target_humidity_changed": _crossing("humidity"),
        },
        "select": {"current_option_changed": {"to": None}},
    },
)
_IS_TURNED: Mapping[str, Config] = {"is_on": {"state": "on"}, "is_off": {"state": "off"}}
_CONDITIONS = _merged(
    dict.fromkeys((*_ON_OFF, "binary_sensor", "media_player"), _IS_TURNED),
    {domain: {f"is_{one}": {"state": one} for one in states} for domain, states in _STATES.items()},
    {
        "binary_sensor": {f"is_{word}": {"state": state} for word, state in _BINARY.items()},
        "climate": {"is_hvac_mode": {}, "is_preset_mode": {"attribute": "preset_mode"}},
        "cover": {
            f"is_{name}": {"condition": "numeric_state", "attribute": attribute}
            for name, attribute in _POSITIONS.items()
        },
        "device_tracker": {"is_home": {"state": "home"}, "is_not_home": {"state": "not_home"}},
        "humidifier": {"is_mode": {"attribute": "mode"}},
        "select": {"selected_option": {}},
    },
)
_WANTED_STATE = ("hvac_mode", "preset_mode", "mode", "option")

_SAME_VERBS = {
    **dict.fromkeys((*_ON_OFF, "water_heater"), ("turn_on", "turn_off", "toggle")),
    "button": ("press",),
    "climate": ("set_hvac_mode", "set_preset_mode"),
    "lock": ("lock", "unlock", "open"),
    "number": ("set_value",),
    "select": ("select_first", "select_last", "select_next", "select_option", "select_previous"),
    "text": ("set_value",),
}
_ALARM_VERBS = ("arm_away", "arm_home", "arm_night", "arm_vacation", "disarm", "trigger")
_ACTIONS = _merged(
    {domain: {verb: {"verb": verb} for verb in verbs} for domain, verbs in _SAME_VERBS.items()},
    {
        "alarm_control_panel": {verb: {"verb": f"alarm_{verb}"} for verb in _ALARM_VERBS},
        "cover": {
            **{verb: {"verb": f"{verb}_cover"} for verb in ("open", "close", "stop")},
            **{f"{verb}_tilt": {"verb": f"{verb}_cover_tilt"} for verb in ("open", "close")},
            **{f"set_{name}": {"verb": f"set_cover_{name}", "position": 0} for name in _POSITIONS},
        },
        "humidifier": {verb: {"verb": verb} for verb in ("set_humidity", "set_mode")},
        "light": {
            "brightness_increase": {"verb": "turn_on", "brightness_step_pct": 10},
            "brightness_decrease": {"verb": "turn_on", "brightness_step_pct": -10},
            "flash": {"verb": "turn_on", "flash": "short"},
        },
        "vacuum": {"clean": {"verb": "start"}, "dock": {"verb": "return_to_base"}},
    },
)


def _reworded(table: Table, node: Config, noun: str) -> dict[str, Any]:
    _BASE(node)
    types = lookup(table, node, "domain", f"device {noun} for the domain")
    return {**lookup(types, node, "type", f"device {noun}"), **without(node, _OWN_KEYS)}


def is_about_an_entity(node: Config) -> bool:
    """Otherwise it is an integration's own trigger, such as the button of an MQTT remote."""
    return "entity_id" in node and str(node.get("domain")) in (*_TRIGGERS, "sensor")


def trigger(node: Config) -> dict[str, Any]:
    if node["domain"] == "sensor":  # its type only repeats the device class
        return {"trigger": "numeric_state", **without(_BASE(node), _OWN_KEYS)}
    return {"trigger": "state", **_reworded(_TRIGGERS, node, "trigger")}


def condition(node: Config) -> dict[str, Any]:
    if node.get("domain") == "sensor":
        return {"condition": "numeric_state", **without(_BASE(node), _OWN_KEYS)}
    general = {"condition": "state", **_reworded(_CONDITIONS, node, "condition")}
    return {"state" if key in _WANTED_STATE else key: value for key, value in general.items()}


def action(node: Config) -> dict[str, Any]:
    if node.keys() & {"domain", "type", "entity_id"} == {"domain", "type"}:
        # An integration's own, such as a phone's `notify`. Like any action, it may yet appear.
        data = without(node, ("domain", "type", "metadata"))
        return {"action": f"{node['domain']}.{node['type']}", "data": data}
    data = _reworded(_ACTIONS, node, "action")
    verb = data.pop("verb")
    if verb == "set_cover_tilt_position":
        data["tilt_position"] = data.pop("position")
    return {"action": f"{node['domain']}.{verb}", "data": data}
