"""The `History` port."""

import math
from collections.abc import AsyncIterator, Collection
from functools import partial

from tonttu.integration import State
from tonttu.ports.history import Recorded
from tonttu.storage.database import Database

from . import rows
from .rows import Names, microseconds
from .settings import Settings
from .writer import Writer

BATCH_ROWS = 20_000


class Reader:
    def __init__(self, database: Database, writer: Writer, settings: Settings) -> None:
        self._database = database
        self._writer = writer
        self.is_recorded = settings.wants

    async def earliest(self) -> float | None:
        names = await self._names(None)
        count, first, _ = await self._database.read(lambda db: rows.extent(db, names, 0, 1 << 62))
        return first / 1e6 if count else None

    async def states_at(
        self, time: float, entity_ids: Collection[str] | None = None
    ) -> list[State]:
        names = await self._names(entity_ids)
        return await self._database.read(
            lambda db: rows.states_before(db, names, microseconds(time))
        )

    async def changes(
        self, start: float, end: float, entity_ids: Collection[str] | None = None
    ) -> AsyncIterator[list[Recorded]]:
        names = await self._names(entity_ids)
        # Changes within one tick of the clock are stored a microsecond apart.
        span = microseconds(start), microseconds(end) + 999
        count, first, last = await self._database.read(lambda db: rows.extent(db, names, *span))
        if count:
            step = (last - first) // math.ceil(count / BATCH_ROWS) + 1
            for begin in range(first, last + 1, step):
                read = partial(
                    rows.changes, names=names, start=begin, end=min(begin + step - 1, last)
                )
                if batch := await self._database.read(read):
                    yield batch

    async def _names(self, entity_ids: Collection[str] | None) -> Names:
        await self._writer.commit()
        return await self._database.read(partial(rows.names_of, entity_ids=entity_ids))
