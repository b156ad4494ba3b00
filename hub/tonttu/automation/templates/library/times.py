"""Dates, times and durations. A time with no offset is in the home's time zone."""

import re
from collections.abc import Callable
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import Any

from tonttu.automation.templates.library.defaults import BAD_INPUT, NO_DEFAULT, fall_back
from tonttu.automation.templates.rendering import current
from tonttu.kernel.codec import utc

_AMOUNT = r"(\d+(?:[.,]\d+)?)"
_ISO_DURATION = re.compile(
    rf"([-+]?)P(?:{_AMOUNT}D)?(?:T(?:{_AMOUNT}H)?(?:{_AMOUNT}M)?(?:{_AMOUNT}S)?)?"
)
_CLOCK_DURATION = re.compile(
    rf"(?:(-?\d+) (?:days?(?:, | )?)?)?(?:([-+]?)(?:(?:(\d+):)?(\d+):)?{_AMOUNT})?"
)
_LONE_DIGIT = re.compile(r"(?<![\d.,])\d(?!\d)")
_MONTH = re.compile(r"\d{4}-\d\d")
_MIDNIGHT = re.compile(r"(?<=\d[T ])24(?=(:?00){0,2}($|[Z+-]))")
_DAY = 86_400
_UNITS = {
    "year": 365 * _DAY,
    "month": 30 * _DAY,
    "day": _DAY,
    "hour": 3600,
    "minute": 60,
    "second": 1,
}


def _zone() -> tzinfo:
    return current.get().scope.home.time_zone


def utcnow() -> datetime:
    rendering = current.get()
    rendering.reads.time = True
    return utc(rendering.scope.clock.now())


def now() -> datetime:
    return utcnow().astimezone(_zone())


def today_at(time_str: str = "") -> datetime:
    parts = [int(part) for part in str(time_str or "0:0").split(":")[:3]]
    if len(parts) < 2:
        raise ValueError(f"'{time_str}' is not a time of day, such as 07:30")
    hour, minute, second, *_ = *parts, 0
    return datetime.combine(now(), time(hour, minute, second), _zone())


def as_local(value: datetime) -> datetime:
    return value.astimezone(_zone()) if value.tzinfo else value.replace(tzinfo=_zone())


def _parse(text: str) -> datetime:
    """ISO 8601, with the forms that Python lacks: a month alone, 24:00, and single digits."""
    if _MONTH.fullmatch(text):
        text += "-01"
    elif ":" in text:
        text = _LONE_DIGIT.sub(r"0\g<0>", text)
    text, next_day = _MIDNIGHT.subn("00", text.upper())
    return datetime.fromisoformat(text) + timedelta(days=next_day)


def as_datetime(value: Any, default: Any = NO_DEFAULT) -> Any:
    if isinstance(value, date):
        return value if isinstance(value, datetime) else datetime.combine(value, time())
    try:
        return utc(float(value))
    except BAD_INPUT:
        if not isinstance(value, str):
            return fall_back("as_datetime", value, default)
    try:
        return _parse(value)
    except BAD_INPUT:
        return None if default is NO_DEFAULT else default


def as_timestamp(value: Any, default: Any = NO_DEFAULT) -> Any:
    try:
        return as_local(value if isinstance(value, datetime) else _parse(str(value))).timestamp()
    except BAD_INPUT:
        return fall_back("as_timestamp", value, default)


def as_timedelta(value: str) -> timedelta | None:
    def span(*amounts: str | None) -> timedelta:
        days, hours, minutes, seconds = (float((one or "0").replace(",", ".")) for one in amounts)
        return timedelta(days, hours=hours, minutes=minutes, seconds=seconds)

    if iso := _ISO_DURATION.fullmatch(value):
        return span(*iso.groups()[1:]) * (-1 if iso[1] == "-" else 1)
    if clock := _CLOCK_DURATION.fullmatch(value):
        days, sign, *rest = clock.groups()
        return timedelta(int(days or 0)) + span(None, *rest) * (-1 if sign == "-" else 1)
    return None


def strptime(string: str, fmt: str, default: Any = NO_DEFAULT) -> Any:
    try:
        return datetime.strptime(string, fmt)  # noqa: DTZ007
    except BAD_INPUT:
        return fall_back("strptime", string, default)


def timestamp_custom(
    value: Any,
    date_format: str = "%Y-%m-%d %H:%M:%S",
    local: bool = True,
    default: Any = NO_DEFAULT,
) -> Any:
    try:
        return datetime.fromtimestamp(value, _zone() if local else UTC).strftime(date_format)
    except BAD_INPUT:
        return fall_back("timestamp_custom", value, default)


def _iso_timestamp(name: str, zone: Callable[[], tzinfo]) -> Callable[..., Any]:
    def function(value: Any, default: Any = NO_DEFAULT) -> Any:
        try:
            return datetime.fromtimestamp(value, zone()).isoformat()
        except BAD_INPUT:
            return fall_back(name, value, default)

    return function


def _split(seconds: int) -> list[tuple[int, str]]:
    parts = []
    for unit, size in _UNITS.items():
        count, seconds = divmod(seconds, size)
        if count:
            parts.append((count, unit))
    return parts


def _in_words(span: timedelta, precision: int) -> str:
    """In its `precision` largest units, the last of them rounded; with 0, in all."""
    seconds = round(span.total_seconds())
    parts = _split(seconds)
    if 0 < precision <= len(parts):
        whole = sum(count * _UNITS[unit] for count, unit in parts[: precision - 1])
        size = _UNITS[parts[precision - 1][1]]
        seconds = whole + round((seconds - whole) / size) * size
        year, twelve_months = _UNITS["year"], 12 * _UNITS["month"]
        if seconds % year >= twelve_months > whole % year:
            seconds += -seconds % year
        parts = _split(seconds)[:precision]
    words = (f"{count} {unit}{'' if count == 1 else 's'}" for count, unit in parts)
    return " ".join(words) or "0 seconds"


def _time_from_now(direction: int) -> Callable[..., Any]:
    def function(value: Any, precision: int = 1) -> Any:
        """Anything but a time on that side of now comes back as it is."""
        moment = utcnow()
        if not isinstance(value, datetime):
            return value
        value = value if value.tzinfo else as_local(value)
        span = (value - moment) * direction
        return value if span < timedelta() else _in_words(span, precision)

    return function


def timedelta_string(value: Any, precision: int = 1) -> Any:
    return _in_words(abs(value), precision) if isinstance(value, timedelta) else value


BOTH = {
    "as_datetime": as_datetime,
    "as_local": as_local,
    "as_timedelta": as_timedelta,
    "as_timestamp": as_timestamp,
    "today_at": today_at,
    "relative_time": _time_from_now(-1),
    "time_since": _time_from_now(-1),
    "time_until": _time_from_now(1),
    "timedelta_string": timedelta_string,
}
FUNCTIONS = {"now": now, "utcnow": utcnow, "strptime": strptime, "timedelta": timedelta}
FILTERS = {
    "timestamp_custom": timestamp_custom,
    "timestamp_local": _iso_timestamp("timestamp_local", _zone),
    "timestamp_utc": _iso_timestamp("timestamp_utc", lambda: UTC),
}
TESTS = {
    "datetime": lambda value: isinstance(value, datetime),
    "timedelta": lambda value: isinstance(value, timedelta),
}
