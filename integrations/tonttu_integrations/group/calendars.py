"""Several calendars as one, to read and to set off rules."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from tonttu.domains.calendar import CALENDAR_UPDATED, Calendar
from tonttu.integration import Change, Event, Scope
from tonttu.ports.calendar import CalendarEvent

from .members import Group


class CalendarGroup(Group, Calendar):
    def __init__(self, scope: Scope, config: Mapping[str, Any]) -> None:
        self.scope = scope
        self.members = config["entities"]
        self.name, self.unique_id = config["name"], config.get("unique_id")

    def added(self) -> None:
        self.scope.watch(self.members, self._member_changed)
        self.scope.listen(CALENDAR_UPDATED, self._edited)
        self._gather()

    def capabilities(self) -> dict[str, Any]:
        return {"entity_id": self.members}

    async def events(self, start: datetime, end: datetime) -> list[CalendarEvent]:
        return self._merged([await one.events(start, end) for one in self._calendars()])

    def _calendars(self) -> list[Calendar]:
        return [one for one in self.leaves() if isinstance(one, Calendar)]

    def _merged(self, lists: list[list[CalendarEvent]]) -> list[CalendarEvent]:
        zone = self.scope.home.time_zone
        return sorted((one for each in lists for one in each), key=lambda one: one.span(zone))

    def _gather(self) -> None:
        calendars = self._calendars()
        self.available = bool(calendars)
        self.upcoming = self._merged([list(one.upcoming) for one in calendars])

    def _member_changed(self, change: Change) -> None:
        self._gather()
        self.write()
        if not change.old or not change.new:
            self._announce()

    def _edited(self, event: Event) -> None:
        # Only a leaf's news is passed on, or two groups that hold each other would never stop.
        if any(one.entity_id == event.data.get("entity_id") for one in self._calendars()):
            self._gather()
            self.write()
            self._announce()

    def _announce(self) -> None:
        self.scope.events.fire(CALENDAR_UPDATED, {"entity_id": self.entity_id})
