"""The base of every platform: its life, its common settings, and how it sends a command."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any, ClassVar

import voluptuous as vol

from tonttu.automation.templates import LiveState, Template, template
from tonttu.integration import Entity, InvalidCall, Undo, values
from tonttu.ports.broker import BrokerMessage

from ..publish import as_bytes_if_literal, expiry_seconds
from ..topics import qos, topic_filter, topic_name
from .availability import AVAILABILITY, Signal, are_online, join_signals
from .classes import CLASSES, class_title
from .devices import device
from .link import Link
from .options import Config, Option, Options, any_case_of, apart, required, strings
from .reading import Ear, Reading, reads, require_object

MAX_ATTRIBUTES_LENGTH = 256 * 1024

_NOT_ATTRIBUTES = (
    *("assumed_state", "available", "device_class", "device_info", "entity_category", "entity_id"),
    *("entity_picture", "entity_registry_enabled_default", "extra_state_attributes", "icon"),
    *("force_update", "friendly_name", "group_entities", "should_poll", "state", "unique_id"),
    *("supported_features", "unit_of_measurement"),
)
_OWN_VARIABLE = re.compile(r"\b(this|entity_id|name|position_(open|closed)|tilt_m(in|ax))\b")


def encoding(value: Any) -> str:
    """Empty means that templates get the bytes."""
    name = values.string("" if value is None else value)
    try:
        "a".encode(name or "utf-8")
    except (LookupError, ValueError):
        raise vol.Invalid(f"'{name[:40]}' is not a text encoding") from None
    return name


def _icon(value: Any) -> str:
    if ":" not in (icon := values.string(value)):
        raise vol.Invalid("expected an icon, such as mdi:lamp")
    return icon


TRANSPORT = {"qos": Option(qos, 0), "encoding": Option(encoding, "utf-8")}


class MqttEntity(Entity):
    """A platform declares its settings in tables, and its state topics as `Reading`s."""

    DEFAULT_NAME: ClassVar[str | None] = None
    OPTIONS: ClassVar[Mapping[str, Any]] = {
        **AVAILABILITY,
        **TRANSPORT,
        "name": values.or_none(values.string),
        "unique_id": values.string,
        "default_entity_id": values.string,
        "device": device,
        "origin": lambda _: None,
        "icon": _icon,
        "entity_picture": values.url,
        "entity_category": values.one_of(("config", "diagnostic")),
        "enabled_by_default": True,
        "visible_by_default": True,
        "group": strings,
        "retain": False,
        "message_expiry_interval": expiry_seconds,
    }
    """See `Options`. A subclass's table adds to those of its bases, as does `COMMANDS`."""
    COMMANDS: ClassVar[Mapping[str, str | None]] = {}
    """The key of each topic that it publishes to, with the key of that one's template."""
    REQUIRED: ClassVar[tuple[str, ...]] = ()
    NOT_ATTRIBUTES: ClassVar[tuple[str, ...]] = ()
    """What JSON attributes may not replace, beside what its domain declares."""

    has_own_variables = False
    """Whether a template uses more than the message, which entities can otherwise share."""
    is_expired = False
    _extra: Mapping[str, Any] | None = None
    _signals: tuple[Signal, ...] = ()
    _subscriptions: tuple[Undo, ...] = ()
    _is_off = False
    _has_complained = False

    def __init__(self, link: Link, config: Config) -> None:
        self.link = link
        self.config = config

    # Its settings

    @classmethod
    @cache
    def schema(cls) -> Options:
        declared: dict[str, Any] = {}
        for reading in cls._readings():
            declared |= {reading.topic: topic_filter, reading.template or "": template}
        for topic, template_key in cls._table("COMMANDS").items():
            declared |= {topic: topic_name, template_key or "": template}
        if cls.domain in CLASSES:
            declared["device_class"] = any_case_of(CLASSES[cls.domain])
        declared |= cls._table("OPTIONS") | {key: required(declared[key]) for key in cls.REQUIRED}
        declared.pop("", None)
        return Options(declared, cls.check)

    @classmethod
    @cache
    def _table(cls, name: str) -> dict[str, Any]:
        return {k: v for base in cls.__mro__[::-1] for k, v in vars(base).get(name, {}).items()}

    @classmethod
    @cache
    def _readings(cls) -> tuple[Reading, ...]:
        members = {k: v for base in cls.__mro__[::-1] for k, v in vars(base).items()}
        return tuple(one for one in members.values() if isinstance(one, Reading))

    @classmethod
    def check(cls, config: Config) -> None:
        """Raise `vol.Invalid` for settings that do not go together."""
        apart(config, "availability", "availability_topic")

    def configure(self) -> None:
        """Set the fields that follow from the settings. A state already known stays."""

    def _configure(self) -> None:
        config = self.config
        self.unique_id = config.get("unique_id")
        self.device_class = config["device_class"]
        if "name" in config:
            self.name = config["name"]
        else:
            self.name = class_title(self.domain, self.device_class) or self.DEFAULT_NAME
        self.suggested_id = config.get("default_entity_id", "").split(".", 1)[-1] or None
        self.icon, self.category = config.get("icon"), config.get("entity_category")
        self.enabled_by_default = config.get("enabled_by_default", True)
        self.visible_by_default = config.get("visible_by_default", True)
        self.device = None
        if "device" in config and self.unique_id is not None:
            config["device"].prepare(self.link.scope)
            self.device = config["device"].info
        self.has_own_variables = any(
            type(one) is Template and _uses_own_variables(one.source) for one in config.values()
        )
        self.configure()

    # Its life

    def join(self) -> None:
        """Raises `BadSetting` if another entity has its unique id."""
        link = self.link
        self._configure()
        link.entities[self] = link.scope.entities.add(link.scope.domain, self)
        self._refresh_groups()

    def update(self, config: Config) -> None:
        """Take new settings that have the same unique id."""
        device_id = self._device_id
        self._stop_listening(keep_signals=True)
        self.config, self._is_off = config, False
        self._configure()
        if self._kernel is not None:
            self._listen()
        self.link.scope.entities.revise(self)
        if device_id != self._device_id:
            self.link.drop_if_unused(device_id)

    def turn_unusable(self) -> None:
        """Its settings have become wrong. It is unavailable until the next `update`."""
        self._is_off = True
        self._stop_listening()
        self.check_availability()

    def leave(self) -> None:
        """Leave the hub, but not the registry."""
        self._stop_listening()
        self.link.entities.pop(self)()

    def remove(self) -> None:
        """Leave for good."""
        device_id = self._device_id
        self.leave()
        self.link.memory.remove(self.memory_key)
        self.link.scope.entities.forget(self.entity_id)
        self.link.drop_if_unused(device_id)
        self._refresh_groups()

    def added(self) -> None:
        super().added()
        if self.assumed_state:
            vars(self).update(self.link.memory.get(self.memory_key, {}).get("assumed", ()))
        self._stop_listening(keep_signals=True)  # it is added again when it is enabled again
        if not self._is_off:
            self._listen()

    @property
    def memory_key(self) -> str:
        return self.entity_id if self.unique_id is None else f"{self.domain}:{self.unique_id}"

    @property
    def _device_id(self) -> str | None:
        record = self.link.scope.registry.entity(self.entity_id)
        return record.device_id if record else None

    def _refresh_groups(self) -> None:
        for group in self.link.groups.get(self.unique_id or "", ()):
            group.refresh()

    # What it hears

    def _listen(self) -> None:
        config, client = self.config, self.link.client
        before, self._signals = self._signals, join_signals(self)
        for signal in before:
            if signal not in self._signals:
                signal.leave(self)
        self.available = self._is_available()
        topics: dict[str, tuple[Reading, ...]] = {}
        for reading in self._readings():
            topic = config.get(reading.topic)
            if topic and (not reading.optional or reading.template in config):
                topics[topic] = (*topics.get(topic, ()), reading)
        self._subscriptions = tuple(
            client.subscribe(topic, Ear(self, readings), config["qos"])
            for topic, readings in topics.items()
        )
        for member in config.get("group", ()):
            self.link.groups.setdefault(member, set()).add(self)

    def _stop_listening(self, keep_signals: bool = False) -> None:
        for unsubscribe in self._subscriptions:
            unsubscribe()
        self._subscriptions = ()
        for member in self.config.get("group", ()):
            self.link.groups.get(member, set()).discard(self)
        if not keep_signals:
            for signal in self._signals:
                signal.leave(self)
            self._signals = ()

    def _is_available(self) -> bool:
        if self._is_off or self.is_expired or not self.link.client.is_connected:
            return False
        return not self._signals or are_online(self._signals, self.config["availability_mode"])

    @property
    def outage(self) -> str | None:
        client = self.link.client
        return None if client.is_connected else client.trouble

    def check_availability(self) -> None:
        if self.available != (available := self._is_available()):
            self.available = available
            self.write()

    @reads("json_attributes_topic", "json_attributes_template")
    def _read_attributes(self, text: str) -> None:
        if len(text) > MAX_ATTRIBUTES_LENGTH:
            raise ValueError(f"attributes can have {MAX_ATTRIBUTES_LENGTH >> 10} KiB at most")
        kept_out = self._kept_out()
        self.take_attributes({k: v for k, v in require_object(text).items() if k not in kept_out})

    def take_attributes(self, attributes: dict[str, Any]) -> None:
        self._extra = attributes

    @classmethod
    @cache
    def _kept_out(cls) -> frozenset[str]:
        declared = (*cls._table("FIXED"), *cls._table("CHANGING"))
        return frozenset((*_NOT_ATTRIBUTES, *cls.NOT_ATTRIBUTES, *declared))

    def attributes(self) -> Any:
        own = super().attributes()
        return {**(own or {}), **self._extra} if self._extra else own

    def capabilities(self) -> Any:
        shown = {**(super().capabilities() or {}), "entity_picture": self.config["entity_picture"]}
        if "group" in self.config:
            find, domain = self.kernel.registry.entities.find, self.link.scope.domain
            members = (find((domain, self.domain, one)) for one in self.config["group"])
            shown["group_entities"] = [one.entity_id for one in members if one]
        return shown

    def variables(self) -> dict[str, Any]:
        return {"entity_id": self.entity_id, "name": self.name, "this": LiveState(self.entity_id)}

    def complain(self, message: BrokerMessage, error: Exception) -> None:
        if not self._has_complained:  # a device may send the same nonsense ten times a second
            self._has_complained = True
            cause = f"it has no {error}" if isinstance(error, KeyError) else str(error)[:200]
            payload = message.payload[:80].decode(errors="replace")
            self.link.scope.log.warning(
                "%s cannot use %r from %s: %s", self.entity_id, payload, message.topic, cause
            )

    # What it says

    async def send(self, topic: str, value: Any, /, **variables: Any) -> None:
        """Publish `value` through its template. `topic` is a key of `COMMANDS`."""
        await self.publish(topic, self.fill(self._table("COMMANDS")[topic], value, variables))

    def fill(self, template_key: str | None, value: Any, variables: Mapping[str, Any]) -> Any:
        if template_key is None or template_key not in self.config:
            return value
        variables = {**self.variables(), "value": value, **variables}
        return as_bytes_if_literal(self.config[template_key].text(self.link.scope, variables))

    async def publish(self, topic: str, payload: Any) -> None:
        config = self.config
        if topic not in config:
            raise InvalidCall(f"{self.entity_id} has no '{topic}' to send that to.")
        if not isinstance(payload, bytes):
            text = "" if payload is None else str(payload)
            payload = text.encode(config["encoding"] or "utf-8", errors="replace")
        expiry = config["message_expiry_interval"]
        await self.link.client.publish(
            config[topic], payload, config["qos"], config["retain"], expiry
        )

    def is_blind(self, state_topic: str) -> bool:
        """Whether it has to take a command's effect on trust."""
        return bool(self.config["optimistic"]) or state_topic not in self.config

    def assume(self, state_topic: str | None, /, **fields: Any) -> None:
        """Take these fields as set, unless the device is going to report them on `state_topic`."""
        if state_topic is not None and not self.is_blind(state_topic):
            return
        for field, value in fields.items():
            setattr(self, field, value)
        if self.assumed_state:  # nothing else will tell after a restart
            assumed = self.link.memory.get(self.memory_key, {}).get("assumed", {})
            self.link.memory.put(self.memory_key, {"assumed": assumed | fields})
        self.write()


@lru_cache(maxsize=1024)
def _uses_own_variables(source: str) -> bool:
    return _OWN_VARIABLE.search(source) is not None


class Commanded(MqttEntity):
    """One that takes commands on one topic, and may report on another."""

    OPTIONS = {"optimistic": False}
    COMMANDS: ClassVar[Mapping[str, str | None]] = {"command_topic": "command_template"}
    REQUIRED: ClassVar[tuple[str, ...]] = ("command_topic",)

    def configure(self) -> None:
        self.assumed_state = self.is_blind("state_topic")
