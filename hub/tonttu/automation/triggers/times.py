"""Triggers by the clock: `time` and `time_pattern`."""

from collections.abc import Callable
from datetime import datetime, time, timedelta
from functools import partial
from typing import Any

import voluptuous as vol
from cronsim import CronSim

from tonttu.automation.grace import NextTime, is_in_grace, lateness
from tonttu.automation.moments import local, moment_in, time_or_entity
from tonttu.automation.syntax import WEEKDAYS, Config, kind, weekdays
from tonttu.automation.templates import Template, is_template, template
from tonttu.automation.triggers.lookout import Lookout
from tonttu.config import values
from tonttu.kernel.clock import Undo
from tonttu.kernel.errors import InvalidCall
from tonttu.kernel.explain import Fields, explain_all

_PATTERN_UNITS = {"hours": 23, "minutes": 59, "seconds": 59}


def recur(lookout: Lookout, next_time: NextTime, fire: Callable[[], object]) -> Undo:
    """If the clock jumps over occurrences, it fires once, provided that one is still in grace."""
    scope = lookout.scope.child()

    def arm() -> None:
        if (when := next_time(lookout.time_seen())) is not None:
            scope.call_at(when, partial(due, when))

    def due(when: float) -> None:
        now = scope.clock.now()
        arm()
        if is_in_grace(next_time, when, now):
            fire()
        else:
            lookout.report(f"did not fire: by the hub's clock it is {lateness(now - when)} late.")

    arm()
    return scope.close


def next_at(
    lookout: Lookout, moment: datetime | time, offset: timedelta, after: float
) -> float | None:
    if isinstance(moment, datetime):
        candidates = [moment.timestamp() + offset.total_seconds()]
    else:
        # A time that comes twice means its first; one that is skipped comes an hour later.
        start, zone = local(lookout.scope, after) - offset, lookout.scope.home.time_zone
        days = (start.date() + timedelta(count) for count in (-1, 0, 1, 2))
        candidates = [(datetime.combine(day, moment, zone) + offset).timestamp() for day in days]
    return next((when for when in candidates if when > after), None)


_AT_ENTITY = Fields({vol.Required("entity_id"): time_or_entity, "offset": values.duration})


def _at(value: Any) -> Any:
    if is_template(value):
        return template(value)
    return _AT_ENTITY(value) if isinstance(value, dict) else {"entity_id": time_or_entity(value)}


def _time(config: Config, lookout: Lookout) -> None:
    for at in config["at"]:
        if isinstance(at, Template):
            try:
                at = {"entity_id": time_or_entity(at.render(lookout.scope, lookout.variables))}
            except vol.Invalid as error:
                raise InvalidCall(explain_all(error)) from None
        _follow_time(config, lookout, at["entity_id"], at.get("offset", timedelta()))


def _follow_time(config: Config, lookout: Lookout, at: str | time, offset: timedelta) -> None:
    scope = lookout.scope
    entity_id = at if isinstance(at, str) else None
    cancel: Undo | None = None

    def fire() -> None:
        now = local(scope)
        if WEEKDAYS[now.weekday()] in config.get("weekday", WEEKDAYS):
            # Whoever set the helper has set this off.
            state = scope.states.get(entity_id) if entity_id else None
            description = f"time set in {entity_id}" if entity_id else "time"
            facts = {"now": now, "entity_id": entity_id, "description": description}
            lookout.fire(facts, state.cause.caller if state and state.cause else None)

    def schedule(_: object = None) -> None:
        nonlocal cancel
        if cancel:
            cancel()
        if moment := (moment_in(scope, scope.states.get(at)) if isinstance(at, str) else at):
            cancel = recur(lookout, partial(next_at, lookout, moment, offset), fire)

    schedule()
    if entity_id:
        scope.watch([entity_id], schedule)


def _pattern(highest: int, value: Any) -> str:
    """As a field of a cron expression."""
    text = values.string(value).strip()
    digits, stepped = text.removeprefix("/"), text.startswith("/")
    if text == "*":
        return text
    if not (digits.isascii() and digits.isdigit() and stepped <= int(digits[:9]) <= highest):
        raise vol.Invalid(f"expected '*', a number up to {highest}, or a step such as '/5'")
    return f"*/{int(digits)}" if stepped else str(int(digits))


def _time_pattern(config: Config, lookout: Lookout) -> None:
    scope = lookout.scope
    minutes = config.get("minutes", "0" if "hours" in config else "*")
    cron = f"{config.get('seconds', '0')} {minutes} {config.get('hours', '*')} * * *"

    def all_day(after: float) -> float:
        return next(CronSim(cron, local(scope, after))).timestamp()

    def in_one_hour(after: float) -> float:
        """As for `time`, an hour that comes twice counts once, and a skipped one comes late."""
        an_hour_on = local(scope, after - 3600) + timedelta(hours=1)
        wall = min(one.replace(tzinfo=None) for one in (local(scope, after), an_hour_on))
        times = (scope.home.local(one.replace(fold=0)).timestamp() for one in CronSim(cron, wall))
        return next(when for when in times if when > after)

    recur(
        lookout,
        in_one_hour if config.get("hours", "*").isdigit() else all_day,
        lambda: lookout.fire({"now": local(scope), "description": "time pattern"}),
    )


def signed_offset(config: Config) -> timedelta:
    offset: timedelta = config.get("offset", timedelta())
    return -offset if config.get("offset_type") == "before" else offset


OFFSET_FIELDS = {"offset": values.duration, "offset_type": values.one_of(("before", "after"))}

KINDS = {
    "time": kind(_time, {vol.Required("at"): values.list_of(_at), "weekday": weekdays}),
    "time_pattern": kind(
        _time_pattern,
        {unit: partial(_pattern, highest) for unit, highest in _PATTERN_UNITS.items()},
        values.at_least_one(*_PATTERN_UNITS),
    ),
}
