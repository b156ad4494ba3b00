"""Conditions on the time of day and on the sun."""

from collections.abc import Callable
from datetime import datetime, time, timedelta
from functools import partial

from tonttu.automation.conditions.base import Verdict, existing
from tonttu.automation.moments import local, moment_in, time_or_entity
from tonttu.automation.syntax import WEEKDAYS, Config, flattened, kind, weekdays
from tonttu.automation.trace import Frame
from tonttu.config import values
from tonttu.domains import _sun
from tonttu.kernel.home import Home

_NIGHT_ELEVATION = -18.0


def _time_of_day(frame: Frame, written: time | str) -> time | None:
    if isinstance(written, time):
        return written
    moment = moment_in(frame.scope, existing(frame.scope, written))
    return moment.time() if isinstance(moment, datetime) else moment


def _time(config: Config, frame: Frame, _: str) -> Verdict:
    now = local(frame.scope)
    after = _time_of_day(frame, config.get("after", time.min))
    before = _time_of_day(frame, config.get("before", time.max))
    weekday = WEEKDAYS[now.weekday()]
    if after is None or before is None:
        inside = False
    elif after < before:
        inside = after <= now.time() < before
    else:
        inside = not before <= now.time() < after
    return {
        "result": inside and weekday in config.get("weekday", WEEKDAYS),
        "now": f"{weekday} {now:%H:%M:%S}",
        **({"after": after} if "after" in config else {}),
        **({"before": before} if "before" in config else {}),
        **({"weekday": config["weekday"]} if "weekday" in config else {}),
    }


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


def _is_rising(home: Home, now: datetime) -> bool:
    return _sun.elevation(home, now + timedelta(minutes=1)) > _sun.elevation(home, now)


def _sun_is(test: Callable[[Home, datetime], bool], _: Config, frame: Frame, __: str) -> Verdict:
    now, home = local(frame.scope), frame.scope.home
    return {"result": test(home, now), "elevation": round(_sun.elevation(home, now), 1)}


_SUN_TESTS: dict[str, Callable[[Home, datetime], bool]] = {
    "sun.is_up": _sun.is_up,
    "sun.is_set": lambda home, now: not _sun.is_up(home, now),
    "sun.is_ascending": _is_rising,
    "sun.is_descending": lambda home, now: not _is_rising(home, now),
    "sun.is_night": lambda home, now: _sun.elevation(home, now) <= _NIGHT_ELEVATION,
}

KINDS = {
    "time": kind(
        _time,
        {"after": time_or_entity, "before": time_or_entity, "weekday": weekdays},
        values.at_least_one("after", "before", "weekday"),
    ),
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
    **{name: flattened(kind(partial(_sun_is, test), {})) for name, test in _SUN_TESTS.items()},
}
