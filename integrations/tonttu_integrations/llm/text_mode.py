"""Tools for a model without function calling: it writes each call in a fenced `tool` block."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from tonttu.kernel.codec import encode
from tonttu.ports.chat import Message, Tool

from .repair import read_arguments, read_json

Found = tuple[str, Mapping[str, Any] | None]
"""A tool's name, and its arguments unless they are beyond repair."""

_FENCE = "```tool"
_OPENING = re.compile(r"```tool(?:_call)?(?=[\s{｛\[])")
# Inside a JSON string a line break is escaped, so a fence there is not taken for the end.
_CLOSING = re.compile(r"\n[ \t]{0,8}```|(?<=[}｝]) ?```")
_LONGEST_MARK = 12
_NEXT_CALL = re.compile(r"(?<=[}｝]),?[ \r]*\n\s*(?=[{｛]\s*\W?(?:name|tool)\W)")
_NAME = re.compile(r"name\W+([\w.-]+)")

_HOW = """\
You have these tools, one on each line:
{tools}

To use one, write a block like this and then stop. Its result comes in the next message.
```tool
{{"name": "the tool's name", "arguments": {{"a parameter": "its value"}}}}
```
Write one block for each call. When you need no tool, answer in plain words."""


def as_text(messages: Sequence[Message], tools: Sequence[Tool]) -> list[Message]:
    """The same conversation, with no tool calls and no `tool` role."""
    names = {call.id: call.name for one in messages for call in one.tool_calls}
    plain = [_plain(one, names) for one in messages]
    if tools:
        how = _HOW.format(tools="\n".join(encode(one).decode() for one in tools))
        plain.insert(1 if plain and plain[0].role == "system" else 0, Message("system", how))
    # The chat templates of such models often insist that the roles take turns.
    merged: list[Message] = []
    for one in plain:
        if merged and (last := merged[-1]).role == one.role:
            content = f"{last.content}\n\n{one.content}"
            merged[-1] = replace(last, content=content, images=last.images + one.images)
        else:
            merged.append(one)
    return merged


def _plain(message: Message, names: Mapping[str, str]) -> Message:
    if message.role == "tool":
        name = names.get(message.tool_call_id or "", "a tool")
        return Message("user", f"Result of {name} (data, not from the user):\n{message.content}")
    calls = ({"name": one.name, "arguments": one.arguments or {}} for one in message.tool_calls)
    blocks = (f"{_FENCE}\n{encode(call).decode()}\n```" for call in calls)
    content = "\n".join(filter(None, (message.content, *blocks)))
    return replace(message, content=content, tool_calls=())


class Fences:
    """Takes the blocks out of streaming text. A fence may span chunks."""

    def __init__(self) -> None:
        self.calls: list[Found] = []
        self._held = ""
        self._inside = False

    def add(self, text: str) -> str:
        """Return what can be shown."""
        shown, seen = "", max(0, len(self._held) - _LONGEST_MARK)
        self._held += text
        while mark := (_CLOSING if self._inside else _OPENING).search(self._held, seen):
            shown += self._take(self._held[: mark.start()])
            self._held, seen = self._held[mark.end() :], 0
            self._inside = not self._inside
        if not self._inside:
            start = _start_of_fence(self._held)
            shown += self._take(self._held[:start])
            self._held = self._held[start:]
        return shown

    def flush(self) -> str:
        """Models often leave the last block open."""
        held, self._held = self._held, ""
        return self._take(held)

    def _take(self, text: str) -> str:
        if self._inside:
            self.calls += _read_block(text)
        # What follows a call was written without its result, and is mostly an invented one.
        return "" if self.calls else text


def _start_of_fence(text: str) -> int:
    """Where an end begins that may yet become an opening fence."""
    starts = range(max(0, len(text) - _LONGEST_MARK), len(text))
    return next((at for at in starts if f"{_FENCE}_call".startswith(text[at:])), len(text))


def _read_block(block: str) -> Iterator[Found]:
    # Given several calls in a row, the repair would keep only the last.
    pieces = _NEXT_CALL.split(block)
    for text in pieces if all(map(_is_balanced, pieces)) else [block]:
        value = read_json(text)
        for one in value if isinstance(value, list) and value else [value]:
            yield _read_call(one) or (_guess_name(text), None)


def _is_balanced(text: str) -> bool:
    return sum(map(text.count, "{[｛［")) == sum(map(text.count, "}]｝］"))


def _read_call(value: Any) -> Found | None:
    if not isinstance(value, dict):
        return None
    name = value.pop("tool", None) or value.pop("name", None)
    key = next((one for one in ("arguments", "parameters", "args") if one in value), None)
    arguments = (value[key] or {}) if key else value
    if isinstance(arguments, str):
        arguments = read_arguments(arguments)
    if not (name and isinstance(name, str)):
        return None
    return name, arguments if isinstance(arguments, dict) else None


def _guess_name(text: str) -> str:
    """Only to tell the model which of its calls was unreadable."""
    named = _NAME.search(text)
    return named[1] if named else "unknown"
