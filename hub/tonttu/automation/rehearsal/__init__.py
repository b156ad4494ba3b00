"""Replays the history through rules, with the real engine on a second kernel and a manual clock.

That kernel has no disk, no integrations and no actions that do anything. It runs in a thread, with
a loop of its own, so the home does not wait for it.
"""

import asyncio
import threading
from collections.abc import Collection, Iterator
from typing import Any

from tonttu.automation.rehearsal.draft import read_draft
from tonttu.automation.rehearsal.replay import Period, replay
from tonttu.automation.rehearsal.report import report
from tonttu.automation.rehearsal.stage import Setting
from tonttu.kernel.errors import NotReady
from tonttu.kernel.scope import Scope
from tonttu.ports.history import History, Recorded

__all__ = ["rehearse"]

MAX_SECONDS = 120.0
"""Of real time. A rehearsal that takes longer reports what it has so far."""

_DAY = 24 * 3600.0


async def rehearse(scope: Scope, text: str, file: str, days: float) -> dict[str, Any]:
    """`text` is YAML with automations in it, and `file` is how its problems are to name it."""
    draft = await asyncio.to_thread(read_draft, scope.home.config_dir, text, file)
    history = scope.find(History)
    earliest = await history.earliest() if history else None
    if history is None or earliest is None:
        raise NotReady("There is no history yet.", "See whether the recorder has a notice.")
    end = scope.clock.now()
    # What the recorder found when it first started is how things stood, and no news.
    start = min(max(end - days * _DAY, earliest + 1), end)
    unrecorded = [one for one in scope.states if not history.is_recorded(one.entity_id)]
    setting = Setting.of(scope, draft, [*await history.states_at(start), *unrecorded])
    loop, given_up = asyncio.get_running_loop(), threading.Event()

    def changes(entity_ids: Collection[str] | None) -> Iterator[list[Recorded]]:
        batches = history.changes(start, end, entity_ids)

        async def next_batch() -> list[Recorded] | None:
            return await anext(batches, None)

        while not given_up.is_set():
            batch = asyncio.run_coroutine_threadsafe(next_batch(), loop).result(MAX_SECONDS)
            if batch is None:
                return
            yield batch

    period = Period(start, end, changes, given_up)
    limit = loop.call_later(MAX_SECONDS, given_up.set)
    try:
        stage = await asyncio.to_thread(replay, setting, period)
    finally:
        given_up.set()
        limit.cancel()
    return await asyncio.to_thread(report, stage, period, end - days * _DAY, history.is_recorded)
