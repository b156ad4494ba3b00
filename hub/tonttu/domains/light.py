"""A lamp. It takes a colour in any mode, and is handed it in a mode that it has."""

from collections.abc import Callable, Collection, Sequence
from enum import IntFlag
from typing import Any

import voluptuous as vol

from tonttu.config import values
from tonttu.domains._base import TRANSITION, Data, Declared, clamped, command, tell
from tonttu.domains._color import Color, Whites, convert, kelvin_to_whites
from tonttu.domains._toggle import OnOff
from tonttu.kernel.names import did_you_mean

COLOR_FIELDS = {
    "rgb": "rgb_color",
    "rgbw": "rgbw_color",
    "rgbww": "rgbww_color",
    "hs": "hs_color",
    "xy": "xy_color",
    "color_temp": "color_temp_kelvin",
}
"""The field of each mode that has a colour. A lamp is handed the first mode that it has."""

COLOR_MODES = ("onoff", "brightness", "white", *COLOR_FIELDS)

_PROFILES = {
    "relax": ((0.5119, 0.4147), 144),
    "concentrate": ((0.5119, 0.4147), 219),
    "energize": ((0.368, 0.3686), 203),
    "reading": ((0.4448, 0.4066), 240),
}
_MORE_NAMES = {"homeassistant": (24, 188, 242), "navyblue": (0, 0, 128)}


class LightFeature(IntFlag):
    EFFECT = 4
    FLASH = 8
    TRANSITION = 32


class Light(OnOff, Declared):
    """A subclass has `turn_on(**data)` and `turn_off(**data)`, and is given only what it supports.

    That is `brightness`, one colour field or `white`, `effect`, `flash` and `transition`; when
    turning off, the last two. It reports `color_mode` and that mode's field; the rest is derived.
    """

    domain = "light"
    features: int = 0

    supported_color_modes: Collection[str] = ("onoff",)
    min_color_temp_kelvin: int = 2000
    max_color_temp_kelvin: int = 6535
    effect_list: Sequence[str] | None = None

    color_mode: str | None = None
    """A lamp with a single mode need not set it."""
    brightness: int | None = None
    color_temp_kelvin: int | None = None
    hs_color: Color | None = None
    xy_color: Color | None = None
    rgb_color: Color | None = None
    rgbw_color: Color | None = None
    rgbww_color: Color | None = None
    effect: str | None = None

    @property
    def whites(self) -> Whites:
        return self.min_color_temp_kelvin, self.max_color_temp_kelvin

    def capabilities(self) -> Data:
        shown: Data = {}
        if "color_temp" in self.supported_color_modes:
            shown["min_color_temp_kelvin"], shown["max_color_temp_kelvin"] = self.whites
        if self.supports(LightFeature.EFFECT):
            shown["effect_list"] = self.effect_list
        return shown | {"supported_color_modes": sorted(self.supported_color_modes)}

    def attributes(self) -> Data:
        modes, mode = self.supported_color_modes, None
        if self.is_on:
            mode = self.color_mode or (next(iter(modes)) if len(modes) == 1 else "unknown")
        shown: Data = {}
        if self.supports(LightFeature.EFFECT):
            shown["effect"] = self.effect if self.is_on else None
        shown["color_mode"] = mode
        if "onoff" not in modes:
            shown["brightness"] = None if mode in (None, "onoff", "unknown") else self.brightness
        if own := [one for one in COLOR_FIELDS if one in modes]:
            shown |= {COLOR_FIELDS[one]: None for one in (*own, "hs", "rgb", "xy")}
        if mode in COLOR_FIELDS and (color := getattr(self, COLOR_FIELDS[mode])):
            if mode != "color_temp":
                digits = {"hs": 3, "xy": 6}.get(mode)
                color = tuple(round(part, digits) if digits else int(part) for part in color)
            for other in (mode, "hs", "rgb", "xy"):
                shown[COLOR_FIELDS[other]] = convert(color, mode, other, self.whites)
        return shown


def _settle_brightness(light: Light, data: Data) -> None:
    level = (light.is_on and light.brightness) or 0
    if "brightness_pct" in data:
        level = round(255 * data.pop("brightness_pct") / 100)
    elif "brightness_step" in data:
        level += data.pop("brightness_step")
    elif "brightness_step_pct" in data:
        level = round((round(level / 255 * 100) + data.pop("brightness_step_pct")) / 100 * 255)
    else:
        return
    data["brightness"] = min(max(level, 0), 255)


def _settle_color(light: Light, data: Data) -> None:
    modes = light.supported_color_modes
    if "color_name" in data:
        data["rgb_color"] = data.pop("color_name")
    if "profile" in data:
        xy, brightness = _PROFILES[data.pop("profile")]
        data["hs_color"] = convert(xy, "xy", "hs")
        data.setdefault("brightness", brightness)
    if (white := data.pop("white", None)) is not None and ("white" in modes or white == 0):
        level = light.brightness or 255 if white is True else white
        data["white"] = data.pop("brightness", level)
    given = next((mode for mode, field in COLOR_FIELDS.items() if field in data), None)
    if given is None or given in modes:
        return
    color = data.pop(COLOR_FIELDS[given])
    if given == "color_temp" and "rgbww" in modes:
        level = data.get("brightness", light.brightness or 255)
        data["rgbww_color"] = (0, 0, 0, *kelvin_to_whites(color, level, light.whites))
        return
    # These two carry no brightness, and neither does `hs`.
    wanted = ("hs", *COLOR_FIELDS) if given in ("xy", "color_temp") else COLOR_FIELDS
    if mode := next((one for one in wanted if one in modes), None):
        data[COLOR_FIELDS[mode]] = convert(color, given, mode, light.whites)


def _supported(light: Light, data: Data) -> Data:
    lacking = {str(one.name).lower() for one in LightFeature if not light.supports(one)}
    if "onoff" in light.supported_color_modes:
        lacking.add("brightness")
    return {field: value for field, value in data.items() if field not in lacking}


async def _turn_on(light: Light, **data: Any) -> None:
    _settle_brightness(light, data)
    _settle_color(light, data)
    if 0 in (data.get("brightness"), data.get("white")):
        await _turn_off(light, **data)
    else:
        await tell(light, "turn_on", **_supported(light, data))


async def _turn_off(light: Light, **data: Any) -> None:
    kept = {field: data[field] for field in _OFF_FIELDS if field in data}
    await tell(light, "turn_off", **_supported(light, kept))


async def _toggle(light: Light, **data: Any) -> None:
    await (_turn_off if light.is_on else _turn_on)(light, **data)


def _parts(meaning: str, *parts: Callable[[Any], float]) -> Callable[[Any], Color]:
    @values.described(type="array", items={"type": "number"}, description=meaning)
    def validate(value: Any) -> Color:
        if not isinstance(value, list | tuple) or len(value) != len(parts):
            raise vol.Invalid(f"expected a list of {len(parts)} numbers: {meaning}")
        return tuple(part(one) for part, one in zip(parts, value, strict=True))

    return validate


@values.described(type="string", description="A CSS colour name, such as red or skyblue")
def _color_name(value: Any) -> Color:
    import webcolors

    name = values.string(value).replace(" ", "").lower()
    try:
        return _MORE_NAMES.get(name) or tuple(webcolors.name_to_rgb(name))
    except ValueError:
        hint = did_you_mean(name, webcolors.names())
        raise vol.Invalid(f"'{name[:80]}' is not a CSS colour name.{hint}") from None


_LEVEL = clamped(values.integer(), 0, 255)


@values.described(type="integer", description="Switch to white, at this brightness of 255")
def _white(value: Any) -> float:
    return True if str(value).lower() == "true" else _LEVEL(value)


def _one_of_these(what: str, **fields: Any) -> dict[vol.Marker, Any]:
    message = f"give the {what} in one way only"
    return {vol.Exclusive(name, what, msg=message): one for name, one in fields.items()}


_BYTE = values.integer(0, 255)
_OFF_FIELDS = {"transition": TRANSITION, "flash": values.one_of(("short", "long"))}
_ON_FIELDS: dict[Any, Any] = {
    **_one_of_these(
        "brightness",
        brightness=_LEVEL,
        brightness_pct=values.number(0, 100),
        brightness_step=clamped(values.integer(), -255, 255),
        brightness_step_pct=clamped(values.number(), -100, 100),
    ),
    **_one_of_these(
        "colour",
        color_name=_color_name,
        color_temp_kelvin=values.integer(0),
        hs_color=_parts("hue, saturation", values.number(0, 360), values.number(0, 100)),
        xy_color=_parts("x, y", *[values.number(0, 1)] * 2),
        rgb_color=_parts("red, green, blue", *[_BYTE] * 3),
        rgbw_color=_parts("red, green, blue, white", *[_BYTE] * 4),
        rgbww_color=_parts("red, green, blue, cold white, warm white", *[_BYTE] * 5),
        white=_white,
        profile=values.one_of(_PROFILES),
    ),
    "effect": values.state,
    **_OFF_FIELDS,
}

ACTIONS = (
    command(
        "light.turn_on",
        "Turn on a light, or change its brightness, colour or effect.",
        _ON_FIELDS,
        run=_turn_on,
    ),
    command("light.turn_off", "Turn off a light.", _OFF_FIELDS, run=_turn_off),
    command("light.toggle", "Toggle a light.", _ON_FIELDS, run=_toggle),
)
