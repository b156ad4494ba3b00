"""A boiler or a hot-water tank."""

from collections.abc import Sequence
from enum import IntFlag

import voluptuous as vol

from tonttu.config import values
from tonttu.domains._base import ALWAYS, Data, choice, command
from tonttu.domains._thermal import SET_POINTS, Thermal
from tonttu.domains._units import temperature
from tonttu.kernel.actions import Call, Risk

SCALDING_CELSIUS = 60


class WaterHeaterFeature(IntFlag):
    TARGET_TEMPERATURE = 1
    OPERATION_MODE = 2
    AWAY_MODE = 4
    ON_OFF = 8


class WaterHeater(Thermal):
    """A subclass has, as far as its features go: `set_operation_mode(operation_mode)`,
    `set_temperature(temperature, operation_mode=None)`, `set_away_mode(away_mode)`, `turn_on()`
    and `turn_off()`.
    """

    domain = "water_heater"
    DEFAULT_RANGE = (110, 140, "°F")
    FIXED = {"operation_list": WaterHeaterFeature.OPERATION_MODE}
    CHANGING = {
        **dict.fromkeys(("current_temperature", *SET_POINTS), ALWAYS),
        "operation_mode": WaterHeaterFeature.OPERATION_MODE,
        "away_mode": WaterHeaterFeature.AWAY_MODE,
    }

    operation_list: Sequence[str] | None = None
    operation_mode: str | None = None
    is_away = False

    @property
    def state(self) -> str | None:
        return self.operation_mode

    @property
    def away_mode(self) -> str:
        return "on" if self.is_away else "off"


def _scalding(call: Call) -> Risk:
    # Another hub's heaters are not among the entities. Celsius is the reading that errs safely.
    units = {heater.kernel.home.temperature_unit for heater in call.entities} or {"°C"}
    asked = (temperature(call.data["temperature"], unit, "°C") for unit in units)
    return Risk.DANGEROUS if max(asked) > SCALDING_CELSIUS else Risk.WRITE


def _to_own_unit(heater: WaterHeater, data: Data) -> None:
    data["temperature"] = heater.to_own(data["temperature"])


ACTIONS = (
    command("water_heater.turn_on", "Turn on a water heater.", features=WaterHeaterFeature.ON_OFF),
    command(
        "water_heater.turn_off", "Turn off a water heater.", features=WaterHeaterFeature.ON_OFF
    ),
    command(
        "water_heater.set_temperature",
        "Set a water heater's target temperature, in the home's unit.",
        {vol.Required("temperature"): values.number(), "operation_mode": values.state},
        features=WaterHeaterFeature.TARGET_TEMPERATURE,
        risk=_scalding,
        check=_to_own_unit,
    ),
    choice(
        "water_heater.set_operation_mode",
        "Set a water heater's mode.",
        "operation_mode",
        "operation_list",
        WaterHeaterFeature.OPERATION_MODE,
    ),
    command(
        "water_heater.set_away_mode",
        "Tell a water heater whether everyone is away.",
        {vol.Required("away_mode"): values.boolean},
        features=WaterHeaterFeature.AWAY_MODE,
    ),
)
