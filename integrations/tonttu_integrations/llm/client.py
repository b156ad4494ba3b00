"""One request through the SDK, and the cause in plain words when it fails."""

import base64
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from typing import Any

import httpx2
import openai
import orjson

from tonttu.kernel.codec import encode
from tonttu.ports.chat import Image, Message, ModelError, Tool
from tonttu.ports.dialog import Reasoning, Text

from .reply import Reply, complaint
from .settings import Settings

CONNECT_SECONDS = 5.0
KEEP_WARM_SECONDS = 300.0
MAX_EVENT_BYTES = 1 << 20

_CHECK_URL = "Check its base_url, which often ends in /v1."


class Client:
    """Made in a thread: the SDK imports its parts, and loads certificates, on first use."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        limits = httpx2.Limits(max_connections=32, keepalive_expiry=KEEP_WARM_SECONDS)
        self._sdk = openai.AsyncOpenAI(
            base_url=settings.base_url,
            # Never None, or the SDK would send this server a key from the environment.
            api_key=settings.api_key or "none",
            timeout=httpx2.Timeout(settings.timeout.total_seconds(), connect=CONNECT_SECONDS),
            max_retries=1,
            http_client=openai.DefaultAsyncHttpxClient(limits=limits),
        )
        self._create = self._sdk.chat.completions.with_streaming_response.create

    async def aclose(self) -> None:
        await self._sdk.close()

    async def complete(
        self,
        messages: Sequence[Message],
        tools: Sequence[Tool],
        emit: Callable[[Text | Reasoning], Awaitable[None]],
    ) -> Message:
        # As `extra_body`, the SDK neither walks the messages nor drops what servers want echoed.
        body = {**self._settings.extra_body, "messages": [_message(one) for one in messages]}
        if tools:
            body["tools"] = [_tool(one) for one in tools]
        reply = Reply()
        request = self._create(
            model=self._settings.model, messages=[], stream=True, extra_body=body
        )
        try:
            async with request as response:
                async for event in _events(response.iter_bytes()):
                    for part in reply.add(event):
                        await emit(part)
        except (openai.APIError, httpx2.HTTPError) as error:
            raise self._explain(error) from None
        if not reply.begun:
            raise ModelError(f"What answers at {self._settings.server} is no model.", _CHECK_URL)
        if not reply.ended:
            raise self._broke_off()
        for part in reply.flush():
            await emit(part)
        return reply.message()

    def _broke_off(self) -> ModelError:
        server = self._settings.server
        return ModelError(f"The model server at {server} broke off its answer.", "Ask again.")

    def _explain(self, error: Exception) -> ModelError:
        server = f"The model server at {self._settings.server}"
        match error:
            case openai.AuthenticationError():
                return ModelError(f"{server} refused the key.", "Check its api_key.")
            case openai.NotFoundError():
                missing = f"{server} knows no such address, or no model '{self._settings.model}'."
                return ModelError(missing, f"{_CHECK_URL} Then check the model's name.")
            case openai.APIStatusError():
                return ModelError(f"{server} answered {error.status_code}: {complaint(error.body)}")
        if isinstance(error, httpx2.ReadTimeout) or isinstance(error.__cause__, httpx2.ReadTimeout):
            seconds = self._settings.timeout.total_seconds()
            return ModelError(f"{server} was silent for {seconds:g} s.", "Raise its timeout.")
        if isinstance(error, openai.APIConnectionError):
            cure = "See that it is running, and check its base_url."
            return ModelError(f"{server} cannot be reached.", cure)
        return self._broke_off()


async def _events(body: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    """The SDK's own stream hides `[DONE]`, and so cannot tell a whole answer from a cut one."""
    rest = b""
    async for piece in body:
        *lines, rest = (rest + piece).split(b"\n")
        if len(rest) > MAX_EVENT_BYTES:
            raise ModelError("The model server sent a line of over a megabyte.", _CHECK_URL)
        for line in lines:
            if line.startswith(b"data:") and (data := line[5:].strip()):
                yield data


def _message(message: Message) -> dict[str, Any]:
    sent: dict[str, Any] = {**message.echo, "role": message.role, "content": message.content}
    if message.images:
        sent["content"] = [{"type": "text", "text": message.content}, *map(_image, message.images)]
    if message.tool_call_id:
        sent["tool_call_id"] = message.tool_call_id
    if message.tool_calls:
        sent["tool_calls"] = [
            {
                **call.echo,
                "id": call.id,
                "type": "function",
                "function": {"name": call.name, "arguments": encode(call.arguments or {}).decode()},
            }
            for call in message.tool_calls
        ]
    return sent


def _image(image: Image) -> dict[str, Any]:
    url = f"data:{image.media_type};base64,{base64.b64encode(image.data).decode()}"
    return {"type": "image_url", "image_url": {"url": url}}


def _tool(tool: Tool) -> dict[str, Any]:
    return {"type": "function", "function": orjson.loads(encode(tool))}
