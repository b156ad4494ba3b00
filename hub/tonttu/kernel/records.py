"""What the registry knows of floors, areas, labels, devices and entities.

These are stored as they stand: a new field needs a default, and none is ever renamed.
"""

from dataclasses import dataclass

Pairs = tuple[tuple[str, str], ...]


@dataclass(frozen=True, slots=True)
class Floor:
    id: str
    name: str
    aliases: tuple[str, ...] = ()
    level: int | None = None
    icon: str | None = None


@dataclass(frozen=True, slots=True)
class Area:
    id: str
    name: str
    floor_id: str | None = None
    aliases: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    icon: str | None = None


@dataclass(frozen=True, slots=True)
class Label:
    id: str
    name: str
    description: str | None = None
    color: str | None = None
    icon: str | None = None


@dataclass(frozen=True, slots=True)
class DeviceInfo:
    """What an integration says of a device. One shared identifier or connection makes two one."""

    identifiers: Pairs = ()
    """Such as `(("mqtt", "0x00158d"),)`."""
    connections: Pairs = ()
    """Such as `(("mac", "02:00:00:00:00:01"),)`."""
    name: str | None = None
    manufacturer: str | None = None
    model: str | None = None
    model_id: str | None = None
    sw_version: str | None = None
    hw_version: str | None = None
    serial_number: str | None = None
    configuration_url: str | None = None
    suggested_area: str | None = None
    via: tuple[str, str] | None = None
    """An identifier of the bridge that it is reached through."""


@dataclass(frozen=True, slots=True)
class Device:
    id: str
    integration: str
    identifiers: Pairs = ()
    connections: Pairs = ()
    name: str | None = None
    manufacturer: str | None = None
    model: str | None = None
    model_id: str | None = None
    sw_version: str | None = None
    hw_version: str | None = None
    serial_number: str | None = None
    configuration_url: str | None = None
    via_device_id: str | None = None
    name_by_user: str | None = None
    area_id: str | None = None
    labels: tuple[str, ...] = ()

    @property
    def title(self) -> str | None:
        return self.name_by_user or self.name


@dataclass(frozen=True, slots=True)
class EntityRecord:
    id: str
    """Stays the same when the entity id is changed."""
    entity_id: str
    integration: str
    unique_id: str | None = None
    """Without one, the record is not stored and goes when its entity does."""
    original_name: str | None = None
    device_id: str | None = None
    category: str | None = None
    name: str | None = None
    """The user's name for it, which replaces the device's and the entity's own."""
    area_id: str | None = None
    labels: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    icon: str | None = None
    disabled: bool = False
    hidden: bool = False
    exposed: bool | None = None
    """Whether voice and the agent see it. None leaves that to the default."""
