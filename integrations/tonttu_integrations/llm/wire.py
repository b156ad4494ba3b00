"""Messages and tools in the shape of OpenAI's API."""

import base64
from collections.abc import Sequence
from typing import Any

import orjson

from tonttu.kernel.codec import encode
from tonttu.ports.chat import Image, Message, Tool


def chat_body(messages: Sequence[Message], tools: Sequence[Tool], author: str) -> dict[str, Any]:
    """Of what was to be echoed, only that which came from `author` goes back."""
    body: dict[str, Any] = {"messages": [_message(one, author) for one in messages]}
    if tools:
        body["tools"] = [{"type": "function", "function": orjson.loads(encode(t))} for t in tools]
    return body


def _message(message: Message, author: str) -> dict[str, Any]:
    sent = {**message.echo.get(author, {}), "role": message.role, "content": message.content}
    if message.images:
        sent["content"] = [{"type": "text", "text": message.content}, *map(_image, message.images)]
    if message.tool_call_id:
        sent["tool_call_id"] = message.tool_call_id
    if message.tool_calls:
        sent["tool_calls"] = [
            {
                **call.echo.get(author, {}),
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
