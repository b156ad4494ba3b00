"""Thermostats and water heaters."""

from typing import Any, ClassVar

import voluptuous as vol

from tonttu.automation.templates import template
from tonttu.domains._thermal import Thermal
from tonttu.domains._units import temperature as convert
from tonttu.domains.climate import HVAC_ACTIONS, HVAC_MODES, Climate, ClimateFeature
from tonttu.domains.water_heater import WaterHeater, WaterHeaterFeature
from tonttu.integration import values

from ..entities.base import MqttEntity
from ..entities.options import Config, Option, needs, ordered, some_of, strings, together
from ..entities.reading import NONE, Reading, among, finite, reads, reads_field

_NUMBER = values.number()


def _unit(value: Any) -> str:
    return "°" + values.one_of("CF")(values.string(value).upper())


def _precision(value: Any) -> float:
    if (precision := _NUMBER(value)) not in (0.1, 0.5, 1):
        raise vol.Invalid("expected 0.1, 0.5 or 1")
    return precision


def _commands(*aspects: str) -> dict[str, str | None]:
    return {f"{one}_command_topic": f"{one}_command_template" for one in aspects}


def _reads_number(stem: str, field: str) -> Reading:
    return reads_field(f"{stem}_topic", f"{stem}_template", field, lambda _, text: finite(text))


def _reads_mode(aspect: str, field: str) -> Reading:
    def parse(entity: MqttEntity, text: str) -> str:
        return among(text, entity.config[f"{aspect}s"])

    return reads_field(f"{aspect}_state_topic", f"{aspect}_state_template", field, parse)


class _Thermal(MqttEntity, Thermal):
    INITIAL: ClassVar[tuple[float, str]]
    NOT_ATTRIBUTES = ("min_temp", "max_temp", "target_temp_step")
    COMMANDS = _commands("mode", "power", "temperature")
    OPTIONS = {
        "optimistic": False,
        "payload_on": "ON",
        "payload_off": "OFF",
        "value_template": template,
        "temperature_unit": _unit,
        "precision": _precision,
        **dict.fromkeys(("initial", "min_temp", "max_temp"), _NUMBER),
    }

    _read_current = _reads_number("current_temperature", "current_temperature")

    def configure(self) -> None:
        config = self.config
        if "value_template" in config:  # it stands in for every template that is not given
            for reading in self._readings():
                if reading.template and reading.topic != "json_attributes_topic":
                    config.setdefault(reading.template, config["value_template"])
        self.temperature_unit = config["temperature_unit"] or self.link.scope.home.temperature_unit
        self.min_temp, self.max_temp = config["min_temp"], config["max_temp"]
        self.precision = config["precision"]
        self.initial = config.get("initial", convert(*self.INITIAL, self.temperature_unit))
        self.begin("temperature", "temperature", self.initial)

    def begin(self, aspect: str, field: str, value: Any) -> None:
        """What no topic reports has to start somewhere."""
        if self.is_blind(f"{aspect}_state_topic") and getattr(self, field) is None:
            setattr(self, field, value)

    def has(self, aspect: str) -> bool:
        return f"{aspect}_state_topic" in self.config or f"{aspect}_command_topic" in self.config

    async def set(self, aspect: str, value: Any, **fields: Any) -> None:
        if f"{aspect}_command_topic" in self.config:
            await self.send(f"{aspect}_command_topic", value)
        self.assume(f"{aspect}_state_topic", **fields)


_SET_POINTS = {
    "temperature": "temperature",
    "target_temp_low": "temperature_low",
    "target_temp_high": "temperature_high",
}
_CLIMATE_FEATURES = {
    "temperature": ClimateFeature.TARGET_TEMPERATURE,
    "temperature_low": ClimateFeature.TARGET_TEMPERATURE_RANGE,
    "temperature_high": ClimateFeature.TARGET_TEMPERATURE_RANGE,
    "target_humidity": ClimateFeature.TARGET_HUMIDITY,
    "fan_mode": ClimateFeature.FAN_MODE,
    "swing_mode": ClimateFeature.SWING_MODE,
    "swing_horizontal_mode": ClimateFeature.SWING_HORIZONTAL_MODE,
}


def _reads_set_point(field: str) -> Reading:
    def take(climate: "MqttClimate", text: str) -> None:
        vars(climate).update(climate.aim(field, None if text == NONE else finite(text)))

    stem = f"{_SET_POINTS[field]}_state"
    return Reading(f"{stem}_topic", f"{stem}_template", take)


class MqttClimate(_Thermal, Climate):
    DEFAULT_NAME = "MQTT HVAC"
    INITIAL = (21.0, "°C")
    COMMANDS = _commands(*_CLIMATE_FEATURES, "preset_mode")
    OPTIONS = {
        "modes": Option(some_of(HVAC_MODES), ["auto", "off", "cool", "heat", "dry", "fan_only"]),
        "fan_modes": Option(strings, ["auto", "low", "medium", "high"]),
        "swing_modes": Option(strings, ["on", "off"]),
        "swing_horizontal_modes": Option(strings, ["on", "off"]),
        "preset_modes": Option(strings, []),
        "min_humidity": Option(values.number(0, 100), 30.0),
        "max_humidity": Option(values.number(0, 100), 99.0),
        "temp_step": Option(_NUMBER, 1.0),
    }

    @classmethod
    def check(cls, config: Config) -> None:
        super().check(config)
        together(config, "preset_modes", "preset_mode_command_topic")
        if "none" in config["preset_modes"]:
            raise vol.Invalid("cannot hold 'none', which is always there", ["preset_modes"])
        ordered(config, "min_humidity", "max_humidity")
        needs(config, "target_humidity_state_topic", "target_humidity_command_topic")

    def configure(self) -> None:
        super().configure()
        config = self.config
        modes = self.hvac_modes = config["modes"]
        for key in ("fan_modes", "swing_modes", "swing_horizontal_modes"):
            setattr(self, key, config[key])
        self.min_humidity, self.max_humidity = config["min_humidity"], config["max_humidity"]
        self.target_temp_step = config["temp_step"]
        offered = {feature for aspect, feature in _CLIMATE_FEATURES.items() if self.has(aspect)}
        self.features = ClimateFeature.TURN_ON | ClimateFeature.TURN_OFF | sum(offered)
        if "preset_modes" in config:
            self.features |= ClimateFeature.PRESET_MODE
            self.preset_modes = ["none", *config["preset_modes"]] if config["preset_modes"] else []
            self.preset_mode = self.preset_mode or "none"
        self.begin("temperature_low", "target_temp_low", self.initial)
        self.begin("temperature_high", "target_temp_high", self.initial)
        self.begin("fan_mode", "fan_mode", "low")
        self.begin("swing_mode", "swing_mode", "off")
        self.begin("swing_horizontal_mode", "swing_horizontal_mode", "off")
        self.begin("mode", "hvac_mode", "off" if "off" in modes else next(iter(modes), None))
        self._has_both = "heat_cool" in modes and ("heat" in modes or "cool" in modes)
        self._parked: dict[str, float] = {}

    _read_action = reads_field(
        "action_topic", "action_template", "hvac_action", lambda _, text: among(text, HVAC_ACTIONS)
    )
    _read_current_humidity = _reads_number("current_humidity", "current_humidity")
    _read_humidity = _reads_number("target_humidity_state", "humidity")
    _read_mode = _reads_mode("mode", "hvac_mode")
    _read_fan = _reads_mode("fan_mode", "fan_mode")
    _read_swing = _reads_mode("swing_mode", "swing_mode")
    _read_horizontal = _reads_mode("swing_horizontal_mode", "swing_horizontal_mode")
    _read_target, _read_low, _read_high = map(_reads_set_point, _SET_POINTS)

    @reads("preset_mode_state_topic", "preset_mode_value_template")
    def _read_preset(self, text: str) -> None:
        self.preset_mode = "none" if text in ("none", NONE) else among(text, self.preset_modes)

    def aim(self, field: str, value: float | None) -> dict[str, Any]:
        """One that has both a single target and a range shows only the kind that was last set."""
        others = [one for one in _SET_POINTS if (one == "temperature") != (field == "temperature")]
        return {
            field: value,
            **(self._park(others) if self._has_both and value is not None else {}),
        }

    def _park(self, fields: list[str]) -> dict[str, None]:
        self._parked |= {one: v for one in fields if (v := getattr(self, one)) is not None}
        return dict.fromkeys(fields)

    async def set_temperature(self, hvac_mode: str | None = None, **targets: float) -> None:
        if hvac_mode is not None:
            await self.set_hvac_mode(hvac_mode)
        for field, aspect in _SET_POINTS.items():
            if field in targets:
                value = float(targets[field])
                await self.set(aspect, value, **self.aim(field, value))

    async def set_hvac_mode(self, hvac_mode: str) -> None:
        targets: dict[str, Any] = {}
        if self._has_both and hvac_mode in ("heat", "cool", "heat_cool"):
            for field, aspect in _SET_POINTS.items():
                if not self.is_blind(f"{aspect}_state_topic"):
                    continue
                if (field == "temperature") == (hvac_mode == "heat_cool"):
                    targets |= self._park([field])
                elif getattr(self, field) is None:
                    targets[field] = self._parked.get(field)
        await self.set("mode", hvac_mode, hvac_mode=hvac_mode, **targets)

    async def set_humidity(self, humidity: int) -> None:
        await self.set("target_humidity", humidity, humidity=humidity)

    async def _set_mode(self, **given: str) -> None:
        for aspect, value in given.items():
            await self.set(aspect, value, **given)

    set_fan_mode = set_preset_mode = set_swing_mode = set_swing_horizontal_mode = _set_mode

    async def turn_on(self) -> None:
        if "power_command_topic" in self.config:
            await self.send("power_command_topic", self.config["payload_on"])
        else:
            await super().turn_on()

    async def turn_off(self) -> None:
        if "power_command_topic" not in self.config:
            await super().turn_off()
            return
        await self.send("power_command_topic", self.config["payload_off"])
        if self.config["optimistic"]:
            self.assume(None, hvac_mode="off")


_HEATER_MODES = ["eco", "electric", "gas", "heat_pump", "high_demand", "performance", "off"]
_HEATER_FEATURES = {
    "temperature": WaterHeaterFeature.TARGET_TEMPERATURE,
    "mode": WaterHeaterFeature.OPERATION_MODE,
    "power": WaterHeaterFeature.ON_OFF,
}


class MqttWaterHeater(_Thermal, WaterHeater):
    DEFAULT_NAME = "MQTT Water Heater"
    INITIAL = (110, "°F")
    OPTIONS = {"modes": Option(strings, _HEATER_MODES)}

    def configure(self) -> None:
        super().configure()
        self.operation_list = self.config["modes"]
        self.features = sum(one for aspect, one in _HEATER_FEATURES.items() if self.has(aspect))
        self.begin("mode", "operation_mode", "off")

    _read_mode = _reads_mode("mode", "operation_mode")
    _read_target = _reads_number("temperature_state", "temperature")

    async def set_temperature(self, temperature: float, operation_mode: str | None = None) -> None:
        if operation_mode is not None:
            await self.set_operation_mode(operation_mode)
        await self.set("temperature", temperature, temperature=temperature)

    async def set_operation_mode(self, operation_mode: str) -> None:
        await self.set("mode", operation_mode, operation_mode=operation_mode)

    async def turn_on(self) -> None:
        await self.send("power_command_topic", self.config["payload_on"])

    async def turn_off(self) -> None:
        await self.send("power_command_topic", self.config["payload_off"])


CLASSES = (MqttClimate, MqttWaterHeater)
