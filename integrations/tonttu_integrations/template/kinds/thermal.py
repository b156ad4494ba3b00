"""Thermostats and water heaters."""

import math
from collections.abc import Mapping
from typing import Any, ClassVar

from tonttu.config.validation import Validator
from tonttu.domains._base import check_choice
from tonttu.domains._thermal import Thermal
from tonttu.domains.climate import HVAC_ACTIONS, HVAC_MODES, Climate, ClimateFeature
from tonttu.domains.water_heater import WaterHeater, WaterHeaterFeature
from tonttu.integration import values
from tonttu_integrations.template.entity import Results, Templated, does, sets
from tonttu_integrations.template.results import state_text, texts, word

_MODES = ("fan_mode", "preset_mode", "swing_mode", "swing_horizontal_mode")
_SET_POINTS = {
    "temperature": "target_temperature",
    "target_temp_low": "target_temperature_low",
    "target_temp_high": "target_temperature_high",
}


def _stepped(value: float, step: float | None, low: float, high: float) -> float:
    if step:
        value = round(math.floor(round(value / step, 6) + 0.5) * step, 6)
    return min(max(value, low), high)


def _hvac_modes(result: Any) -> list[str]:
    listed = result.strip("()[]").split(",") if isinstance(result, str) else texts(result)
    return [word(HVAC_MODES)(mode.strip(" '\"")) for mode in listed]


class _Heater(Templated, Thermal):
    READS: ClassVar[Mapping[str, tuple[str, Validator]]] = {
        "current_temperature": ("current_temperature", values.number()),
        "target_temperature": ("temperature", values.number()),
    }
    SETTINGS = {
        "min_temperature": ("min_temp", values.number()),
        "max_temperature": ("max_temp", values.number()),
        "target_temperature_step": ("target_temp_step", values.number(0.1)),
        "temperature_unit": (None, values.one_of(("°C", "°F", "K"))),
    }

    def configure(self) -> None:
        self.temperature_unit = self.config.get(
            "temperature_unit", self.scope.home.temperature_unit
        )

    def _set_point(self, value: float) -> float:
        return _stepped(value, self.target_temp_step, *self.limits)


class TemplateClimate(_Heater, Climate):
    READS = {
        **_Heater.READS,
        "hvac_modes": ("hvac_modes", _hvac_modes),
        "hvac_mode": ("hvac_mode", word(HVAC_MODES)),
        "hvac_action": ("hvac_action", word(HVAC_ACTIONS)),
        **{key: (field, values.number()) for field, key in _SET_POINTS.items()},
        "current_humidity": ("current_humidity", values.integer(0, 100)),
        "target_humidity": ("humidity", values.integer(0, 100)),
        **{mode: (mode, values.string) for mode in _MODES},
        **{f"{mode}s": (f"{mode}s", texts) for mode in _MODES},
    }
    SCRIPTS = {
        "set_hvac_mode": 0,
        "set_temperature": ClimateFeature.TARGET_TEMPERATURE
        | ClimateFeature.TARGET_TEMPERATURE_RANGE,
        "set_humidity": ClimateFeature.TARGET_HUMIDITY,
        **{f"set_{mode}": ClimateFeature[mode.upper()] for mode in _MODES},
    }
    SETTINGS = {
        **_Heater.SETTINGS,
        "precision": ("precision", values.number(0.1, 1)),
        "min_humidity": ("min_humidity", values.integer(0, 100)),
        "max_humidity": ("max_humidity", values.integer(0, 100)),
        "target_humidity_step": (None, values.integer(1)),
    }
    REQUIRED = ("hvac_modes", "set_hvac_mode")
    STATE = ("hvac_mode",)

    set_hvac_mode = sets("set_hvac_mode", "hvac_mode")
    set_fan_mode = sets("set_fan_mode", "fan_mode")
    set_preset_mode = sets("set_preset_mode", "preset_mode")
    set_swing_mode = sets("set_swing_mode", "swing_mode")
    set_swing_horizontal_mode = sets("set_swing_horizontal_mode", "swing_horizontal_mode")

    def derive(self, changed: Results) -> None:
        self.features &= ~int(ClimateFeature.TURN_ON | ClimateFeature.TURN_OFF)
        for mode in self.hvac_modes:
            self.features |= ClimateFeature.TURN_OFF if mode == "off" else ClimateFeature.TURN_ON

    async def set_humidity(self, humidity: float) -> None:
        step = self.config.get("target_humidity_step")
        humidity = int(_stepped(humidity, step, self.min_humidity, self.max_humidity))
        await self.command("set_humidity", {"humidity": humidity}, target_humidity=humidity)

    async def set_temperature(self, hvac_mode: str | None = None, **points: float) -> None:
        if hvac_mode:
            check_choice(self, "hvac_mode", hvac_mode, self.hvac_modes)
            await self.set_hvac_mode(hvac_mode=hvac_mode)
        points = {field: self._set_point(value) for field, value in points.items()}
        given = {**dict.fromkeys(_SET_POINTS), **points, "hvac_mode": hvac_mode}
        outcome = {_SET_POINTS[field]: value for field, value in points.items()}
        await self.command("set_temperature", given, **outcome)


class TemplateWaterHeater(_Heater, WaterHeater):
    READS = {
        **_Heater.READS,
        "operation_list": ("operation_list", texts),
        "operation_mode": ("operation_mode", state_text),
        "away_mode": ("is_away", values.boolean),
    }
    SCRIPTS = {
        "set_operation_mode": WaterHeaterFeature.OPERATION_MODE,
        "set_temperature": WaterHeaterFeature.TARGET_TEMPERATURE,
        **dict.fromkeys(("turn_on", "turn_off"), WaterHeaterFeature.ON_OFF),
        **dict.fromkeys(("turn_away_mode_on", "turn_away_mode_off"), WaterHeaterFeature.AWAY_MODE),
    }
    REQUIRED = ("operation_list", "set_operation_mode")
    STATE = ("operation_mode",)

    turn_on = does("turn_on")
    turn_off = does("turn_off")
    set_operation_mode = sets("set_operation_mode", "operation_mode")

    async def set_away_mode(self, away_mode: bool) -> None:
        await self.command(f"turn_away_mode_{values.state(away_mode)}", {}, away_mode=away_mode)

    async def set_temperature(self, temperature: float, operation_mode: str | None = None) -> None:
        if operation_mode:
            check_choice(self, "operation_mode", operation_mode, self.operation_list)
            await self.set_operation_mode(operation_mode=operation_mode)
        temperature = self._set_point(temperature)
        given = {"temperature": temperature, "operation_mode": operation_mode}
        await self.command("set_temperature", given, target_temperature=temperature)
