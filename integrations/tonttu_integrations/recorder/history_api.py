"""Home Assistant's history API."""

import asyncio
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import voluptuous as vol
from aiohttp import web

from tonttu.integration import Caller, Fields, Role, Scope, State, values
from tonttu.kernel.codec import encode, utc
from tonttu.ports.history import History
from tonttu.ports.web import Command, Message, Route

from .period import PERIOD_FIELDS, Period, period_in_url, period_of, states_within

# What these are doing shows in their attributes, so clients always get them whole.
_TOLD_BY_ATTRIBUTES = ("climate", "device_tracker", "humidifier", "water_heater")
_FLAGS = (
    "include_start_time_state",
    "significant_changes_only",
    "minimal_response",
    "no_attributes",
)


@dataclass(frozen=True, slots=True)
class _Query:
    period: Period
    entity_ids: list[str] | None
    include_start_time_state: bool = True
    significant_changes_only: bool = True
    minimal_response: bool = False
    no_attributes: bool = False

    async def run(self, history: History) -> dict[str, list[State]]:
        start = self.period[0]
        series: dict[str, list[State]] = {one: [] for one in self.entity_ids or ()}
        if self.include_start_time_state:
            for state in await history.states_at(start, self.entity_ids):
                first = State(state.entity_id, state.state, state.attributes, start, start)
                series[state.entity_id] = [first]
        for state in await states_within(history, self.period, self.entity_ids):
            states = series.setdefault(state.entity_id, [])
            if self._counts(state, states[-1] if states else None):
                states.append(state)
        return {entity_id: states for entity_id, states in series.items() if states}

    def _counts(self, state: State, before: State | None) -> bool:
        if before is None or state.state != before.state or state.domain in _TOLD_BY_ATTRIBUTES:
            return True
        is_repeat = state.last_changed == state.last_updated
        return not self.minimal_response and (is_repeat or not self.significant_changes_only)

    def _is_brief(self, position: int, state: State) -> bool:
        return self.minimal_response and position > 0 and state.domain not in _TOLD_BY_ATTRIBUTES

    def compressed(self, position: int, state: State) -> dict[str, Any]:
        row: dict[str, Any] = {"s": state.state, "lu": state.last_updated}
        if not self._is_brief(position, state):
            if not self.no_attributes:
                row["a"] = state.attributes
            if state.last_changed != state.last_updated:
                row["lc"] = state.last_changed
        return row

    def spelt_out(self, position: int, state: State) -> dict[str, Any]:
        if self._is_brief(position, state):
            return {"state": state.state, "last_changed": utc(state.last_updated).isoformat()}
        return state.as_dict() | ({"attributes": {}} if self.no_attributes else {})


def history_api(scope: Scope, history: History) -> Iterator[Route | Command]:
    async def over_websocket(message: Message) -> bytes:
        data = message.data
        period = period_of(scope, data.pop("start_time"), data.pop("end_time", None))
        query = _Query(period, **data)
        series = await query.run(history)
        return await asyncio.to_thread(
            lambda: encode(
                {
                    key: [query.compressed(*one) for one in enumerate(rows)]
                    for key, rows in series.items()
                }
            )
        )

    async def over_http(request: web.Request, _: Caller) -> bytes:
        given = request.query
        named = [one.strip().lower() for one in given.get("filter_entity_id", "").split(",") if one]
        query = _Query(
            period_in_url(scope, request),
            named or None,
            "skip_initial_state" not in given,
            given.get("significant_changes_only") != "0",
            "minimal_response" in given,
            "no_attributes" in given,
        )
        series = (await query.run(history)).values()
        return await asyncio.to_thread(
            lambda: encode([[query.spelt_out(*one) for one in enumerate(rows)] for rows in series])
        )

    fields = Fields(PERIOD_FIELDS).extend({vol.Required("entity_ids"): values.entity_ids})
    fields = fields.extend(dict.fromkeys(_FLAGS, bool))
    yield Command("history/history_during_period", over_websocket, fields, Role.ADULT)
    for path in ("/api/history/period", "/api/history/period/{start:.*}"):
        yield Route("GET", path, over_http, Role.ADULT)
