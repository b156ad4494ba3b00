"""What devices announce that is no entity: a remote's buttons, and tag readers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar

from tonttu.automation.templates import template
from tonttu.integration import Undo, values
from tonttu.ports.broker import BrokerMessage

from .entities.base import TRANSPORT
from .entities.devices import device
from .entities.link import Fire, Link
from .entities.options import Config, Options, required
from .topics import topic_filter


@dataclass(frozen=True, slots=True)
class Triggers:
    """The `DeviceTriggers` port."""

    link: Link
    domain: str

    def attach(self, config: Mapping[str, Any], fire: Fire) -> Undo:
        key = tuple(str(config.get(part)) for part in ("device_id", "type", "subtype"))
        attached, token = self.link.attached.setdefault(key, {}), object()
        attached[token] = fire

        def undo() -> None:
            if attached.pop(token, None) is not None and not attached:
                del self.link.attached[key]

        return undo


class Listener(ABC):
    OPTIONS: ClassVar[Mapping[str, Any]]
    HEARS_RETAINED = False
    """What is retained happened some time ago, and must not happen again."""

    def __init__(self, link: Link, config: Config) -> None:
        self.link = link
        self.config = config
        self.device_id: str | None = None
        self._unsubscribe: Callable[[], object] = lambda: None

    @classmethod
    @cache
    def schema(cls) -> Options:
        shared = {"topic": required(topic_filter), "value_template": values.or_none(template)}
        return Options({**TRANSPORT, **shared, **cls.OPTIONS})

    def join(self) -> None:
        link, config = self.link, self.config
        self.device_id = config["device"] and config["device"].register(link.scope)
        link.held[self.device_id] += 1
        self._unsubscribe = link.scope.defer(
            link.client.subscribe(config["topic"], self._hear, config["qos"])
        )

    def update(self, config: Config) -> None:
        device_id = self.device_id
        self.leave()
        self.config = config
        self.join()
        self.link.drop_if_unused(device_id)

    def turn_unusable(self) -> None:
        self._unsubscribe()

    def leave(self) -> None:
        self._unsubscribe()
        self.link.held[self.device_id] -= 1

    def remove(self) -> None:
        self.leave()
        self.link.drop_if_unused(self.device_id)

    def _hear(self, message: BrokerMessage) -> None:
        if self.HEARS_RETAINED or not message.retained:
            self.take(message)

    def text_of(self, message: BrokerMessage) -> str | None:
        config = self.config
        return self.link.read(message, config["value_template"], config["encoding"], strict=True)

    @abstractmethod
    def take(self, message: BrokerMessage) -> None: ...


class DeviceTrigger(Listener):
    OPTIONS = {
        "device": required(device),
        "payload": values.or_none(values.string),
        **dict.fromkeys(("automation_type", "type", "subtype"), required(values.string)),
    }

    def take(self, message: BrokerMessage) -> None:
        config = self.config
        attached = self.link.attached.get((self.device_id, config["type"], config["subtype"]))
        if not attached or (config["payload"] and config["payload"] != self.text_of(message)):
            return
        payload = message.payload.decode(errors="replace")
        facts = {"topic": message.topic, "payload": payload, "qos": message.qos}
        facts["description"] = f"mqtt topic {message.topic}"
        if "value_json" in (variables := self.link.variables(message.payload, "")):
            facts["payload_json"] = variables["value_json"]
        for fire in list(attached.values()):
            fire({"platform": "mqtt", **facts})


class TagReader(Listener):
    OPTIONS = {"device": device}

    def take(self, message: BrokerMessage) -> None:
        if tag_id := (self.text_of(message) or "").strip():
            scan = {"tag_id": tag_id, "name": None, "device_id": self.device_id}
            self.link.scope.events.fire("tag_scanned", scan)
