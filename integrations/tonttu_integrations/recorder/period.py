"""A stretch of time as clients ask for it, and the states within it."""

from collections.abc import Collection
from datetime import datetime, timedelta

import voluptuous as vol
from aiohttp import web

from tonttu.integration import InvalidCall, Scope, State, values
from tonttu.ports.history import History

MAX_ROWS = 1_000_000

Period = tuple[float, float]

PERIOD_FIELDS = {
    vol.Required("start_time"): values.datetime,
    "end_time": vol.Maybe(values.datetime),
}


def timestamp(scope: Scope, moment: datetime) -> float:
    return moment.replace(tzinfo=moment.tzinfo or scope.home.time_zone).timestamp()


def period_of(scope: Scope, start: datetime, end: datetime | None) -> Period:
    return timestamp(scope, start), timestamp(scope, end) if end else scope.clock.now()


def period_in_url(scope: Scope, request: web.Request) -> Period:
    """A day from the time in the path, or else the last day, unless `end_time` says otherwise."""

    def moment(text: str | None) -> float | None:
        try:  # an offset's plus sign arrives as a space when a client does not escape it
            return (
                timestamp(scope, values.datetime(text.replace(" ", "+", "T" in text)))
                if text
                else None
            )
        except vol.Invalid as error:
            raise InvalidCall(f"A time in the address is wrong: {error.msg}.") from None

    day = timedelta(days=1).total_seconds()
    start = moment(request.match_info.get("start")) or scope.clock.now() - day
    return start, moment(request.query.get("end_time")) or start + day


async def states_within(
    history: History, period: Period, entity_ids: Collection[str] | None
) -> list[State]:
    states: list[State] = []
    async for batch in history.changes(*period, entity_ids):
        states += (change.state for change in batch if change.state)
        if len(states) > MAX_ROWS:
            raise InvalidCall(f"That is over {MAX_ROWS:,} changes.", "Ask for less at a time.")
    return states
