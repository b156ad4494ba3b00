"""Choosing a model for a request."""

from collections.abc import Sequence

from tonttu.integration import Caller, Scope
from tonttu.ports.chat import ChatModel, Emit, Message, ModelError, Purpose, Tool


class Pool:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def has(self, purpose: Purpose) -> bool:
        return bool(self._candidates(purpose, None))

    async def complete(
        self,
        messages: Sequence[Message],
        caller: Caller,
        *,
        purpose: Purpose = Purpose.CHAT,
        model: str | None = None,
        tools: Sequence[Tool] = (),
        emit: Emit | None = None,
    ) -> Message:
        candidates = self._candidates(purpose, model)
        if not candidates:
            raise ModelError(f"There is no model for {purpose}.", "Add one under llm.")
        with self._scope.spans.open("model", candidates[0].id, caller) as span:
            reply = await candidates[0].complete(messages, tools, emit or _discard)
            span.data["tool_calls"] = [call.name for call in reply.tool_calls]
            return reply

    def _candidates(self, purpose: Purpose, first: str | None) -> list[ChatModel]:
        fitting = [
            one
            for one in self._scope.find_all(ChatModel)
            if one.id == first or {purpose, Purpose.CHAT} & {*one.purposes}
        ]
        return sorted(
            fitting,
            key=lambda one: (one.id != first, purpose not in one.purposes, one.id != "main"),
        )


async def _discard(_: object) -> None:
    pass
