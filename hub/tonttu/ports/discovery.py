"""Finding devices by zeroconf, and following one whose address has changed.

An integration with `instances: keyed` lists its service types in its manifest:

    zeroconf: [_wled._tcp.local.]

and its module has a plain function, which does no I/O:

    def discover(announcement: Announcement) -> Suggestion | None:
        settings = {"host": announcement.host, "service": announcement.name}
        return Suggestion(announcement.properties["mac"], announcement.label, settings)

The module is imported only once something of its type is announced. None, or an exception, means
that the find is of no use. A suggestion waits in the inbox until the owner accepts it, which
writes the settings under the integration's key and reloads.

A find counts as configured already if an instance has its `service`, or has its `host` and no
other `port`. So the schema should use those three names, and take `service` as optional text.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol

from tonttu.kernel.scope import Scope


@dataclass(frozen=True, slots=True)
class Announcement:
    """What a stranger says of itself. None of it is proof of anything."""

    type: str
    """Such as `_wled._tcp.local.`."""
    name: str
    """The whole service name, such as `desk._wled._tcp.local.`."""
    host: str
    """An IP address: IPv4 if it has one."""
    port: int
    hostname: str = ""
    """Such as `desk.local`."""
    properties: Mapping[str, str] = field(default_factory=dict)
    """The TXT record. A key without a value has the empty text."""

    @property
    def label(self) -> str:
        """The name without the type, such as `desk`."""
        return self.name[: -len(self.type) - 1]


@dataclass(frozen=True, slots=True)
class Need:
    """A setting that only the user can give."""

    key: str
    label: str
    secret: bool = False
    """The value goes to `secrets.yaml`, and the setting refers to it."""


@dataclass(frozen=True, slots=True)
class Suggestion:
    id: str
    """The same wherever the device moves, such as its MAC. Ignoring it is remembered by this."""
    title: str
    """For people. The instance's key in the YAML is made from it."""
    settings: Mapping[str, str | int | bool]
    needs: tuple[Need, ...] = ()


class Discovery(Protocol):
    """The `zeroconf` integration provides it. Use `addresses`, which also does without."""

    def announced(self, service: str) -> Announcement | None:
        """What is announced under this service name at present."""


def addresses(scope: Scope, host: str, port: int, service: str | None) -> list[tuple[str, int]]:
    """Where to look for a device, in order. Ask again for each attempt to connect.

    The configured address comes first, and then the one that `service` is announced at, if that
    is another. So an announcement never takes the place of a device that still answers, and an
    instance without a `service` is never moved.

    Anyone can announce any name. Check who answers, at either address, by what the protocol has:
    an encryption key, a MAC. If it has nothing, pass no `service` for a device that has been given
    more rights than the default.
    """
    discovery = scope.find(Discovery)
    found = discovery.announced(service) if discovery and service else None
    moved = [(found.host, found.port)] if found else []
    return list(dict.fromkeys([(host, port), *moved]))
