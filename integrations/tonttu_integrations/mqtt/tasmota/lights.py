"""A relay that counts as a light, and lamps of one to five channels."""

from typing import Any

from tonttu.domains._color import reciprocal
from tonttu.domains.light import Light, LightFeature

from ..entities.reading import finite, within
from ..platforms.light import parse_color, to_scale
from .board import Relay, SetOption
from .parts import Powered, Report

MAX_SPEED = 40

_EFFECTS = ("Solid", "Wake up", "Cycle up", "Cycle down", "Random")
_MODES = {
    0: ("onoff",),
    1: ("brightness",),
    2: ("color_temp",),
    3: ("hs",),
    4: ("hs", "white"),
    5: ("hs", "color_temp"),
}
"""By the number of channels."""

Command = tuple[str, object]


class RelayLight(Powered, Light):
    pass


class Lamp(Powered, Light):
    _percent = 100.0

    def configure(self) -> None:
        super().configure()
        board = self.board
        channels, self._dimmer = self._wiring()
        self.supported_color_modes = _MODES[channels]
        if self.color_mode not in self.supported_color_modes:
            self.color_mode = None
        self.effect_list = _EFFECTS
        self.features = LightFeature.EFFECT if channels >= 3 else 0
        if channels and not board.is_tuya:
            self.features |= LightFeature.TRANSITION
        mireds = (380, 200) if board.has(SetOption.NARROW_WHITES) else (500, 153)
        self.min_color_temp_kelvin, self.max_color_temp_kelvin = map(reciprocal, mireds)

    def _wiring(self) -> tuple[int, str]:
        """How many channels are this lamp's, and the word for its brightness."""
        board = self.board
        if board.has(SetOption.SEPARATE_CHANNELS):
            return 1, f"Channel{self.number}"
        if board.has_linked_white or board.light_channels < 4:
            return board.light_channels, "Dimmer"
        is_first = self.number == board.relays.index(Relay.LIGHT) + 1
        return (3, "Dimmer1") if is_first else (board.light_channels - 3, "Dimmer2")

    def take(self, report: Report) -> None:
        super().take(report)
        modes = self.supported_color_modes
        if self._dimmer in report:
            self._percent = within(finite(report[self._dimmer]), 0, 100)
        if "hs" in modes and "HSBColor" in report:
            self.hs_color = parse_color("hs", str(report["HSBColor"]).split(",")[:2])
        if "color_temp" in modes and "CT" in report:
            self.color_temp_kelvin = reciprocal(within(finite(report["CT"]), 1, 1000))
        if len(modes) > 1 and "White" in report:
            white = within(finite(report["White"]), 0, 100)
            self.color_mode = next(one for one in modes if (one == "hs") != bool(white))
            if self.color_mode == "white":
                self._percent = white
        if (scheme := report.get("Scheme")) is not None:
            self.effect = dict(enumerate(_EFFECTS)).get(scheme, f"Scheme {scheme}")
        if self._dimmer in report or "White" in report:
            self.brightness = round(self._percent * 255 / 100)

    async def turn_on(self, **data: Any) -> None:
        board, power = self.board, (f"Power{self.number}", self.board.on)
        percent = to_scale(data["brightness"], 100) if "brightness" in data else None
        commands = self._fade(data, percent or self._percent)
        if percent is None:
            commands.append(power)
        else:
            is_tuya_dimmer = board.is_tuya and self._dimmer == "Dimmer"
            commands.append(("Dimmer3" if is_tuya_dimmer else self._dimmer, percent))
        if color := data.get("hs_color"):
            commands += [("HsbColor1", round(color[0])), ("HsbColor2", round(color[1]))]
        if kelvin := data.get("color_temp_kelvin"):
            commands.append(("CT", reciprocal(min(max(kelvin, self.whites[0]), self.whites[1]))))
        if data.get("effect") in _EFFECTS:
            commands.append(("Scheme", _EFFECTS.index(data["effect"])))
        if "white" in data:
            commands.append(("White", to_scale(data["white"], 100)))
        if percent is not None and board.has(SetOption.DIMS_WHILE_OFF):
            commands.append(power)
        await self._run(commands)

    async def turn_off(self, **data: Any) -> None:
        await self._run([*self._fade(data, 0), (f"Power{self.number}", self.board.off)])

    def _fade(self, data: dict[str, Any], percent: float) -> list[Command]:
        """For this command only. Its speed is in half seconds, for the whole way from 0 to 100."""
        if not (seconds := data.get("transition")):
            return [] if seconds is None else [("Fade2", 0)]
        share = abs(percent - (self._percent if self.is_on else 0)) / 100
        if self.board.has(SetOption.FIXED_FADE) or not share:
            share = 1
        return [("Fade2", 1), ("Speed2", min(max(round(2 * seconds / share), 1), MAX_SPEED))]

    async def _run(self, commands: list[Command]) -> None:
        await self.order("Backlog", ";".join(f"NoDelay;{word} {value}" for word, value in commands))
