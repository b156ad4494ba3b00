"""Conditions on the sun and the moon."""

from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial
from typing import Any

import voluptuous as vol

from tonttu.automation import sky
from tonttu.automation.conditions.base import Verdict
from tonttu.automation.moments import local
from tonttu.automation.syntax import Config, flattened, kind
from tonttu.automation.trace import Frame
from tonttu.config import values
from tonttu.config.validation import Validator
from tonttu.domains import _sun
from tonttu.kernel.home import Home

Test = Callable[[Home, datetime, Config], bool]

_NIGHT = sky.TWILIGHTS["astronomical"][0]


def _between_sun_events(config: Config, frame: Frame, _: str) -> Verdict:
    now, home = local(frame.scope), frame.scope.home
    verdict: Verdict = {"now": now}
    met = []
    for side in ("before", "after"):
        if side in config:
            moment = _sun.event_on(home, config[side], now.date())
            if moment is None:
                return {"result": False, side: f"no {config[side]} today"}
            moment += config.get(f"{side}_offset", timedelta())
            verdict[side] = moment.astimezone(home.time_zone)
            met.append(now <= moment if side == "before" else now >= moment)
    over_midnight = (config.get("after"), config.get("before")) == ("sunset", "sunrise")
    return {"result": any(met) if over_midnight else all(met), **verdict}


def _is_in(band: sky.Band, period: str, home: Home, now: datetime) -> bool:
    in_period = period == "any" or sky.is_rising(home, now) == (period == "morning")
    return in_period and band[0] <= _sun.elevation(home, now) <= band[1]


def _is_twilight(period: str, home: Home, now: datetime, config: Config) -> bool:
    band = sky.TWILIGHTS.get(config.get("type", "any"), (_NIGHT, sky.HORIZON))
    return _is_in(band, period, home, now)


def _is_hour(band: sky.Band, home: Home, now: datetime, config: Config) -> bool:
    return _is_in(band, config.get("period", "any"), home, now)


def _is_season(season: str, home: Home, now: datetime, _: Config) -> bool:
    return sky.is_season(home, season, now)


def _sun_is(test: Test, fields: dict[Any, Any] | None = None) -> Validator:
    def check(config: Config, frame: Frame, _: str) -> Verdict:
        now, home = local(frame.scope), frame.scope.home
        return {"result": test(home, now, config), "elevation": round(_sun.elevation(home, now), 1)}

    return flattened(kind(check, fields or {}))


def _moon_is(waxing: bool | None, config: Config, frame: Frame, _: str) -> Verdict:
    today = local(frame.scope).date()
    phase, is_waxing = sky.moon_phase(today), sky.moon_age(today) < 14
    return {"result": phase == config.get("phase") or is_waxing is waxing, "phase": phase}


_TYPE = {"type": values.one_of(("any", *sky.TWILIGHTS))}
_PERIOD = {"period": values.one_of(sky.PERIODS)}
_PHASE = {vol.Required("phase"): values.one_of(sky.MOON_PHASES)}

KINDS = {
    "sun": flattened(
        kind(
            _between_sun_events,
            {
                **dict.fromkeys(("after", "before"), values.one_of(("sunrise", "sunset"))),
                **dict.fromkeys(("after_offset", "before_offset"), values.duration),
            },
            values.at_least_one("after", "before"),
        )
    ),
    "sun.is_up": _sun_is(lambda home, now, _: _sun.is_up(home, now)),
    "sun.is_set": _sun_is(lambda home, now, _: not _sun.is_up(home, now)),
    "sun.is_ascending": _sun_is(lambda home, now, _: sky.is_rising(home, now)),
    "sun.is_descending": _sun_is(lambda home, now, _: not sky.is_rising(home, now)),
    "sun.is_night": _sun_is(lambda home, now, _: _sun.elevation(home, now) <= _NIGHT),
    "sun.is_morning_twilight": _sun_is(partial(_is_twilight, "morning"), _TYPE),
    "sun.is_evening_twilight": _sun_is(partial(_is_twilight, "evening"), _TYPE),
    **{f"sun.is_{name}": _sun_is(partial(_is_hour, b), _PERIOD) for name, b in sky.HOURS.items()},
    **{f"sun.is_{name}": _sun_is(partial(_is_season, name)) for name in sky.SEASONS},
    "moon.is_phase": flattened(kind(partial(_moon_is, None), _PHASE)),
    "moon.is_waxing": flattened(kind(partial(_moon_is, True), {})),
    "moon.is_waning": flattened(kind(partial(_moon_is, False), {})),
}
