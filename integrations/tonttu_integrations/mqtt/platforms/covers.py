"""Covers and valves."""

from typing import Any

import voluptuous as vol

from tonttu.domains._travel import Travelling
from tonttu.domains.cover import Cover, CoverFeature
from tonttu.domains.valve import Valve
from tonttu.integration import values

from ..entities.base import MqttEntity
from ..entities.options import Config, Option, apart, needs, together
from ..entities.reading import NONE, among, finite, json_object, reads, within

_PAYLOAD = values.or_none(values.string)
_INTEGER = values.integer()
_MOTIONS = ("opening", "closing", "open", "closed")
_BUTTONS = {"open": CoverFeature.OPEN, "close": CoverFeature.CLOSE, "stop": CoverFeature.STOP}
_TILT = (
    CoverFeature.OPEN_TILT
    | CoverFeature.CLOSE_TILT
    | CoverFeature.STOP_TILT
    | CoverFeature.SET_TILT_POSITION
)


def _to_percent(value: float, zero: int, full: int) -> int:
    return min(max(int((value - zero) * 100 // (full - zero)), 0), 100)


def _from_percent(percent: int, zero: int, full: int) -> int:
    return round(percent * (full - zero) / 100 + zero)


def _motion(state: str | None) -> dict[str, Any]:
    return {
        "is_closed": None if state is None else state == "closed",
        "is_opening": state == "opening",
        "is_closing": state == "closing",
    }


def _differ(config: Config, key: str, other: str) -> None:
    if config[key] == config[other]:
        raise vol.Invalid(f"must differ from '{other}'", [key])


class _Travelling(MqttEntity, Travelling):
    OPTIONS = {
        "optimistic": False,
        "payload_open": Option(_PAYLOAD, "OPEN"),
        "payload_close": Option(_PAYLOAD, "CLOSE"),
        "position_open": Option(_INTEGER, 100),
        "position_closed": Option(_INTEGER, 0),
        **{f"state_{motion}": motion for motion in _MOTIONS},
    }

    @classmethod
    def check(cls, config: Config) -> None:
        super().check(config)
        _differ(config, "position_open", "position_closed")

    def configure(self) -> None:
        config = self.config
        self.ends = config["position_closed"], config["position_open"]
        offered = (one for verb, one in _BUTTONS.items() if config[f"payload_{verb}"] is not None)
        self.features = sum(offered) if "command_topic" in config else 0

    def variables(self) -> dict[str, Any]:
        keys = ("position_open", "position_closed", "tilt_min", "tilt_max")
        return super().variables() | {key: self.config[key] for key in keys}

    def parse_motion(self, text: Any) -> str | None:
        motions = {self.config[f"state_{one}"]: one for one in reversed(_MOTIONS)}
        return None if text == NONE and text not in motions else motions[among(text, motions)]

    def move(self, state: str | None) -> None:
        vars(self).update(_motion(state))

    async def travel(self, to_open: bool) -> None:
        await self.send(
            "command_topic", self.config["payload_open" if to_open else "payload_close"]
        )
        self.arrive(100 if to_open else 0, has_position="position_topic" in self.config)

    def arrive(self, position: int, has_position: bool = True) -> None:
        if self.assumed_state:
            place = {"current_position": position} if has_position else {}
            self.assume(None, **_motion("open" if position else "closed"), **place)


def _closed_ends(value: Any) -> list[int]:
    ends = sorted({_INTEGER(one) for one in values.as_list(value)})
    if not ends or not {0, 100}.issuperset(ends):
        raise vol.Invalid("expected 0, 100 or both")
    return ends


_TILT_VALUES = ("tilt_opened_value", "tilt_closed_value")
_TILT_POSITIONS = (
    "tilt_start_angle",
    "tilt_end_angle",
    "open_tilt_position",
    "closed_tilt_positions",
)


def _tilt_positions(config: Config) -> tuple[int, list[int]]:
    """Where the slats are open, and where they are shut, in percent."""
    start, end = config["tilt_start_angle"], config["tilt_end_angle"]
    opened, closed = config["open_tilt_position"], config["closed_tilt_positions"]
    if start is not None:
        if opened is None:
            opened = min(max(round(start * 100 / (start - end)), 0), 100)
        steepest = max(abs(start), abs(end))
        closed = closed or [at for at, angle in ((0, start), (100, end)) if abs(angle) == steepest]
    elif not any(key in config for key in _TILT_POSITIONS):
        ends = config["tilt_min"], config["tilt_max"]
        opened, shut = (_to_percent(config[key], *ends) for key in _TILT_VALUES)
        closed = [shut] if shut in (0, 100) else None
    opened = 100 if opened is None else opened
    return opened, closed or [0 if opened else 100]


class MqttCover(_Travelling, Cover):
    DEFAULT_NAME = "MQTT Cover"
    NOT_ATTRIBUTES = ("tilt_start_angle", "tilt_end_angle")
    COMMANDS = {
        "command_topic": None,
        "set_position_topic": "set_position_template",
        "tilt_command_topic": "tilt_command_template",
    }
    OPTIONS = {
        "payload_stop": Option(_PAYLOAD, "STOP"),
        "payload_stop_tilt": Option(_PAYLOAD, "STOP"),
        "state_stopped": "stopped",
        "tilt_optimistic": False,
        "tilt_min": Option(_INTEGER, 0),
        "tilt_max": Option(_INTEGER, 100),
        "tilt_closed_value": Option(_INTEGER, 0),
        "tilt_opened_value": Option(_INTEGER, 100),
        "tilt_start_angle": values.integer(-90, 90),
        "tilt_end_angle": values.integer(-90, 90),
        "open_tilt_position": values.integer(0, 100),
        "closed_tilt_positions": _closed_ends,
    }

    @classmethod
    def check(cls, config: Config) -> None:
        super().check(config)
        needs(config, "set_position_topic", "position_topic")
        needs(config, "value_template", "state_topic")
        for stem in ("position", "set_position", "tilt_command", "tilt_status"):
            needs(config, f"{stem}_template", f"{stem}_topic")
        together(config, "tilt_start_angle", "tilt_end_angle")
        _differ(config, "tilt_max", "tilt_min")
        if "tilt_start_angle" in config:
            _differ(config, "tilt_end_angle", "tilt_start_angle")
        for key in _TILT_VALUES:
            apart(config, key, *_TILT_POSITIONS)
        opened, closed = _tilt_positions(config)
        if opened in closed and any(key in config for key in _TILT_POSITIONS):
            raise vol.Invalid(
                "the slats cannot be both open and shut there", ["open_tilt_position"]
            )

    def configure(self) -> None:
        super().configure()
        config = self.config
        reports = ("state_topic", "position_topic", "tilt_status_topic")
        self.assumed_state = config["optimistic"] or not any(key in config for key in reports)
        if "set_position_topic" in config:
            self.features |= CoverFeature.SET_POSITION
        if "tilt_command_topic" in config:
            self.features |= _TILT
        self._tilt_ends = config["tilt_min"], config["tilt_max"]
        self._goes_by_values = not any(key in config for key in _TILT_POSITIONS)
        self._is_tilt_blind = config["tilt_optimistic"] or "tilt_status_topic" not in config
        self.open_tilt_position, self.closed_tilt_positions = _tilt_positions(config)

    def capabilities(self) -> Any:
        angles = ("tilt_start_angle", "tilt_end_angle") if self.supports(_TILT) else ()
        return super().capabilities() | {key: self.config[key] for key in angles}

    @reads("position_topic", "position_template")
    def _read_position(self, text: str) -> None:
        report = json_object(text) or {"position": text}
        self.current_position = _to_percent(finite(report["position"]), *self.ends)
        if "state_topic" not in self.config:
            self.move("open" if self.current_position else "closed")
        if "tilt_position" in report:
            self._is_tilt_blind = self.config["tilt_optimistic"]
            self._take_tilt(report["tilt_position"])

    @reads("state_topic", "value_template")
    def _read_state(self, text: str) -> None:
        if text != self.config["state_stopped"]:
            self.move(self.parse_motion(text))
        elif "position_topic" in self.config:
            self.move("closed" if self.current_position == 0 else "open")
        else:
            self.move("closed" if self.is_closed or self.is_closing else "open")

    def _take_tilt(self, text: Any) -> None:
        value = within(round(finite(text)), *sorted(self._tilt_ends))
        self.current_tilt_position = _to_percent(value, *self._tilt_ends)

    _read_tilt = reads("tilt_status_topic", "tilt_status_template")(_take_tilt)

    async def stop_cover(self) -> None:
        await self.publish("command_topic", self.config["payload_stop"])

    async def set_cover_position(self, position: int) -> None:
        await self.send(
            "set_position_topic", _from_percent(position, *self.ends), position=position
        )
        self.arrive(position)

    async def open_cover_tilt(self) -> None:
        if self._goes_by_values:
            await self._tilt_to_value(self.config["tilt_opened_value"])
        else:
            await self.set_cover_tilt_position(self.open_tilt_position)

    async def close_cover_tilt(self) -> None:
        if self._goes_by_values:
            await self._tilt_to_value(self.config["tilt_closed_value"])
        else:
            now = self.current_tilt_position or 0
            nearest = min(self.closed_tilt_positions, key=lambda end: abs(end - now))
            await self.set_cover_tilt_position(nearest)

    async def stop_cover_tilt(self) -> None:
        await self.publish("tilt_command_topic", self.config["payload_stop_tilt"])

    async def set_cover_tilt_position(self, tilt_position: int) -> None:
        value = _from_percent(tilt_position, *self._tilt_ends)
        await self.send("tilt_command_topic", value, tilt_position=tilt_position)
        if self._is_tilt_blind:
            self.assume(None, current_tilt_position=tilt_position)

    async def _tilt_to_value(self, value: int) -> None:
        await self.send("tilt_command_topic", value, tilt_position=value)
        if self._is_tilt_blind:
            self.assume(None, current_tilt_position=_to_percent(value, *self._tilt_ends))


class MqttValve(_Travelling, Valve):
    DEFAULT_NAME = "MQTT Valve"
    NOT_ATTRIBUTES = ("current_position",)
    COMMANDS = {"command_topic": "command_template"}
    OPTIONS = {"payload_stop": _PAYLOAD, "reports_position": False}

    @classmethod
    def check(cls, config: Config) -> None:
        super().check(config)
        if config["reports_position"]:
            words = ("payload_open", "payload_close", "state_open", "state_closed")
            apart(config, "reports_position", *words)

    def configure(self) -> None:
        super().configure()
        self.assumed_state = self.is_blind("state_topic")
        self.reports_position = self.config["reports_position"]
        if self.reports_position:
            self.features |= CoverFeature.SET_POSITION

    @reads("state_topic", "value_template")
    def _read_state(self, text: str) -> None:
        report, config = json_object(text), self.config
        if not self.reports_position:
            self.move(self.parse_motion(text if report is None else report["state"]))
            return
        state = text if report is None else report.get("state")
        if state == NONE:
            self.current_position = None
            return
        motion = next((one for one in _MOTIONS[:2] if state == config[f"state_{one}"]), None)
        if report is not None or motion is None:
            position = text if report is None else report["position"]
            self.current_position = _to_percent(finite(position), *self.ends)
        self.move(motion)

    async def travel(self, to_open: bool) -> None:
        if self.reports_position:
            await self.set_valve_position(100 if to_open else 0)
        else:
            await super().travel(to_open)

    async def stop_valve(self) -> None:
        await self.send("command_topic", self.config["payload_stop"])

    async def set_valve_position(self, position: int) -> None:
        await self.send("command_topic", _from_percent(position, *self.ends), position=position)
        self.arrive(position)


CLASSES = (MqttCover, MqttValve)
