"""What the three schemas of a light share."""

from collections.abc import Collection, Sequence

import voluptuous as vol

from tonttu.domains._color import reciprocal
from tonttu.domains.light import COLOR_FIELDS, Light
from tonttu.integration import values

from ..entities.base import Commanded
from ..entities.options import COUNT, Option, strings
from ..entities.reading import finite, within

SCALE = Option(values.integer(1), 255)

CHANNELS = {
    "hs": ("hue", "sat"),
    "xy": ("x", "y"),
    "rgb": ("red", "green", "blue"),
    "rgbw": ("red", "green", "blue", "white"),
    "rgbww": ("red", "green", "blue", "cold_white", "warm_white"),
}


def check_modes(modes: Collection[str]) -> None:
    if not modes or (len(set(modes)) > 1 and {"onoff", "brightness"} & {*modes}):
        raise vol.Invalid("a light has onoff, or brightness, or any of the other colour modes")
    if "white" in modes and not CHANNELS.keys() & modes:
        raise vol.Invalid("the colour mode white needs a mode with colours beside it")


def parse_color(mode: str, parts: Sequence[object]) -> tuple[float, ...]:
    if len(parts) != len(CHANNELS[mode]):
        raise ValueError(f"a colour in the mode {mode} has {len(CHANNELS[mode])} numbers")
    numbers = (within(finite(part), 0, 65535) for part in parts)
    return tuple(numbers if mode in ("hs", "xy") else map(int, numbers))


def to_scale(level: float, scale: int) -> int:
    """A lamp that is to be on never gets 0."""
    return min(max(round(level / 255 * scale), 1), scale)


class MqttLight(Commanded, Light):
    NOT_ATTRIBUTES = (
        *COLOR_FIELDS.values(),
        *("brightness", "color_mode", "effect", "effect_list", "supported_color_modes"),
        *("min_color_temp_kelvin", "max_color_temp_kelvin"),
    )
    OPTIONS = {
        "schema": values.string,
        "effect_list": strings,
        "color_temp_kelvin": False,
        "min_kelvin": Option(COUNT, 2000),
        "max_kelvin": Option(COUNT, 6535),
        "min_mireds": COUNT,
        "max_mireds": COUNT,
    }

    def configure(self) -> None:
        super().configure()
        config = self.config
        warmest, coldest = config["max_mireds"], config["min_mireds"]
        self.min_color_temp_kelvin = reciprocal(warmest) if warmest else config["min_kelvin"]
        self.max_color_temp_kelvin = reciprocal(coldest) if coldest else config["max_kelvin"]
        self.effect_list = config["effect_list"]

    def use_modes(self, modes: Collection[str]) -> None:
        self.supported_color_modes = modes
        if self.color_mode not in modes:
            self.color_mode = None

    def convert_temperature(self, value: object) -> int:
        """From kelvin to the lamp's own unit, or back."""
        number = within(finite(value), 1, 1_000_000)
        return int(number) if self.config["color_temp_kelvin"] else reciprocal(number)
