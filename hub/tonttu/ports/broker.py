"""MQTT, for those who use it without owning the connection."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from tonttu.kernel.clock import Undo


@dataclass(frozen=True, slots=True)
class BrokerMessage:
    topic: str
    payload: bytes
    qos: int = 0
    retained: bool = False
    """The broker replayed it to a new subscription: it is not news."""


class Broker(Protocol):
    def subscribe(
        self, topic: str, listener: Callable[[BrokerMessage], object], qos: int = 0
    ) -> Undo:
        """The topic may hold wildcards. The subscription outlasts reconnects."""

    async def publish(
        self, topic: str, payload: str | bytes, qos: int = 0, retain: bool = False
    ) -> None:
        """Raises `ActionError` while there is no connection."""


class DeviceTriggers(Protocol):
    """An integration's `trigger: device` triggers, such as the buttons of an MQTT remote."""

    @property
    def domain(self) -> str: ...

    def attach(
        self, config: Mapping[str, Any], fire: Callable[[Mapping[str, Any]], object]
    ) -> Undo:
        """`config` has `device_id`, `type` and `subtype`; the device may be discovered later.

        `fire` takes what the `trigger` variable should hold, such as `topic` and `payload`.
        """
