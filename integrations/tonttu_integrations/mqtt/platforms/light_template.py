"""A light whose templates make its commands and take its reports apart."""

import colorsys
from typing import Any

from tonttu.automation.templates import template
from tonttu.domains._color import convert
from tonttu.domains.light import LightFeature

from ..entities.options import required
from ..entities.reading import NONE, Reading, among, finite, reads
from .light import CHANNELS, MqttLight, parse_color

_STATES = {"on": True, "off": False, NONE: None}
_CHANNEL_TEMPLATES = tuple(f"{channel}_template" for channel in CHANNELS["rgb"])


def _reads_channel(key: str) -> Reading:
    def take(light: "TemplateLight", text: str) -> None:
        light.take_channel(key, text)

    return Reading("state_topic", key, take, optional=True, blank=True)


def _only(data: dict[str, Any], *keys: str) -> dict[str, Any]:
    return {key: data[key] for key in keys if key in data}


class TemplateLight(MqttLight):
    DEFAULT_NAME = "MQTT Template Light"
    OPTIONS = dict.fromkeys(("command_on_template", "command_off_template"), required(template))

    def configure(self) -> None:
        super().configure()
        config = self.config
        self.assumed_state = self.assumed_state or "state_template" not in config
        modes = {"color_temp"} if "color_temp_template" in config else set()
        if all(key in config for key in _CHANNEL_TEMPLATES):
            modes.add("hs")
        self.use_modes(modes or {"brightness" if "brightness_template" in config else "onoff"})
        self.features = LightFeature.FLASH | LightFeature.TRANSITION
        if "effect_list" in config:
            self.features |= LightFeature.EFFECT
        self._channels: dict[str, str] = {}

    @reads("state_topic", "state_template")
    def _read_power(self, text: str) -> None:
        self.is_on = _STATES[among(text, _STATES)]

    @reads("state_topic", "brightness_template", optional=True)
    def _read_brightness(self, text: str) -> None:
        self.brightness = int(finite(text)) or self.brightness

    @reads("state_topic", "color_temp_template", optional=True)
    def _read_temperature(self, text: str) -> None:
        self.color_temp_kelvin = None if text == NONE else self.convert_temperature(text)
        self.color_mode = self._mode(self.hs_color)

    _read_red, _read_green, _read_blue = map(_reads_channel, _CHANNEL_TEMPLATES)

    def take_channel(self, key: str, text: str) -> None:
        """Blue comes last, and completes the colour."""
        self._channels[key] = text
        if key == "blue_template":
            parts = [self._channels.pop(one, "") for one in _CHANNEL_TEMPLATES]
            if all(parts):
                is_unknown = parts == [NONE] * 3
                self.hs_color = (
                    None if is_unknown else convert(parse_color("rgb", parts), "rgb", "hs")
                )
                self.color_mode = self._mode(self.hs_color)

    @reads("state_topic", "effect_template", optional=True)
    def _read_effect(self, text: str) -> None:
        self.effect = among(text, self.effect_list)

    def _mode(self, hs_color: object) -> str | None:
        if len(self.supported_color_modes) == 1:
            return None
        return "hs" if hs_color else "color_temp"

    async def turn_on(self, **data: Any) -> None:
        assumed = _only(data, "brightness", "effect")
        variables = assumed | _only(data, "flash", "transition")
        if kelvin := data.get("color_temp_kelvin"):
            variables["color_temp"] = self.convert_temperature(kelvin)
            assumed |= {"color_temp_kelvin": kelvin, "hs_color": None}
        if color := data.get("hs_color"):
            level = data.get("brightness", self.brightness or 255)
            value = 1 if "brightness_template" in self.config else level / 255
            rgb = colorsys.hsv_to_rgb(color[0] / 360, color[1] / 100, value)
            variables.update(zip(CHANNELS["rgb"], (round(c * 255) for c in rgb), strict=True))
            variables.update(zip(CHANNELS["hs"], color, strict=True))
            assumed |= {"color_temp_kelvin": None, "hs_color": color}
        if "hs_color" in assumed:
            assumed["color_mode"] = self._mode(color)
        await self._order("command_on_template", True, variables, assumed)

    async def turn_off(self, **data: Any) -> None:
        data.pop("flash", None)
        await self._order("command_off_template", False, data, {})

    async def _order(self, key: str, is_on: bool, variables: Any, assumed: Any) -> None:
        await self.publish("command_topic", self.fill(key, None, {"state": is_on, **variables}))
        if self.assumed_state:
            self.assume(None, is_on=is_on, **assumed)


CLASSES = (TemplateLight,)
