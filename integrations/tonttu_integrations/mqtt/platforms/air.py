"""Fans and humidifiers."""

import math
from typing import Any

import voluptuous as vol

from tonttu.domains.fan import Fan, FanFeature
from tonttu.domains.humidifier import Humidifier, HumidifierFeature
from tonttu.integration import values

from ..entities.options import Config, Option, ordered, strings, together
from ..entities.reading import NONE, among, finite, reads, reads_field, within
from .controls import Switched

_FAN_ASPECTS = {
    "percentage": FanFeature.SET_SPEED,
    "oscillation": FanFeature.OSCILLATE,
    "direction": FanFeature.DIRECTION,
    "preset_mode": FanFeature.PRESET_MODE,
}


def _check_modes(config: Config, modes: str, topic: str, reset: str) -> None:
    together(config, modes, topic)
    if config[reset] in config[modes]:
        raise vol.Invalid(f"cannot hold '{config[reset]}', which is the {reset}", [modes])


class MqttFan(Switched, Fan):
    DEFAULT_NAME = "MQTT Fan"
    COMMANDS = {f"{one}_command_topic": f"{one}_command_template" for one in _FAN_ASPECTS}
    OPTIONS = {
        "preset_modes": Option(strings, []),
        "speed_range_min": Option(values.integer(1), 1),
        "speed_range_max": Option(values.integer(1), 100),
        "payload_oscillation_on": "oscillate_on",
        "payload_oscillation_off": "oscillate_off",
        "payload_reset_percentage": NONE,
        "payload_reset_preset_mode": NONE,
    }

    @classmethod
    def check(cls, config: Config) -> None:
        super().check(config)
        ordered(config, "speed_range_min", "speed_range_max")
        _check_modes(
            config, "preset_modes", "preset_mode_command_topic", "payload_reset_preset_mode"
        )

    def configure(self) -> None:
        super().configure()
        config = self.config
        offered = (one for key, one in _FAN_ASPECTS.items() if f"{key}_command_topic" in config)
        self.features = FanFeature.TURN_ON | FanFeature.TURN_OFF | sum(offered)
        self.preset_modes = config["preset_modes"]
        self._still: int = config["speed_range_min"] - 1
        self._speeds: int = config["speed_range_max"] - self._still
        self.speed_count = min(self._speeds, 100)
        if "oscillation_state_topic" in config and self.oscillating is None:
            self.oscillating = False

    _read_percentage = reads_field(
        "percentage_state_topic",
        "percentage_value_template",
        "percentage",
        lambda fan, text: within((int(text) - fan._still) * 100 // fan._speeds, 0, 100),
        "payload_reset_percentage",
    )
    _read_preset = reads_field(
        "preset_mode_state_topic",
        "preset_mode_value_template",
        "preset_mode",
        lambda fan, text: among(text, fan.preset_modes),
        "payload_reset_preset_mode",
    )
    _read_direction = reads_field(
        "direction_state_topic", "direction_value_template", "direction", lambda _, text: text
    )

    @reads("oscillation_state_topic", "oscillation_value_template")
    def _read_oscillation(self, text: str) -> None:
        swinging, still = (self.config[f"payload_oscillation_{one}"] for one in ("on", "off"))
        self.oscillating = among(text, (swinging, still)) == swinging

    async def turn_on(self, percentage: int | None = None, preset_mode: str | None = None) -> None:
        await self.switch(True)
        if percentage and self.supports(FanFeature.SET_SPEED):
            await self.set_percentage(percentage)
        if preset_mode:
            await self.set_preset_mode(preset_mode)

    async def _set(self, aspect: str, payload: Any, **field: Any) -> None:
        await self.send(f"{aspect}_command_topic", payload)
        self.assume(f"{aspect}_state_topic", **field)

    async def set_percentage(self, percentage: int) -> None:
        speed = math.ceil(percentage * self._speeds / 100 + self._still)
        await self._set("percentage", speed, percentage=percentage)

    async def set_preset_mode(self, preset_mode: str) -> None:
        await self._set("preset_mode", preset_mode, preset_mode=preset_mode)

    async def oscillate(self, oscillating: bool) -> None:
        payload = self.config[
            "payload_oscillation_on" if oscillating else "payload_oscillation_off"
        ]
        await self._set("oscillation", payload, oscillating=oscillating)

    async def set_direction(self, direction: str) -> None:
        await self._set("direction", direction, direction=direction)


class MqttHumidifier(Switched, Humidifier):
    DEFAULT_NAME = "MQTT Humidifier"
    COMMANDS = {
        "target_humidity_command_topic": "target_humidity_command_template",
        "mode_command_topic": "mode_command_template",
    }
    REQUIRED = ("command_topic", "target_humidity_command_topic")
    OPTIONS = {
        "device_class": Option(
            values.or_none(values.one_of(("humidifier", "dehumidifier"))), "humidifier"
        ),
        "modes": Option(strings, []),
        "min_humidity": Option(values.number(0, 100), 0.0),
        "max_humidity": Option(values.number(0, 100), 100.0),
        "payload_reset_humidity": NONE,
        "payload_reset_mode": NONE,
    }

    @classmethod
    def check(cls, config: Config) -> None:
        super().check(config)
        ordered(config, "min_humidity", "max_humidity")
        _check_modes(config, "modes", "mode_command_topic", "payload_reset_mode")

    def configure(self) -> None:
        super().configure()
        config = self.config
        self.min_humidity, self.max_humidity = config["min_humidity"], config["max_humidity"]
        self.available_modes = config["modes"]
        self.features = HumidifierFeature.MODES if self.available_modes else 0

    @reads("action_topic", "action_template")
    def _read_action(self, text: str) -> None:
        if text != NONE:
            self.action = among(text, ("humidifying", "drying", "idle", "off"))

    _read_current = reads_field(
        "current_humidity_topic",
        "current_humidity_template",
        "current_humidity",
        lambda _, text: within(round(finite(text)), 0, 100),
        "payload_reset_humidity",
    )
    _read_target = reads_field(
        "target_humidity_state_topic",
        "target_humidity_state_template",
        "humidity",
        lambda one, text: within(round(finite(text)), one.min_humidity, one.max_humidity),
        "payload_reset_humidity",
    )
    _read_mode = reads_field(
        "mode_state_topic",
        "mode_state_template",
        "mode",
        lambda one, text: among(text, one.available_modes),
        "payload_reset_mode",
    )

    async def set_humidity(self, humidity: int) -> None:
        await self.send("target_humidity_command_topic", humidity)
        self.assume("target_humidity_state_topic", humidity=humidity)

    async def set_mode(self, mode: str) -> None:
        await self.send("mode_command_topic", mode)
        self.assume("mode_state_topic", mode=mode)


CLASSES = (MqttFan, MqttHumidifier)
