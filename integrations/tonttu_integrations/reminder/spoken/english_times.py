"""Lengths and times in English."""

import re

from tonttu.dialog.words import UNDER_100

from .when import Period, Rule, When, clock, number

_UNITS = {"w": 604_800, "d": 86_400, "h": 3600, "m": 60, "s": 1}
_COUNTS = {"a": 1, "an": 1, "a couple of": 2, "half a": 0.5, "half an": 0.5, "a half": 0.5}
_DAYS = "monday tuesday wednesday thursday friday saturday sunday"
_MONTHS = "january february march april may june july august september october november december"
_PERIODS = {
    "morning": Period.MORNING,
    "afternoon": Period.AFTERNOON,
    "evening": Period.NIGHT,
    "night": Period.NIGHT,
    "a": Period.MORNING,
    "p": Period.AFTERNOON,
}

_NUMBER = rf"(?:\d+(?:\.\d+)?|(?:a|one) hundred|{UNDER_100})"
_UNIT = r"(?:weeks?|days?|hours?|hrs?|minutes?|mins?|seconds?|secs?|(?<=\d)[hms])\b"
_QUARTERS = r"(?:a |three )?quarters? (?:of an )?"
_AMOUNT = (
    rf"({_QUARTERS}|{_NUMBER}|a couple of|half an?|a half|an?)( and a half)? ?({_UNIT})"
    r"( and a half\b(?! (?:hour|min|sec)))?"
)
LENGTH = rf"{_AMOUNT}(?:,? (?:and )?{_AMOUNT}){{0,2}}"

_DAY = _DAYS.replace(" ", "|")
_SOME_DAYS = rf"(?:{_DAY})s?(?:(?:,| and|, and)? (?:{_DAY})s?)*"
_MONTH = _MONTHS.replace(" ", "|")
_ORDINAL = r"(?:the )?(\d\d?)(?:st|nd|rd|th)?"
_PERIOD = "(morning|afternoon|evening|night)"
_HOUR = rf"(?P<hour>\d\d?|{UNDER_100})"
_MINUTE = rf"(?:[:. ](?P<minute>\d\d|oh? {UNDER_100}|{UNDER_100}))?"
_HALF_DAY = r" ?(?P<half>[ap])\.? ?m\b\.?"
TIME_WORDS = rf"\b(?:{_DAY}|today|tonight|tomorrow|every|daily|o'?clock|noon|midnight|\d+:\d\d)\b"


def seconds(text: str) -> float:
    total = 0.0
    for count, half_before, unit, half_after in re.findall(_AMOUNT, text):
        if "quarter" in count:
            amount = 0.75 if count.startswith("three") else 0.25
        else:
            amount = _COUNTS.get(count) or number(count)
        total += (amount + bool(half_before or half_after) / 2) * _UNITS[unit[0]]
    return total


def _clock(found: re.Match[str]) -> When | None:
    said = found.groupdict()
    minute = number(re.sub("^oh? ", "", said["minute"])) if said.get("minute") else 0.0
    if amount := said.get("amount"):
        minute = 30 if amount == "half" else 15 if "quarter" in amount else number(amount)
        minute *= -1 if said["side"] == "to" else 1
    exact = Period.EXACT if said["hour"].startswith("0") else None
    return clock(number(said["hour"]), minute, _PERIODS.get(said.get("half") or "", exact))


def _weekdays(text: str, repeats: bool = False) -> When:
    days = tuple(place for place, day in enumerate(_DAYS.split(), 1) if day in text)
    return When(weekdays=days, repeats=repeats or "days" in text or None)


def _date(month: str, day: str) -> When:
    return When(month=_MONTHS.split().index(month) + 1, day=int(day))


RULES: tuple[Rule, ...] = (
    (rf"(?:in|after) (?:about )?{LENGTH}(?:'?s?'? time)?", lambda m: When(after=seconds(m[0]))),
    (rf"{LENGTH} from now\b", lambda m: When(after=seconds(m[0]))),
    (rf"every {LENGTH}", lambda m: When(every=seconds(m[0]))),
    (r"every half hour\b", lambda _: When(every=1800)),
    (r"(?:every (?:hour|minute)|hourly)\b", lambda m: When(every=3600 if "hour" in m[0] else 60)),
    (r"(?:(?:every|each) day|everyday|daily)\b", lambda _: When(repeats=True)),
    (rf"(?:every|each) {_PERIOD}\b", lambda m: When(repeats=True, period=_PERIODS[m[1]])),
    (
        r"(?:every weekday|(?:on )?weekdays)\b",
        lambda _: When(repeats=True, weekdays=(1, 2, 3, 4, 5)),
    ),
    (r"(?:every weekend|(?:on |at )?weekends)\b", lambda _: When(repeats=True, weekdays=(6, 7))),
    (rf"(?:every|each) {_SOME_DAYS}\b", lambda m: _weekdays(m[0], repeats=True)),
    (rf"(?:on )?(?={_DAY})(?=\w+s\b){_SOME_DAYS}\b", lambda m: _weekdays(m[0])),
    (rf"(?:on |this )?(?:{_DAY})\b", lambda m: _weekdays(m[0])),
    (rf"next (?:{_DAY})\b", lambda m: _weekdays(m[0]).joined(When(weeks=1))),
    (r"today\b", lambda _: When(days=0)),
    (r"tomorrow\b", lambda _: When(days=1)),
    (r"(?:the )?day after tomorrow\b", lambda _: When(days=2)),
    (r"tonight\b", lambda _: When(days=0, period=Period.NIGHT)),
    (rf"this {_PERIOD}\b", lambda m: When(days=0, period=_PERIODS[m[1]])),
    (rf"(?:in the |at )?{_PERIOD}\b", lambda m: When(period=_PERIODS[m[1]])),
    (rf"(?:on )?({_MONTH}) {_ORDINAL}\b", lambda m: _date(m[1], m[2])),
    (rf"(?:on )?{_ORDINAL} (?:of )?({_MONTH})\b", lambda m: _date(m[2], m[1])),
    (rf"on {_ORDINAL}(?<=[a-z])\b", lambda m: When(day=int(m[1]))),
    (rf"on {_ORDINAL} of (?:every|each) month\b", lambda m: When(day=int(m[1]), repeats=True)),
    (r"(?:at )?(?:12 )?(?:noon|midday)\b", lambda _: clock(12, 0, Period.NOON)),
    (r"(?:at )?midnight\b", lambda _: clock(12, 0, Period.NIGHT)),
    (rf"at {_HOUR}{_MINUTE}(?: o'?clock)?(?:{_HALF_DAY}|\b)", _clock),
    (rf"{_HOUR}{_MINUTE}{_HALF_DAY}", _clock),
    (rf"{_HOUR}(?::(?P<minute>\d\d)| o'?clock)\b", _clock),
    (
        rf"at (?P<amount>half|(?:a )?quarter|5|10|20|25|five|ten|twenty(?: five)?)(?: minutes)?"
        rf" (?P<side>past|after|to) {_HOUR}(?:{_HALF_DAY}|\b)",
        _clock,
    ),
)
