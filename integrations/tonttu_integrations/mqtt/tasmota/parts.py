"""A device's relays, shutters, fan, inputs and sensors. Each picks its own from every report."""

import contextlib
from abc import ABC, abstractmethod
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from tonttu.domains.cover import Cover, CoverFeature
from tonttu.domains.fan import Fan, FanFeature
from tonttu.domains.switch import Switch
from tonttu.integration import ActionError, values
from tonttu.ports.broker import BrokerMessage

from ..entities.base import MqttEntity
from ..entities.devices import device
from ..entities.link import Link
from ..entities.reading import Reading, finite, within
from ..platforms.sensors import MqttBinarySensor, MqttSensor
from ..triggers import DeviceTrigger, Listener
from .board import Board, item

Report = dict[str, Any]
Path = Sequence[str | int]

_WRAPPERS = ("StatusSNS", "StatusSTS", "StatusPRM")
"""An answer to `Status` has the same report as telemetry does, under one of these."""


def _as_is(value: Any) -> Any:
    return value


_PLACE = {"board": _as_is, "number": values.integer(1), "path": _as_is}


def report_in(link: Link, payload: bytes) -> Report:
    """Empty for what is no JSON object, such as the bare `ON` that follows each result."""
    report = link.variables(payload, "").get("value_json")
    if not isinstance(report, dict):
        return {}
    return next((report[key] for key in _WRAPPERS if isinstance(report.get(key), dict)), report)


def find(report: Any, path: Path) -> Any:
    """A meter that announces three phases may report one number, which is then the first."""
    for step in path:
        if isinstance(report, dict):
            report = report.get(step)
        elif isinstance(report, list) and isinstance(step, int):
            report = item(report, step + 1)
        elif step != 0:
            return None
    return report


class Part(MqttEntity, ABC):
    OPTIONS = _PLACE

    board: Board
    number: int

    def configure(self) -> None:
        super().configure()
        self.board, self.number = self.config["board"], self.config["number"]

    def _hear(self, payload: bytes) -> None:
        if report := report_in(self.link, payload):
            self.take(report)

    # Named as a platform's own, which this one replaces.
    _read_state = Reading("state_topic", None, _hear, raw=True)
    _read_results = Reading("result_topic", None, _hear, raw=True)

    @abstractmethod
    def take(self, report: Report) -> None: ...

    async def order(self, command: str, argument: object = "") -> None:
        await self.link.client.publish(self.board.command_prefix + command, str(argument))


class Powered(Part):
    is_on: bool | None = None

    def take(self, report: Report) -> None:
        lone = report.get("POWER") if self.number == 1 else None
        if (power := report.get(f"POWER{self.number}", lone)) in (self.board.on, self.board.off):
            self.is_on = power == self.board.on

    async def turn_on(self) -> None:
        await self.order(f"Power{self.number}", self.board.on)

    async def turn_off(self) -> None:
        await self.order(f"Power{self.number}", self.board.off)


class RelaySwitch(Powered, Switch):
    pass


class Shutter(Part, Cover):
    def configure(self) -> None:
        super().configure()
        self._is_inverted = bool(item(self.board.shutter_options, self.number, 0) & 1)
        low, high, seconds, *_ = item(self.board.shutter_tilts, self.number, [0, 0, 0])
        self._lowest_tilt, self._tilt_range = low, high - low if seconds else 0
        self.features = sum(one for one in CoverFeature if self._tilt_range or not _is_tilt(one))

    def _flipped(self, position: int) -> int:
        return 100 - position if self._is_inverted else position

    def take(self, report: Report) -> None:
        if not isinstance(facts := report.get(f"Shutter{self.number}"), dict):
            return
        if "Position" in facts:
            self.current_position = self._flipped(within(int(facts["Position"]), 0, 100))
            self.is_closed = self.current_position == 0
        direction = facts.get("Direction", 0) * (-1 if self._is_inverted else 1)
        self.is_opening, self.is_closing = direction == 1, direction == -1
        if self._tilt_range and "Tilt" in facts:
            share = (finite(facts["Tilt"]) - self._lowest_tilt) / self._tilt_range
            self.current_tilt_position = within(round(100 * share), 0, 100)

    async def _move(self, verb: str, argument: object = "") -> None:
        await self.order(f"Shutter{verb}{self.number}", argument)

    async def travel(self, to_open: bool) -> None:
        await self._move("Open" if to_open else "Close")

    async def stop_cover(self) -> None:
        await self._move("Stop")

    stop_cover_tilt = stop_cover

    async def set_cover_position(self, position: int) -> None:
        await self._move("Position", self._flipped(position))

    async def open_cover_tilt(self) -> None:
        await self._move("Tilt", "OPEN")

    async def close_cover_tilt(self) -> None:
        await self._move("Tilt", "CLOSE")

    async def set_cover_tilt_position(self, tilt_position: int) -> None:
        await self._move("Tilt", round(self._lowest_tilt + self._tilt_range * tilt_position / 100))


def _is_tilt(feature: CoverFeature) -> bool:
    return "TILT" in str(feature.name)


class CeilingFan(Part, Fan):
    features = FanFeature.TURN_ON | FanFeature.TURN_OFF | FanFeature.SET_SPEED
    speed_count = 3

    def take(self, report: Report) -> None:
        if (speed := report.get("FanSpeed", -1)) in range(self.speed_count + 1):
            self.is_on, self.percentage = speed > 0, self.percentage_of(speed)

    async def set_percentage(self, percentage: int) -> None:
        await self.order("FanSpeed", self.speed_of(percentage))

    async def turn_on(self, percentage: int | None = None) -> None:
        await self.set_percentage(percentage or self.percentage_of(2))

    async def turn_off(self) -> None:
        await self.set_percentage(0)


class Input(Part, MqttBinarySensor):
    """One that Tasmota calls a switch. With `off_delay` it reports only that it was set off."""

    def take(self, report: Report) -> None:
        told = find(report, self.config["path"])
        if isinstance(told, dict):
            told = told.get("Action")
        elif "off_delay" in self.config:
            return
        if told in (self.board.on, self.board.off):
            self.sense(told == self.board.on)


class Measurement(Part, MqttSensor):
    def take(self, report: Report) -> None:
        if (value := find(report, self.config["path"])) is None or isinstance(value, dict | list):
            return
        if self.device_class == "timestamp":
            value = datetime.fromisoformat(value).replace(tzinfo=UTC)
        self.value = value


class Fact(Part, MqttSensor):
    """What the announcement itself tells. Its path names a field of the board."""

    def configure(self) -> None:
        super().configure()
        self.value = getattr(self.board, self.config["path"][0])

    def take(self, report: Report) -> None:
        """No report changes it."""


class Press(DeviceTrigger):
    OPTIONS = {**DeviceTrigger.OPTIONS, **_PLACE}

    def text_of(self, message: BrokerMessage) -> Any:
        return find(report_in(self.link, message.payload), self.config["path"])


class Greeter(Listener):
    """Asks for the states whenever the device is heard to be online, for it retains none."""

    OPTIONS = {"device": device, **_PLACE}
    HEARS_RETAINED = True

    def take(self, message: BrokerMessage) -> None:
        if self.text_of(message) == self.config["board"].online:
            self.link.scope.start(self._ask(self.config["board"].command_prefix))

    async def _ask(self, prefix: str) -> None:
        with contextlib.suppress(ActionError):  # the next connection hears it again
            for command, argument in (("STATE", ""), ("STATUS", "10"), ("STATUS", "1")):
                await self.link.client.publish(prefix + command, argument)
