"""Open-Meteo, against a fake that answers with the variables that it is asked for."""

from datetime import UTC, datetime

import pytest
from aiohttp import web

from tonttu.integration import ActionError, InvalidCall, Role
from tonttu.testing import eventually

HOME = "latitude: 60.169857, longitude: 24.938379"
MIDNIGHT = int(datetime(2027, 2, 28, 22, tzinfo=UTC).timestamp())  # of 1 March, in Helsinki
READINGS = {
    "weather_code": 0,
    "is_day": 0,
    "temperature_2m": -5.0,
    "temperature_2m_max": 10.0,
    "temperature_2m_min": 0.0,
    "relative_humidity_2m": 80,
    "pressure_msl": 1013.2,
    "visibility": 24000.0,
    "precipitation_sum": 25.4,
}
PARIS = {"name": "Paris", "latitude": 48.85, "longitude": 2.35, "country_code": "FR"}
TEXAS = {"name": "Paris", "latitude": 33.66, "longitude": -95.56, "admin1": "Texas"}


def forecast(request, midnight=MIDNIGHT, offset=7200, **changed):
    def asked(block):
        return {name: (READINGS | changed).get(name) for name in request.query[block].split(",")}

    def columns(block, step):
        times = list(range(midnight, midnight + 7 * 86400, step))
        return {"time": times} | {name: [one] * len(times) for name, one in asked(block).items()}

    assert request.query["timeformat"] == "unixtime"
    blocks = {"hourly": columns("hourly", 3600), "daily": columns("daily", 86400)}
    zone = {"timezone": "Europe/Helsinki", "utc_offset_seconds": offset}
    return web.json_response({"current": asked("current"), **blocks, **zone})


@pytest.fixture
def start(start_hub, site, clock):
    site.answers["/v1/forecast"] = forecast
    urls = f'url: "{site.url}", geocoding_url: "{site.url}/"'
    return lambda home=HOME, more="": start_hub(
        f"homeassistant: {{{home}}}\nopen_meteo: {{{urls}, {more}}}", clock=clock
    )


async def periods(hub, kind):
    result = await hub.call("weather.get_forecasts", {"entity_id": "weather.home", "type": kind})
    return result["weather.home"]["forecast"]


async def test_the_home_and_other_places_have_weather_and_forecasts(start, site):
    hub = await start(more="api_key: k1, places: {cabin: {latitude: 61.5, longitude: 23.8}}")
    assert hub.state("weather.home") == hub.state("weather.cabin") == "clear-night"
    now = hub.get("weather.home").attributes
    assert (now["temperature"], now["humidity"], now["visibility"]) == (-5, 80, 24)
    assert "uv_index" not in now
    sent = {(one.query["latitude"], one.query["apikey"]) for one in site.requests}
    assert sent == {("60.17", "k1"), ("61.50", "k1")}

    hours, days = await periods(hub, "hourly"), await periods(hub, "daily")
    assert (len(hours), hours[0]["datetime"], len(days)) == (24, "2027-03-01T14:00:00+02:00", 7)
    assert days[0] == {
        "datetime": "2027-03-01T00:00:00+02:00",
        "condition": "sunny",
        "temperature": 10,
        "templow": 0,
        "precipitation": 25.4,
    }


async def test_days_keep_their_dates_when_the_clocks_go_back(start, site):
    summer_midnight = int(datetime(2027, 10, 29, 21, tzinfo=UTC).timestamp())
    site.answers["/v1/forecast"] = lambda request: forecast(request, summer_midnight, 10800)
    days = await periods(await start(), "daily")
    assert [day["datetime"] for day in days[1:3]] == [
        "2027-10-31T00:00:00+03:00",
        "2027-11-01T00:00:00+02:00",
    ]


async def test_an_outage_is_borne_for_a_while_and_then_told(start, site, clock):
    hub = await start()

    async def poll(after):
        timers = clock.timer_count
        await clock.advance(after)
        await eventually(lambda: clock.timer_count == timers)

    site.serve_json("/v1/forecast", {"error": True, "reason": "Daily limit exceeded."}, 429)
    await poll(1800)
    assert (hub.state("weather.home"), hub.notices) == ("clear-night", [])
    await poll(3 * 3600)
    assert hub.state("weather.home") == "unavailable"
    assert "429 Too Many Requests. Daily limit exceeded." in hub.notices[0]
    with pytest.raises(ActionError, match="Daily limit"):
        await periods(hub, "daily")

    site.answers["/v1/forecast"] = lambda request: forecast(request, weather_code=65)
    await poll(300)
    assert (hub.state("weather.home"), hub.notices) == ("pouring", [])


async def test_an_answer_that_is_no_forecast_is_told(start, site):
    site.serve_json("/v1/forecast", {"timezone": "UTC", "hourly": []})
    hub = await start()
    assert hub.state("weather.home") == "unavailable"
    assert "holds no forecast" in hub.notices[0]


async def test_a_home_with_no_position_is_asked_for_one(start, site):
    hub = await start("name: Home")
    assert "latitude and longitude" in hub.notices[0]
    assert not site.requests


async def test_any_town_has_a_forecast_in_the_homes_units(start, site):
    hub = await start(f"{HOME}, unit_system: us_customary")
    site.serve_json("/v1/search", {"results": [PARIS, TEXAS]})

    async def ask(place, **more):
        return await hub.call("open_meteo.get_weather", {"place": place, **more}, Role.CHILD)

    result = await ask("Paris，texas")
    assert (result["place"], site.requests[-1].query["longitude"]) == ("Paris, Texas", "-95.56")
    assert (result["now"]["temperature"], result["units"]["temperature_unit"]) == (23, "°F")
    assert result["forecast"][0]["precipitation"] == 1
    assert (await ask("Paris, fr"))["place"] == "Paris"
    assert len((await ask("巴黎", country="fr", type="hourly"))["forecast"]) == 24
    asked = {"name": "巴黎", "language": "zh", "countryCode": "FR"}
    assert site.requests[-2].query.items() >= asked.items()

    site.serve_json("/v1/search", {"generationtime_ms": 0.5})
    with pytest.raises(InvalidCall, match="No place 'Atlantis'"):
        await ask("Atlantis")
