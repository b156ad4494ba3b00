"""Lengths and times in Chinese."""

import re
from dataclasses import replace

from .when import Period, Rule, When, clock, number

_UNITS = {"星期": 604_800, "周": 604_800, "天": 86_400, "小时": 3600, "钟头": 3600, "刻": 900}
_UNITS |= {"分": 60, "秒": 1}
_DAYS_AWAY = {"今": 0, "明": 1, "后": 2, "大后": 3}
_PERIODS = {
    **dict.fromkeys(("凌晨", "清晨", "早上", "早晨", "上午", "早"), Period.MORNING),
    "中午": Period.NOON,
    **dict.fromkeys(("下午", "傍晚"), Period.AFTERNOON),
    **dict.fromkeys(("晚上", "夜里", "半夜", "晚"), Period.NIGHT),
}

_WHOLE = r"(?:\d+|[零一二两三四五六七八九十][零一二两三四五六七八九十百]*)"
_AMOUNT = rf"(\d+\.\d+|{_WHOLE}|半)个?(半)?个?({'|'.join(_UNITS)})钟?(半)?钟?"
LENGTH = rf"(?:{_AMOUNT}){{1,3}}"

_WEEK = "(?:星期|礼拜|周)"
_DAY = "[一二三四五六日天]"
_SOME_DAYS = rf"{_WEEK}{_DAY}(?:[,和]?{_WEEK}{_DAY}|,?{_DAY}(?![点十]))*"
TIME_WORDS = rf"[今明后每][天晚早]|{_WEEK}{_DAY}|{_WHOLE}点[钟半]|\d点|{LENGTH}[以之]?后"


def seconds(text: str) -> float:
    return sum(
        ((0.5 if count == "半" else number(count)) + bool(before or after) / 2) * _UNITS[unit]
        for count, before, unit, after in re.findall(_AMOUNT, text)
    )


def _clock(found: re.Match[str]) -> When | None:
    hour, said = found[1], found[2] or "0"
    minute = {"半": 30, "一刻": 15, "三刻": 45}.get(said) or number(said)
    return clock(number(hour), minute, Period.EXACT if re.match(r"0\d", hour) else None)


def _weekdays(text: str) -> tuple[int, ...]:
    days = re.findall(_DAY, text.replace("天", "日"))
    return tuple(sorted({"一二三四五六日".index(day) + 1 for day in days}))


def _span_of_days(found: re.Match[str]) -> When | None:
    first, last = _weekdays(found[1])[0], _weekdays(found[2])[0]
    return When(repeats=True, weekdays=tuple(range(first, last + 1))) if first < last else None


def _one_weekday(found: re.Match[str]) -> When:
    when = When(weekdays=_weekdays(found[2]))
    return replace(when, weeks=found[1].count("下")) if found[1] else when


RULES: tuple[Rule, ...] = (
    (rf"在?(?:再?过{LENGTH}(?:[以之]?后)?|{LENGTH}[以之]?后)", lambda m: When(after=seconds(m[0]))),
    (rf"每[隔过]?{LENGTH}", lambda m: When(every=seconds(m[0]))),
    ("每个?(小时|分钟)", lambda m: When(every=3600 if m[1] == "小时" else 60)),
    ("每[天日]|天天", lambda _: When(repeats=True)),
    ("每晚", lambda _: When(repeats=True, period=Period.NIGHT)),
    ("(?:每个?)?工作日", lambda _: When(repeats=True, weekdays=(1, 2, 3, 4, 5))),
    ("每个?周末", lambda _: When(repeats=True, weekdays=(6, 7))),
    (rf"每个?{_SOME_DAYS}", lambda m: When(repeats=True, weekdays=_weekdays(m[0]))),
    (rf"(?:每个?)?{_WEEK}({_DAY})[到至]{_WEEK}?({_DAY})", _span_of_days),
    (rf"在?(这|本|下下?)?个?{_WEEK}({_DAY})", _one_weekday),
    ("在?(今|明|后|大后)[天日]", lambda m: When(days=_DAYS_AWAY[m[1]])),
    ("在?(今|明)(早|晚)", lambda m: When(days=_DAYS_AWAY[m[1]], period=_PERIODS[m[2]])),
    (f"在?({'|'.join(_PERIODS)})(?<=..)", lambda m: When(period=_PERIODS[m[1]])),
    (
        rf"在?(?:({_WHOLE})月)?({_WHOLE})[号日]",
        lambda m: When(month=int(number(m[1])) if m[1] else None, day=int(number(m[2]))),
    ),
    (rf"每个?月的?({_WHOLE})[号日]", lambda m: When(day=int(number(m[1])), repeats=True)),
    (rf"在?({_WHOLE})[点:](?:(半|一刻|三刻|{_WHOLE})分?|[钟整])?(?:的时候)?", _clock),
)
