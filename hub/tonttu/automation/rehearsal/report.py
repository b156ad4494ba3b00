"""What a rehearsal found, as data and in words."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from tonttu.automation.rehearsal.replay import Period
from tonttu.automation.rehearsal.stage import Occasion, Stage, Understudy
from tonttu.automation.syntax import parts_of
from tonttu.automation.telling import details, printable, time_text, trigger_text
from tonttu.automation.trace import Outcome
from tonttu.automation.triggers import Trigger
from tonttu.kernel.home import Home
from tonttu.kernel.spans import Span

Json = Mapping[str, Any]

_REFUSALS = {
    Outcome.FAILED_CONDITIONS: "stopped by a condition",
    Outcome.FAILED_SINGLE: "already running",
    Outcome.FAILED_MAX_RUNS: "at its most runs",
    Outcome.RECURSION: "in a loop",
    Outcome.ERROR: "failed",
}


def report(
    stage: Stage, period: Period, asked_start: float, is_recorded: Callable[[str], bool]
) -> dict[str, Any]:
    for secret in stage.setting.draft.secrets:
        stage.kernel.spans.keep_secret(secret)
    found: dict[str, Any] = stage.kernel.spans.redact(
        {
            "start": period.start,
            "end": stage.reached,
            "changes": stage.replayed.total(),
            "automations": [_totals(one) for one in stage.automations],
            "runs": [_run(one) for one in stage.occasions],
            "notices": list(stage.notices.latest.values()),
            "not_replayed": [
                *_gaps_in_time(stage, period, asked_start),
                *_gaps(stage, is_recorded),
            ],
        }
    )
    return found | {"text": printable(list(_lines(found, stage.setting.home)))}


def _totals(rule: Understudy) -> Json:
    return {"entity_id": rule.entity_id, "runs": rule.started, "outcomes": dict(rule.outcomes)}


def _run(occasion: Occasion) -> Json:
    span = occasion.run.span
    return {
        "time": span.start,
        "entity_id": span.name,
        "trigger": span.data["trigger"],
        "outcome": occasion.outcome,
        "error": span.error if occasion.outcome == Outcome.ERROR else None,
        "calls": [_call(one) for one in occasion.calls],
    }


def _call(span: Span) -> Json:
    reached = span.data.get("entity_ids", [])
    return {
        "time": span.start,
        span.kind: span.name,
        "data": span.data["data"],
        "entity_ids": reached,
    }


def _gaps_in_time(stage: Stage, period: Period, asked_start: float) -> Iterator[str]:
    home = stage.setting.home
    if period.start > asked_start:
        yield f"The history only begins at {time_text(period.start, home)}."
    if stage.reached < period.end:
        yield f"The rehearsal ran out of time at {time_text(stage.reached, home)}. Try fewer days."


def _gaps(stage: Stage, is_recorded: Callable[[str], bool]) -> Iterator[str]:
    draft, read = stage.setting.draft, stage.states.read - stage.own
    for trigger in parts_of(draft, Trigger):
        if not trigger.replayable:
            yield (
                f"The trigger {trigger.source} heard nothing from the home: "
                "the history keeps states, and no events or messages."
            )
    known = {one.entity_id for one in stage.setting.states} | stage.replayed.keys()
    for entity_id in sorted(read):
        if entity_id not in known:
            yield f"{entity_id} has no history in this time."
        elif not is_recorded(entity_id):
            yield f"{entity_id} is not recorded, so it kept its present state throughout."
        elif entity_id.startswith("automation."):
            yield f"{entity_id} has a history of being on or off, but not of its runs."
        elif entity_id in stage.acted_on:
            yield f"{entity_id} was read as recorded, and not as these calls would have left it."
    for name in sorted(stage.unanswered):
        yield f"{name} was not called, so its response was empty."
    if draft.left_out:
        yield f"These sections of the file were left out: {', '.join(draft.left_out)}."


def _lines(found: Json, home: Home) -> Iterator[str]:
    for run in found["runs"]:
        ending = (
            "" if run["outcome"] == Outcome.FINISHED else f" [{run['error'] or run['outcome']}]"
        )
        who = f"{run['entity_id']}{trigger_text(run['trigger'])}"
        yield f"{time_text(run['time'], home)}  {who}{ending}"
        for call in run["calls"]:
            name = call.get("action") or f"event {call['event']}"
            data = {
                **call["data"],
                **({"entity_id": call["entity_ids"]} if call["entity_ids"] else {}),
            }
            yield f"  {home.local(call['time']):%H:%M:%S}  {name}{details(data)}"
    if (unlisted := sum(one["runs"] for one in found["automations"]) - len(found["runs"])) > 0:
        yield f"... and {unlisted:,} more runs."
    start, end = (time_text(found[key], home) for key in ("start", "end"))
    yield f"Replayed {found['changes']:,} changes from {start} to {end}. Nothing was really done."
    for rule in found["automations"]:
        counts = ((rule["outcomes"].get(outcome), words) for outcome, words in _REFUSALS.items())
        others = "".join(f"; {words}: {count:,}" for count, words in counts if count)
        yield f"  {rule['entity_id']}: runs: {rule['runs']:,}{others}"
    for title, key in (("Notices:", "notices"), ("Not replayed:", "not_replayed")):
        if found[key]:
            yield title
            yield from (f"  {line}" for line in found[key])
