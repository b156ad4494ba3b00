"""The bands of the sun's height that have names, the polar seasons, and the moon's phases."""

from bisect import bisect
from datetime import date, datetime, timedelta

from tonttu.domains import _sun
from tonttu.kernel.home import Home

HORIZON = -0.833
"""Where the sun's centre is when its rim sets."""

Band = tuple[float, float]
"""The lowest and the highest elevation, in degrees."""

TWILIGHTS: dict[str, Band] = {
    "civil": (-6.0, HORIZON),
    "nautical": (-12.0, -6.0),
    "astronomical": (-18.0, -12.0),
}
HOURS: dict[str, Band] = {"golden_hour": (-4.0, 6.0), "blue_hour": (-6.0, -4.0)}
PERIODS = ("any", "morning", "evening")
SEASONS = {"midnight_sun": "midnight", "polar_night": "noon"}
"""Each with the event that tells whether it is that season."""
MOON_PHASES = (
    *("new_moon", "waxing_crescent", "first_quarter", "waxing_gibbous"),
    *("full_moon", "waning_gibbous", "last_quarter", "waning_crescent"),
)

_PHASE_ENDS = (0.5, 6.5, 7.5, 13.5, 14.5, 20.5, 21.5, 27.5)


def is_rising(home: Home, now: datetime) -> bool:
    return _sun.elevation(home, now + timedelta(minutes=1)) > _sun.elevation(home, now)


def is_season(home: Home, season: str, now: datetime) -> bool:
    """It goes by the last solar midnight or noon."""
    moment = _sun.next_event(home, SEASONS[season], now - timedelta(hours=23, minutes=59)) or now
    if moment > now:
        moment -= timedelta(days=1)
    return (_sun.elevation(home, moment) > HORIZON) == (season == "midnight_sun")


def moon_age(day: date) -> float:
    """From 0 to 28, with the full moon at 14."""
    from astral import moon

    return moon.phase(day)


def moon_phase(day: date) -> str:
    return MOON_PHASES[bisect(_PHASE_ENDS, moon_age(day)) % len(MOON_PHASES)]
