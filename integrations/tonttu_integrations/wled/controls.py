"""A strip's entities other than its lights."""

from collections.abc import Callable, Iterator
from functools import reduce
from typing import Any

from tonttu.domains.button import Button
from tonttu.domains.number import Number
from tonttu.domains.select import Select
from tonttu.domains.sensor import Sensor
from tonttu.domains.switch import Switch

from .part import Part
from .reports import Json, name_of
from .strip import Strip


class Field(Part):
    """Stands for the value at one path of a report, such as `nl.on`."""

    def __init__(
        self,
        strip: Strip,
        key: str,
        name: str,
        path: str,
        segment: int | None = None,
        **fields: Any,
    ) -> None:
        super().__init__(strip, key, name, segment)
        self._path = path.split(".")
        vars(self).update(fields)

    def read(self, said: Any) -> Any:
        return reduce(lambda inner, step: inner.get(step), self._path, said)

    async def put(self, value: Any) -> None:
        await self.send(**reduce(lambda inner, step: {step: inner}, reversed(self._path), value))


class Choice(Field, Select):
    numbers: Callable[[], dict[str, int]]

    def take(self, said: Json) -> None:
        self.options = sorted(self.numbers())
        self.option = name_of(self.read(said), self.numbers())

    async def select_option(self, option: str) -> None:
        await self.put(self.numbers()[option])


class Playlist(Choice):
    async def select_option(self, option: str) -> None:
        await self.send(ps=self.numbers()[option])  # it starts as a preset does


class Level(Field, Number):
    max = 255.0

    def take(self, said: Json) -> None:
        self.value = self.read(said)

    async def set_value(self, value: float) -> None:
        await self.put(round(value))


class Setting(Field, Switch):
    category = "config"

    def take(self, said: Json) -> None:
        self.is_on = self.read(said)

    async def turn_on(self) -> None:
        await self.put(True)

    async def turn_off(self) -> None:
        await self.put(False)


class SyncReceive(Setting):
    async def put(self, value: Any) -> None:
        # Since 0.15 `recv` is only reported, and means that some group is listened to.
        groups = self._strip.report["state"]["udpn"].get("rgrp") or 1
        await self.send(udpn={"recv": value, "rgrp": groups if value else 0})


class Reading(Field, Sensor):
    category = "diagnostic"
    state_class = "measurement"

    def take(self, said: Json) -> None:
        self.value = self.read(self._strip.report["info"])


class Restart(Part, Button):
    category = "config"
    device_class = "restart"

    async def press(self) -> None:
        await self.send(rb=True)


def device_controls(strip: Strip) -> Iterator[Part]:
    yield Choice(strip, "preset", "Preset", "ps", numbers=lambda: strip.names.presets)
    yield Playlist(strip, "playlist", "Playlist", "pl", numbers=lambda: strip.names.playlists)
    overrides = {"numbers": lambda: {"0": 0, "1": 1, "2": 2}, "category": "config"}
    yield Choice(strip, "live_override", "Live override", "lor", None, **overrides)
    yield Setting(strip, "nightlight", "Nightlight", "nl.on")
    yield Setting(strip, "sync_send", "Sync send", "udpn.send")
    yield SyncReceive(strip, "sync_receive", "Sync receive", "udpn.recv")
    current = {"unit": "mA", "device_class": "current"}
    yield Reading(strip, "estimated_current", "Estimated current", "leds.pwr", None, **current)
    yield Reading(strip, "info_leds_count", "LED count", "leds.count")
    yield Reading(
        strip, "wifi_signal", "Wi-Fi signal", "wifi.signal", unit="%", enabled_by_default=False
    )
    yield Restart(strip, "restart", "Restart")


def segment_controls(strip: Strip, segment: int) -> Iterator[Part]:
    """Palette, speed and intensity are no settings: a child may play with them."""
    yield Choice(
        strip, "palette", "Color palette", "pal", segment, numbers=lambda: strip.names.palettes
    )
    yield Level(strip, "speed", "Speed", "sx", segment)
    yield Level(strip, "intensity", "Intensity", "ix", segment)
    yield Setting(strip, "reverse", "Reverse", "rev", segment)
    yield Setting(strip, "freeze", "Freeze", "frz", segment)
