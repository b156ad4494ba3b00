"""The default schema of a light: a pair of topics for each thing that it can do."""

from typing import Any

from tonttu.domains._color import convert
from tonttu.domains.light import COLOR_FIELDS, COLOR_MODES, LightFeature
from tonttu.integration import values

from ..entities.options import Config, Option
from ..entities.reading import Reading, among, finite, reads
from .controls import Switched
from .light import CHANNELS, SCALE, MqttLight, check_modes, parse_color, to_scale

_RGB_MODES = ("rgb", "rgbw", "rgbww")
_ASPECTS = ("brightness", "effect", *COLOR_FIELDS)


def _modes(config: Config) -> list[str]:
    modes = [mode for mode in (*COLOR_FIELDS, "white") if f"{mode}_command_topic" in config]
    return modes or ["brightness" if "brightness_command_topic" in config else "onoff"]


def _reads_color(mode: str) -> Reading:
    def take(light: "TopicLight", text: str) -> None:
        light.take_color(mode, text)

    return Reading(f"{mode}_state_topic", f"{mode}_value_template", take, strict=True)


class TopicLight(MqttLight, Switched):
    DEFAULT_NAME = "MQTT LightEntity"
    COMMANDS = {
        "command_topic": None,
        "white_command_topic": None,
        **{f"{one}_command_topic": f"{one}_command_template" for one in _ASPECTS},
    }
    OPTIONS = {
        "brightness_scale": SCALE,
        "white_scale": SCALE,
        "on_command_type": Option(values.one_of(("first", "last", "brightness")), "last"),
    }

    @classmethod
    def check(cls, config: Config) -> None:
        super().check(config)
        check_modes(_modes(config))

    def configure(self) -> None:
        super().configure()
        self.use_modes(_modes(self.config))
        self.features = LightFeature.EFFECT if "effect_command_topic" in self.config else 0

    @reads("brightness_state_topic", "brightness_value_template", strict=True)
    def _read_brightness(self, text: str) -> None:
        if (level := finite(text)) > 0:
            self.brightness = min(round(level / self.config["brightness_scale"] * 255), 255)

    _read_rgb, _read_rgbw, _read_rgbww = map(_reads_color, _RGB_MODES)

    @reads("color_mode_state_topic", "color_mode_value_template", strict=True)
    def _read_mode(self, text: str) -> None:
        self.color_mode = among(text, COLOR_MODES)

    _read_temperature = _reads_color("color_temp")

    @reads("effect_state_topic", "effect_value_template", strict=True)
    def _read_effect(self, text: str) -> None:
        self.effect = text

    _read_hs, _read_xy = map(_reads_color, ("hs", "xy"))

    def take_color(self, mode: str, text: str) -> None:
        color: Any
        if mode == "color_temp":
            color = self.convert_temperature(text)
        else:
            color = parse_color(mode, text.split(","))
        if self.is_blind("color_mode_state_topic"):
            self.color_mode = mode
        if mode in _RGB_MODES and "brightness_state_topic" not in self.config:
            if not (level := max(convert(color, mode, "rgb", self.whites))):
                return
            self.brightness = level
            color = tuple(min(round(channel / level * 255), 255) for channel in color)
        setattr(self, COLOR_FIELDS[mode], color)

    async def turn_on(self, **data: Any) -> None:
        config = self.config
        order = config["on_command_type"]
        if order == "first":
            await self.publish("command_topic", config["payload_on"])
        elif order == "brightness" and "white" not in data:
            data.setdefault("brightness", self.brightness or 255)
        assumed = await self._send_color(data) | await self._send_brightness(data)
        if kelvin := data.get("color_temp_kelvin"):
            await self.send("color_temp_command_topic", self.convert_temperature(kelvin))
            assumed |= self._assumed_color("color_temp", kelvin)
        if data.get("effect") in (self.effect_list or ()):
            await self.send("effect_command_topic", data["effect"])
            if self.is_blind("effect_state_topic"):
                assumed["effect"] = data["effect"]
        if "white" in data:
            await self.send("white_command_topic", to_scale(data["white"], config["white_scale"]))
            if self._is_brightness_blind:
                assumed |= {"brightness": data["white"], **self._assumed_mode("white")}
        if order == "last":
            await self.publish("command_topic", config["payload_on"])
        self.assume(None, **assumed, **({"is_on": True} if self.assumed_state else {}))

    async def turn_off(self, **_: Any) -> None:
        await self.switch(False)

    async def _send_color(self, data: dict[str, Any]) -> dict[str, Any]:
        for mode in CHANNELS:
            if color := data.get(COLOR_FIELDS[mode]):
                level = data.get("brightness") or self.brightness or 255
                await self._send_channels(mode, color, level)
                return self._assumed_color(mode, color)
        return {}

    async def _send_channels(self, mode: str, color: Any, level: int) -> None:
        if mode in _RGB_MODES and "brightness_command_topic" not in self.config:
            color = [int(channel * level / 255) for channel in color]
        channels = dict(zip(CHANNELS[mode], color, strict=True))
        await self.send(f"{mode}_command_topic", ",".join(map(str, color)), **channels)

    async def _send_brightness(self, data: dict[str, Any]) -> dict[str, Any]:
        """Without a topic of its own, the brightness goes into the colour."""
        config, level = self.config, data.get("brightness")
        if level is None:
            return {}
        if "brightness_command_topic" in config:
            await self.send("brightness_command_topic", to_scale(level, config["brightness_scale"]))
        else:
            mode = next((one for one in _RGB_MODES if one in self.supported_color_modes), None)
            if mode is None or any(COLOR_FIELDS[one] in data for one in _RGB_MODES):
                return {}
            color = getattr(self, COLOR_FIELDS[mode]) or (255,) * len(CHANNELS[mode])
            await self._send_channels(mode, color, level)
        return {"brightness": level} if self._is_brightness_blind else {}

    @property
    def _is_brightness_blind(self) -> bool:
        has_topic = "brightness_command_topic" in self.config
        return self.is_blind("brightness_state_topic" if has_topic else "rgb_state_topic")

    def _assumed_mode(self, mode: str) -> dict[str, Any]:
        return {"color_mode": mode} if self.is_blind("color_mode_state_topic") else {}

    def _assumed_color(self, mode: str, color: Any) -> dict[str, Any]:
        if not self.is_blind(f"{mode}_state_topic"):
            return {}
        return {COLOR_FIELDS[mode]: color, **self._assumed_mode(mode)}


CLASSES = (TopicLight,)
