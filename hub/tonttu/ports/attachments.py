"""Files that pass between people, the model and tools. Each is stored once, under its hash."""

from dataclasses import dataclass
from typing import Any, Protocol

from tonttu.kernel.caller import Caller

MAX_BYTES = 15 << 20


@dataclass(frozen=True, slots=True)
class Attachment:
    id: str
    """The first 32 hex digits of the content's SHA-256."""
    name: str
    content_type: str
    size: int

    def as_dict(self) -> dict[str, Any]:
        """For an action's response, or a client."""
        about = {"name": self.name, "content_type": self.content_type, "size": self.size}
        return {"id": self.id, **about, "url": f"/api/attachments/{self.id}"}


class Attachments(Protocol):
    """A person's file is theirs alone. One of no known person is open to that role and above."""

    async def add(self, content: bytes, name: str, content_type: str, caller: Caller) -> Attachment:
        """Raises `InvalidCall` past a limit. An empty type is guessed from the name."""

    def get(self, attachment_id: str, caller: Caller) -> Attachment:
        """Raises `NotFound`, also for one that is somebody else's."""

    async def read(self, attachment_id: str, caller: Caller) -> bytes:
        """Raises `NotFound` likewise."""
