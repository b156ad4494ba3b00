"""Language models: messages and tools go in, and a reply streams out."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Literal, Protocol

from tonttu.kernel.caller import Caller
from tonttu.kernel.errors import ActionError
from tonttu.ports.dialog import Reasoning, Text

Emit = Callable[[Text | Reasoning], Awaitable[None]]


class Purpose(StrEnum):
    """What a model is wanted for. The chat models stand in for `fast` and `vision`."""

    CHAT = "chat"
    FAST = "fast"
    """Small jobs, such as a title or a summary."""
    VISION = "vision"
    EMBEDDING = "embedding"


class ModelError(ActionError):
    """The model gave no whole reply."""


@dataclass(frozen=True, slots=True)
class Tool:
    name: str
    description: str
    parameters: Mapping[str, Any]
    """A JSON schema."""


@dataclass(frozen=True, slots=True)
class ToolCall:
    id: str
    name: str
    arguments: Mapping[str, Any] | None
    """None if what the model wrote is beyond repair."""
    echo: Mapping[str, Any] = field(default_factory=dict)
    """What the server wants to see again with this call, such as a signature."""


@dataclass(frozen=True, slots=True)
class Image:
    data: bytes = field(repr=False)
    media_type: str = "image/jpeg"


@dataclass(frozen=True, slots=True)
class Message:
    role: Literal["system", "user", "assistant", "tool"]
    content: str
    tool_calls: tuple[ToolCall, ...] = ()
    tool_call_id: str | None = None
    echo: Mapping[str, Any] = field(default_factory=dict)
    """What the server wants to see again with this message, such as its reasoning."""
    images: tuple[Image, ...] = ()
    """For a `user` message."""


class Models(Protocol):
    """All the configured models. The hub always has this port, even with no model."""

    def has(self, purpose: Purpose) -> bool: ...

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
        """Emit the reply as it comes, then return it whole. Raises `ModelError`.

        It is counted against `caller`. `model` is a key under `llm:`, to be tried first.
        """


class ChatModel(Protocol):
    """One model, for the pool to choose from. To ask something, use `Models`."""

    @property
    def id(self) -> str:
        """Its key in the configuration."""

    @property
    def purposes(self) -> Sequence[Purpose]: ...

    async def complete(
        self, messages: Sequence[Message], tools: Sequence[Tool], emit: Emit
    ) -> Message: ...
