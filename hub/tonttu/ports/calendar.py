"""What is in the calendars, for triggers and whoever else looks ahead."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, time, tzinfo
from typing import Any, Protocol

from tonttu.kernel.clock import Undo


@dataclass(frozen=True, slots=True)
class CalendarEvent:
    """One occurrence. Its ends are two dates, or two times in the home's zone."""

    start: date | datetime
    end: date | datetime
    """Exclusive: an event of one whole day ends on the next."""
    summary: str
    description: str | None = None
    location: str | None = None
    uid: str | None = None
    recurrence_id: str | None = None
    """Which occurrence of a series this is."""
    rrule: str | None = None

    @property
    def all_day(self) -> bool:
        return not isinstance(self.start, datetime)

    def span(self, zone: tzinfo) -> tuple[datetime, datetime]:
        """When it starts and ends. Whole days do so at midnight in `zone`."""
        start, end = (
            one if isinstance(one, datetime) else datetime.combine(one, time(), zone)
            for one in (self.start, self.end)
        )
        return start, end

    def as_dict(self) -> dict[str, Any]:
        """As a calendar trigger's `calendar_event`."""
        texts = ("summary", "description", "location", "uid", "recurrence_id", "rrule")
        return {
            "start": self.start.isoformat(),
            "end": self.end.isoformat(),
            **{key: text for key in texts if (text := getattr(self, key)) is not None},
            "all_day": self.all_day,
        }


class Calendars(Protocol):
    async def events(self, entity_id: str, start: datetime, end: datetime) -> list[CalendarEvent]:
        """Those that overlap the range, by their start. Empty while there is no such calendar.

        Raises `ActionError` if the range holds too many.
        """

    def watch(self, entity_id: str, changed: Callable[[], object]) -> Undo:
        """Hear when the calendar appears or goes, and when its events are edited."""
