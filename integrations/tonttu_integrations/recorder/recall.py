"""`recorder.get_history`: what an entity's states were, in few enough words for a model."""

import contextlib
from collections import Counter, deque
from collections.abc import AsyncIterator
from functools import partial
from typing import Any

import voluptuous as vol

from tonttu.integration import (
    Action,
    Call,
    Fields,
    InvalidCall,
    Response,
    Risk,
    Role,
    Scope,
    values,
)
from tonttu.kernel.actions import ANY_DOMAIN
from tonttu.ports.history import History
from tonttu.ports.prompt import hint

MAX_ENTITIES = 10
MAX_LISTED = 20
MAX_STATES = 10

HISTORY_HINT = hint(
    r"\b(yesterday|last|ago|history|how (often|long|many times)|when (was|were|did))\b"
    r"|[昨前][天晚夜]|上[次周週个個]|多久|[几幾]次|多少次|什[么麼][时時]候|[历歷]史",
    "For what devices did in the past, use recorder__get_history.",
    Role.ADULT,
    "recorder.get_history",
)

_DAY = 24 * 3600.0
_FIELDS = Fields({"start": values.datetime, "end": values.datetime})


def history_action(scope: Scope, history: History) -> Action:
    return Action(
        "recorder.get_history",
        partial(_recall, scope, history),
        _FIELDS,
        Risk.READ,
        "Look up the past: when devices last changed, how often and how long they were in each "
        "state, or the lowest and highest reading. By default the last 24 hours; for yesterday "
        "or last week give a start and an end.",
        ANY_DOMAIN,
        response=Response.ONLY,
        role=Role.ADULT,
        outside_text=True,  # a state can be any text, such as the title of a song
    )


async def _recall(scope: Scope, history: History, call: Call) -> dict[str, Any]:
    given = {key: scope.home.local(moment).timestamp() for key, moment in call.data.items()}
    end = min(given.get("end", scope.clock.now()), scope.clock.now())
    start = given.get("start", end - _DAY)
    if start >= end:
        raise InvalidCall("The start must lie in the past, and before the end.")
    if len(call.target.entity_ids) > MAX_ENTITIES:
        raise InvalidCall(f"Ask about at most {MAX_ENTITIES} entities at once.")
    return {
        one: await _summary(scope, _changes(history, one, start, end), start, end)
        if history.is_recorded(one)
        else "It is not recorded."
        for one in call.target.entity_ids
    }


async def _changes(
    history: History, entity_id: str, start: float, end: float
) -> AsyncIterator[tuple[float, str]]:
    """Beginning with the state that stood at the start, and without changes of attributes."""
    last = None
    for state in await history.states_at(start, [entity_id]):
        yield start, (last := state.state)
    async for batch in history.changes(start, end, [entity_id]):
        for change in batch:
            if change.state and change.state.state != last:
                yield change.time, (last := change.state.state)


async def _summary(
    scope: Scope, changes: AsyncIterator[tuple[float, str]], start: float, end: float
) -> Any:
    latest: deque[tuple[float, str]] = deque(maxlen=MAX_LISTED)
    times: Counter[str] = Counter()
    seconds: dict[str, float] = {}
    known_since = start
    async for time, state in changes:
        if latest:
            since, before = latest[-1]
            seconds[before] = seconds.get(before, 0) + time - since
            times[state] += 1
        else:
            known_since = time
        latest.append((time, state))
    if not latest:
        return "Nothing is recorded in that time."
    seconds[latest[-1][1]] = seconds.get(latest[-1][1], 0) + end - latest[-1][0]

    def clock(time: float) -> str:
        return f"{scope.home.local(time):%a %Y-%m-%d %H:%M}"

    listed = [f"{clock(time)} {state}" for time, state in latest]
    return {"since": clock(known_since), **_totals(seconds, times), "latest": listed}


def _totals(seconds: dict[str, float], times: Counter[str]) -> dict[str, Any]:
    readings = []
    for state, held in seconds.items():
        with contextlib.suppress(vol.Invalid):
            readings.append((values.number()(state), held))
    if total := sum(held for _, held in readings):
        mean = round(sum(value * held for value, held in readings) / total, 2)
        return {"lowest": min(readings)[0], "highest": max(readings)[0], "mean": mean}
    longest = sorted(seconds, key=lambda state: -seconds[state])[:MAX_STATES]
    return {
        "times_changed_to": {state: times[state] for state in longest},
        "minutes_in": {state: round(seconds[state] / 60, 1) for state in longest},
    }
