"""The steps that steer a run: conditions, branches, loops, variables and `stop`."""

import asyncio
import contextlib
import itertools
from collections.abc import Callable
from functools import partial
from typing import Any

import voluptuous as vol

from tonttu.automation.conditions import Condition, condition, conditions
from tonttu.automation.conditions.base import Undecided
from tonttu.automation.expressions import assignments
from tonttu.automation.run import Ending, Strand
from tonttu.automation.steps.base import ConditionFailed, Steps
from tonttu.automation.syntax import Config, at_most_one, kind
from tonttu.automation.templates import (
    Template,
    TemplateError,
    is_template,
    template,
    value_template_data,
)
from tonttu.automation.trace import Note, Outcome
from tonttu.config import values
from tonttu.config.validation import Validator
from tonttu.kernel.explain import Fields

MAX_ROUNDS = 10_000
"""Of `while` and `until`, as in Home Assistant."""

_LOOPS = ("count", "for_each", "while", "until")


async def _condition(check: Condition, strand: Strand, note: Note) -> None:
    with contextlib.suppress(Undecided):
        if check.test(strand, note.path, note):
            return
    raise ConditionFailed


async def _sequence(config: Config, strand: Strand, note: Note) -> None:
    strand.run.marks[note.path] = True
    await config["sequence"].run(strand, f"{note.path}/sequence")


async def _if(config: Config, strand: Strand, note: Note) -> None:
    marks, path = strand.run.marks, note.path
    if path not in marks:
        marks[path] = "then" if config["if"].test(strand, f"{path}/if/condition") else "else"
    note.result = {"choice": marks[path]}
    if branch := config.get(marks[path]):
        await branch.run(strand, f"{path}/{marks[path]}")


async def _choose(config: Config, strand: Strand, note: Note) -> None:
    marks, path, options = strand.run.marks, note.path, config["choose"]
    if path not in marks:
        holding = (
            index
            for index, option in enumerate(options)
            if option["conditions"].test(strand, f"{path}/choose/{index}/conditions")
        )
        marks[path] = next(holding, "default")
    choice = marks[path]
    note.result = {"choice": choice}
    if choice != "default":
        await options[choice]["sequence"].run(strand, f"{path}/choose/{choice}/sequence")
    elif "default" in config:
        await config["default"].run(strand, f"{path}/default")


def _give_up(strand: Strand, note: Note, reason: str) -> Ending:
    note.error = reason
    strand.run.runner.report("failed", f"ended at the step {note.source}. {reason}")
    return Ending(Outcome.ABORTED, reason)


def _plan_rounds(loop: Config, strand: Strand, note: Note) -> dict[str, Any]:
    count, items = loop.get("count"), None
    try:
        if isinstance(count, Template):
            count = values.integer()(count.render(strand.scope, strand.variables))
        if "for_each" in loop:
            items = loop["for_each"].render(strand.scope, strand.variables)
    except TemplateError as error:
        raise _give_up(strand, note, str(error)) from None
    except vol.Invalid:
        raise _give_up(strand, note, "'count' must give a number.") from None
    if "for_each" in loop and not isinstance(items, list):
        raise _give_up(strand, note, f"'for_each' gives '{str(items)[:80]}', which is not a list.")
    return {"index": 1, "count": count if items is None else len(items), "items": items}


async def _repeat(config: Config, strand: Strand, note: Note) -> None:
    run, loop, path = strand.run, config["repeat"], f"{note.path}/repeat"
    if note.path not in run.marks:
        run.marks[note.path] = _plan_rounds(loop, strand, note)
    mark = run.marks[note.path]
    layer: dict[str, Any] = {}
    count, items, inner = mark["count"], mark["items"], strand.inside(layer)
    for index in itertools.count(mark["index"]):
        if count is not None and index > count:
            return
        mark["index"] = index
        layer["repeat"] = {"first": index == 1, "index": index}
        if count is not None:
            layer["repeat"]["last"] = index == count
        if items is not None:
            layer["repeat"]["item"] = items[index - 1]
        # What the last round set off gets its turn before the loop's condition is asked again.
        if index > 1 and (count is None or run.needs_pause()):
            await asyncio.sleep(0)
            run.ensure_going()
        under_way = f"{path}/sequence/" in run.marks
        if "while" in loop and not under_way and not loop["while"].test(inner, f"{path}/while"):
            return
        if count is None and index > MAX_ROUNDS:
            raise _give_up(strand, note, f"The loop was stopped after {MAX_ROUNDS:,} rounds.")
        note.result = {"rounds": index}
        await loop["sequence"].run(inner, f"{path}/sequence")
        if "until" in loop and loop["until"].test(inner, f"{path}/until") is not False:
            return


async def _parallel(config: Config, strand: Strand, note: Note) -> None:
    """A branch that fails or stops lets the others finish, and then ends the run."""
    run, branches = strand.run, config["parallel"]
    mark = run.marks.setdefault(note.path, {"layers": [{} for _ in branches], "endings": []})
    failures: dict[int, Exception] = {}

    async def run_branch(index: int, layer: dict[str, Any]) -> None:
        path = f"{note.path}/parallel/{index}/sequence"
        try:
            await branches[index].run(strand.inside(layer, is_branch=True), path)
        except Exception as error:
            failures[index] = error
            outcome = error.outcome if isinstance(error, Ending) else Outcome.ERROR
            mark["endings"].append([outcome.value, str(error)])
        mark["layers"][index] = None
        if run.durable:
            await run.checkpoint()

    unfinished = [(index, one) for index, one in enumerate(mark["layers"]) if one is not None]
    await asyncio.gather(*itertools.starmap(run_branch, unfinished), return_exceptions=True)
    if failures:
        raise failures[min(failures)]
    for outcome, reason in mark["endings"]:  # from before a restart
        raise Ending(Outcome(outcome), reason)


async def _variables(config: Config, strand: Strand, note: Note) -> None:
    assigned = config["variables"].render(strand.scope, strand.variables)
    note.result = {"variables": assigned}
    for name, value in assigned.items():
        strand.assign(name, value)


async def _stop(config: Config, strand: Strand, note: Note) -> None:
    reason, failed = config["stop"] or "", config.get("error", False)
    note.result = {"stop": reason, "error": failed}
    if failed:
        raise Ending(Outcome.ABORTED, reason)
    if name := config.get("response_variable"):
        if name not in strand.variables:
            raise _give_up(strand, note, f"There is no variable '{name}' to respond with.")
        strand.run.response = strand.variables[name]
    raise Ending(Outcome.FINISHED, reason)


async def _reply(config: Config, strand: Strand, note: Note) -> None:
    reply = config["set_conversation_response"]
    strand.run.reply = reply and reply.text(strand.scope, strand.variables)
    note.result = {"conversation_response": strand.run.reply}


def _optional(schema: Validator) -> Validator:
    return lambda value: None if value is None else schema(value)


def _count(value: Any) -> int | Template:
    return template(value) if is_template(value) else values.integer()(value)


def _items(value: Any) -> Any:
    if not isinstance(value, list) and not is_template(value):
        raise vol.Invalid("expected a list, or a template that gives one")
    return value_template_data(value)


def condition_step(node: dict[str, Any]) -> partial[Any]:
    return partial(_condition, condition(node))


def kinds(steps: Callable[[Any], Steps]) -> dict[str, Validator]:
    """`steps` compiles the lists inside."""
    named: dict[Any, Any] = {"alias": values.string, "note": values.string}
    option = Fields(
        {vol.Required("conditions"): conditions, vol.Required("sequence"): steps, **named}
    )
    loop = vol.All(
        Fields(
            {
                "count": _count,
                "for_each": _items,
                "while": conditions,
                "until": conditions,
                vol.Required("sequence"): steps,
            }
        ),
        values.at_least_one(*_LOOPS),
        at_most_one(*_LOOPS),
    )
    return {
        "repeat": kind(_repeat, {"repeat": loop}),
        "choose": kind(_choose, {"choose": values.list_of(option), "default": steps}),
        "variables": kind(_variables, {"variables": assignments}),
        "if": kind(_if, {"if": conditions, vol.Required("then"): steps, "else": steps}),
        "stop": kind(
            _stop,
            {
                "stop": _optional(values.string),
                "error": values.boolean,
                "response_variable": values.string,
            },
        ),
        "parallel": kind(_parallel, {"parallel": values.list_of(steps)}),
        "sequence": kind(_sequence, {"sequence": steps, "metadata": object}),
        "set_conversation_response": kind(
            _reply, {"set_conversation_response": _optional(template)}
        ),
    }
