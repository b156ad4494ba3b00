"""The condition on the time of day and the weekday."""

from datetime import datetime, time

from tonttu.automation.conditions.base import Verdict, existing
from tonttu.automation.moments import local, moment_in, time_or_entity
from tonttu.automation.syntax import WEEKDAYS, Config, kind, weekdays
from tonttu.automation.trace import Frame
from tonttu.config import values


def _time_of_day(frame: Frame, written: time | str) -> time | None:
    if isinstance(written, time):
        return written
    moment = moment_in(frame.scope, existing(frame.scope, written))
    return moment.time() if isinstance(moment, datetime) else moment


def _time(config: Config, frame: Frame, _: str) -> Verdict:
    now = local(frame.scope)
    after = _time_of_day(frame, config.get("after", time.min))
    before = _time_of_day(frame, config.get("before", time.max))
    weekday = WEEKDAYS[now.weekday()]
    if after is None or before is None:
        inside = False
    elif after < before:
        inside = after <= now.time() < before
    else:
        inside = not before <= now.time() < after
    return {
        "result": inside and weekday in config.get("weekday", WEEKDAYS),
        "now": f"{weekday} {now:%H:%M:%S}",
        **({"after": after} if "after" in config else {}),
        **({"before": before} if "before" in config else {}),
        **({"weekday": config["weekday"]} if "weekday" in config else {}),
    }


KINDS = {
    "time": kind(
        _time,
        {"after": time_or_entity, "before": time_or_entity, "weekday": weekdays},
        values.at_least_one("after", "before", "weekday"),
    ),
}
