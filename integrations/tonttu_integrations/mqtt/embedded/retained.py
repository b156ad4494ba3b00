"""The retained messages: in memory, and within a second in a file of their own."""

import asyncio
import contextlib
import sqlite3
from collections.abc import Callable, Iterator
from pathlib import Path

from ..topics import has_wildcard, matcher
from .packets import Message

MAX_MESSAGES = 200_000
MAX_BYTES = 64 << 20
SAVE_SECONDS = 1.0

Warn = Callable[[str, str, str], object]
"""Takes the kind of a problem, its cause and its cure."""

_SET_UP = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS retained (
    topic TEXT PRIMARY KEY, payload BLOB, qos INTEGER, properties BLOB, expires REAL
);
"""
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class Retained:
    def __init__(self, path: Path, warn: Warn) -> None:
        self._path = path
        self._warn = warn
        self._messages: dict[str, Message] = {}
        self._bytes = 0
        self._unsaved: dict[str, Message | None] = {}
        try:
            self._load()
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode & 0xFF not in _DAMAGED:
                raise
            self._database.close()
            aside = path.replace(path.with_suffix(".damaged"))
            cause = f"The file of retained messages was damaged, and is now {aside}."
            warn("file", cause, "Restart the devices that are missing.")
            self._load()
            self._unsaved = dict(self._messages)

    def _load(self) -> None:
        self._path.touch(0o600)
        self._database = sqlite3.connect(self._path, check_same_thread=False)
        self._database.executescript(_SET_UP)
        for topic, payload, qos, *more in self._database.execute("SELECT * FROM retained"):
            message = Message(topic, payload, qos, True, *more)
            if message.has_expired:
                self._unsaved[topic] = None
            else:
                self._messages[topic] = message
                self._bytes += message.size

    def put(self, message: Message) -> None:
        """An empty one clears its topic. So does one with no room, for the old one is now wrong."""
        topic = message.topic
        if (old := self._messages.get(topic)) == message:
            return
        if old is not None:
            del self._messages[topic]
            self._bytes -= old.size
            self._unsaved[topic] = None
        if not message.payload:
            return
        if len(self._messages) >= MAX_MESSAGES or self._bytes + message.size > MAX_BYTES:
            room = f"{MAX_MESSAGES:,} messages or {MAX_BYTES >> 20} MiB"
            cause = f"The broker retains no more than {room}, so it passes new ones on only."
            self._warn("full", cause, "Clear those of devices that are gone, or use Mosquitto.")
            return
        self._messages[topic] = self._unsaved[topic] = message
        self._bytes += message.size

    def matching(self, topic_filter: str) -> Iterator[Message]:
        topics = [topic_filter]
        if has_wildcard(topic_filter):
            topics = list(filter(matcher([topic_filter]), self._messages))
        return filter(None, map(self._messages.get, topics))

    async def save_until(self, stop: asyncio.Event) -> None:
        while not stop.is_set():
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(stop.wait(), SAVE_SECONDS)
            await self._save()
        await self._save()  # what came while the last was being written
        self._database.close()

    async def _save(self) -> None:
        changes, self._unsaved = self._unsaved, {}
        try:
            if changes:
                await asyncio.to_thread(self._write, changes)
        except sqlite3.Error as error:
            self._unsaved = changes | self._unsaved
            cause = f"The retained messages cannot be saved: {error}."
            self._warn("file", cause, f"Check the disk that holds {self._path}.")

    def _write(self, changes: dict[str, Message | None]) -> None:
        gone = [(topic,) for topic, message in changes.items() if message is None]
        rows = [
            (one.topic, one.payload, one.qos, one.properties, one.expires)
            for one in filter(None, changes.values())
        ]
        with self._database:
            self._database.executemany("DELETE FROM retained WHERE topic = ?", gone)
            self._database.executemany("REPLACE INTO retained VALUES (?, ?, ?, ?, ?)", rows)
