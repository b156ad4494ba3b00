"""Timers and reminders in English."""

import re

from ..records import Kind
from .english_times import LENGTH, RULES, TIME_WORDS, seconds
from .when import When, opening_time, whole_time
from .wishes import Cancel, Remind, Said, Show, StartTimer, Wish

_BEFORE = (
    r"(?:please|hey|hi|ok|okay|tonttu|just|now|also|(?:can|could|would|will) you|can i (?:have|get)"
    r"|i(?: want| need|'d like| would like)(?: you)?(?: to)?|tell me|let's)\b"
)
_AFTER = r"\b(?:please|thanks|thank you|tonttu)"

_SET = r"(?:(?:set up|set|start|create|make|add|put on|give me)(?: me)? )"
_A = r"(?:(?:a new|an?|another|the|my) )?"
_TIMER = r"(?:timer|countdown(?: timer)?)"
# "Add five minutes to the timer" names no timer "to the".
_WORD = r"(?!(?:to|onto|on|off|from|in|for|the|my|more|less|extra)\b)[^\W\d]+"
_NAME = rf"(?P<name>{_WORD}(?: {_WORD}){{0,2}}?)"
_CALLED = rf"(?:called|named|for the|for my|for) {_NAME}"
_TIMERS = (
    rf"{_SET}?{_A}{_TIMER}(?: for| of| to|,)? (?P<length>{LENGTH})(?: {_CALLED})?",
    rf"{_SET}?{_A}(?P<length>{LENGTH}) {_TIMER}(?: {_CALLED})?",
    rf"{_SET}?{_A}{_TIMER} {_CALLED} for (?P<length>{LENGTH})",
    rf"{_SET}{_A}(?P<length>{LENGTH}) {_NAME} {_TIMER}",
    rf"{_SET}{_A}{_NAME} {_TIMER} for (?P<length>{LENGTH})",
    rf"(?:count ?down|time)(?: for)? (?P<length>{LENGTH})",
    rf"{_SET}{_A}{_TIMER}",
)

_REMIND = (
    r"\b(?:remind (?:me|us)|(?:don't|do not) let (?:me|us) forget"
    rf"|{_SET}{_A}reminder(?P<for> for)?)\b[ ,:]*"
)
# Not "the alarm", which guards the house.
_ALARM = rf"(?:wake (?:me|us)(?: up)?|{_SET}an alarm(?: for)?) (?P<when>.+)"
_CONNECTOR = r"(?:to|that|about|of|saying)\b ?|(?=not to )|$"
_UNSURE = (
    r"^(?:again|how|what|why|who|where)\b"
    r"|\b(?:when|whenever|if|unless|once|as soon as)\b|\b(?:and|then),? (?:also )?remind\b"
    r"|\b(?:before|after|by|until|till|from|and|or|each|next|last|other|for|except)$"
)

_ALL = r"(?P<all>(?:all|both)(?: of)? |every )?(?:(?:the|my|our|that|this) )?"
_THING = (
    rf"{_ALL}(?:(?P<before>.+?) )?(?P<kind>timer|countdown|reminder)(?P<plural>s)?"
    r"(?: (?:to|about|for|of|called|named|that|(?=at |on ))(?: ?the\b)? ?(?P<after>.+))?"
)
_CANCEL = rf"(?:cancel|delete|remove|clear|forget|(?P<vague>stop|end|turn off|switch off)) {_THING}"
_LEFT = (
    r"how (?:much (?:time|longer)|long|many (?:minutes|seconds))"
    r"(?:'s| is there| is| are| do i have| have i got)?(?: left| remaining| remains| to go)?"
)
_SHOW = (
    rf"(?:{_LEFT}|(?:what's the |what is the )?(?:time left|time remaining|status))"
    rf" (?:on|in|for|of|until) {_THING}",
    rf"how (?:long|much time) (?:has|does) {_THING} (?:got|have)(?: left| to go)?",
    rf"(?:list|show(?: me)?|check|read(?: out)?|what are) {_THING}",
    r"(?:what|which|how many|(?:do i have|are there|is there) (?:any|a)) (?P<kind>timer|reminder)s?"
    r"(?: do i have| have i got| have i set| are there| are| is)?(?: set| running)?",
    r"(?P<kind>timer) status",
)


def wish(said: Said) -> Wish | None:
    said = said.bare(_BEFORE, _AFTER)
    if marker := re.search(_REMIND, said.plain):
        return _reminder(said, marker)
    if alarm := re.fullmatch(_ALARM, said.plain):
        when = time(said.part(alarm.start("when")))
        return Remind(when, "") if when else None
    if not re.search(r"time|count ?down|reminder|^how", said.plain):
        return None
    for pattern in _TIMERS:
        if found := re.fullmatch(pattern, said.plain.removesuffix(" for me")):
            parts = found.groupdict()
            name = said.typed[slice(*found.span("name"))] if parts.get("name") else ""
            return StartTimer(seconds(parts["length"]) if "length" in parts else None, name)
    if found := re.fullmatch(_CANCEL, said.plain):
        every = bool(found["all"] or found["plural"])
        return Cancel(_kind(found), _label(found), every, bool(found["vague"]))
    for pattern in _SHOW:
        if found := re.fullmatch(pattern, said.plain):
            return Show(_kind(found), _label(found), vague=bool(_label(found)))
    return Show(Kind.TIMER, vague=True) if re.fullmatch(_LEFT, said.plain) else None


def time(said: Said) -> When | None:
    text = said.bare(_BEFORE, _AFTER).plain
    return next(filter(None, (whole_time(RULES, one + text) for one in ("", "in ", "at "))), None)


def length(said: Said) -> float | None:
    text = said.bare(f"{_BEFORE}|for ", _AFTER).plain
    return seconds(text) if re.fullmatch(LENGTH, text) else None


def choice(said: Said, kind: Kind) -> Cancel:
    text = said.bare(r"(?:the|my|one|for|about|to)\b", rf"{_AFTER}|\b(?:one|timer|reminder)").plain
    every = re.fullmatch(r"(?:all|both)(?: of them)?", text)
    return Cancel(kind, all=True) if every else Cancel(kind, text)


def _kind(found: re.Match[str]) -> Kind:
    return Kind.REMINDER if found["kind"] == "reminder" else Kind.TIMER


def _label(found: re.Match[str]) -> str:
    return " ".join(filter(None, map(found.groupdict().get, ("before", "after"))))


def _reminder(said: Said, marker: re.Match[str]) -> Remind | None:
    head = whole_time(RULES, said.part(0, marker.start()).bare(_BEFORE, _AFTER).plain)
    body = said.part(marker.end())
    leading, end = opening_time(RULES, body.plain)
    if marker["for"] and not leading:  # "a reminder for seven"
        for word in ("in ", "at "):
            leading, end = opening_time(RULES, word + body.plain)
            if leading:
                end -= len(word)
                break
    connector = re.compile(_CONNECTOR).match(body.plain, end)
    when = None if head is None else head.joined(leading)
    if when is None or connector is None:
        return None
    text = body.part(connector.end())
    # In "remind me at six that the film starts at eight", the second time is part of the message.
    if not when.is_whole or (connector[0] == "to " and not when.names_a_day):
        when, text = _with_closing_time(when, text)
    if re.search(_UNSURE, text.plain) or (not when.names_a_day and _hides_a_time(when, text)):
        return None
    return Remind(when, text.typed.strip(" ,"))


def _with_closing_time(when: When, text: Said) -> tuple[When, Said]:
    for gap in re.finditer(",? ", text.plain):
        closing = whole_time(RULES, text.plain[gap.end() :])
        if closing and (both := when.joined(closing)) and (both.is_whole or both.names_a_day):
            return both, text.part(0, gap.start())
    return when, text


def _hides_a_time(when: When, text: Said) -> bool:
    """As "tomorrow" does in "remind me to ring tomorrow about the car at nine"."""
    return when.after is None and re.search(TIME_WORDS, text.plain) is not None
