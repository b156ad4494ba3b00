"""A chat model: messages and tools go in, and its reply streams out."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from tonttu.kernel.errors import ActionError
from tonttu.ports.dialog import Reasoning, Text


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
class Message:
    role: Literal["system", "user", "assistant", "tool"]
    content: str
    tool_calls: tuple[ToolCall, ...] = ()
    tool_call_id: str | None = None
    echo: Mapping[str, Any] = field(default_factory=dict)
    """What the server wants to see again with this message, such as its reasoning."""


class ChatModel(Protocol):
    @property
    def id(self) -> str:
        """Its key in the configuration."""

    async def complete(
        self,
        messages: Sequence[Message],
        tools: Sequence[Tool],
        emit: Callable[[Text | Reasoning], Awaitable[None]],
    ) -> Message:
        """Emit the reply as it comes, then return it whole. Raises `ModelError`."""
