"""Small JSON documents that outlive the process: registries, helper values, waiting runs."""

from collections.abc import Iterator
from typing import Any, Protocol

import orjson

from tonttu.kernel.codec import encode


class Disk(Protocol):
    """Where documents go."""

    def write(self, collection: str, key: str, value: bytes | None, synced: bool) -> None:
        """Queue a write, or with None a removal. The last value of a key wins."""

    async def flush(self) -> None:
        """Return once all that was queued is written, or raise `StorageError`."""


class Store:
    """One collection. Reads come from memory; a write is queued, and follows within a second.

    What has been flushed survives `kill -9`. With `synced` it also survives a power cut.
    """

    __slots__ = ("_disk", "_documents", "_name")

    def __init__(self, name: str, documents: dict[str, bytes], disk: Disk | None) -> None:
        self._name = name
        self._documents = documents
        self._disk = disk

    def __contains__(self, key: str) -> bool:
        return key in self._documents

    def get(self, key: str, default: Any = None) -> Any:
        document = self._documents.get(key)
        return default if document is None else orjson.loads(document)

    def items(self) -> Iterator[tuple[str, Any]]:
        return ((key, orjson.loads(value)) for key, value in list(self._documents.items()))

    def put(self, key: str, value: Any, synced: bool = False) -> None:
        document = bytes(memoryview(encode(value)))  # without orjson's spare buffer
        if self._documents.get(key) != document:
            self._documents[key] = document
            if self._disk:
                self._disk.write(self._name, key, document, synced)

    def remove(self, key: str, synced: bool = False) -> None:
        if self._documents.pop(key, None) is not None and self._disk:
            self._disk.write(self._name, key, None, synced)

    async def flush(self) -> None:
        """Wait for the writes of every collection. The API does so before it acknowledges."""
        if self._disk:
            await self._disk.flush()


class Stores:
    """All collections. Without a disk they live in memory alone."""

    def __init__(
        self, disk: Disk | None = None, documents: dict[str, dict[str, bytes]] | None = None
    ) -> None:
        self._disk = disk
        self._documents = documents or {}

    def open(self, name: str) -> Store:
        return Store(name, self._documents.setdefault(name, {}), self._disk)
