"""The tool loop: ask the model, run what it calls, and ask again until it has answered."""

from dataclasses import replace
from functools import partial
from typing import Any

from tonttu.dialog.personas import check_persona
from tonttu.dialog.questions import done, seek_approval
from tonttu.dialog.turn import Ending, Turn
from tonttu.integration import InvalidCall, Scope, TonttuError
from tonttu.kernel.codec import encode
from tonttu.kernel.errors import NeedsApproval
from tonttu.ports.chat import Message, ModelError, Models, Purpose, ToolCall
from tonttu.ports.dialog import Reasoning, Text, ToolFinished, ToolStarted

from .additions import gather_additions
from .prompt import opening
from .toolbox import Toolbox

MAX_STEPS = 8
MAX_RESULT_CHARACTERS = 4000


class ToolLoop:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._models = scope.require(Models)

    @property
    def ready(self) -> bool:
        return self._models.has(Purpose.CHAT)

    async def answer(self, turn: Turn) -> Ending:
        check_persona(self._scope, turn.request.persona)
        additions = await gather_additions(self._scope, turn)
        toolbox = Toolbox(self._scope, turn, turn.persona.pinned_tools)
        toolbox.include(additions.tools)
        messages = opening(self._scope, turn, additions, toolbox)
        failure, tried, deeds = None, None, 0
        for _ in range(MAX_STEPS):
            reply = await self._ask(turn, [*messages, *turn.steps], toolbox)
            if not reply.tool_calls:
                if not reply.content:
                    return await self._conclude(turn, toolbox, failure, "done")
                turn.steps.append(reply)
                asks = reply.content.rstrip().endswith(("?", "？"))
                return Ending(entity_ids=tuple(toolbox.touched), expects_reply=asks)
            asked = [(call.name, call.arguments) for call in reply.tool_calls]
            # A small model would go on like this, and add the same item eight times.
            if asked == tried and (failure or toolbox.deeds > deeds):
                return await self._conclude(turn, toolbox, failure, "done_once")
            results, waiting, tried, deeds = [], [], asked, toolbox.deeds
            try:
                for call in reply.tool_calls:
                    result, failure = await self._run(turn, toolbox, call)
                    results.append(Message("tool", result, tool_call_id=call.id))
                    if isinstance(failure, NeedsApproval):
                        waiting.append((call, failure))
            finally:  # also when cancelled: what was done is remembered, each call with its result
                if results:
                    made = replace(reply, tool_calls=reply.tool_calls[: len(results)])
                    turn.steps += [made, *results]
            if waiting:  # it ends the turn: no model gets to reword a request
                sequel = partial(self._go_on, [call for call, _ in waiting])
                return await seek_approval(self._scope, turn, [one for _, one in waiting], sequel)
        return await turn.fail("too_many_steps")

    async def _ask(self, turn: Turn, messages: list[Message], toolbox: Toolbox) -> Message:
        emit = partial(_emit, turn, turn.text)
        return await self._models.complete(messages, turn.caller, tools=toolbox.offered, emit=emit)

    async def _run(
        self, turn: Turn, toolbox: Toolbox, call: ToolCall
    ) -> tuple[str, TonttuError | None]:
        """What to tell the model."""
        redact = self._scope.spans.redact
        await turn.emit(ToolStarted(call.id, call.name, redact(call.arguments or {})))
        try:
            if call.arguments is None:
                raise InvalidCall("The arguments are not a whole JSON object.")
            result = redact(await toolbox.run(call.name, call.arguments))
        except TonttuError as error:
            await turn.emit(ToolFinished(call.id, call.name, error=redact(str(error))))
            return encode({"error": redact(str(error))}).decode(), error
        await turn.emit(ToolFinished(call.id, call.name, result))
        return _shortened(result), None

    async def _go_on(self, calls: list[ToolCall], turn: Turn, results: list[Any]) -> Ending:
        """The calls were approved and have run. The model is asked again if they gave a result."""
        if not any(results):
            return await done(turn, results)
        again = tuple(replace(call, id=f"{call.id}_approved") for call in calls)
        turn.steps.append(Message("assistant", "", tool_calls=again))
        for call, result in zip(again, results, strict=True):
            text = _shortened(self._scope.spans.redact({"done": True, "result": result}))
            turn.steps.append(Message("tool", text, tool_call_id=call.id))
        return await self.answer(turn)

    @staticmethod
    async def _conclude(
        turn: Turn, toolbox: Toolbox, failure: TonttuError | None, reply: str
    ) -> Ending:
        """For a model that has no closing words of its own."""
        if failure or not toolbox.deeds:
            raise failure or ModelError("The model gave an empty answer.")
        await turn.say(reply)
        return Ending(entity_ids=tuple(toolbox.touched))


def _shortened(result: Any) -> str:
    text = encode(result).decode()
    if len(text) > MAX_RESULT_CHARACTERS:
        return f"{text[:MAX_RESULT_CHARACTERS]}... (cut short)"
    return text


async def _emit(turn: Turn, earlier: str, part: Text | Reasoning) -> None:
    """What the model says after a tool call is set apart from what it said before."""
    if isinstance(part, Text) and earlier and turn.text == earlier:
        part = Text(f" {part.text}")
    await turn.emit(part)
