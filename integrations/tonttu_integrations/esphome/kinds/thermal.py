"""Thermostats and water heaters."""

from typing import Any

import aioesphomeapi as api
from aioesphomeapi import ClimateFeature as Has
from aioesphomeapi.model import TemperatureUnit, WaterHeaterStateFlag

from tonttu.domains._base import check_choice
from tonttu.domains.climate import Climate, ClimateFeature
from tonttu.domains.water_heater import WaterHeater, WaterHeaterFeature
from tonttu.integration import InvalidCall

from .remote import Remote, flags, reading, word, words

_UNITS: dict[TemperatureUnit | None, str] = {
    TemperatureUnit.FAHRENHEIT: "°F",
    TemperatureUnit.KELVIN: "K",
}
_ENDS = {"heat": "target_temperature_low", "cool": "target_temperature_high"}
"""The end of a range that counts in each mode that needs only one."""


class RemoteClimate(Remote, Climate):
    REPORT = api.ClimateState

    def describe(self, info: api.ClimateInfo) -> None:
        # Firmware from before the flags has a field for each, and newer firmware may too.
        self._has = info.feature_flags or info.supported_feature_flags_compat(api.APIVersion())
        only_range = self._has & Has.REQUIRES_TWO_POINT_TARGET_TEMPERATURE
        self._ranged = bool(only_range or self._has & Has.SUPPORTS_TWO_POINT_TARGET_TEMPERATURE)
        self.temperature_unit = _UNITS.get(info.temperature_unit, "°C")
        self.min_temp = reading(info.visual_min_temperature)
        self.max_temp = reading(info.visual_max_temperature)
        self.target_temp_step = reading(info.visual_target_temperature_step)
        step = info.visual_current_temperature_step or info.visual_target_temperature_step
        self.precision = 1 if step >= 1 else 0.5 if step >= 0.5 else 0.1
        self.min_humidity, self.max_humidity = info.visual_min_humidity, info.visual_max_humidity
        self.hvac_modes = words(info.supported_modes)
        self.fan_modes = words(info.supported_fan_modes) + info.supported_custom_fan_modes
        self.preset_modes = words(info.supported_presets) + info.supported_custom_presets
        self.swing_modes = words(info.supported_swing_modes)
        switchable = "off" in self.hvac_modes and len(self.hvac_modes) > 1
        self.features = flags(
            {
                ClimateFeature.TARGET_TEMPERATURE: not only_range,
                ClimateFeature.TARGET_TEMPERATURE_RANGE: self._ranged,
                ClimateFeature.TARGET_HUMIDITY: self._has & Has.SUPPORTS_TARGET_HUMIDITY,
                ClimateFeature.FAN_MODE: self.fan_modes,
                ClimateFeature.PRESET_MODE: self.preset_modes,
                ClimateFeature.SWING_MODE: self.swing_modes,
                ClimateFeature.TURN_ON | ClimateFeature.TURN_OFF: switchable,
            }
        )

    def take(self, report: api.ClimateState) -> None:
        self.hvac_mode = None if report.missing_state else word(report.mode)
        self.fan_mode = report.custom_fan_mode or word(report.fan_mode)
        self.preset_mode = report.custom_preset or word(report.preset)
        self.swing_mode = word(report.swing_mode)
        target = self._target_field(self.hvac_mode)
        self.temperature = reading(getattr(report, target)) if target else None
        self.target_temp_low = reading(report.target_temperature_low)
        self.target_temp_high = reading(report.target_temperature_high)
        self.humidity = reading(report.target_humidity)
        if self._has & Has.SUPPORTS_ACTION:
            self.hvac_action = word(report.action)
        if self._has & Has.SUPPORTS_CURRENT_TEMPERATURE:
            self.current_temperature = reading(report.current_temperature)
        if self._has & Has.SUPPORTS_CURRENT_HUMIDITY:
            self.current_humidity = reading(report.current_humidity)

    def _target_field(self, mode: str | None) -> str | None:
        return _ENDS.get(mode or "") if self._ranged else "target_temperature"

    def set_temperature(self, hvac_mode: str | None = None, **data: float) -> None:
        fields: dict[str, Any] = {}
        if hvac_mode:
            check_choice(self, "hvac_mode", hvac_mode, self.hvac_modes)
            fields["mode"] = api.ClimateMode[hvac_mode.upper()]
        if "target_temp_low" in data:
            fields["target_temperature_low"] = data["target_temp_low"]
            fields["target_temperature_high"] = data["target_temp_high"]
        elif target := self._target_field(hvac_mode or self.hvac_mode):
            fields[target] = data["temperature"]
        else:
            raise InvalidCall(f"{self.entity_id} takes one temperature only to heat or to cool.")
        self.send(**fields)

    def set_humidity(self, humidity: int) -> None:
        self.send(target_humidity=humidity)

    def set_hvac_mode(self, hvac_mode: str) -> None:
        self.send(mode=api.ClimateMode[hvac_mode.upper()])

    def set_swing_mode(self, swing_mode: str) -> None:
        self.send(swing_mode=api.ClimateSwingMode[swing_mode.upper()])

    def set_fan_mode(self, fan_mode: str) -> None:
        if fan_mode in self.info.supported_custom_fan_modes:
            self.send(custom_fan_mode=fan_mode)
        else:
            self.send(fan_mode=api.ClimateFanMode[fan_mode.upper()])

    def set_preset_mode(self, preset_mode: str) -> None:
        if preset_mode in self.info.supported_custom_presets:
            self.send(custom_preset=preset_mode)
        else:
            self.send(preset=api.ClimatePreset[preset_mode.upper()])


class RemoteWaterHeater(Remote, WaterHeater):
    REPORT = api.WaterHeaterState
    precision = 0.1

    def describe(self, info: api.WaterHeaterInfo) -> None:
        has, kinds = info.supported_features, api.WaterHeaterFeature
        self.temperature_unit = _UNITS.get(info.temperature_unit, "°C")
        self.min_temp, self.max_temp = reading(info.min_temperature), reading(info.max_temperature)
        self.target_temp_step = reading(info.target_temperature_step)
        self.operation_list = words(info.supported_modes)
        self.features = WaterHeaterFeature.TARGET_TEMPERATURE | flags(
            {
                WaterHeaterFeature.OPERATION_MODE: self.operation_list,
                WaterHeaterFeature.AWAY_MODE: has & kinds.SUPPORTS_AWAY_MODE,
                WaterHeaterFeature.ON_OFF: has & kinds.SUPPORTS_ON_OFF,
            }
        )

    def take(self, report: api.WaterHeaterState) -> None:
        self.operation_mode = None if report.missing_state else word(report.mode)
        self.current_temperature = reading(report.current_temperature)
        self.temperature = reading(report.target_temperature)
        self.is_away = bool(report.state & WaterHeaterStateFlag.AWAY)

    def set_temperature(self, temperature: float, operation_mode: str | None = None) -> None:
        if operation_mode:
            check_choice(self, "operation_mode", operation_mode, self.operation_list)
            self.set_operation_mode(operation_mode)
        self.send(target_temperature=temperature)

    def set_operation_mode(self, operation_mode: str) -> None:
        self.send(mode=api.WaterHeaterMode[operation_mode.upper()])

    def set_away_mode(self, away_mode: bool) -> None:
        self.send(away=away_mode)

    def turn_on(self) -> None:
        self.send(on=True)

    def turn_off(self) -> None:
        self.send(on=False)
