"""The calendars' events, for triggers and for the REST API."""

from __future__ import annotations

from collections.abc import Callable
from datetime import datetime
from typing import TYPE_CHECKING, Any

from tonttu.domains.calendar import CALENDAR_UPDATED, Calendar
from tonttu.integration import Caller, InvalidCall, Role, Scope, Undo
from tonttu.ports.calendar import CalendarEvent, Calendars
from tonttu.ports.web import Route

if TYPE_CHECKING:
    from aiohttp import web


class AllCalendars:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    async def events(self, entity_id: str, start: datetime, end: datetime) -> list[CalendarEvent]:
        calendar, home = self._scope.entities.get(entity_id), self._scope.home
        if not isinstance(calendar, Calendar):
            return []
        return await calendar.events(home.local(start), home.local(end))

    def watch(self, entity_id: str, changed: Callable[[], object]) -> Undo:
        part = self._scope.child()
        part.listen(CALENDAR_UPDATED, lambda e: e.data.get("entity_id") == entity_id and changed())
        part.watch([entity_id], lambda change: (change.old and change.new) or changed())
        return part.close

    async def serve_list(self, _: web.Request, __: Caller) -> list[dict[str, str]]:
        states = sorted(self._scope.states.in_domain("calendar"), key=lambda state: state.name)
        return [{"name": state.name, "entity_id": state.entity_id} for state in states]

    async def serve_events(self, request: web.Request, caller: Caller) -> list[dict[str, Any]]:
        entity_id = request.match_info["entity_id"]
        start, end = request.query.get("start"), request.query.get("end")
        data = {"entity_id": entity_id, "start_date_time": start, "end_date_time": end}
        found = await self._scope.actions.call("calendar.get_events", data, caller, True)
        if entity_id not in found:
            raise InvalidCall(f"There is no calendar {entity_id}.")
        return [_for_the_api(event) for event in found[entity_id]["events"]]


def _for_the_api(event: dict[str, str]) -> dict[str, Any]:
    kind = "dateTime" if "T" in event["start"] else "date"
    unsaid = dict.fromkeys(("description", "location", "uid", "recurrence_id", "rrule", "status"))
    return {**unsaid, **event, "start": {kind: event["start"]}, "end": {kind: event["end"]}}


async def setup(scope: Scope, _: object) -> None:
    calendars = AllCalendars(scope)
    scope.provide(Calendars, calendars)
    scope.provide(Route, Route("GET", "/api/calendars", calendars.serve_list, Role.CHILD))
    scope.provide(
        Route, Route("GET", "/api/calendars/{entity_id}", calendars.serve_events, Role.CHILD)
    )
