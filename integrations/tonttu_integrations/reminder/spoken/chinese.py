"""Timers and reminders in Chinese."""

import re

from ..records import Kind
from .chinese_times import LENGTH, RULES, TIME_WORDS, seconds
from .when import When, opening_time, whole_time
from .wishes import Cancel, Remind, Said, Show, StartTimer, Wish

_BEFORE = (
    "请问|请|麻烦|帮我|帮忙|给我|替我|你好|你|我想要?|我要|能不能|可不可以|可以|能|记得"
    "|再(?!过)|告诉我"
)
_AFTER = "谢谢你?|好吗|好不好|可以吗|行吗|[吧啊呀哦呢吗]"

_SET = "(?:设置|设定|设|定|订|开始|启动|开|创建|新建|添加|加|来)(?:一下|一?个)?"
_TIMER = "(?:计时器|定时器|倒计时|计时|定时)"
_NAME = r"(?![钟到给在至])(?P<name>[^\d,]{1,8}?)"  # 加五分钟到计时器 names none
_TIMERS = (
    rf"(?:{_SET})?{_TIMER},?(?P<length>{LENGTH})",
    rf"(?:{_SET})?(?P<length>{LENGTH})的?(?:{_TIMER}|闹钟)(?:,?(?:名字)?叫做?{_NAME})?",
    rf"{_SET}(?P<length>{LENGTH})的?{_NAME}{_TIMER}",
    rf"{_SET}{_NAME}的?(?:计时器|倒计时),?(?P<length>{LENGTH})",
    rf"{_SET}{_TIMER}",
)

_REMIND = f"(?:提醒|叫|喊)(?:一下)?我们?(?:一下|一次|一声)?|{_SET}提醒"
_ALARM = f"{_SET}(?P<when>.+?)的?闹钟"
_UNSURE = "如果|要是|的时候|的话|[之以]前$|提前|提醒我|^什么|^的"

_ALL = "(?:(?P<all>所有|全部)|我|这个|那个)?的?(?P<also>所有的?|全部的?)?"
_THING = rf"{_ALL}(?P<label>.*?)的?(?P<kind>计时器|定时器|倒计时|计时|提醒)"
_DROP = "(?:取消|删除|删掉|清除|清空|(?P<vague>停止|停掉|关掉|关闭|结束))"
_CANCEL = (rf"{_DROP}掉?(?:一下)?{_THING}", rf"把?{_THING}(?P<each>都|全部|全都)?{_DROP}掉?了?")
_LEFT = "(?:还剩下?|还有|还要|剩下?|剩余)(?:多久|多长时间|多少时间|几分钟|多少分钟|多少)"
_SHOW = (
    rf"{_THING}{_LEFT}",
    rf"(?:查看|查一下|查询|看看|看一下|列出){_THING}",
    "我?(?:现在)?(?:都?有|设了)(?:哪些|什么|几个|没有)?(?P<kind>计时器|定时器|倒计时|提醒)",
)


def wish(said: Said) -> Wish | None:
    said = said.bare(_BEFORE, _AFTER)
    if not re.search("计时|定时|闹钟|提醒|[叫喊]我|还|剩", said.plain):
        return None
    if marker := re.search(_REMIND, said.plain):
        return _reminder(said, marker)
    for pattern in _TIMERS:
        if found := re.fullmatch(pattern, said.plain):
            parts = found.groupdict()
            name = said.typed[slice(*found.span("name"))] if parts.get("name") else ""
            return StartTimer(seconds(parts["length"]) if "length" in parts else None, name)
    if alarm := re.fullmatch(_ALARM, said.plain):
        when = time(said.part(*alarm.span("when")))
        return Remind(when, "") if when else None
    for pattern in _CANCEL:
        if found := re.fullmatch(pattern, said.plain):
            every = any(map(found.groupdict().get, ("all", "also", "each")))
            return Cancel(_kind(found), found["label"], every, bool(found["vague"]))
    for pattern in _SHOW:
        if found := re.fullmatch(pattern, said.plain):
            label = found.groupdict().get("label", "")
            return Show(_kind(found), label, vague=bool(label))
    return Show(Kind.TIMER, vague=True) if re.fullmatch(_LEFT, said.plain) else None


def time(said: Said) -> When | None:
    return whole_time(RULES, said.bare(_BEFORE, _AFTER).plain) or None


def length(said: Said) -> float | None:
    text = said.bare(_BEFORE, _AFTER).plain
    return seconds(text) if re.fullmatch(LENGTH, text) else None


def choice(said: Said, kind: Kind) -> Cancel:
    text = said.bare(_BEFORE, f"{_AFTER}|的|那个|计时器|提醒").plain
    every = re.fullmatch("(?:全部|所有|全都|两个都|都)(?:取消)?", text)
    return Cancel(kind, all=True) if every else Cancel(kind, text)


def _kind(found: re.Match[str]) -> Kind:
    return Kind.REMINDER if found["kind"] == "提醒" else Kind.TIMER


def _reminder(said: Said, marker: re.Match[str]) -> Remind | None:
    when = whole_time(RULES, said.part(0, marker.start()).bare(_BEFORE, "记得|请|再|你").plain)
    if when is None or not (when or "提醒" in marker[0]):  # 叫我小明 is no reminder
        return None
    text = said.part(marker.end()).bare("[,:]", "一下")
    # In 六点提醒我八点有电影, the second time is part of the message.
    if not when.is_whole:
        leading, end = opening_time(RULES, text.plain)
        if (when := when.joined(leading)) is None:
            return None
        text = text.part(end)
        if re.search(TIME_WORDS, text.plain) or text.plain.startswith(("前", "之前", "以前")):
            return None
    return None if re.search(_UNSURE, text.plain) else Remind(when, text.typed)
