"""A light whose commands and reports are JSON objects, as Zigbee2MQTT's and ESPHome's are."""

from typing import Any

from tonttu.domains.light import COLOR_FIELDS, COLOR_MODES, LightFeature
from tonttu.kernel.codec import encode

from ..entities.options import COUNT, Config, Option, some_of
from ..entities.reading import among, finite, reads, require_object
from .light import SCALE, MqttLight, check_modes, parse_color, to_scale

_LETTERS = {"hs": "hs", "xy": "xy", "rgb": "rgb", "rgbw": "rgbw", "rgbww": "rgbcw"}
_STATES = {"ON": True, "OFF": False, None: None}


class JsonLight(MqttLight):
    DEFAULT_NAME = "MQTT JSON Light"
    OPTIONS = {
        "supported_color_modes": some_of(COLOR_MODES),
        "brightness": False,
        "effect": False,
        "flash": True,
        "transition": True,
        "brightness_scale": SCALE,
        "white_scale": SCALE,
        "flash_time_short": Option(COUNT, 2),
        "flash_time_long": Option(COUNT, 10),
    }

    @classmethod
    def check(cls, config: Config) -> None:
        super().check(config)
        if "supported_color_modes" in config:
            check_modes(config["supported_color_modes"])

    def configure(self) -> None:
        super().configure()
        config = self.config
        plain = "brightness" if config["brightness"] else "onoff"
        self.use_modes(set(config["supported_color_modes"] or [plain]))
        self.features = sum(one for one in LightFeature if config[str(one.name).lower()])

    @reads("state_topic")
    def _read_report(self, text: str) -> None:
        report = require_object(text)
        self.is_on = _STATES.get(report["state"], self.is_on)
        if level := report.get("brightness"):
            self.brightness = to_scale(finite(level) * 255 / self.config["brightness_scale"], 255)
        if "effect" in report:
            self.effect = report["effect"]
        if "color_mode" in report:
            mode = among(report["color_mode"], self.supported_color_modes)
            if mode == "color_temp":
                self.color_temp_kelvin = self.convert_temperature(report["color_temp"])
            elif mode in _LETTERS:
                parts = [report["color"][letter] for letter in _LETTERS[mode]]
                setattr(self, COLOR_FIELDS[mode], parse_color(mode, parts))
            self.color_mode = mode

    async def turn_on(self, **data: Any) -> None:
        config = self.config
        message: dict[str, Any] = {"state": "ON"}
        assumed: dict[str, Any] = {"is_on": True}
        for mode, letters in _LETTERS.items():
            if color := data.get(COLOR_FIELDS[mode]):
                if mode.startswith("rgb") and not config["brightness"]:
                    level = data.pop("brightness", 255)
                    color = [round(channel / 255 * level) for channel in color]
                message["color"] = dict(zip(letters, color, strict=True))
                assumed |= {"color_mode": mode, COLOR_FIELDS[mode]: color}
        message |= self._manner(data)
        if "brightness" in data:
            message["brightness"] = to_scale(data["brightness"], config["brightness_scale"])
            assumed["brightness"] = data["brightness"]
        if kelvin := data.get("color_temp_kelvin"):
            message["color_temp"] = self.convert_temperature(kelvin)
            assumed |= {"color_mode": "color_temp", "color_temp_kelvin": kelvin}
        if "effect" in data:
            message["effect"] = assumed["effect"] = data["effect"]
        if "white" in data:
            message["white"] = to_scale(data["white"], config["white_scale"])
            assumed |= {"color_mode": "white", "brightness": data["white"]}
        await self.publish("command_topic", encode(message))
        self.assume("state_topic", **assumed)

    async def turn_off(self, **data: Any) -> None:
        await self.publish("command_topic", encode({"state": "OFF", **self._manner(data)}))
        self.assume("state_topic", is_on=False)

    def _manner(self, data: dict[str, Any]) -> dict[str, Any]:
        manner = {"transition": data["transition"]} if "transition" in data else {}
        if "flash" in data:
            manner["flash"] = self.config[f"flash_time_{data['flash']}"]
        return manner


CLASSES = (JsonLight,)
