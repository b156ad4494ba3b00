"""A time as it was said, such as "on Friday at seven", and the time that it means."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import date, datetime, time, timedelta
from enum import Enum
from typing import Any

from tonttu.dialog.words import plain

DAYS_AHEAD = 1500
"""Far enough to find a 29 February."""


class Period(Enum):
    EXACT = "exact"
    """On a 24-hour clock."""
    MORNING = "morning"
    NOON = "noon"
    AFTERNOON = "afternoon"
    NIGHT = "night"


@dataclass(frozen=True, slots=True)
class When:
    after: float | None = None
    every: float | None = None
    """Both in seconds."""
    days: int | None = None
    """From today."""
    weekdays: tuple[int, ...] | None = None
    """Monday is 1."""
    weeks: int | None = None
    """From this week, which begins on Monday."""
    month: int | None = None
    day: int | None = None
    repeats: bool | None = None
    hour: int | None = None
    minute: int | None = None
    """It is negative in "ten to seven"."""
    period: Period | None = None

    def __bool__(self) -> bool:
        return self != When()

    @property
    def is_whole(self) -> bool:
        return any(one is not None for one in (self.after, self.every, self.hour))

    @property
    def names_a_day(self) -> bool:
        return any(one is not None for one in (self.days, self.weekdays, self.day, self.repeats))

    def joined(self, other: When) -> When | None:
        """None if they contradict each other, or make nothing that can be kept."""
        own, more = self._given(), other._given()
        if any(own[key] != more[key] for key in own.keys() & more.keys()):
            return None
        both = When(**own | more)
        if both.after and both.after % 86_400 == 0 and len(own | more) > 1:
            # "In two days at seven."
            days = When(days=int(both.after // 86_400))
            return replace(both, after=None).joined(days)
        is_span = both.after is not None or both.every is not None
        return None if is_span and len(own | more) > 1 else both

    def _given(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if value is not None}

    def fields(self, now: datetime) -> dict[str, Any] | None:
        """For `reminder.create`. None if there is no such time to come."""
        if self.after is not None or self.every is not None:
            return self._given()
        if self.repeats:
            days, rest = divmod(self._clock_times(guess=True)[0], timedelta(days=1))
            hour, minute = divmod(rest.seconds // 60, 60)
            weekdays = ",".join(str((one + days - 1) % 7 + 1) for one in self.weekdays or ())
            return {"cron": f"{minute} {hour} {self.day or '*'} * {weekdays or '*'}"}
        # Today, "at seven" is whichever comes next. On another day it is the likelier.
        times = (
            datetime.combine(day, time.min, now.tzinfo) + offset
            for day in self._dates(now.date())
            for offset in self._clock_times(guess=self.names_a_day and day != now.date())
        )
        found = next((one for one in times if one.timestamp() > now.timestamp()), None)
        return {"at": found.isoformat()} if found else None

    def may_be(self, moment: datetime, now: datetime) -> bool:
        """Whether these words could name that moment."""
        if self.after is not None or self.every is not None:
            return False
        if self.names_a_day and moment.date() not in self._dates(now.date()):
            return False
        times = self._clock_times(guess=False) if self.hour is not None else None
        return not times or any(
            one.seconds == moment.hour * 3600 + moment.minute * 60 for one in times
        )

    def _dates(self, today: date) -> Iterator[date]:
        monday = today - timedelta(today.weekday())
        # Just after midnight, "tonight at one" belongs to the day before.
        for count in range(-(not self.names_a_day), DAYS_AHEAD):
            day = today + timedelta(count)
            if (
                self.days in (None, count)
                and self.weeks in (None, (day - monday).days // 7)
                and day.isoweekday() in (self.weekdays or range(8))
                and self.month in (None, day.month)
                and self.day in (None, day.day)
            ):
                yield day

    def _clock_times(self, guess: bool) -> list[timedelta]:
        """From midnight. With `guess`, one alone: 7 to 11 are mornings, and 12 to 6 are not."""
        said = self.hour or 0
        early = said % 12
        if self.period is Period.NIGHT and (early < 5 and said <= 12):
            hours = [24 + early]
        elif self.period is Period.EXACT or not 0 < said <= 12:
            hours = [said]
        elif self.period is Period.MORNING:
            hours = [early]
        elif self.period is Period.NOON:
            hours = [said if said >= 10 else said + 12]
        elif self.period:
            hours = [early + 12]
        else:
            hours = [early if early >= 7 else early + 12] if guess else [early, early + 12]
        return [timedelta(hours=hour, minutes=self.minute or 0) for hour in hours]


Rule = tuple[str, Callable[[re.Match[str]], When | None]]
"""A pattern for one piece of a time, and what it means."""


def number(text: str) -> float:
    return float(plain(text)[0])


def clock(hour: float, minute: float = 0, period: Period | None = None) -> When | None:
    if hour % 1 or minute % 1 or hour > 24 or abs(minute) > 59:
        return None
    return When(hour=int(hour), minute=int(minute), period=period)


def opening_time(rules: Sequence[Rule], text: str, start: int = 0) -> tuple[When, int]:
    """The time that begins at `start`, which may be none, and where it ends."""
    when = When()
    while True:
        matches = [(re.compile(pattern).match(text, start), read) for pattern, read in rules]
        pieces = [(found.end(), read(found)) for found, read in matches if found]
        end, piece = max(pieces, key=lambda one: one[0], default=(start, None))
        if piece is None or (more := when.joined(piece)) is None:
            return when, start
        when, start = more, end + len(text[end:]) - len(text[end:].lstrip(" ,"))


def whole_time(rules: Sequence[Rule], text: str) -> When | None:
    """None unless all of the text is a time."""
    text = text.strip(" ,")
    when, end = opening_time(rules, text)
    return when if end == len(text) else None
