"""Triggers by the sun and the moon."""

from collections.abc import Callable
from datetime import time, timedelta
from functools import partial
from typing import Any

import voluptuous as vol

from tonttu.automation import sky
from tonttu.automation.syntax import Config, flattened, kind
from tonttu.automation.triggers.lookout import Lookout
from tonttu.automation.triggers.times import OFFSET_FIELDS, next_at, recur, signed_offset
from tonttu.config import values
from tonttu.config.validation import Validator
from tonttu.domains import _sun
from tonttu.kernel.codec import utc

Crossing = tuple[str, float | None]
"""An event of the sun, and for dawn and dusk how far it is below the horizon."""


def _next(lookout: Lookout, config: Config, crossing: Crossing, after: float) -> float | None:
    event, depression = crossing
    # A second on, for a timestamp does not keep every microsecond of the last event.
    since, offset = utc(after + 1), signed_offset(config)
    moment = _sun.next_event(lookout.scope.home, event, since, offset, depression)
    return moment.timestamp() if moment else None


def _fire(lookout: Lookout, config: Config, name: str) -> None:
    facts = {"event": name, "offset": signed_offset(config), "description": f"sun event {name}"}
    lookout.fire({**config, **facts})


def _at(name: str, crossings: list[Crossing], config: Config, lookout: Lookout) -> None:
    for crossing in crossings:
        next_time = partial(_next, lookout, config, crossing)
        recur(lookout, next_time, partial(_fire, lookout, config, name))


def _plain(event: str | None, config: Config, lookout: Lookout) -> None:
    name = event or config["event"]
    _at(name, [(name, None)], config, lookout)


def _twilight(event: str, config: Config, lookout: Lookout) -> None:
    _at(event, [(event, -sky.TWILIGHTS[config["type"]][0])], config, lookout)


def _hour(name: str, edge: str, config: Config, lookout: Lookout) -> None:
    low, high = sky.HOURS[name]
    morning, evening = (low, high) if edge == "started" else (high, low)
    crossings: dict[str, Crossing] = {"morning": ("dawn", -morning), "evening": ("dusk", -evening)}
    wanted = [one for period, one in crossings.items() if config["period"] in ("any", period)]
    _at(f"{name}_{edge}", wanted, config, lookout)


def _season(name: str, edge: str, config: Config, lookout: Lookout) -> None:
    def look() -> None:
        home, minute = lookout.scope.home, timedelta(minutes=1)
        event = utc(lookout.scope.clock.now()) - signed_offset(config)
        was, now = (sky.is_season(home, name, event + minute * shift) for shift in (-60, 1))
        if was != now and now == (edge == "started"):
            _fire(lookout, config, f"{name}_{edge}")

    recur(lookout, partial(_next, lookout, config, (sky.SEASONS[name], None)), look)


def _moon(config: Config, lookout: Lookout) -> None:
    def look() -> None:
        today = lookout.scope.home.local(lookout.scope.clock.now()).date()
        was, now = sky.moon_phase(today - timedelta(1)), sky.moon_phase(today)
        if was != now and config.get("phase", "any") in ("any", now):
            lookout.fire({"phase": now, "previous_phase": was, "description": "moon phase changed"})

    recur(lookout, partial(next_at, lookout, time.min, timedelta()), look)


def _kind(arm: Callable[..., None], fields: dict[Any, Any] | None = None) -> Validator:
    return flattened(kind(arm, {**OFFSET_FIELDS, **(fields or {})}))


_EDGES = ("started", "ended")
_TYPE = {vol.Required("type", default="civil"): values.one_of(sky.TWILIGHTS)}
_PERIOD = {vol.Required("period", default="any"): values.one_of(sky.PERIODS)}

KINDS = {
    "sun": _kind(
        partial(_plain, None), {vol.Required("event"): values.one_of(("sunrise", "sunset"))}
    ),
    **{f"sun.{event}": _kind(partial(_plain, event)) for event in ("sunrise", "sunset")},
    **{f"sun.solar_{event}": _kind(partial(_plain, event)) for event in ("noon", "midnight")},
    **{f"sun.{event}": _kind(partial(_twilight, event), _TYPE) for event in ("dawn", "dusk")},
    **{
        f"sun.{name}_{edge}": _kind(partial(_hour, name, edge), _PERIOD)
        for name in sky.HOURS
        for edge in _EDGES
    },
    **{
        f"sun.{name}_{edge}": _kind(partial(_season, name, edge))
        for name in sky.SEASONS
        for edge in _EDGES
    },
    "moon.phase_changed": flattened(
        kind(_moon, {"phase": values.one_of(("any", *sky.MOON_PHASES))})
    ),
}
