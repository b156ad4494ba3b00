"""Open-Meteo's forecast and geocoding APIs, in the terms of the weather domain."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, time
from typing import Any
from zoneinfo import ZoneInfo

from yarl import URL

from tonttu.integration import ActionError, InvalidCall
from tonttu.net.download import Refused, download

ANSWER_SECONDS = 12.0
MAX_ANSWER_BYTES = 1 << 20
MAX_NAMESAKES = 20

UNITS = {
    "temperature_unit": "°C",
    "pressure_unit": "hPa",
    "wind_speed_unit": "km/h",
    "visibility_unit": "m",
    "precipitation_unit": "mm",
}
"""What the service answers in, unless it is asked otherwise."""

CURRENT = {
    "temperature": "temperature_2m",
    "apparent_temperature": "apparent_temperature",
    "dew_point": "dew_point_2m",
    "humidity": "relative_humidity_2m",
    "cloud_coverage": "cloud_cover",
    "uv_index": "uv_index",
    "pressure": "pressure_msl",
    "visibility": "visibility",
    "wind_speed": "wind_speed_10m",
    "wind_gust_speed": "wind_gusts_10m",
    "wind_bearing": "wind_direction_10m",
}
_HOURLY = {
    "temperature": "temperature_2m",
    "precipitation": "precipitation",
    "precipitation_probability": "precipitation_probability",
    "wind_speed": "wind_speed_10m",
}
_DAILY = {
    "temperature": "temperature_2m_max",
    "templow": "temperature_2m_min",
    "precipitation": "precipitation_sum",
    "precipitation_probability": "precipitation_probability_max",
    "uv_index": "uv_index_max",
    "wind_speed": "wind_speed_10m_max",
    "wind_bearing": "wind_direction_10m_dominant",
}
_WMO_CODES = {
    "sunny": (0, 1),
    "partlycloudy": (2,),
    "cloudy": (3,),
    "fog": (45, 48),
    "rainy": (51, 53, 55, 56, 57, 61, 63, 66, 80, 81),
    "pouring": (65, 67, 82),
    "snowy": (71, 73, 75, 77, 85, 86),
    "lightning": (95, 96, 99),
}
_CONDITIONS = {code: condition for condition, codes in _WMO_CODES.items() for code in codes}

Readings = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Place:
    name: str
    latitude: float
    longitude: float


@dataclass(frozen=True, slots=True)
class Report:
    current: Readings
    hourly: list[Readings]
    daily: list[Readings]
    """Each period has its start as `datetime`, in the place's own time zone."""


@dataclass(frozen=True, slots=True)
class Service:
    url: str
    geocoding_url: str
    api_key: str | None = field(repr=False)

    async def report(self, place: Place) -> Report:
        answer = await self._get(
            URL(self.url) / "v1/forecast",
            # About a kilometre: as fine as the forecast, and too coarse to find the house by.
            latitude=f"{place.latitude:.2f}",
            longitude=f"{place.longitude:.2f}",
            current=",".join(("weather_code", "is_day", *CURRENT.values())),
            hourly=",".join(("weather_code", "is_day", *_HOURLY.values())),
            daily=",".join(("weather_code", *_DAILY.values())),
            timezone="auto",
            timeformat="unixtime",
        )
        try:
            return _report(answer)
        except (LookupError, TypeError, ValueError, AttributeError, OverflowError):
            raise ActionError("Open-Meteo's answer holds no forecast.") from None

    async def locate(self, name: str, country: str | None, language: str) -> Place:
        """The best known place of that name. What follows a comma picks among namesakes."""
        town, _, region = (part.strip() for part in name.replace("，", ",").partition(","))
        answer = await self._get(
            URL(self.geocoding_url) / "v1/search",
            name=town,
            count=str(MAX_NAMESAKES),
            language=language,
            **({"countryCode": country} if country else {}),
        )
        try:
            for found in answer.get("results", ()):
                names = [found[key] for key in ("name", "admin1", "country") if found.get(key)]
                title = ", ".join(dict.fromkeys(names))
                in_full = region.casefold() in title.casefold()
                if in_full or region.upper() == found.get("country_code"):
                    return Place(title, float(found["latitude"]), float(found["longitude"]))
        except (LookupError, TypeError, ValueError, AttributeError):
            raise ActionError("Open-Meteo's answer holds no places.") from None
        raise InvalidCall(f"No place '{name}' is known.", "Try the town's name alone, in English.")

    async def _get(self, url: URL, **query: str) -> Any:
        if self.api_key:
            query["apikey"] = self.api_key
        address = url.with_query(query)
        try:
            return (await download(address, MAX_ANSWER_BYTES, ANSWER_SECONDS, by_proxy=True)).json()
        except Refused as error:
            raise ActionError(error.message, error.complaint) from None


def _report(answer: Mapping[str, Any]) -> Report:
    zone = ZoneInfo(answer["timezone"])

    def midnight(timestamp: float) -> datetime:
        # The service keeps today's offset all week, also across a change of the clocks.
        day = datetime.fromtimestamp(timestamp + answer["utc_offset_seconds"], UTC).date()
        return datetime.combine(day, time(), zone)

    hourly = [
        {"datetime": datetime.fromtimestamp(row["time"], zone), **_readings(row, _HOURLY)}
        for row in _rows(answer["hourly"])
    ]
    daily = [
        {"datetime": midnight(row["time"]), **_readings(row, _DAILY)}
        for row in _rows(answer["daily"])
    ]
    return Report(_readings(answer["current"], CURRENT), hourly, daily)


def _rows(columns: Mapping[str, list[Any]]) -> Iterator[dict[str, Any]]:
    return (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))


def _readings(row: Mapping[str, Any], names: Mapping[str, str]) -> Readings:
    """What a weather model lacks comes as null, and is left out."""
    condition = _CONDITIONS.get(row["weather_code"])
    if condition == "sunny" and row.get("is_day") == 0:
        condition = "clear-night"
    numbers = {
        ours: row[theirs]
        for ours, theirs in names.items()
        if isinstance(row.get(theirs), int | float)
    }
    return {"condition": condition, **numbers}
