"""Colours in each of a light's modes. All conversions pass through RGB.

The roundings are those that Home Assistant's clients and saved scenes expect.
"""

import colorsys
import math
from collections.abc import Callable, Sequence
from typing import Any

Color = Sequence[float]
Whites = tuple[int, int]
"""The temperatures of a lamp's warm and cold white, in kelvin."""

# The wide-gamut D65 matrices that Philips publishes for Hue lamps.
_RGB_TO_XYZ = (
    (0.664511, 0.154324, 0.162028),
    (0.283881, 0.668433, 0.047685),
    (0.000088, 0.072310, 0.986039),
)
_XYZ_TO_RGB = (
    (1.656492, -0.354851, -0.255038),
    (-0.707196, 1.655397, 0.036152),
    (0.051713, -0.121364, 1.011530),
)


def reciprocal(value: float) -> int:
    """Kelvin from mireds, or mireds from kelvin."""
    return math.floor(1_000_000 / max(value, 1))


def _multiply(matrix: Sequence[Color], a: float, b: float, c: float) -> list[float]:
    return [a * row[0] + b * row[1] + c * row[2] for row in matrix]


def _as_bright_as(model: Color, channels: Color) -> Color:
    scale = max(model) / max(channels) if max(channels) else 0
    return tuple(round(channel * scale) for channel in channels)


def _rgb_to_hs(rgb: Color, _: Whites) -> Color:
    hue, saturation, _value = colorsys.rgb_to_hsv(*(channel / 255 for channel in rgb))
    return round(hue * 360, 3), round(saturation * 100, 3)


def _hs_to_rgb(hs: Color, _: Whites) -> Color:
    return tuple(round(one * 255) for one in colorsys.hsv_to_rgb(hs[0] / 360, hs[1] / 100, 1))


def _rgb_to_xy(rgb: Color, _: Whites) -> Color:
    parts = (channel / 255 for channel in rgb)
    linear = (((one + 0.055) / 1.055) ** 2.4 if one > 0.04045 else one / 12.92 for one in parts)
    x, y, z = _multiply(_RGB_TO_XYZ, *linear)
    total = x + y + z
    return (round(x / total, 3), round(y / total, 3)) if total else (0.0, 0.0)


def _xy_to_rgb(xy: Color, _: Whites) -> Color:
    x, y = xy[0], max(xy[1], 1e-11)
    linear = _multiply(_XYZ_TO_RGB, 1 / y * x, 1, 1 / y * (1 - x - y))
    parts = [
        1.055 * one ** (1 / 2.4) - 0.055 if one > 0.0031308 else max(12.92 * one, 0)
        for one in linear
    ]
    return tuple(int(one / max(1, *parts) * 255) for one in parts)


def _rgb_to_rgbw(rgb: Color, _: Whites) -> Color:
    white = min(rgb)
    return _as_bright_as(rgb, [*(channel - white for channel in rgb), white])


def _rgbw_to_rgb(rgbw: Color, _: Whites) -> Color:
    return _as_bright_as(rgbw, [channel + rgbw[3] for channel in rgbw[:3]])


def _mixed_white(warm_share: float, whites: Whites) -> Color:
    warm, cold = map(reciprocal, whites)
    return _kelvin_to_rgb(reciprocal(cold + warm_share * (warm - cold)))


def _rgb_to_rgbww(rgb: Color, whites: Whites) -> Color:
    pairs = list(zip(rgb, _mixed_white(0.5, whites), strict=True))
    level = min(channel / white if white else 0 for channel, white in pairs)
    rest = (channel - white * level for channel, white in pairs)
    return _as_bright_as(rgb, [*rest, round(level * 255), round(level * 255)])


def _rgbww_to_rgb(rgbww: Color, whites: Whites) -> Color:
    *rgb, cold, warm = rgbww
    pairs = zip(
        rgb, _mixed_white(warm / (cold + warm) if cold + warm else 0.5, whites), strict=True
    )
    level = max(cold, warm) / 255
    return _as_bright_as(rgbww, [channel + white * level for channel, white in pairs])


def _kelvin_to_rgb(kelvin: float) -> Color:
    """Tanner Helland's fit to the colour of a black body."""
    heat = min(max(kelvin, 1000), 40000) / 100
    if heat <= 66:
        red, green = 255.0, 99.4708025861 * math.log(heat) - 161.1195681661
    else:
        red = 329.698727446 * (heat - 60) ** -0.1332047592
        green = 288.1221695283 * (heat - 60) ** -0.0755148492
    blue = 255 if heat >= 66 else 138.5177312231 * math.log(max(heat - 10, 1)) - 305.0447927307
    return tuple(min(max(channel, 0), 255) for channel in (red, green, blue))


_Conversion = Callable[[Color, Whites], Color]
_THROUGH_RGB: dict[str, tuple[_Conversion, _Conversion]] = {
    "rgb": (lambda rgb, _: rgb, lambda rgb, _: tuple(map(int, rgb))),
    "hs": (_hs_to_rgb, _rgb_to_hs),
    "xy": (_xy_to_rgb, _rgb_to_xy),
    "rgbw": (_rgbw_to_rgb, _rgb_to_rgbw),
    "rgbww": (_rgbww_to_rgb, _rgb_to_rgbww),
}


def convert(color: Any, source: str, target: str, whites: Whites = (2000, 6535)) -> Any:
    """From one colour mode to another. In the mode `color_temp` a colour is a number of kelvin."""
    if source == target:
        return color
    if source == "color_temp":
        return convert(_rgb_to_hs(_kelvin_to_rgb(color), whites), "hs", target, whites)
    if target == "color_temp":
        x, y = convert(color, source, "xy", whites)
        slope = (x - 0.332) / ((0.1858 - y) or 1e-9)  # McCamy's approximation
        kelvin = int(437 * slope**3 + 3601 * slope**2 + 6861 * slope + 5517)
        return min(max(kelvin, whites[0]), whites[1])
    return _THROUGH_RGB[target][1](_THROUGH_RGB[source][0](color, whites), whites)


def kelvin_to_whites(kelvin: int, brightness: int, whites: Whites) -> tuple[int, int]:
    """The levels of the cold and the warm channel that give this temperature."""
    warm, cold = map(reciprocal, whites)
    wanted = reciprocal(min(max(kelvin, whites[0]), whites[1]))
    level = (warm - wanted) / (warm - cold) * brightness if warm != cold else 0
    return round(level), round(brightness - level)
