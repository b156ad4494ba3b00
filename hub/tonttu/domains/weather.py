"""The weather now, and its forecasts."""

from collections.abc import Mapping, Sequence
from enum import IntFlag
from typing import Any

import voluptuous as vol

from tonttu.config import values
from tonttu.domains._base import IF_SET, Data, Declared, check_feature, command, tell
from tonttu.domains._units import between
from tonttu.kernel.actions import Response, Risk
from tonttu.kernel.home import Home

CONDITIONS = (
    *("clear-night", "cloudy", "exceptional", "fog", "hail", "lightning", "lightning-rainy"),
    *("partlycloudy", "pouring", "rainy", "snowy", "snowy-rainy", "sunny", "windy"),
    "windy-variant",
)
UNITS = {
    "temperature_unit": ("°C", "°F", "K"),
    "pressure_unit": ("hPa", "inHg", "Pa", "kPa", "bar", "cbar", "mbar", "mmHg", "psi"),
    "wind_speed_unit": ("km/h", "mph", "m/s", "ft/s", "kn", "Beaufort"),
    "visibility_unit": ("km", "mi", "m", "ft", "yd", "nmi"),
    "precipitation_unit": ("mm", "in", "cm"),
}
"""A metric home is shown the first of each, and any other home the second."""

_MEASURED_IN = {
    **dict.fromkeys(
        ("temperature", "templow", "apparent_temperature", "dew_point"), "temperature_unit"
    ),
    **dict.fromkeys(("wind_speed", "wind_gust_speed"), "wind_speed_unit"),
    **{name: f"{name}_unit" for name in ("pressure", "visibility", "precipitation")},
}

Forecast = Sequence[Mapping[str, Any]]


class WeatherFeature(IntFlag):
    FORECAST_DAILY = 1
    FORECAST_HOURLY = 2
    FORECAST_TWICE_DAILY = 4


class Weather(Declared):
    """A subclass may have `forecast(kind)`. That and the fields are in its own `units`."""

    domain = "weather"
    features: int = 0
    CHANGING = dict.fromkeys(
        (
            *("temperature", "apparent_temperature", "dew_point", "humidity", "ozone"),
            *("cloud_coverage", "uv_index", "pressure", "wind_bearing", "wind_gust_speed"),
            *("wind_speed", "visibility", "attribution"),
        ),
        IF_SET,
    )

    state: str | None = None
    """One of `CONDITIONS`."""
    units: Mapping[str, str] = {}
    """By the keys of `UNITS`. One that is left out is the home's."""
    temperature: float | None = None
    apparent_temperature: float | None = None
    dew_point: float | None = None
    humidity: int | None = None
    ozone: float | None = None
    cloud_coverage: float | None = None
    uv_index: float | None = None
    pressure: float | None = None
    wind_bearing: float | str | None = None
    wind_gust_speed: float | None = None
    wind_speed: float | None = None
    visibility: float | None = None
    attribution: str | None = None

    def capabilities(self) -> Data:
        return shown_units(self.kernel.home)

    def attributes(self) -> Data:
        return to_shown(super().attributes(), self.units, self.kernel.home)


def shown_units(home: Home) -> Data:
    return {key: units[0 if home.unit_system == "metric" else 1] for key, units in UNITS.items()}


def to_shown(readings: Mapping[str, Any], units: Mapping[str, str], home: Home) -> Data:
    """Readings that were taken in `units`, in those of the home."""
    shown = shown_units(home)

    def converted(name: str, value: Any) -> Any:
        if name not in _MEASURED_IN or not isinstance(value, int | float):
            return value
        unit = shown[_MEASURED_IN[name]]
        convert = between(units.get(_MEASURED_IN[name], unit), unit) or float
        digits = {"°C": 1, "°F": None}.get(unit, 2)
        return round(convert(float(value)), digits)

    return {name: converted(name, value) for name, value in readings.items()}


async def _get_forecasts(weather: Weather, type: str) -> Data:
    check_feature(weather, WeatherFeature[f"FORECAST_{type.upper()}"], f"a {type} forecast")
    periods: Forecast = await tell(weather, "forecast", kind=type)
    return {
        "forecast": [to_shown(period, weather.units, weather.kernel.home) for period in periods]
    }


ACTIONS = (
    command(
        "weather.get_forecasts",
        "Get the weather forecast.",
        {vol.Required("type"): values.one_of(("daily", "hourly", "twice_daily"))},
        risk=Risk.READ,
        run=_get_forecasts,
        response=Response.ONLY,
    ),
)
