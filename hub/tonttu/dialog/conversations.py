"""What has been said lately. It is kept in memory, apart for each speaker."""

from __future__ import annotations

import secrets
from collections import deque
from collections.abc import Awaitable, Callable, Hashable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from tonttu.kernel.clock import Clock
from tonttu.ports.chat import Message
from tonttu.ports.dialog import Request

if TYPE_CHECKING:
    from tonttu.dialog.turn import Ending, Turn

MAX_EXCHANGES = 20
MAX_PER_SPEAKER = 20
MAX_SPEAKERS = 100
"""Past each of these bounds, the one unused for longest is forgotten."""
IDLE_SECONDS = 3600.0
FOLLOW_UP_SECONDS = 120.0
"""How long a question waits for its answer, and "it" means the thing last spoken of."""


@dataclass(slots=True, eq=False)
class Conversation:
    id: str
    used: float = 0.0
    exchanges: deque[tuple[Message, ...]] = field(
        default_factory=lambda: deque(maxlen=MAX_EXCHANGES)
    )
    subjects: tuple[str, ...] = ()
    question: Callable[[Turn], Callable[[], Awaitable[Ending]] | None] | None = None
    """It reads the next turn, and only that one. If that is an answer, it gives what to do."""
    outside_text: bool = False


def _speaker(request: Request) -> Hashable:
    """An id finds a conversation only for the same person, with the same rights and listeners."""
    caller = request.caller
    place = None if caller.person else (caller.channel, request.satellite_id)
    return caller.person, caller.role, caller.audience, place


class Conversations:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._speakers: dict[Hashable, dict[str, Conversation]] = {}

    def find(self, request: Request) -> Conversation:
        """The request's conversation, or a new one that is not yet kept."""
        wanted = request.conversation_id or secrets.token_hex(13).upper()
        found = self._speakers.get(_speaker(request), {}).get(wanted)
        if found is None or (idle := self._clock.monotonic() - found.used) > IDLE_SECONDS:
            # Answers that a client brings may quote a page that the hub no longer knows it read.
            new = Conversation(wanted, outside_text=bool(request.history))
            for asked, answered in request.history:
                new.exchanges.append((Message("user", asked), Message("assistant", answered)))
            return new
        if idle > FOLLOW_UP_SECONDS:
            found.question, found.subjects = None, ()
        return found

    def keep(self, request: Request, conversation: Conversation) -> None:
        conversation.used = self._clock.monotonic()
        speaker = _speaker(request)
        own = self._speakers[speaker] = self._speakers.pop(speaker, {})
        own.pop(conversation.id, None)
        own[conversation.id] = conversation
        if len(own) > MAX_PER_SPEAKER:
            del own[next(iter(own))]
        if len(self._speakers) > MAX_SPEAKERS:
            del self._speakers[next(iter(self._speakers))]
