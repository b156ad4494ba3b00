"""Puts a reply together from its chunks, as "compatible" servers really send them."""

import secrets
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import orjson

from tonttu.ports.chat import Message, ModelError, ToolCall
from tonttu.ports.dialog import Reasoning, Text

from .repair import read_arguments
from .text_mode import Fences

MAX_BYTES = 600_000
MAX_CALLS = 32

_COMPLAINT_LENGTH = 300
_OPEN, _CLOSE = "<think>", "</think>"
_CALL_KEYS = ("index", "id", "type", "function")


def complaint(error: object) -> str:
    """A server's own words for what went wrong."""
    said = error.get("message", error) if isinstance(error, dict) else error
    return " ".join(str(said).split())[:_COMPLAINT_LENGTH]


@dataclass(slots=True)
class _Call:
    index: object
    id: str = ""
    name: str = ""
    arguments: str = ""
    echo: dict[str, Any] = field(default_factory=dict)


class Reply:
    def __init__(self, author: str, fences: Fences | None) -> None:
        self.begun = False
        self.ended = False
        self.size = 0
        """In bytes."""
        self.usage: Any = None
        self._author = author
        self._fences = fences
        self._text = ""
        self._reasoning = ""
        self._held = ""
        self._thinking = False
        self._calls: list[_Call] = []

    def add(self, event: bytes) -> list[Text | Reasoning]:
        """Take one event of the stream, and return what can be shown of it."""
        self.begun = True
        if event == b"[DONE]":
            self.ended = True
            return []
        try:
            parts = list(self._read(orjson.loads(event)))
        except (ValueError, TypeError, AttributeError):
            raise ModelError("The model server sent something that is no chat chunk.") from None
        calls = self._fences.calls if self._fences else self._calls
        if self.size > MAX_BYTES or max(len(calls), len(self._calls)) > MAX_CALLS:
            raise ModelError("The model's answer went on without end, and was stopped.")
        return parts

    def flush(self) -> Iterator[Text | Reasoning]:
        """What was held back because it looked like the start of a tag."""
        held, self._held = self._held, ""
        yield from self._release(held)
        if self._fences:
            yield from self._say(self._fences.flush())

    def message(self) -> Message:
        """Whatever the `finish_reason`: some servers end a tool call with `stop`."""
        found = [(one.id, one.name, read_arguments(one.arguments), one.echo) for one in self._calls]
        if self._fences:
            found += [("", name, arguments, {}) for name, arguments in self._fences.calls]
        calls = tuple(
            ToolCall(call_id or f"call_{secrets.token_hex(6)}", name, arguments, self._signed(echo))
            for call_id, name, arguments, echo in found
            if name
        )
        echo = {"reasoning_content": self._reasoning} if self._reasoning else {}
        return Message("assistant", self._text, calls, echo=self._signed(echo))

    def _signed(self, echo: dict[str, Any]) -> dict[str, Any]:
        """What one server insists on, the next one of a fail-over may refuse."""
        return {self._author: echo} if echo else {}

    def _read(self, chunk: Any) -> Iterator[Text | Reasoning]:
        if error := chunk.get("error"):
            raise ModelError(f"The model server reported: {complaint(error)}")
        self.usage = chunk.get("usage") or self.usage
        for choice in (chunk.get("choices") or [])[:1]:
            self.ended |= bool(choice.get("finish_reason"))
            delta = choice.get("delta") or {}
            self._reasoning += delta.get("reasoning_content") or ""
            if thought := delta.get("reasoning_content") or delta.get("reasoning"):
                self.size += len(str(thought).encode())
                yield Reasoning(str(thought))
            content = delta.get("content") or ""
            self.size += len(content.encode())
            yield from self._split(content)
            for piece in delta.get("tool_calls") or ():
                self._add_to_call(piece)

    def _split(self, content: str) -> Iterator[Text | Reasoning]:
        """What stands between `<think>` tags is reasoning. A tag may span chunks."""
        text = self._held + content
        while (tag := _CLOSE if self._thinking else _OPEN) in text:
            before, _, text = text.partition(tag)
            yield from self._release(before)
            self._thinking = not self._thinking
        start = text.rfind("<")
        self._held = text[start:] if start >= 0 and tag.startswith(text[start:]) else ""
        yield from self._release(text.removesuffix(self._held))

    def _release(self, text: str) -> Iterator[Text | Reasoning]:
        if self._thinking:
            if text:
                yield Reasoning(text)
        else:
            yield from self._say(self._fences.add(text) if self._fences else text)

    def _say(self, text: str) -> Iterator[Text]:
        if text := text if self._text else text.lstrip():
            self._text += text
            yield Text(text)

    def _add_to_call(self, piece: Any) -> None:
        function = piece.get("function") or {}
        index, call_id, name = piece.get("index"), piece.get("id"), function.get("name")
        call = next((one for one in self._calls[::-1] if index in (None, one.index)), None)
        if call is None or _starts_another(call, call_id, name):
            self._calls.append(call := _Call(index))
        arguments = function.get("arguments") or ""
        if not isinstance(arguments, str):
            arguments = orjson.dumps(arguments).decode()
        call.id = call.id or str(call_id or "")
        call.name = call.name or str(name or "")
        call.arguments += arguments
        call.echo |= {key: piece[key] for key in piece if key not in _CALL_KEYS}
        self.size += len(arguments.encode())


def _starts_another(call: _Call, call_id: str | None, name: str | None) -> bool:
    """Some servers give no index or always the same, and some repeat the name in each chunk."""
    if not (name and call.name):
        return False
    if call_id and call.id:
        return call_id != call.id
    return name != call.name or call.arguments.rstrip().endswith("}")
