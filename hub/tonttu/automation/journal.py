"""What one automation or script has stored: its waiting runs, and what its triggers remember."""

import contextlib
from collections.abc import Container
from typing import Any

from tonttu.automation.triggers import Memo
from tonttu.kernel.errors import StorageError
from tonttu.kernel.scope import Scope

COLLECTION = "waiting"
TRIGGERS = "triggers"
"""The entry that is not a run."""


def drop_others(scope: Scope, owners: Container[str]) -> set[str]:
    """Remove the entries of all but `owners`, and say whose they were."""
    store, dropped = scope.store(COLLECTION), set()
    for key, entry in store.items():
        if entry["owner"] not in owners:
            store.remove(key)
            dropped.add(entry["owner"])
    return dropped


class Journal:
    """Each entry holds the fingerprint of the YAML that it belongs to. Stored for good:
    `{owner, fingerprint, content}` under `OWNER/NAME`."""

    def __init__(self, scope: Scope, fingerprint: str, owner: str | None = None) -> None:
        """`owner` is needed where one instance has several journals."""
        self._scope = scope
        self._owner = owner or scope.id
        self._store = scope.store(COLLECTION)
        self._fingerprint = fingerprint
        self._flush_due = False

    def read(self) -> tuple[dict[str, Any], int]:
        """The entries by name, and how many were dropped because the YAML has changed."""
        entries, stale = {}, 0
        for key, entry in self._store.items():
            if entry["owner"] != self._owner:
                continue
            if entry["fingerprint"] == self._fingerprint:
                entries[key.rpartition("/")[2]] = entry["content"]
            else:
                self._store.remove(key)
                stale += 1
        return entries, stale

    def put(self, name: str, content: Any, synced: bool = True) -> None:
        entry = {"owner": self._owner, "fingerprint": self._fingerprint, "content": content}
        self._store.put(f"{self._owner}/{name}", entry, synced)

    def remove(self, name: str) -> None:
        if (key := f"{self._owner}/{name}") in self._store:
            self._store.remove(key, synced=True)
            self.flush_soon()

    def memo(self, remembered: dict[str, Any]) -> Memo:
        """For triggers, which begin with what was stored under `TRIGGERS`."""

        def save() -> None:
            if remembered:
                self.put(TRIGGERS, remembered)
                self.flush_soon()
            else:
                self.remove(TRIGGERS)

        return Memo(remembered, save)

    async def flush(self) -> None:
        # The hub has a notice for a failing disk, and the lights should still go off.
        with contextlib.suppress(StorageError):
            await self._scope.clock.instant(self._store.flush())

    def flush_soon(self) -> None:
        async def flush() -> None:
            self._flush_due = False
            await self.flush()

        if not self._flush_due and not self._scope.closed:
            self._flush_due = True
            self._scope.spawn(flush())
