"""The heart of the broker: who is seated, what they subscribe to, and where a message goes."""

import secrets
import time
from collections.abc import Iterable, Mapping
from typing import Any

import orjson
from paho.mqtt.matcher import MQTTMatcher

from .logins import CONTROL_TOPIC, HUB, Login, Rights
from .packets import Hello, Message, Reason
from .retained import Retained, Warn
from .seats import Seat, Wish

MAX_SEATS = 2000
MAX_SUBSCRIPTIONS = 200_000
MAX_SECONDS_AWAY = 24 * 3600


class Exchange:
    def __init__(self, retained: Retained, warn: Warn) -> None:
        self.warn = warn
        self._retained = retained
        self._rights: dict[str, Rights] = {}
        self._seats: dict[tuple[str, str], Seat] = {}
        self._subscribers: Any = MQTTMatcher()
        """For each filter, the wishes of its subscribers by seat."""
        self._subscription_count = 0

    def use_logins(self, stored: Iterable[Mapping[str, Any]]) -> None:
        """Whoever came by a login that is gone or has changed is sent away."""
        before, self._rights = self._rights, {}
        for login in (Login(**fields) for fields in stored):
            old = before.get(login.name)
            self._rights[login.name] = old if old and old.login == login else Rights(login)
        for seat in list(self._seats.values()):
            if self._rights.get(seat.rights.login.name) is not seat.rights:
                self._drop(seat)

    def admit(self, hello: Hello) -> tuple[Seat, bool] | Reason:
        """The client's seat and whether it had it before, or why it gets none."""
        rights = self._rights.get(hello.username)
        if rights is None or not rights.has_password(hello.password):
            return Reason.BAD_LOGIN
        seat = Seat(hello.client_id or secrets.token_hex(11), rights)
        if (old := self._seats.get(seat.key)) and old.visit:
            old.visit.discard()
        if old := self._seats.get(seat.key):
            if not hello.is_clean:
                return old, True
            self._drop(old)
        if len(self._seats) >= MAX_SEATS and hello.username != HUB:
            return Reason.OVER_QUOTA
        self._seats[seat.key] = seat
        return seat, False

    def leave(self, seat: Seat, keep_seconds: float) -> None:
        seat.vacate()
        seat.kept_until = time.monotonic() + min(keep_seconds, MAX_SECONDS_AWAY)
        if not keep_seconds:
            self._drop(seat)

    def drop_abandoned(self) -> None:
        now = time.monotonic()
        for seat in list(self._seats.values()):
            if seat.visit is None and seat.kept_until < now:
                self._drop(seat)

    def _drop(self, seat: Seat) -> None:
        if seat.visit:
            seat.visit.discard()
        self._seats.pop(seat.key, None)
        for topic_filter in list(seat.filters):
            self.unsubscribe(seat, topic_filter)

    def subscribe(self, seat: Seat, topic_filter: str, wish: Wish) -> bool:
        """Any filter is taken, if there is room. A login's limits apply to each message."""
        if topic_filter not in seat.filters:
            if self._subscription_count >= MAX_SUBSCRIPTIONS:
                return False
            seat.filters.add(topic_filter)
            self._subscription_count += 1
        try:
            self._subscribers[topic_filter][seat] = wish
        except KeyError:
            self._subscribers[topic_filter] = {seat: wish}
        return True

    def unsubscribe(self, seat: Seat, topic_filter: str) -> None:
        if topic_filter in seat.filters:
            seat.filters.remove(topic_filter)
            self._subscription_count -= 1
            wishes = self._subscribers[topic_filter]
            del wishes[seat]
            if not wishes:
                del self._subscribers[topic_filter]

    def replay(self, seat: Seat, topic_filter: str, qos: int) -> None:
        for message in self._retained.matching(topic_filter):
            seat.offer(message, qos, retain=True)

    def publish(self, sender: Seat, message: Message) -> Reason:
        topic, name = message.topic, sender.rights.login.name
        if topic == CONTROL_TOPIC and name == HUB:
            self.use_logins(orjson.loads(message.payload))
            return Reason.SUCCESS
        if topic == CONTROL_TOPIC or not sender.rights.may_publish(topic):
            cause = f"The MQTT login '{name}' published to {topic}, which is not among its topics."
            self.warn(f"denied:{name}", cause, "If it should, give it a login with that topic.")
            return Reason.NOT_ALLOWED
        if message.retain:
            self._retained.put(message)
        receivers: dict[Seat, Wish] = {}  # one copy each, however their filters overlap
        for wishes in self._subscribers.iter_match(topic):
            for seat, wish in wishes.items():
                if not (wish.skips_own and seat is sender):
                    receivers[seat] = max(wish, receivers.get(seat, wish))
        for seat, wish in receivers.items():
            seat.offer(message, wish.qos, message.retain and wish.keeps_retain)
        return Reason.SUCCESS
