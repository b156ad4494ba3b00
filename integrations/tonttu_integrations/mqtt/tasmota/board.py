"""What a device says of itself at `tasmota/discovery/<mac>/config`."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import voluptuous as vol

from tonttu.integration import values

from ..entities.options import COUNT, Option, Options, required, strings
from ..topics import topic_name

MAX_ITEMS = 64


class Relay(IntEnum):
    PLAIN = 1
    LIGHT = 2
    SHUTTER = 3


class SetOption(IntEnum):
    SWAPPED_PRESSES = 11
    SINGLE_PRESS = 13
    DIMS_WHILE_OFF = 20
    RELAYS_ARE_LIGHTS = 30
    SEPARATE_CHANNELS = 68
    DETACHED_BUTTONS = 73
    NARROW_WHITES = 82
    FIXED_FADE = 117


@dataclass(frozen=True, slots=True)
class Board:
    mac: str
    address: str
    version: str
    name: str
    model: str
    command_prefix: str
    status_prefix: str
    telemetry_prefix: str
    online: str
    offline: str
    off: str
    on: str
    toggle: str
    hold: str
    relays: list[int]
    relay_names: list[str | None]
    switch_modes: list[int]
    switch_names: list[str | None]
    buttons: list[int]
    options: frozenset[str]
    """The numbers of the `SetOption`s that are on."""
    light_channels: int
    has_linked_white: bool
    is_tuya: bool
    is_fan: bool
    sleeps: bool
    has_battery: bool
    shutter_options: list[int]
    shutter_tilts: list[list[int]]

    def has(self, option: SetOption) -> bool:
        return str(option.value) in self.options


def item(items: list[Any], number: int, default: Any = None) -> Any:
    """Tasmota counts from 1."""
    return items[number - 1] if number <= len(items) else default


def _list(validate: Any, least: int = 0) -> Option:
    return Option(vol.All(values.as_list, vol.Length(least, MAX_ITEMS), [validate]), [])


def _options(value: Any) -> frozenset[str]:
    return frozenset(key for key, is_on in vol.Schema({str: object})(value).items() if is_on)


_NAMES = _list(values.or_none(values.string))
_CONFIG = Options(
    {
        **dict.fromkeys(("mac", "t", "ft"), required(values.string)),
        **dict.fromkeys(("ip", "sw", "hn", "md"), ""),
        **dict.fromkeys(("ty", "if", "bat", "lk"), False),
        **dict.fromkeys(("rl", "swc", "btn", "sho"), _list(values.integer())),
        "ver": values.integer(1, 1),
        "dn": "Tasmota",
        "onln": "Online",
        "ofln": "Offline",
        "tp": required(vol.All(strings, vol.Length(min=3))),
        "state": required(vol.All(strings, vol.Length(min=4))),
        "fn": _NAMES,
        "swn": _NAMES,
        "so": Option(_options, frozenset()),
        "lt_st": Option(values.integer(0, 5), 0),
        "dslp": Option(COUNT, 0),
        "sht": _list(_list(values.integer(), least=3).validate),
    }
)


def read_board(payload: dict[str, Any]) -> Board:
    given = _CONFIG.announced(payload)

    def prefix(word: str) -> str:
        parts = {"hostname": given["hn"], "id": given["mac"][-6:], "topic": given["t"]}
        topic = given["ft"]
        for key, value in {**parts, "prefix": word}.items():
            topic = topic.replace(f"%{key}%", value)
        return topic_name(topic.rstrip("/") + "/")

    return Board(
        mac=given["mac"],
        address=given["ip"],
        version=given["sw"],
        name=given["dn"],
        model=given["md"],
        command_prefix=prefix(given["tp"][0]),
        status_prefix=prefix(given["tp"][1]),
        telemetry_prefix=prefix(given["tp"][2]),
        online=given["onln"],
        offline=given["ofln"],
        off=given["state"][0],
        on=given["state"][1],
        toggle=given["state"][2],
        hold=given["state"][3],
        relays=given["rl"],
        relay_names=given["fn"],
        switch_modes=given["swc"],
        switch_names=given["swn"],
        buttons=given["btn"],
        options=given["so"],
        light_channels=given["lt_st"],
        has_linked_white=given["lk"],
        is_tuya=given["ty"],
        is_fan=given["if"],
        sleeps=bool(given["dslp"]),
        has_battery=given["bat"],
        shutter_options=given["sho"],
        shutter_tilts=given["sht"],
    )
