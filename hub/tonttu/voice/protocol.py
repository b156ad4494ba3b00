"""One Wyoming connection, with the limits that the library leaves out."""

import asyncio
import contextlib
import io
from collections.abc import Awaitable, Callable, Iterator
from typing import Any, cast

from wyoming.audio import AudioChunk
from wyoming.event import Event, Eventable, async_read_event, write_event

from tonttu.ports.speech import Sound
from tonttu.voice.audio import check_format

MAX_PART_BYTES = 4 << 20
"""Of a message's header, of its data, and of its payload."""
MAX_UNSENT_BYTES = 8 << 20
"""A peer that leaves more than this unread is dropped."""
CHUNK_SAMPLES = 2048


class Link:
    """Whatever goes wrong with the peer is an `OSError`."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._bounded = cast(asyncio.StreamReader, _BoundedReader(reader))
        self._writer = writer

    async def read(self) -> Event:
        try:
            with understanding():
                event = await async_read_event(self._bounded)
        except asyncio.IncompleteReadError:
            event = None
        if event is None and self._reader.at_eof():
            raise ConnectionError("it closed the connection")
        if event is None or not isinstance(event.data, dict):
            raise ConnectionError("it does not speak Wyoming")
        return event

    def send(self, *messages: Eventable) -> None:
        transport = self._writer.transport
        if transport.get_write_buffer_size() > MAX_UNSENT_BYTES:
            transport.abort()
        if not transport.is_closing():
            buffer = io.BytesIO()
            for message in messages:
                write_event(message.event(), buffer)
            self._writer.write(buffer.getvalue())

    async def drain(self) -> None:
        await self._writer.drain()

    def close(self) -> None:
        """What the peer has not taken by now is dropped."""
        self._writer.transport.abort()


Dial = Callable[[], Awaitable[Link]]


class _BoundedReader:
    def __init__(self, reader: asyncio.StreamReader) -> None:
        self._reader = reader
        self.readline = reader.readline

    def readexactly(self, count: int) -> Awaitable[bytes]:
        if count > MAX_PART_BYTES:
            raise ConnectionError(f"it announced {count} bytes, and the limit is {MAX_PART_BYTES}")
        return self._reader.readexactly(count)


@contextlib.contextmanager
def understanding() -> Iterator[None]:
    """Around the library's parsers, which take it for granted that a message is well formed."""
    try:
        yield
    except (AttributeError, LookupError, TypeError, ValueError, RecursionError):
        raise ConnectionError("it sent a malformed message") from None


def sound_of(chunk: Event) -> Sound:
    shape: list[Any] = [chunk.data.get(key) for key in ("rate", "width", "channels")]
    return check_format(Sound(chunk.payload or b"", *shape))


def chunks_of(sound: Sound) -> Iterator[AudioChunk]:
    size = CHUNK_SAMPLES * sound.width * sound.channels
    for start in range(0, len(sound.pcm), size):
        yield AudioChunk(sound.rate, sound.width, sound.channels, sound.pcm[start : start + size])


def cause_of(error: OSError) -> str:
    """To follow a colon."""
    if isinstance(error, TimeoutError):
        return "it does not answer"
    if isinstance(error, ConnectionRefusedError | FileNotFoundError):
        return "it is not running"
    if isinstance(error, ConnectionResetError | BrokenPipeError):
        return "it closed the connection"
    return (error.strerror or str(error)).rstrip(".")
