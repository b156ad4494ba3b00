"""Where the sun stands over a home, and when it rises and sets. Times are aware, in UTC."""

from __future__ import annotations

from datetime import UTC, date, datetime, time, timedelta, timezone
from functools import lru_cache
from typing import TYPE_CHECKING

from tonttu.kernel.home import Home

if TYPE_CHECKING:
    from astral import Observer

EVENTS = ("dawn", "sunrise", "noon", "sunset", "dusk", "midnight")
"""Dawn and dusk are civil; noon and midnight are solar."""


def event_on(home: Home, event: str, day: date, depression: float | None = None) -> datetime | None:
    """One of `EVENTS` on a local day, or None in a polar day or night.

    A summer sunset in the far north belongs to its day even when it comes after 24:00.
    `depression` moves dawn or dusk to when the sun is that many degrees below the horizon.
    """
    # By the sun's own clock, each event falls exactly once between two midnights.
    solar_time = timezone(timedelta(minutes=round(home.longitude * 4)))
    solar_day = datetime.combine(day, time(12), home.time_zone).astimezone(solar_time).date()
    place = home.latitude, home.longitude, home.elevation
    return _event(place, event, solar_day, solar_time, depression)


def next_event(
    home: Home,
    event: str,
    after: datetime,
    offset: timedelta = timedelta(),
    depression: float | None = None,
) -> datetime | None:
    """The first such event that, moved by `offset`, is later than `after`. It includes the offset.

    None only at the very poles, where a year can pass without one.
    """
    today = (after - offset).astimezone(home.time_zone).date()
    for days in range(-1, 367):
        moment = event_on(home, event, today + timedelta(days), depression)
        if moment is not None and moment + offset > after:
            return moment + offset
    return None


def elevation(home: Home, moment: datetime) -> float:
    """Degrees above the horizon, as the air makes it appear."""
    from astral import sun

    return sun.elevation(_observer(home), moment.astimezone(UTC))


def azimuth(home: Home, moment: datetime) -> float:
    """Degrees clockwise from north."""
    from astral import sun

    return sun.azimuth(_observer(home), moment.astimezone(UTC))


def is_up(home: Home, moment: datetime) -> bool:
    """Whether it is between a sunrise and a sunset."""
    rising, setting = (next_event(home, event, moment) for event in ("sunrise", "sunset"))
    return setting < rising if rising and setting else elevation(home, moment) > 0


@lru_cache(maxsize=2048)  # in a polar night, the next sunrise is a hundred days of asking away
def _event(
    place: tuple[float, float, float],
    event: str,
    day: date,
    zone: timezone,
    depression: float | None,
) -> datetime | None:
    from astral import Observer, sun

    more = {} if depression is None else {"depression": depression}
    try:
        moment: datetime = getattr(sun, event)(Observer(*place), day, tzinfo=zone, **more)
    except ValueError:
        return None
    return moment.astimezone(UTC)


def _observer(home: Home) -> Observer:
    from astral import Observer

    return Observer(home.latitude, home.longitude, home.elevation)
