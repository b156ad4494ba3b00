"""Running the tool calls of one reply: side by side, unless one may depend on another."""

import asyncio
from dataclasses import dataclass
from typing import Any

from tonttu.dialog.turn import Turn
from tonttu.integration import ActionError, InvalidCall, Scope, TonttuError
from tonttu.kernel.codec import encode
from tonttu.ports.chat import Message, ToolCall
from tonttu.ports.dialog import ToolFinished, ToolStarted

from .toolbox import Reach, Toolbox

MAX_CALLS = 16
MAX_RESULT_CHARACTERS = 4000

_CUT_OFF = {"error": "It was cancelled, and may or may not have taken effect."}


@dataclass(slots=True)
class Attempt:
    call: ToolCall
    told: Any
    """What the model hears of it."""
    failure: TonttuError | None = None


def result_of(call: ToolCall, told: Any) -> Message:
    text = encode(told).decode()
    if len(text) > MAX_RESULT_CHARACTERS:
        text = f"{text[:MAX_RESULT_CHARACTERS]}... (cut short)"
    return Message("tool", text, tool_call_id=call.id)


async def run_calls(scope: Scope, turn: Turn, toolbox: Toolbox, reply: Message) -> list[Attempt]:
    """Each call gets its result among the turn's steps, also if the turn is cancelled."""
    attempts = [Attempt(call, _CUT_OFF) for call in reply.tool_calls]
    too_many = {"error": f"It was not run: a reply may make {MAX_CALLS} calls."}
    for attempt in attempts[MAX_CALLS:]:
        attempt.told = too_many
    started: list[tuple[Reach, asyncio.Task[None]]] = []
    try:
        async with asyncio.TaskGroup() as group:
            for attempt in attempts[:MAX_CALLS]:
                reach = toolbox.reach(attempt.call.name, attempt.call.arguments or {})
                earlier = [task for other, task in started if reach.meets(other)]
                work = _run(scope, turn, toolbox, attempt, earlier)
                started.append((reach, group.create_task(work)))
    finally:
        turn.steps += [reply, *(result_of(one.call, one.told) for one in attempts)]
    return attempts


async def _run(
    scope: Scope, turn: Turn, toolbox: Toolbox, attempt: Attempt, earlier: list[asyncio.Task[None]]
) -> None:
    if earlier:
        await asyncio.wait(earlier)
    call, redact = attempt.call, scope.spans.redact
    await turn.emit(ToolStarted(call.id, call.name, redact(call.arguments or {})))
    try:
        if call.arguments is None:
            raise InvalidCall("The arguments are not a whole JSON object.")
        attempt.told = redact(await toolbox.run(call.name, call.arguments))
    except TonttuError as error:
        attempt.failure = error
    except Exception:  # a tool's bug must not cost the other calls, or the answer
        scope.log.exception("The tool %s crashed", call.name)
        attempt.failure = ActionError("The tool crashed. The hub's log has the cause.")
    if attempt.failure:
        attempt.told = {"error": redact(str(attempt.failure))}
        await turn.emit(ToolFinished(call.id, call.name, error=attempt.told["error"]))
    else:
        await turn.emit(ToolFinished(call.id, call.name, attempt.told))
