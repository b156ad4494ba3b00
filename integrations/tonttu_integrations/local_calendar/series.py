"""iCalendar's side of a calendar: writing events, and expanding them. All of this may block."""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime, timedelta
from itertools import islice, takewhile
from pathlib import Path
from typing import Any

import icalendar
import recurring_ical_events
from dateutil.rrule import rrulestr

from tonttu.integration import BadSetting, InvalidCall, values
from tonttu.kernel.home import Home
from tonttu.ports.calendar import CalendarEvent

MAX_FILE_BYTES = 5_000_000

_TOO_OFTEN = re.compile(r"FREQ=(HOUR|MINUTE|SECOND)LY|BY(MINUTE|SECOND)=\d+,")
_DAY, _TIME = "%Y%m%d", "%Y%m%dT%H%M%S"


def write(event: CalendarEvent, uid: str) -> str:
    """One VEVENT."""
    component = icalendar.Event()
    fields = {"uid": uid, "dtstart": event.start, "dtend": event.end, "summary": event.summary}
    for key, value in {
        **fields,
        "description": event.description,
        "location": event.location,
    }.items():
        if value:
            component.add(key, value)
    if event.rrule:
        component.add("rrule", _checked_rule(event.rrule, event.start))
    return _text(component)


def _checked_rule(rule: str, start: date) -> Any:
    """A rule that never matches would be followed to the year 9999 by every query."""
    if _TOO_OFTEN.search(rule):
        raise InvalidCall(f"An event repeats at most daily, not by the rule '{rule}'.")
    endless = ";".join(part for part in rule.split(";") if not part.startswith("UNTIL="))
    # The calendar repeats every 400 years, and from here the end of time is soon reached.
    trial = datetime(start.year % 400 + 9200, start.month, start.day, tzinfo=UTC)
    try:
        if next(iter(rrulestr(endless, dtstart=trial)), None):
            return icalendar.vRecur.from_ical(rule)
    except (ValueError, IndexError):
        raise InvalidCall(f"The rule '{rule}' cannot be read.") from None
    raise InvalidCall(f"No day fits the rule '{rule}'.")


def without(home: Home, text: str, recurrence_id: str, onward: bool) -> str | None:
    """The series less one occurrence, and perhaps all later ones. None if nothing is left."""
    component: Any = icalendar.Event.from_ical(text)
    try:
        moment = home.local(datetime.fromisoformat(recurrence_id))
        that_day = Agenda(home, [text]).between(moment, moment + timedelta(seconds=1), None)
    except (ValueError, OverflowError):
        that_day = []
    event = next((one for one in that_day if one.recurrence_id == recurrence_id), None)
    if event is None:
        raise InvalidCall(f"That event has no occurrence '{recurrence_id[:80]}'.")
    if not onward:
        component.add("exdate", event.start)
    elif event.start == component.decoded("dtstart"):
        return None
    else:
        start = event.start
        last = start.astimezone(UTC) - timedelta(seconds=1) if isinstance(start, datetime) else None
        component["rrule"].pop("COUNT", None)
        component["rrule"]["UNTIL"] = [last or start - timedelta(days=1)]
    return _text(component)


def _text(component: Any) -> str:
    return bytes(component.to_ical()).decode()


def read_file(path: Path) -> tuple[list[Any], list[str]]:
    """The events that can be used, and what is wrong with each of the others."""
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise BadSetting(f"{path} is over {MAX_FILE_BYTES // 10**6} MB.")
        events = icalendar.Calendar.from_ical(path.read_text("utf-8-sig")).walk("VEVENT")
    except OSError as error:
        raise BadSetting(f"{path} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise BadSetting(f"{path} is not UTF-8.", "Save it in that encoding.") from None
    except ValueError as error:
        raise BadSetting(f"{path} is not an iCalendar file: {str(error)[:200]}.") from None
    usable, faults = [], []
    for event in events:
        try:
            _check_event(event)
            usable.append(event)
        except InvalidCall as error:
            faults.append(f"'{event.get('summary') or event.get('uid')}': {error}")
    return usable, faults


def _check_event(event: Any) -> None:
    try:
        start, _ = event.start, event.end
    except ValueError:
        raise InvalidCall("Its start or its end cannot be read.") from None
    for rule in values.as_list(event.get("rrule")):
        _checked_rule(_text(rule), start)


class Agenda:
    """The occurrences of some events. One thread at a time may use it."""

    def __init__(self, home: Home, texts: Iterable[str], imported: Iterable[Any] = ()) -> None:
        self._home = home
        calendar = icalendar.Calendar()
        calendar.subcomponents = [*map(icalendar.Event.from_ical, texts), *imported]
        self._rules = {
            str(one.get("uid")): _text(one["rrule"])
            for one in calendar.subcomponents
            if isinstance(one.get("rrule"), icalendar.vRecur)
        }
        self._query: Any = recurring_ical_events.of(calendar, skip_bad_series=True)

    def between(
        self, start: datetime, end: datetime | None, most: int | None
    ) -> list[CalendarEvent]:
        """The first `most` that overlap the range."""
        zone = self._home.time_zone
        events = takewhile(lambda one: end is None or one.span(zone)[0] < end, self._after(start))
        return sorted(islice(events, most), key=lambda one: one.span(zone))

    def _after(self, start: datetime) -> Iterator[CalendarEvent]:
        for one in self._query.after(start):
            if one.get("status") == "CANCELLED":
                continue
            uid, summary, description, location = (
                str(one[key]) if key in one else None
                for key in ("uid", "summary", "description", "location")
            )
            first, last = self._local(one["dtstart"].dt), self._local(one["dtend"].dt)
            rule = self._rules.get(str(uid))
            which = rule and first.strftime(_TIME if isinstance(first, datetime) else _DAY)
            yield CalendarEvent(
                first, last, summary or "", description or "", location, uid, which, rule
            )

    def _local(self, moment: date) -> date:
        return self._home.local(moment) if isinstance(moment, datetime) else moment
