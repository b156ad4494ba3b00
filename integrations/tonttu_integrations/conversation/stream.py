"""`conversation/turn`: a turn as it happens, for the panel."""

from contextlib import aclosing
from dataclasses import asdict

from tonttu.integration import Role, Scope
from tonttu.ports.dialog import Dialog, Done, Reasoning, Text, ToolFinished, ToolStarted
from tonttu.ports.web import Command, Message

from .process import FIELDS, read_request

_TYPES = {
    Text: "text",
    Reasoning: "reasoning",
    ToolStarted: "tool_started",
    ToolFinished: "tool_finished",
    Done: "done",
}


def offer_stream(scope: Scope, dialog: Dialog) -> None:
    async def relay(message: Message, subscription: Scope) -> None:
        async with aclosing(dialog.turn(read_request(message.data, message.caller))) as parts:
            async for part in parts:
                message.send({"type": _TYPES[type(part)], **asdict(part)})
        subscription.close()

    def begin(message: Message) -> None:
        subscription = message.subscribe()
        subscription.start(relay(message, subscription))

    scope.provide(Command, Command("conversation/turn", begin, FIELDS, Role.GUEST))
