"""A thermostat, a radiator valve or an air conditioner."""

from collections.abc import Sequence
from enum import IntFlag

import voluptuous as vol

from tonttu.config import values
from tonttu.domains._base import (
    ALWAYS,
    IF_SET,
    Data,
    check_choice,
    check_feature,
    check_range,
    choice,
    command,
    tell,
)
from tonttu.domains._thermal import SET_POINTS, Thermal
from tonttu.kernel.errors import InvalidCall
from tonttu.kernel.explain import Fields

HVAC_MODES = ("off", "heat", "cool", "heat_cool", "auto", "dry", "fan_only")
HVAC_ACTIONS = ("off", "idle", "heating", "preheating", "cooling", "drying", "defrosting", "fan")


class ClimateFeature(IntFlag):
    TARGET_TEMPERATURE = 1
    TARGET_TEMPERATURE_RANGE = 2
    TARGET_HUMIDITY = 4
    FAN_MODE = 8
    PRESET_MODE = 16
    SWING_MODE = 32
    TURN_OFF = 128
    TURN_ON = 256
    SWING_HORIZONTAL_MODE = 512


_MODES = {
    "fan_mode": ClimateFeature.FAN_MODE,
    "preset_mode": ClimateFeature.PRESET_MODE,
    "swing_mode": ClimateFeature.SWING_MODE,
    "swing_horizontal_mode": ClimateFeature.SWING_HORIZONTAL_MODE,
}


class Climate(Thermal):
    """A subclass has `set_hvac_mode(hvac_mode)` and, as far as its features go,
    `set_humidity(humidity)`, `set_fan_mode(fan_mode)` and its like for the other modes, and
    `set_temperature(**data)`: `temperature` or both ends of a range, and perhaps `hvac_mode`.
    """

    domain = "climate"
    DEFAULT_RANGE = (7, 35, "°C")
    FIXED = {
        "hvac_modes": ALWAYS,
        "min_humidity": ClimateFeature.TARGET_HUMIDITY,
        "max_humidity": ClimateFeature.TARGET_HUMIDITY,
        **{f"{mode}s": feature for mode, feature in _MODES.items()},
    }
    CHANGING = {
        "current_temperature": ALWAYS,
        "temperature": ClimateFeature.TARGET_TEMPERATURE,
        "target_temp_high": ClimateFeature.TARGET_TEMPERATURE_RANGE,
        "target_temp_low": ClimateFeature.TARGET_TEMPERATURE_RANGE,
        "current_humidity": IF_SET,
        "humidity": ClimateFeature.TARGET_HUMIDITY,
        "hvac_action": IF_SET,
        **_MODES,
    }

    hvac_modes: Sequence[str] = ()
    fan_modes: Sequence[str] | None = None
    preset_modes: Sequence[str] | None = None
    swing_modes: Sequence[str] | None = None
    swing_horizontal_modes: Sequence[str] | None = None
    min_humidity: float = 30
    max_humidity: float = 99

    hvac_mode: str | None = None
    hvac_action: str | None = None
    fan_mode: str | None = None
    preset_mode: str | None = None
    swing_mode: str | None = None
    swing_horizontal_mode: str | None = None
    current_humidity: float | None = None
    humidity: float | None = None

    @property
    def state(self) -> str | None:
        return self.hvac_mode

    async def turn_on(self) -> None:
        """A device with a power switch of its own replaces this and `turn_off`."""
        modes = [mode for mode in self.hvac_modes if mode != "off"]
        usual = [mode for mode in ("heat_cool", "heat", "cool") if mode in modes]
        if not modes:
            raise InvalidCall(f"{self.entity_id} has no mode but off.")
        await tell(self, "set_hvac_mode", hvac_mode=(usual or modes)[0])

    async def turn_off(self) -> None:
        check_choice(self, "hvac_mode", "off", self.hvac_modes)
        await tell(self, "set_hvac_mode", hvac_mode="off")


def _check_temperature(climate: Climate, data: Data) -> None:
    if "temperature" in data:
        check_feature(climate, ClimateFeature.TARGET_TEMPERATURE, "a single target temperature")
    if "target_temp_low" in data:
        check_feature(climate, ClimateFeature.TARGET_TEMPERATURE_RANGE, "a temperature range")
        if data["target_temp_low"] > data["target_temp_high"]:
            raise InvalidCall("target_temp_low is above target_temp_high.")
    low, high = climate.limits
    for field in data.keys() & SET_POINTS:
        own = climate.to_own(data[field])
        if not low <= own <= high:  # a limit as it is shown, rounded, is allowed too
            check_range(climate, field, data[field], climate.to_shown(low), climate.to_shown(high))
        data[field] = min(max(own, low), high)


def _check_humidity(climate: Climate, data: Data) -> None:
    check_range(climate, "humidity", data["humidity"], climate.min_humidity, climate.max_humidity)


_BOTH_ENDS = "give both target_temp_low and target_temp_high"
_TEMPERATURE_FIELDS = Fields(
    {
        "temperature": values.number(),
        vol.Inclusive("target_temp_low", "range", msg=_BOTH_ENDS): values.number(),
        vol.Inclusive("target_temp_high", "range", msg=_BOTH_ENDS): values.number(),
        "hvac_mode": values.one_of(HVAC_MODES),
    }
)

ACTIONS = (
    command("climate.turn_on", "Turn on heating or cooling.", features=ClimateFeature.TURN_ON),
    command("climate.turn_off", "Turn off heating or cooling.", features=ClimateFeature.TURN_OFF),
    command(
        "climate.toggle",
        "Toggle heating or cooling.",
        features=ClimateFeature.TURN_ON | ClimateFeature.TURN_OFF,
        run=lambda one: tell(one, "turn_on" if one.hvac_mode == "off" else "turn_off"),
    ),
    command(
        "climate.set_temperature",
        "Set a thermostat's target temperature, in the home's unit.",
        vol.All(_TEMPERATURE_FIELDS, values.at_least_one(*SET_POINTS)),
        features=ClimateFeature.TARGET_TEMPERATURE | ClimateFeature.TARGET_TEMPERATURE_RANGE,
        check=_check_temperature,
    ),
    command(
        "climate.set_humidity",
        "Set a thermostat's target humidity.",
        {vol.Required("humidity"): values.integer()},
        features=ClimateFeature.TARGET_HUMIDITY,
        check=_check_humidity,
    ),
    choice(
        "climate.set_hvac_mode", "Set a thermostat to heat, cool, off...", "hvac_mode", "hvac_modes"
    ),
    *(
        choice(
            f"climate.set_{mode}",
            f"Set a thermostat's {mode.replace('_', ' ')}.",
            mode,
            f"{mode}s",
            feature,
        )
        for mode, feature in _MODES.items()
    ),
)
