"""The `ChatModel` port. It keeps the SDK, which takes a second to import, off the loop."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import aclosing
from typing import TYPE_CHECKING

from tonttu.integration import Scope
from tonttu.ports.chat import Message, ModelError, Tool
from tonttu.ports.dialog import Reasoning, Text

from .settings import Settings

if TYPE_CHECKING:
    from .client import Client


def _make_client(settings: Settings) -> Client:
    from .client import Client

    return Client(settings)


class RemoteModel:
    def __init__(self, scope: Scope, settings: Settings) -> None:
        self.id = scope.id
        self.purposes = settings.purposes
        self._scope = scope
        self._client = scope.spawn(asyncio.to_thread(_make_client, settings))

    async def run(self) -> None:
        """Hold the client's connections until the instance ends."""
        async with aclosing(await self._client):
            await asyncio.Event().wait()

    async def complete(
        self,
        messages: Sequence[Message],
        tools: Sequence[Tool],
        emit: Callable[[Text | Reasoning], Awaitable[None]],
    ) -> Message:
        await asyncio.wait([self._client])
        if self._scope.closed:
            raise ModelError("The model's settings have just changed.", "Ask again.")
        try:
            reply = await self._client.result().complete(messages, tools, emit)
        except ModelError as error:
            message = self._scope.spans.redact(error.message)
            self._scope.notice("failing", message, error.cure)
            raise ModelError(message, error.cure) from None
        self._scope.clear_notice("failing")
        return reply
