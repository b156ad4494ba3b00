"""A calendar. It is on during an event, and its attributes tell of that one or the next."""

import re
from abc import abstractmethod
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from enum import IntFlag
from typing import Any

import voluptuous as vol

from tonttu.config import values
from tonttu.domains._base import command, tell
from tonttu.kernel.actions import Response, Risk
from tonttu.kernel.entity import Entity
from tonttu.kernel.errors import InvalidCall
from tonttu.kernel.explain import Fields
from tonttu.ports.calendar import CalendarEvent

CALENDAR_UPDATED = "calendar_updated"
"""Fired with `entity_id` when a calendar's events have changed."""
YEARS = range(1900, 2200)

_RULE_PART = r"(INTERVAL|COUNT|UNTIL|WKST|BY(DAY|MONTHDAY|YEARDAY|WEEKNO|MONTH|SETPOS))=[\w,+-]+"
_RULE = re.compile(rf"({_RULE_PART};)*FREQ=(DAILY|WEEKLY|MONTHLY|YEARLY)(;{_RULE_PART})*", re.ASCII)


class CalendarFeature(IntFlag):
    CREATE_EVENT = 1
    DELETE_EVENT = 2


class Calendar(Entity):
    """A subclass keeps `upcoming` filled, and writes whenever an event starts or ends.

    By its features it has `create_event(event)` and `delete_event(uid, recurrence_id, onward)`.
    """

    domain = "calendar"

    upcoming: Sequence[CalendarEvent] = ()
    """The next few events, by their start, with those that are under way."""

    @abstractmethod
    async def events(self, start: datetime, end: datetime) -> list[CalendarEvent]:
        """Those that overlap the range, by their start."""

    def _current(self) -> tuple[CalendarEvent, datetime, datetime] | None:
        for event in self.upcoming:
            start, end = event.span(self.kernel.home.time_zone)
            if self.kernel.clock.now() < end.timestamp():
                return event, start, end
        return None

    @property
    def state(self) -> str:
        current = self._current()
        return "on" if current and current[1].timestamp() <= self.kernel.clock.now() else "off"

    def attributes(self) -> dict[str, Any] | None:
        if (current := self._current()) is None:
            return None
        event, start, end = current
        return {
            "message": event.summary,
            "all_day": event.all_day,
            "start_time": f"{start:%Y-%m-%d %H:%M:%S}",
            "end_time": f"{end:%Y-%m-%d %H:%M:%S}",
            "location": event.location or "",
            "description": event.description or "",
        }


async def _get_events(calendar: Calendar, **data: Any) -> dict[str, Any]:
    home = calendar.kernel.home
    start = home.local(data.get("start_date_time") or calendar.kernel.clock.now())
    end = home.local(data.get("end_date_time") or start + data["duration"])
    _check_order(start, end)
    listed = [event.as_dict() for event in await calendar.events(start, end)]
    return {"events": [{k: v for k, v in one.items() if k != "all_day"} for one in listed]}


async def _create_event(calendar: Calendar, **data: Any) -> None:
    home = calendar.kernel.home
    start: date
    end: date
    if (ahead := data.pop("in", None)) is not None:
        start = home.local(calendar.kernel.clock.now()).date() + timedelta(**ahead)
        end = start + timedelta(days=1)
    elif "start_date" in data:
        start, end = data.pop("start_date"), data.pop("end_date")
    else:
        start, end = home.local(data.pop("start_date_time")), home.local(data.pop("end_date_time"))
    _check_order(start, end)
    await tell(calendar, "create_event", event=CalendarEvent(start, end, **data))


def _check_order(start: date, end: date) -> None:
    if end <= start:
        whole_day = "" if isinstance(start, datetime) else "One whole day ends on the next day."
        raise InvalidCall(f"The end, {end}, must be after the start, {start}.", whole_day)


def _in_range(moment: date) -> date:
    if moment.year not in YEARS:
        raise vol.Invalid(f"must lie in the years {YEARS[0]} to {YEARS[-1]}")
    return moment


@values.described(type="string", description="How it repeats, such as FREQ=WEEKLY;BYDAY=MO,TH")
def _rule(value: Any) -> str:
    rule = values.string_up_to(255)(value).strip().upper().removeprefix("RRULE:")
    if not _RULE.fullmatch(rule) or re.search(r"(INTERVAL|COUNT)=(?![1-9])", rule):
        raise vol.Invalid("expected a rule that repeats at most daily, such as FREQ=WEEKLY;COUNT=4")
    return rule


def _one_way(*ways: tuple[str, ...]) -> Any:
    """The data has all the keys of exactly one of the ways."""

    def validate(data: dict[str, Any]) -> dict[str, Any]:
        if tuple(key for way in ways for key in way if key in data) not in ways:
            choices = ", or ".join(" with ".join(f"'{key}'" for key in way) for way in ways)
            raise vol.Invalid(f"give either {choices}")
        return data

    return validate


DATETIME = vol.All(values.datetime, _in_range)
_DATE = vol.All(values.date, _in_range)
_RANGE = Fields(
    {
        "start_date_time": DATETIME,
        "end_date_time": DATETIME,
        "duration": vol.All(
            values.positive_duration, vol.Range(max=timedelta(36500), msg="at most 100 years")
        ),
    }
)
_EVENT = Fields(
    {
        vol.Required("summary"): values.string_up_to(500),
        "description": values.string_up_to(4000),
        "location": values.string_up_to(500),
        "start_date_time": DATETIME,
        "end_date_time": DATETIME,
        "start_date": _DATE,
        vol.Optional("end_date", description="The day after the last"): _DATE,
        "in": {"days": values.integer(0, 36500), "weeks": values.integer(0, 5200)},
        "rrule": _rule,
    }
)
_WHEN = _one_way(("start_date_time", "end_date_time"), ("start_date", "end_date"), ("in",))

ACTIONS = (
    command(
        "calendar.get_events",
        "List a calendar's events, from now or a start, for a duration or until an end.",
        vol.All(_RANGE, _one_way(("end_date_time",), ("duration",))),
        risk=Risk.READ,
        run=_get_events,
        response=Response.ONLY,
        outside_text=True,  # anyone can send an invitation
    ),
    command(
        "calendar.create_event",
        "Add an event to a calendar.",
        vol.All(_EVENT, _WHEN),
        features=CalendarFeature.CREATE_EVENT,
        run=_create_event,
    ),
    command(
        "calendar.delete_event",
        "Delete a calendar event. With recurrence_id, only that occurrence of a series.",
        {
            vol.Required("uid"): values.string,
            "recurrence_id": values.string,
            vol.Optional("onward", description="The later occurrences too"): values.boolean,
        },
        features=CalendarFeature.DELETE_EVENT,
    ),
)
