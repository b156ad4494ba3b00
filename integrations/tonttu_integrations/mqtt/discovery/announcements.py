"""Listens under the discovery prefix. It never publishes there, for another hub may listen too."""

import re
from typing import Any

import voluptuous as vol

from tonttu.integration import TonttuError
from tonttu.ports.broker import BrokerMessage

from ..platforms import PLATFORMS, platform
from ..triggers import DeviceTrigger, TagReader
from . import payloads
from .things import Things

_IDS = re.compile(r"[\w/-]+", re.ASCII)
_NOT_ENTITIES: dict[str, Any] = {"device_automation": DeviceTrigger, "tag": TagReader}
_UNSUPPORTED = ("infrared",)
_KNOWN = frozenset((*PLATFORMS, *_NOT_ENTITIES, *_UNSUPPORTED, "device"))


class Announcements:
    def __init__(self, things: Things, prefix: str) -> None:
        self._things = things
        self._scope = things.link.scope
        self._start = len(prefix) + 1
        self._taken: dict[str, int] = {}
        """A hash of each announcement in force. Devices repeat them whenever they connect."""
        self._parts: dict[str, set[str]] = {}
        """The keys of the things in each device-based announcement."""
        for levels in ("+/+", "+/+/+"):
            self._scope.defer(things.link.client.subscribe(f"{prefix}/{levels}/config", self._hear))

    def _hear(self, message: BrokerMessage) -> None:
        topic, digest = message.topic, hash(message.payload)
        domain, _, ids = topic[self._start :].partition("/")
        if domain not in _KNOWN or self._taken.get(topic) == digest:
            return
        self._taken.pop(topic, None)
        try:
            payload = payloads.parse(message.payload)
            if not payload or payload.get("migrate_discovery") or payload.get("migr_discvry"):
                # One that migrates comes back under another topic, with the same id and edits.
                for key in (topic, *self._parts.pop(topic, ())):
                    self._things.drop(key, for_good=not payload)
                return
            if not _IDS.fullmatch(ids):
                raise vol.Invalid("its topic can hold only letters, digits, '_' and '-'")
            if domain != "device":
                self._put(topic, domain, payloads.single(payload))
            elif not self._take_device(topic, payloads.components(payload)):
                return
        except (vol.Invalid, TonttuError) as error:
            for key in self._parts.get(topic, ()):
                self._things.turn_off(key)
            self._things.refuse(topic, error)
        else:
            self._taken[topic] = digest

    def _take_device(self, topic: str, components: dict[str, Any]) -> bool:
        """Whether all of it was taken."""
        self._things.pardon(topic)
        is_whole = True
        for component_id, component in components.items():
            key = f"{topic} ({component_id[:200]})"
            self._parts.setdefault(topic, set()).add(key)
            try:
                self._take_component(key, component)
            except (vol.Invalid, TonttuError) as error:
                self._things.refuse(key, error)
                is_whole = False
        return is_whole

    def _take_component(self, key: str, component: Any) -> None:
        domain = component.get("platform") if isinstance(component, dict) else None
        if not isinstance(domain, str):
            raise vol.Invalid("required key not provided", ["platform"])
        if len(component) == 1:
            self._things.drop(key)
        elif domain in PLATFORMS and "unique_id" not in component:
            raise vol.Invalid("required key not provided", ["unique_id"])
        else:
            self._put(key, domain, component)

    def _put(self, key: str, domain: str, payload: dict[str, Any]) -> None:
        kind = platform(domain, payload) if domain in PLATFORMS else _NOT_ENTITIES.get(domain)
        if kind is None:
            raise vol.Invalid(f"Tonttu has no platform '{domain[:80]}'")
        self._things.put(key, kind, kind.schema().announced(payload))
