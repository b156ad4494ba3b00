"""The weather, put together from sensors and from other forecasts."""

from typing import Any

import voluptuous as vol

from tonttu.domains.weather import CONDITIONS, UNITS, Forecast, Weather, WeatherFeature
from tonttu.integration import values
from tonttu_integrations.template.entity import Templated
from tonttu_integrations.template.results import word

_FORECASTS = {str(feature.name).lower(): feature for feature in WeatherFeature}
_NUMBERS = (
    *("temperature", "apparent_temperature", "dew_point", "ozone", "cloud_coverage"),
    *("uv_index", "pressure", "wind_gust_speed", "wind_speed", "visibility"),
)


def _forecast(result: Any) -> Forecast:
    if not isinstance(result, list) or not all(
        isinstance(period, dict) and "datetime" in period for period in result
    ):
        raise vol.Invalid("expected a list of periods, each with a 'datetime'")
    return [{str(k).removeprefix("native_"): v for k, v in period.items()} for period in result]


class TemplateWeather(Templated, Weather):
    READS = {
        "condition": ("state", word(CONDITIONS)),
        **{key: (key, values.number()) for key in _NUMBERS},
        "humidity": ("humidity", lambda result: round(values.number(0, 100)(result))),
        "wind_bearing": ("wind_bearing", vol.Any(values.number(), values.string)),
        "attribution": ("attribution", values.string),
        **{key: (key, _forecast) for key in _FORECASTS},
    }
    SETTINGS = {key: (None, values.one_of(units)) for key, units in UNITS.items()}
    REQUIRED = ("condition", "temperature", "humidity")
    STATE = ("condition",)

    forecast_daily = forecast_hourly = forecast_twice_daily = ()

    def configure(self) -> None:
        self.units = {key: self.config[key] for key in UNITS if key in self.config}
        self.features = sum(one for key, one in _FORECASTS.items() if key in self.config)

    def forecast(self, kind: str) -> Forecast:
        periods: Forecast = getattr(self, f"forecast_{kind}")
        return periods
