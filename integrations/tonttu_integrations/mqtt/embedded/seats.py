"""What the broker keeps for one client, and MQTT calls a session. It may outlast a connection."""

from __future__ import annotations

import itertools
from collections import deque
from typing import TYPE_CHECKING, NamedTuple

from . import retained
from .logins import Rights
from .packets import Message

if TYPE_CHECKING:
    from .visit import Visit

MAX_WAITING = retained.MAX_MESSAGES + 50_000
MAX_WAITING_BYTES = retained.MAX_BYTES + (32 << 20)
"""Room for all that is retained. A client that falls further behind is disconnected."""
MAX_WAITING_WHILE_AWAY = 1000
"""Past it, the oldest message goes."""


class Wish(NamedTuple):
    """The options of one subscription."""

    qos: int
    skips_own: bool = False
    keeps_retain: bool = False


class Delivery(NamedTuple):
    message: Message
    qos: int
    retain: bool
    repeated_id: int = 0
    """The packet id under which it was sent on an earlier connection."""


class Seat:
    def __init__(self, client_id: str, rights: Rights) -> None:
        self.key = rights.login.name, client_id
        """With the login in it, a client cannot push out another login's by taking its id."""
        self.rights = rights
        self.visit: Visit | None = None
        self.kept_until = 0.0
        self.filters: set[str] = set()
        self.unreleased: set[int] = set()
        """The ids of its QoS 2 messages that were passed on, and must not be again."""
        self.unacknowledged: dict[int, Delivery] = {}
        self._waiting: deque[Delivery] = deque()
        self._waiting_bytes = 0
        self._last_id = 0

    def offer(self, message: Message, qos: int, retain: bool) -> None:
        visit, qos = self.visit, min(qos, message.qos)
        if not ((visit or qos) and self.rights.may_hear(message.topic)):
            return
        self._waiting.append(Delivery(message, qos, retain))
        self._waiting_bytes += message.size
        if visit is None:
            self._trim()
        elif len(self._waiting) > MAX_WAITING or self._waiting_bytes > MAX_WAITING_BYTES:
            visit.send_away("it does not keep up with its messages")
        else:
            visit.wake()

    def take(self, window: int) -> tuple[Delivery, int] | None:
        """The next to send and its packet id, unless that would leave over `window` unanswered."""
        if not self._waiting or (self._waiting[0].qos and len(self.unacknowledged) >= window):
            return None
        delivery = self._pop()
        if not delivery.qos:
            return delivery, 0
        packet_id = delivery.repeated_id or self._free_id()
        self.unacknowledged[packet_id] = delivery
        return delivery, packet_id

    def vacate(self) -> None:
        """What was not acknowledged is sent again first, if the client comes back."""
        self.visit = None
        again = (one._replace(repeated_id=key) for key, one in self.unacknowledged.items())
        self._waiting = deque(one for one in itertools.chain(again, self._waiting) if one.qos)
        self._waiting_bytes = sum(one.message.size for one in self._waiting)
        self.unacknowledged = {}
        self._trim()

    def _trim(self) -> None:
        while (
            len(self._waiting) > MAX_WAITING_WHILE_AWAY or self._waiting_bytes > retained.MAX_BYTES
        ):
            self._pop()

    def _pop(self) -> Delivery:
        delivery = self._waiting.popleft()
        self._waiting_bytes -= delivery.message.size
        return delivery

    def _free_id(self) -> int:
        while True:
            self._last_id = self._last_id % 0xFFFF + 1
            if self._last_id not in self.unacknowledged:
                return self._last_id
