"""Who listens to which topic, and what the broker has yet to be told of that."""

import asyncio
import itertools
import logging
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from typing import Any

from paho.mqtt.matcher import MQTTMatcher

from tonttu.kernel.spans import Span, current_span
from tonttu.ports.broker import BrokerMessage

from ..topics import has_wildcard
from .session import Session

TOPICS_PER_PACKET = 100
MAX_CATCH_UP_ROUNDS = 100
MAX_REMEMBERED_TOPICS = 100_000
"""For each subscription with a wildcard. Past it, a retained message may be heard again."""
MAX_EXPECTED = 200
"""Of the hub's own messages on their way back. Past it, the oldest comes without its cause."""

_EXACT = 1
"""The subscription id of all topics without a wildcard, which cannot overlap each other."""

_LOG = logging.getLogger(__name__)

Listener = Callable[[BrokerMessage], object]


class _Filter:
    __slots__ = ("id", "qos", "subscriptions", "topic")

    def __init__(self, topic: str, subscription_id: int) -> None:
        self.topic = topic
        self.id = subscription_id
        self.qos = 0
        self.subscriptions: dict[Subscription, None] = {}


class Subscription:
    """Call it to end it."""

    __slots__ = ("_index", "filter", "heard", "listener")

    def __init__(self, index: "Subscriptions", topic_filter: _Filter, listener: Listener) -> None:
        self._index = index
        self.filter = topic_filter
        self.listener = listener
        self.heard: Any = None
        """On this connection: with a wildcard the set of topics heard, and otherwise True."""

    def __call__(self) -> None:
        self._index.remove(self)

    def is_first_on(self, topic: str) -> bool:
        heard = self.heard
        if self.filter.id == _EXACT:
            self.heard = True
            return heard is None
        if heard is None or len(heard) >= MAX_REMEMBERED_TOPICS:
            heard = self.heard = set()
        is_first = topic not in heard
        heard.add(topic)
        return is_first


class Subscriptions:
    """Each new listener makes the broker replay the retained message, which the others skip."""

    def __init__(self) -> None:
        self._filters: dict[str, _Filter] = {}
        self._wildcards: Any = MQTTMatcher()
        self._ids = itertools.count(_EXACT + 1)
        self._session: Session | None = None
        self._changed: dict[str, None] = {}
        self._replays = 0
        self._causes: dict[tuple[str, bytes], deque[Span]] = {}

    def add(self, topic: str, listener: Listener, qos: int) -> Subscription:
        topic_filter = self._filters.get(topic)
        if topic_filter is None:
            is_wild = has_wildcard(topic)
            topic_filter = _Filter(topic, next(self._ids) if is_wild else _EXACT)
            self._filters[topic] = topic_filter
            if is_wild:
                self._wildcards[topic] = topic_filter
        topic_filter.qos = max(topic_filter.qos, qos)
        subscription = Subscription(self, topic_filter, listener)
        topic_filter.subscriptions[subscription] = None
        self._note(topic)
        return subscription

    def remove(self, subscription: Subscription) -> None:
        topic_filter = subscription.filter
        if subscription not in topic_filter.subscriptions:
            return
        del topic_filter.subscriptions[subscription]
        if not topic_filter.subscriptions:
            del self._filters[topic_filter.topic]
            if topic_filter.id != _EXACT:
                del self._wildcards[topic_filter.topic]
            self._note(topic_filter.topic)

    def use(self, session: Session | None) -> None:
        """Subscribe to everything afresh. What is retained may have changed in the meantime."""
        self._session = session
        self._causes.clear()
        self._changed = dict.fromkeys(self._filters if session else ())
        for topic_filter in self._filters.values():
            for subscription in topic_filter.subscriptions:
                subscription.heard = None
        self.flush()

    def flush(self) -> None:
        """Tell the broker of the changes, in as few packets as can be."""
        if not self._changed or (session := self._session) is None:
            return
        changed, self._changed = self._changed, {}
        groups: dict[int | None, list[Any]] = defaultdict(list)
        for topic in changed:
            if wanted := self._filters.get(topic):
                groups[wanted.id].append((topic, wanted.qos))
            else:
                groups[None].append(topic)
        for subscription_id, topics in groups.items():
            for start in range(0, len(topics), TOPICS_PER_PACKET):
                batch = topics[start : start + TOPICS_PER_PACKET]
                if subscription_id is None:
                    session.unsubscribe(batch)
                else:
                    session.subscribe(batch, subscription_id)

    async def catch_up(self, session: Session) -> None:
        """Wait for what is retained, and for what the subscriptions that it leads to bring."""
        for _ in range(MAX_CATCH_UP_ROUNDS):
            self.flush()
            was_subscribing, replays = session.is_subscribing, self._replays
            await session.round_trip()
            if not was_subscribing and replays == self._replays:
                return

    def expect(self, topic: str, payload: bytes) -> None:
        """If a message that the hub sends will come back, it comes with its cause, so that rules
        that set each other off through the broker are seen to."""
        span = current_span.get()
        if span and (topic in self._filters or any(self._wildcards.iter_match(topic))):
            self._causes.setdefault((topic, payload), deque(maxlen=MAX_EXPECTED)).append(span)
            if len(self._causes) > MAX_EXPECTED:
                del self._causes[next(iter(self._causes))]

    def deliver(self, message: BrokerMessage, ids: Sequence[int]) -> None:
        if not self._causes or (key := (message.topic, message.payload)) not in self._causes:
            return self._deliver(message, ids)
        token = current_span.set(self._causes[key].popleft())
        if not self._causes[key]:
            del self._causes[key]
        try:
            return self._deliver(message, ids)
        finally:
            current_span.reset(token)

    def _deliver(self, message: BrokerMessage, ids: Sequence[int]) -> None:
        topic = message.topic
        self._replays += message.retained
        if (exact := self._filters.get(topic)) and (not ids or _EXACT in ids):
            _hand_out(exact, message)
        if ids != (_EXACT,):
            for wild in list(self._wildcards.iter_match(topic)):
                if not ids or wild.id in ids:
                    _hand_out(wild, message)

    def _note(self, topic: str) -> None:
        if self._session is not None:
            if not self._changed:
                asyncio.get_running_loop().call_soon(self.flush)
            self._changed[topic] = None


def _hand_out(topic_filter: _Filter, message: BrokerMessage) -> None:
    subscriptions = topic_filter.subscriptions
    for one in tuple(subscriptions):
        if one in subscriptions and (one.is_first_on(message.topic) or not message.retained):
            try:
                one.listener(message)
            except Exception:
                _LOG.exception("A listener for %s failed", topic_filter.topic)
