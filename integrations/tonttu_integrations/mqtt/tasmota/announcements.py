"""Listens to the two announcements of each device: its board, and its sensors."""

import itertools
from dataclasses import dataclass, field
from typing import Any

import voluptuous as vol

from tonttu.integration import TonttuError
from tonttu.ports.broker import BrokerMessage

from ..discovery import payloads
from ..discovery.things import Things
from .board import Board, read_board
from .inventory import inventory

PREFIX = "tasmota/discovery"
MAX_DEVICES = 5000


@dataclass(slots=True)
class _Known:
    board: Board | None = None
    sensors: dict[str, Any] = field(default_factory=dict)
    keys: set[str] = field(default_factory=set)
    """Of its things."""


class TasmotaAnnouncements:
    def __init__(self, things: Things) -> None:
        self._things = things
        self._known: dict[str, _Known] = {}
        for last in ("config", "sensors"):
            things.link.scope.defer(things.link.client.subscribe(f"{PREFIX}/+/{last}", self._hear))

    def _hear(self, message: BrokerMessage) -> None:
        *_, mac, last = message.topic.split("/")
        known = self._known.get(mac) or _Known()
        before = known.board, known.sensors
        try:
            if mac not in self._known and len(self._known) >= MAX_DEVICES:
                raise vol.Invalid(f"there are already {MAX_DEVICES:,} Tasmota devices")
            payload = payloads.parse(message.payload)
            if last == "sensors":
                known.sensors = payloads.mapping(payload, "sn") if payload else {}
            else:
                known.board = _board(mac, payload) if payload else None
        except vol.Invalid as error:
            self._things.refuse(message.topic, error)
            if last == "config":
                known.board = None
                for key in known.keys:
                    self._things.turn_off(key)
            return
        self._things.pardon(message.topic)
        # While its board is unreadable, its things stay turned off and keep their records.
        is_new = known.board is not None and (known.board, known.sensors) != before
        if is_new or (last == "config" and not payload):
            self._bring_in_step(mac, known)
        self._known[mac] = known
        if not (known.keys or known.sensors):
            del self._known[mac]

    def _bring_in_step(self, mac: str, known: _Known) -> None:
        entries = inventory(known.board, known.sensors) if known.board else ()
        before, known.keys = known.keys, set()
        for entry in itertools.islice(entries, payloads.MAX_COMPONENTS):
            key = f"{PREFIX}/{mac} ({entry.id[:200]})"
            known.keys.add(key)
            try:
                self._things.put(key, entry.kind, entry.kind.schema().announced(entry.settings))
            except (vol.Invalid, TonttuError) as error:
                self._things.refuse(key, error)
        for key in before - known.keys:
            self._things.drop(key)


def _board(mac: str, payload: dict[str, Any]) -> Board:
    board = read_board(payload)
    if board.mac != mac:
        raise vol.Invalid("it is not the one in the topic", ["mac"])
    return board
