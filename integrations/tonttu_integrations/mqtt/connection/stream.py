"""Cuts a peer's bytes into packets, a few in each turn of the loop."""

import asyncio
from collections.abc import Callable

MAX_PACKET = 16 << 20
"""A larger one is skipped as it arrives. Past this much unhandled input, reading pauses."""
PACKETS_PER_TURN = 64


def read_length(data: bytes | bytearray, at: int) -> tuple[int, int]:
    """MQTT's variable-length integer, and where it ends. `IndexError` if it is not all there."""
    value = 0
    for shift in (0, 7, 14, 21):
        byte = data[at]
        at += 1
        value |= (byte & 0x7F) << shift
        if byte < 0x80:
            break
    return value, at


class PacketStream(asyncio.Protocol):
    """Reads ahead of what is handled, for a broker drops messages that a client leaves waiting."""

    transport: asyncio.Transport
    max_packet = MAX_PACKET

    def __init__(
        self, on_packet: Callable[[bytes, int], object], on_oversized: Callable[[int], object]
    ) -> None:
        """`on_packet` takes a whole packet, and where its body starts."""
        self._on_packet = on_packet
        self._on_oversized = on_oversized
        self._buffer = bytearray()
        self._to_skip = 0
        self._next_turn: asyncio.Handle | None = None
        self._lost = self._paused = False
        self.error: Exception | None = None
        self.ended = asyncio.Event()
        """Set once the connection is gone and all that came before is handled."""

    @property
    def is_behind(self) -> bool:
        return self._next_turn is not None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = transport  # type: ignore[assignment]  # uvloop's has no common base

    def connection_lost(self, exc: Exception | None) -> None:
        self._lost, self.error = True, exc
        if not self.is_behind:
            self.finish()

    def data_received(self, data: bytes) -> None:
        if self.ended.is_set():
            return
        if self._to_skip:
            data, self._to_skip = data[self._to_skip :], max(self._to_skip - len(data), 0)
        self._buffer += data
        if self._next_turn is None:
            self._take_turn()
        elif len(self._buffer) > self.max_packet and not self._paused:
            self._paused = True
            self.transport.pause_reading()

    def finish(self) -> None:
        """Called at the end, and perhaps again."""
        self.ended.set()

    def discard(self) -> None:
        """Handle nothing more."""
        self._buffer.clear()
        if self._next_turn:
            self._next_turn.cancel()
            self._next_turn = None
        self.finish()

    def _take_turn(self) -> None:
        buffer = self._buffer
        self._next_turn = None
        for _ in range(PACKETS_PER_TURN):
            if len(buffer) < 2:
                break
            try:
                length, start = read_length(buffer, 1)
            except IndexError:
                break
            end = start + length
            if length > self.max_packet:
                self._to_skip = max(end - len(buffer), 0)
                del buffer[:end]
                self._on_oversized(length)
            elif end <= len(buffer):
                packet = bytes(buffer[:end])
                del buffer[:end]
                self._on_packet(packet, start)
            else:
                break
        else:
            self._next_turn = asyncio.get_running_loop().call_soon(self._take_turn)
            return
        if self._lost:
            self.finish()
        elif self._paused and not self.ended.is_set():
            self._paused = False
            self.transport.resume_reading()
