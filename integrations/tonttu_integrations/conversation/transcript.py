"""The `messages` of an OpenAI chat request, and the conversation that they continue."""

import base64
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from tonttu.integration import InvalidCall
from tonttu.kernel.codec import encode

MAX_MESSAGES = 10_000
MAX_FILES = 10
MAX_INSTRUCTIONS = 16_000
MAX_HISTORY = 100_000
"""In characters. Older exchanges are left out."""
MAX_THREADS = 1000
"""Past this, the one unused for longest is forgotten, but for what its client sends."""

History = tuple[tuple[str, str], ...]


@dataclass(frozen=True, slots=True)
class File:
    content: bytes
    name: str
    content_type: str


@dataclass(frozen=True, slots=True)
class Transcript:
    text: str
    files: list[File]
    history: History
    instructions: str


def read_transcript(messages: Any) -> Transcript:
    if not isinstance(messages, list) or not all(isinstance(one, dict) for one in messages):
        raise InvalidCall("'messages' must be a list of objects, each with a role and content.")
    if len(messages) > MAX_MESSAGES:
        raise InvalidCall(f"'messages' takes at most {MAX_MESSAGES} messages.")
    system: list[str] = []
    exchanges: list[tuple[list[str], list[str]]] = [([], [])]
    others: list[dict[str, Any]] = []
    for message in messages:
        role, parts = message.get("role"), _parts(message.get("content"))
        text = _joined([part["text"] for part in parts if _is_text(part)])
        if role in ("system", "developer"):
            system.append(text)
        elif role == "user":
            if exchanges[-1][1]:
                exchanges.append(([], []))
            exchanges[-1][0].append(text)
            others = [part for part in parts if not _is_text(part)]
        elif role == "assistant":
            exchanges[-1][1].append(text)
        elif role not in ("tool", "function"):
            raise InvalidCall(f"A message cannot have the role {str(role)[:40]!r}.")
    *earlier, (asked, answered) = exchanges
    if answered or not asked:
        raise InvalidCall("The last message must be the user's.")
    if len(instructions := _joined(system)) > MAX_INSTRUCTIONS:
        raise InvalidCall(f"The system prompt has more than {MAX_INSTRUCTIONS} characters.")
    if len(others) > MAX_FILES:
        raise InvalidCall(f"A message takes at most {MAX_FILES} files.")
    # A message that got no answer may have been stopped on purpose, so only the last is acted on.
    history = [exchange(_joined(asks), _joined(answers)) for asks, answers in earlier]
    history += [exchange(_joined(asked[:-1]), "")] if asked[:-1] else []
    return Transcript(asked[-1], [*map(_file, others)], _newest(history), instructions)


def exchange(asked: str, answered: str) -> tuple[str, str]:
    """Some model servers refuse an empty message."""
    return asked.strip() or "...", answered.strip() or "..."


def _parts(content: Any) -> list[dict[str, Any]]:
    if content is None or isinstance(content, str):
        return [{"type": "text", "text": content or ""}]
    if not isinstance(content, list) or not all(isinstance(part, dict) for part in content):
        raise InvalidCall("A message's 'content' must be text, or a list of parts.")
    return content


def _is_text(part: dict[str, Any]) -> bool:
    return part.get("type") == "text" and isinstance(part.get("text"), str)


def _file(part: dict[str, Any]) -> File:
    match part:
        case {"image_url": {"url": str(url)} | str(url)}:
            name = "image"
        case {"file": {"file_data": str(url)} as about}:
            name = str(about.get("filename", "file"))
        case _:
            raise InvalidCall(f"A part of the type {str(part.get('type'))[:40]!r} cannot be read.")
    head, _, data = url.partition(";base64,")
    if not head.startswith("data:"):
        raise InvalidCall("Send the file itself, as a base64 'data:' URL. No address is fetched.")
    try:
        return File(base64.b64decode(data), name, head.removeprefix("data:"))
    except ValueError:
        raise InvalidCall("A file's data is not valid base64.") from None


def _joined(texts: list[str]) -> str:
    return "\n".join(texts).strip()


def _newest(history: list[tuple[str, str]]) -> History:
    size, first = 0, len(history)
    while first and (size := size + sum(map(len, history[first - 1]))) <= MAX_HISTORY:
        first -= 1
    return tuple(history[first:])


class Threads:
    """The protocol has no conversation ids, so a conversation is known by how it ended so far.

    Each ending is good for one request. A reply that is generated again therefore starts a new
    conversation, where a repeated "yes" finds no question to confirm.
    """

    def __init__(self) -> None:
        self._ids: dict[bytes, str] = {}

    def take(self, person: str | None, history: History) -> str | None:
        return self._ids.pop(_ending(person, history), None)

    def keep(self, person: str | None, history: History, conversation_id: str) -> None:
        self._ids[_ending(person, history)] = conversation_id
        if len(self._ids) > MAX_THREADS:
            del self._ids[next(iter(self._ids))]


def _ending(person: str | None, history: History) -> bytes:
    """Not all of it, for many clients send only the last few messages."""
    return sha256(encode([person, history[-2:]])).digest()
