"""Covers, fans, switches and vacuum cleaners."""

from typing import Any

from tonttu.domains import vacuum
from tonttu.domains.cover import Cover, CoverFeature
from tonttu.domains.fan import Fan, FanFeature
from tonttu.domains.switch import Switch
from tonttu.integration import values
from tonttu_integrations.template.entity import Results, Templated, does, sets
from tonttu_integrations.template.results import word

_PERCENT = values.integer(0, 100)
_NAMES = values.list_of(values.string)
_POSITIONS = values.list_of(_PERCENT)
_TILTS = (
    CoverFeature.OPEN_TILT
    | CoverFeature.CLOSE_TILT
    | CoverFeature.STOP_TILT
    | CoverFeature.SET_TILT_POSITION
)


class TemplateCover(Templated, Cover):
    READS = {
        "state": ("_told", word(("open", "opening", "closed", "closing"), "open", "closed")),
        "position": ("current_position", _PERCENT),
        "tilt": ("current_tilt_position", _PERCENT),
        "open_tilt_position": ("open_tilt_position", _PERCENT),
        "closed_tilt_positions": (
            "closed_tilt_positions",
            lambda one: sorted(_POSITIONS(one)) or None,
        ),
    }
    SCRIPTS = {
        "open_cover": 0,
        "close_cover": 0,
        "stop_cover": CoverFeature.STOP,
        "set_cover_position": CoverFeature.SET_POSITION,
        "set_cover_tilt_position": _TILTS,
    }
    SETTINGS = {
        "device_class": ("device_class", values.string),
        "tilt_optimistic": (None, values.boolean),
    }
    REQUIRED = (("open_cover", "set_cover_position"), ("close_cover", "set_cover_position"))
    UNUSED = ("supported_speeds", "tilt_start_angle", "tilt_end_angle")
    STATE = ("state", "position")

    _told: str | None = None

    stop_cover = stop_cover_tilt = does("stop_cover")

    def derive(self, changed: Results) -> None:
        told = self._told
        if "state" in changed and "position" not in self.config:
            self.current_position = None if told is None else 100 if told == "open" else 0
        self.is_opening, self.is_closing = told == "opening", told == "closing"
        self.is_closed = None if self.current_position is None else self.current_position == 0

    def restore(self, memory: Any) -> None:
        super().restore(memory)
        if self.current_position is None:
            self.derive({"state": self._told})

    def _assumes(self, key: str) -> bool:
        return (key == "tilt" and self.config.get("tilt_optimistic")) or super()._assumes(key)

    async def _travel(self, script: str, position: int) -> None:
        if script in self.config:
            await self.command(script, {}, position=position)
        else:
            await self.set_cover_position(position)

    async def open_cover(self) -> None:
        await self._travel("open_cover", 100)

    async def close_cover(self) -> None:
        await self._travel("close_cover", 0)

    async def set_cover_position(self, position: int) -> None:
        await self.command("set_cover_position", {"position": position}, position=position)

    async def open_cover_tilt(self) -> None:
        await self.set_cover_tilt_position(self.open_tilt_position)

    async def close_cover_tilt(self) -> None:
        past_open = (self.current_tilt_position or 0) > self.open_tilt_position
        await self.set_cover_tilt_position(self.closed_tilt_positions[-1 if past_open else 0])

    async def set_cover_tilt_position(self, tilt_position: int) -> None:
        await self.command("set_cover_tilt_position", {"tilt": tilt_position}, tilt=tilt_position)


class TemplateFan(Templated, Fan):
    READS = {
        "state": ("is_on", values.boolean),
        "percentage": ("percentage", _PERCENT),
        "preset_mode": ("preset_mode", values.string),
        "oscillating": ("oscillating", values.boolean),
        "direction": ("direction", word(("forward", "reverse"))),
    }
    SCRIPTS = {
        "turn_on": 0,
        "turn_off": 0,
        "set_percentage": FanFeature.SET_SPEED,
        "set_preset_mode": FanFeature.PRESET_MODE,
        "set_oscillating": FanFeature.OSCILLATE,
        "set_direction": FanFeature.DIRECTION,
    }
    SETTINGS = {
        "preset_modes": ("preset_modes", _NAMES),
        "speed_count": ("speed_count", lambda count: values.integer(0)(count) or 100),
    }
    REQUIRED = ("turn_on", "turn_off")

    turn_off = does("turn_off", state=False)
    oscillate = sets("set_oscillating", "oscillating")
    set_direction = sets("set_direction", "direction")

    async def turn_on(self, percentage: int | None = None, preset_mode: str | None = None) -> None:
        await self.command("turn_on", {"percentage": percentage, "preset_mode": preset_mode})
        if preset_mode is not None:
            await self.set_preset_mode(preset_mode)
        if percentage is not None:
            await self.set_percentage(percentage)
        self.assume(state=percentage != 0)

    async def set_percentage(self, percentage: int) -> None:
        given = {"percentage": percentage}
        await self.command("set_percentage", given, **given, state=percentage > 0)

    async def set_preset_mode(self, preset_mode: str) -> None:
        given = {"preset_mode": preset_mode}
        await self.command("set_preset_mode", given, **given, state=True)


class TemplateSwitch(Templated, Switch):
    READS = {"state": ("is_on", values.boolean)}
    SCRIPTS = {"turn_on": 0, "turn_off": 0}

    turn_on = does("turn_on", state=True)
    turn_off = does("turn_off", state=False)


class TemplateVacuum(Templated, vacuum.Vacuum):
    READS = {"state": ("state", word(vacuum.STATES)), "fan_speed": ("fan_speed", values.string)}
    SCRIPTS = {
        "start": vacuum.VacuumFeature.START,
        "pause": vacuum.VacuumFeature.PAUSE,
        "stop": vacuum.VacuumFeature.STOP,
        "return_to_base": vacuum.VacuumFeature.RETURN_HOME,
        "clean_spot": vacuum.VacuumFeature.CLEAN_SPOT,
        "locate": vacuum.VacuumFeature.LOCATE,
        "set_fan_speed": vacuum.VacuumFeature.FAN_SPEED,
    }
    SETTINGS = {"fan_speeds": ("fan_speed_list", _NAMES)}
    REQUIRED = ("start",)
    UNUSED = ("segments", "clean_segments", "battery_level")
    ASSUMES_FIRST = True

    start = does("start", state="cleaning")
    pause = does("pause", state="paused")
    stop = does("stop", state="idle")
    return_to_base = does("return_to_base", state="returning")
    clean_spot = does("clean_spot", state="cleaning")
    locate = does("locate")
    set_fan_speed = sets("set_fan_speed", "fan_speed")
