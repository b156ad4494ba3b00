"""Lights. One command runs one of the scripts, as in Home Assistant: the most specific."""

from typing import Any

from tonttu.domains.light import COLOR_FIELDS, Light, LightFeature
from tonttu.integration import values
from tonttu_integrations.template.entity import Results, Templated, does
from tonttu_integrations.template.results import numbers, texts

_PARTS = {
    "hs": ("h", "s"),
    "xy": ("x", "y"),
    "rgb": ("r", "g", "b"),
    "rgbw": ("r", "g", "b", "w"),
    "rgbww": ("r", "g", "b", "cw", "ww"),
}
_MODES = {"set_temperature": "color_temp", **{f"set_{mode}": mode for mode in _PARTS}}
_MODE_OF_KEY = {
    **dict.fromkeys(("temperature", "temperature_kelvin"), "color_temp"),
    **{mode: mode for mode in _PARTS},
}
_KELVIN = values.integer(1)


def _from_mireds(result: Any) -> int:
    return int(1_000_000 / values.number(1, 1_000_000)(result))


class TemplateLight(Templated, Light):
    READS = {
        "state": ("is_on", values.boolean),
        "level": ("brightness", values.integer(0, 255)),
        "max_mireds": ("min_color_temp_kelvin", _from_mireds),
        "min_mireds": ("max_color_temp_kelvin", _from_mireds),
        "min_kelvin": ("min_color_temp_kelvin", _KELVIN),
        "max_kelvin": ("max_color_temp_kelvin", _KELVIN),
        "temperature": ("color_temp_kelvin", _from_mireds),
        "temperature_kelvin": ("color_temp_kelvin", _KELVIN),
        "hs": ("hs_color", numbers(360, 100)),
        "xy": ("xy_color", numbers(1, 1)),
        **{
            mode: (f"{mode}_color", numbers(*[255] * len(mode)))
            for mode in ("rgb", "rgbw", "rgbww")
        },
        "effect_list": ("effect_list", lambda result: texts(result) or None),
        "effect": ("effect", values.string),
        "supports_transition": ("_fades", values.boolean),
    }
    SCRIPTS = {
        **dict.fromkeys(("turn_on", "turn_off", "set_level", *_MODES), 0),
        "set_effect": LightFeature.EFFECT,
    }
    REQUIRED = ("turn_on", "turn_off")

    _fades = False

    turn_off = does("turn_off", state=False)

    def configure(self) -> None:
        modes = [mode for script, mode in _MODES.items() if script in self.config]
        self.supported_color_modes = modes or [
            "brightness" if "set_level" in self.config else "onoff"
        ]

    def derive(self, changed: Results) -> None:
        self.features &= ~int(LightFeature.TRANSITION)
        self.features |= LightFeature.TRANSITION if self._fades else 0
        for mode in filter(None, map(_MODE_OF_KEY.get, changed or self._results)):
            if mode in self.supported_color_modes and getattr(self, COLOR_FIELDS[mode]):
                self.color_mode = mode

    def _assumes(self, key: str) -> bool:
        told_in_mireds = key == "temperature_kelvin" and "temperature" in self.config
        return not told_in_mireds and super()._assumes(key)

    async def turn_on(self, **data: Any) -> None:
        script, given = "turn_on", dict(data)
        outcome: dict[str, Any] = {"state": True}
        if "brightness" in data:
            script = "set_level" if "set_level" in self.config else script
            given["brightness_pct"] = round(data["brightness"] / 255 * 100)
            outcome["level"] = data["brightness"]
        for mode, parts in _PARTS.items():
            if color := data.get(COLOR_FIELDS[mode]):
                script = f"set_{mode}"
                given |= {mode: color} | ({"rgb": color[:3]} if "r" in parts else {})
                given |= zip(parts, color if mode == "xy" else map(int, color), strict=True)
                outcome |= dict.fromkeys((*_PARTS, "temperature_kelvin")) | {mode: color}
        if "effect" in data:
            script, outcome["effect"] = "set_effect", data["effect"]
        if kelvin := data.get("color_temp_kelvin"):
            script, given["color_temp"] = "set_temperature", 1_000_000 // kelvin
            outcome |= dict.fromkeys(_PARTS) | {"temperature_kelvin": kelvin}
        await self.command(script, given, **outcome)
