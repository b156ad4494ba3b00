"""The `reminder.*` actions."""

import secrets
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any

import voluptuous as vol
from cronsim import CronSim, CronSimError

from tonttu.automation.grace import GRACE_SECONDS
from tonttu.config.nodes import plain
from tonttu.dialog.turn import relayed
from tonttu.integration import Action, Call, Fields, InvalidCall, Response, Risk, Scope, values
from tonttu.kernel.actions import authorise
from tonttu.kernel.codec import encode
from tonttu.kernel.errors import NeedsApproval
from tonttu.ports.courier import Origin

from .book import Book
from .records import Kind, Reminder, next_by_cron

MAX_TEXT = 1000
MAX_PROMPT = 4000
MAX_DATA_BYTES = 16_384
SHORTEST_INTERVAL = timedelta(minutes=1)
FURTHEST = timedelta(days=3660)


def _words(longest: int) -> vol.All:
    return vol.All(values.string_up_to(longest), str.strip, vol.Length(1, msg="cannot be empty"))


def _span(shortest: timedelta, said: str) -> vol.All:
    within = vol.Range(shortest, FURTHEST, msg=f"must be from {said} to ten years")
    return vol.All(values.duration, within)


@values.described(type="string", description="minute hour day month weekday")
def _cron(value: Any) -> str:
    fields = values.string_up_to(200)(value).split()
    if len(fields) != 5:
        raise vol.Invalid("expected five fields, such as '30 7 * * mon-fri'")
    try:
        CronSim(" ".join(fields), datetime.min.replace(tzinfo=UTC))
    except CronSimError as error:
        raise vol.Invalid(str(error).lower()) from None
    return " ".join(fields)


def _one_time(data: dict[str, Any]) -> dict[str, Any]:
    given = data.keys() & {"at", "after", "cron"}
    if len(given) > 1 or ("cron" in data and "every" in data):
        raise vol.Invalid("give only one of at, after and cron; every goes with at or after")
    return data


def _one_errand(data: dict[str, Any]) -> dict[str, Any]:
    if ("action" in data) == ("prompt" in data) or ("data" in data and "action" not in data):
        raise vol.Invalid("give either an action with its data, or a prompt")
    if len(encode(data.get("data"))) > MAX_DATA_BYTES:
        raise vol.Invalid(f"data has at most {MAX_DATA_BYTES} bytes")
    return data


_DELAY = _span(timedelta(seconds=1), "a second")
_TIMES: dict[Any, Any] = {
    "at": values.datetime,
    "after": _DELAY,
    "every": _span(SHORTEST_INTERVAL, "a minute"),
    "cron": _cron,
}
_TIMED = vol.All(values.at_least_one(*_TIMES), _one_time)
_CREATE = vol.All(Fields({vol.Required("text"): _words(MAX_TEXT), **_TIMES}), _TIMED)
_TIMER = Fields({vol.Required("duration"): _DELAY, "name": _words(100)})
_ERRAND: dict[Any, Any] = {
    "action": _words(200),
    "data": vol.All(plain, dict),
    "prompt": _words(MAX_PROMPT),
}
_SCHEDULE = vol.All(Fields({**_ERRAND, "text": _words(MAX_TEXT), **_TIMES}), _TIMED, _one_errand)
_CANCEL = Fields({vol.Required("id"): values.list_of(values.string_up_to(100))})

_LATER = ("later", "daily", "every day", "every morning", "every evening", "every night")
_SET = ("reminder", "timer", "cancel", "提醒", "计时", "取消")


def offer_actions(scope: Scope, book: Book) -> None:
    async def add(call: Call, kind: Kind, data: dict[str, Any]) -> dict[str, str]:
        now = scope.clock.now()
        first = _first(scope, data, now)
        origin = Origin.here(scope, relayed(call.caller) if "prompt" in data else call.caller)
        every = data["every"].total_seconds() if "every" in data else None
        more = {key: data.get(key) for key in ("cron", *_ERRAND)}
        key = secrets.token_hex(6)
        await book.add(Reminder(key, kind, data["text"], origin, now, first, first, every, **more))
        return {"id": key}

    async def create(call: Call) -> dict[str, str]:
        return await add(call, Kind.REMINDER, call.data)

    async def start_timer(call: Call) -> dict[str, str]:
        data = {"text": call.data.get("name", ""), "after": call.data["duration"]}
        return await add(call, Kind.TIMER, data)

    async def schedule(call: Call) -> dict[str, Any]:
        warning = {"needs_approval": True} if _will_need_approval(scope, call) else {}
        name = call.data.get("action") or call.data["prompt"][:100]
        return await add(call, Kind.SCHEDULE, {"text": name, **call.data}) | warning

    def show(call: Call) -> dict[str, Any]:
        reminders = [_shown(scope, one) for one in book.seen_by(call.caller)]
        tasks = [{"id": one.id, "text": one.text} for one in book.tasks_of(call.caller)]
        return {"reminders": reminders} | ({"tasks": tasks} if tasks else {})

    adding = partial(Action, response=Response.OPTIONAL)
    for action in (
        adding(
            "reminder.create",
            create,
            _CREATE,
            Risk.WRITE,
            "Remind the speaker of something later: at a time, after a while, or repeatedly.",
            keywords=("remind", "wake me", "forget", "提醒", "叫我", "闹钟", "别忘"),
        ),
        adding(
            "reminder.start_timer",
            start_timer,
            _TIMER,
            Risk.WRITE,
            "Set a countdown timer.",
            keywords=("timer", "countdown", "计时"),
        ),
        adding(
            "reminder.schedule",
            schedule,
            _SCHEDULE,
            Risk.WRITE,  # what it runs is checked for itself, each time
            "Do something later or repeatedly: run an action, or have the agent answer a prompt.",
            defers=True,
            keywords=(*_LATER, "定时", "每天", "每周", "每隔", "分钟后", "小时后"),
        ),
        Action(
            "reminder.list",
            show,
            risk=Risk.READ,
            description="List the speaker's reminders, timers, schedules and background tasks.",
            response=Response.ONLY,
            outside_text=True,  # anyone in a room can leave one for the household
            keywords=_SET,
        ),
        Action(
            "reminder.cancel",
            lambda call: book.cancel(call.data["id"], call.caller),
            _CANCEL,
            Risk.WRITE,
            "Cancel reminders, timers, schedules or background tasks by their ids.",
            keywords=_SET,
        ),
    ):
        scope.add_action(action)


def _will_need_approval(scope: Scope, call: Call) -> bool:
    """It raises for an action that could never run."""
    if "action" not in call.data:
        return False
    caller = Origin.here(scope, call.caller).caller
    errand = scope.actions.prepare(call.data["action"], call.data.get("data", {}), caller)
    if errand.action.defers or errand.action.in_person:
        raise InvalidCall(f"{errand.action.name} cannot be scheduled.")
    try:
        authorise(errand)
    except NeedsApproval:
        return True
    return False


def _first(scope: Scope, data: dict[str, Any], now: float) -> float:
    if "cron" in data:
        if (first := next_by_cron(data["cron"], scope.home, now)) is None:
            raise InvalidCall(f"The cron expression '{data['cron']}' never comes.")
        return first
    if "at" not in data:
        delay: timedelta = data.get("after") or data["every"]
        return now + delay.total_seconds()
    at: datetime = data["at"]
    first = at.replace(tzinfo=at.tzinfo or scope.home.time_zone).timestamp()
    if not now - GRACE_SECONDS <= first <= now + FURTHEST.total_seconds():
        fault = "has passed" if first < now else "is more than ten years away"
        raise InvalidCall(f"That time {fault}. It is {scope.home.local(now):%Y-%m-%d %H:%M}.")
    return first


def _shown(scope: Scope, one: Reminder) -> dict[str, Any]:
    extras = {key: value for key in ("every", "cron", *_ERRAND) if (value := getattr(one, key))}
    return {
        "id": one.id,
        "kind": one.kind.value,
        "text": one.text,
        "at": scope.home.local(one.due).isoformat(timespec="seconds"),
        "seconds_left": max(0, round(one.due - scope.clock.now())),
        **scope.spans.redact(extras),
    }
