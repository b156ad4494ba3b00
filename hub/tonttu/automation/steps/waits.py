"""The steps that wait: `delay`, `wait_template` and `wait_for_trigger`."""

import asyncio
import contextlib
from typing import Any

from tonttu.automation.expressions import period, seconds_of
from tonttu.automation.grace import GRACE_SECONDS, lateness
from tonttu.automation.loops import break_chain
from tonttu.automation.run import Ending, Strand
from tonttu.automation.syntax import Config, kind
from tonttu.automation.templates import TemplateError, template
from tonttu.automation.trace import Note, Outcome, summary
from tonttu.automation.triggers import Firing, Memo, Triggers, once_true, triggers
from tonttu.config import values


def _seconds(config: Config, key: str, strand: Strand, note: Note) -> float | None:
    """None for no limit. A wait that is taken up again keeps the length that it had."""
    if mark := strand.run.marks.get(note.path):
        kept: float | None = mark["seconds"]
        return kept
    try:
        return seconds_of(config[key], strand.scope, strand.variables) if key in config else None
    except TemplateError as error:
        note.error = str(error)
        strand.run.runner.report("failed", f"has no usable '{key}:' at {note.source}. {error}")
        raise Ending(Outcome.ABORTED, note.error) from None


def _ensure_in_time(strand: Strand, note: Note, deadline: float) -> None:
    if (late := strand.scope.clock.now() - deadline) > GRACE_SECONDS:
        reason = f"the wait {note.source} ended {lateness(late)} before the hub was back."
        strand.run.runner.report("late", f"did not finish a run: {reason}")
        raise Ending(Outcome.ABORTED, f"Too late: {reason}")


async def _wait(
    strand: Strand, note: Note, seconds: float | None, until: Triggers | None = None
) -> tuple[Firing | None, float | None]:
    """What ended the wait, unless it was the time, and how many seconds were left."""
    run, clock = strand.run, strand.scope.clock
    resumed = note.path in run.marks
    if seconds == 0:
        return None, 0.0
    deadline = None if seconds is None else clock.now() + seconds
    mark = run.marks.setdefault(note.path, {"seconds": seconds, "deadline": deadline, "memo": {}})
    deadline = mark["deadline"]
    ended: asyncio.Future[Firing | None] = asyncio.Future()

    def end(firing: Firing | None = None) -> None:
        if not ended.done():
            ended.set_result(firing)

    with contextlib.closing(strand.scope.child()) as part:
        if resumed and deadline is not None:
            _ensure_in_time(strand, note, deadline)
            part.call_at(deadline, end)  # by the time of day, which may yet be set right
        elif seconds is not None:
            part.call_later(seconds, end)
        if until is not None:
            memo = Memo(mark["memo"], lambda: run.runner.keep(run, synced=False), watchful=True)
            until.attach(part, dict(strand.variables), end, memo)
        if not ended.done():
            for waiting in (run, *run.callers()):
                break_chain(waiting.span)
            await run.checkpoint()
        firing = await ended
    run.ensure_going()
    if firing is None:
        if resumed and deadline is not None:
            _ensure_in_time(strand, note, deadline)
        return None, 0.0
    if not run.skip_approval:
        run.caller = run.caller.set_off_by(firing.caller)
    return firing, None if deadline is None else max(deadline - clock.now(), 0.0)


async def _delay(config: Config, strand: Strand, note: Note) -> None:
    seconds = _seconds(config, "delay", strand, note)
    note.result = {"delay": seconds, "done": False}
    await _wait(strand, note, seconds)
    note.result = {"delay": seconds, "done": True}


def _conclude(config: Config, strand: Strand, note: Note, wait: dict[str, Any]) -> None:
    strand.branch["wait"] = wait
    note.result = {"wait": {**wait, "trigger": summary(wait.get("trigger"))}}
    if not wait["completed"] and not config.get("continue_on_timeout", True):
        raise Ending(Outcome.ABORTED, f"The wait {note.source} timed out.")


async def _wait_template(config: Config, strand: Strand, note: Note) -> None:
    awaited, remaining = config["wait_template"], _seconds(config, "timeout", strand, note)
    completed = note.path not in strand.run.marks and awaited.truth(strand.scope, strand.variables)
    if not completed:
        firing, remaining = await _wait(strand, note, remaining, once_true(awaited, note.source))
        completed = firing is not None
    _conclude(config, strand, note, {"remaining": remaining, "completed": completed})


async def _wait_for_trigger(config: Config, strand: Strand, note: Note) -> None:
    seconds = _seconds(config, "timeout", strand, note)
    firing, remaining = await _wait(strand, note, seconds, config["wait_for_trigger"])
    variables = dict(firing.variables) if firing else {}
    wait = {"remaining": remaining, "completed": firing is not None}
    _conclude(config, strand, note, {**wait, "trigger": variables.pop("trigger", None)})
    for name, value in variables.items():
        strand.assign(name, value)


_TIMEOUT = {"timeout": period, "continue_on_timeout": values.boolean}

KINDS = {
    "delay": kind(_delay, {"delay": period}),
    "wait_template": kind(_wait_template, {"wait_template": template, **_TIMEOUT}),
    "wait_for_trigger": kind(_wait_for_trigger, {"wait_for_trigger": triggers, **_TIMEOUT}),
}
