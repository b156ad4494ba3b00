"""Lights. ESPHome keeps a colour at full strength, with its brightness beside it."""

from typing import Any

import aioesphomeapi as api
from aioesphomeapi import ColorMode as Mode

from tonttu.domains.light import COLOR_FIELDS, Light, LightFeature

from .remote import Remote, flags, reading, scaled

FLASH_SECONDS = {"short": 2, "long": 10}

_MODES = {
    Mode.ON_OFF: "onoff",
    Mode.LEGACY_BRIGHTNESS: "brightness",
    Mode.BRIGHTNESS: "brightness",
    Mode.WHITE: "white",
    Mode.COLD_WARM_WHITE: "color_temp",
    Mode.COLOR_TEMPERATURE: "color_temp",
    Mode.RGB: "rgb",
    Mode.RGB_WHITE: "rgbw",
    Mode.RGB_COLOR_TEMPERATURE: "rgbww",
    Mode.RGB_COLD_WARM_WHITE: "rgbww",
}


def _kelvin(mireds: float) -> int | None:
    return round(1e6 / mireds) if (reading(mireds) or 0) >= 1 else None


class RemoteLight(Remote, Light):
    REPORT = api.LightState

    def describe(self, info: api.LightInfo) -> None:
        self._native = {
            ours: one for one, ours in _MODES.items() if one in info.supported_color_modes
        }
        coloured = self._native.keys() & COLOR_FIELDS
        dimmable = self._native.keys() - {"onoff"}
        if coloured:
            self.supported_color_modes = coloured | (dimmable & {"white"})
        elif dimmable:
            self.supported_color_modes = ("brightness",)
        self.effect_list = info.effects
        self.features = LightFeature.FLASH | flags(
            {LightFeature.TRANSITION: dimmable, LightFeature.EFFECT: info.effects}
        )
        self.min_color_temp_kelvin = _kelvin(info.max_mireds) or self.min_color_temp_kelvin
        self.max_color_temp_kelvin = _kelvin(info.min_mireds) or self.max_color_temp_kelvin

    def take(self, report: api.LightState) -> None:
        self.is_on = report.state
        mode = _MODES.get(report.color_mode)
        self.color_mode = mode if mode in self.supported_color_modes else None
        self.brightness = scaled(report.brightness, 255)
        self.effect = report.effect or None
        self.color_temp_kelvin = _kelvin(report.color_temperature)
        whites = report.cold_white, report.warm_white
        if report.color_mode == Mode.RGB_COLOR_TEMPERATURE:
            cold, warm = self._whites_at(self.color_temp_kelvin or 0)
            whites = cold * report.white, warm * report.white
        parts = (report.red, report.green, report.blue)
        self.rgb_color = rgb = [scaled(part * report.color_brightness, 255) for part in parts]
        self.rgbw_color = [*rgb, scaled(report.white, 255)]
        self.rgbww_color = [*rgb, *(scaled(white, 255) for white in whites)]

    def turn_on(self, **data: Any) -> None:
        fields = self._timing(data) | {"effect": data.get("effect")}
        if level := data.get("white", data.get("brightness")):
            fields["brightness"] = level / 255
        if "white" in data:
            fields |= {"color_mode": Mode.WHITE, "white": 1.0}
        for mode, field in COLOR_FIELDS.items():
            if field in data:
                native = self._native[mode]
                fields |= {"color_mode": native, **self._color(native, data[field])}
        self.send(state=True, **fields)

    def turn_off(self, **data: Any) -> None:
        self.send(state=False, **self._timing(data))

    @staticmethod
    def _timing(data: dict[str, Any]) -> dict[str, Any]:
        return {
            "transition_length": data.get("transition"),
            "flash_length": FLASH_SECONDS.get(data.get("flash", "")),
        }

    def _color(self, mode: Mode, color: Any) -> dict[str, Any]:
        if _MODES[mode] == "color_temp":
            fields = {"color_temperature": self._mireds(color)}
            if mode is Mode.COLD_WARM_WHITE:
                fields["cold_white"], fields["warm_white"] = self._whites_at(color)
            return fields
        strongest = max(color[:3])
        rgb = tuple(part / (strongest or 1) for part in color[:3])
        whites = [part / 255 for part in color[3:]]
        return {"rgb": rgb, "color_brightness": strongest / 255, **self._white(mode, whites)}

    def _white(self, mode: Mode, whites: list[float]) -> dict[str, float]:
        if mode is Mode.RGB_COLD_WARM_WHITE:
            return {"cold_white": whites[0], "warm_white": whites[1]}
        if mode is Mode.RGB_COLOR_TEMPERATURE and any(whites):
            warmest, coldest = map(self._mireds, self.whites)
            mireds = coldest + (warmest - coldest) * whites[1] / sum(whites)
            return {"white": max(whites), "color_temperature": mireds}
        return {"white": max(whites)} if whites else {}

    def _mireds(self, kelvin: int) -> float:
        return 1e6 / min(max(kelvin, self.min_color_temp_kelvin), self.max_color_temp_kelvin)

    def _whites_at(self, kelvin: int) -> tuple[float, float]:
        """The cold and the warm channel, with the stronger one at 1."""
        warmest, coldest = map(self._mireds, self.whites)
        cold, warm = warmest - self._mireds(kelvin), self._mireds(kelvin) - coldest
        stronger = max(cold, warm)
        return (cold / stronger, warm / stronger) if stronger > 0 else (1.0, 1.0)
