"""The topics on which devices say that they are online. Many entities listen to one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from tonttu.automation.templates import Template, template
from tonttu.integration import values
from tonttu.ports.broker import BrokerMessage

from ..topics import topic_filter
from .options import Config, Option, Options, required

if TYPE_CHECKING:
    from .base import MqttEntity
    from .link import Link


class Beacon(NamedTuple):
    topic: str
    online: str
    offline: str
    template: Template | None = None
    encoding: str = "utf-8"


_PAYLOADS = {"payload_available": "online", "payload_not_available": "offline"}
_ITEM = Options({"topic": required(topic_filter), "value_template": template, **_PAYLOADS})


def _beacon(config: Config, topic: str, template_key: str) -> Beacon:
    online, offline = config["payload_available"], config["payload_not_available"]
    return Beacon(config[topic], online, offline, config[template_key])


def _beacons(value: Any) -> list[Beacon]:
    items = map(_ITEM.announced, values.as_list(value))
    return [_beacon(item, "topic", "value_template") for item in items]


AVAILABILITY = {
    "availability": _beacons,
    "availability_mode": Option(values.one_of(("all", "any", "latest")), "latest"),
    "availability_topic": topic_filter,
    "availability_template": template,
    **_PAYLOADS,
}


class Signal:
    """What one beacon last said, and the entities that go by it."""

    __slots__ = ("_beacon", "_entities", "_link", "_unsubscribe", "heard", "is_online")

    def __init__(self, link: Link, beacon: Beacon, qos: int) -> None:
        self._link = link
        self._beacon = beacon
        self._entities: dict[MqttEntity, None] = {}
        self._unsubscribe = link.client.subscribe(beacon.topic, self._hear, qos)
        self.is_online = False
        self.heard = 0

    def leave(self, entity: MqttEntity) -> None:
        self._entities.pop(entity, None)
        if not self._entities:
            self._unsubscribe()
            del self._link.signals[self._beacon]

    def _hear(self, message: BrokerMessage) -> None:
        beacon = self._beacon
        text = self._link.read(message, beacon.template, beacon.encoding, strict=False)
        if text in (beacon.online, beacon.offline):
            self.is_online, self.heard = text == beacon.online, next(self._link.order)
            for entity in list(self._entities):
                entity.check_availability()


def join_signals(entity: MqttEntity) -> tuple[Signal, ...]:
    link, config = entity.link, entity.config
    beacons = config.get("availability", ())
    if "availability_topic" in config:
        beacons = [_beacon(config, "availability_topic", "availability_template")]
    joined = {}
    for beacon in beacons:
        beacon = beacon._replace(encoding=config["encoding"])
        if beacon not in link.signals:
            link.signals[beacon] = Signal(link, beacon, config["qos"])
        signal = joined[beacon] = link.signals[beacon]
        signal._entities[entity] = None
    return tuple(joined.values())


def are_online(signals: Sequence[Signal], mode: str) -> bool:
    if mode == "latest":
        return max(signals, key=lambda signal: signal.heard).is_online
    return (all if mode == "all" else any)(signal.is_online for signal in signals)
