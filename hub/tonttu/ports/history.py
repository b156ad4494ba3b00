"""What entities' states were. Times are seconds since 1970."""

from collections.abc import AsyncIterator, Collection
from dataclasses import dataclass
from typing import Protocol

from tonttu.kernel.states import State


@dataclass(frozen=True, slots=True)
class Recorded:
    time: float
    entity_id: str
    state: State | None
    """None where the entity was removed."""


class History(Protocol):
    def is_recorded(self, entity_id: str) -> bool:
        """False if the settings leave it out."""

    async def earliest(self) -> float | None:
        """The time of the oldest change that is kept."""

    async def states_at(
        self, time: float, entity_ids: Collection[str] | None = None
    ) -> list[State]:
        """The states as they stood just before `time`."""

    def changes(
        self, start: float, end: float, entity_ids: Collection[str] | None = None
    ) -> AsyncIterator[list[Recorded]]:
        """Every change from `start` up to and including `end`, oldest first, in batches."""
