"""The registry: floors, areas, labels, devices and integrations."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from tonttu.automation.templates.rendering import current
from tonttu.kernel.records import Area, Device, EntityRecord, Floor, Label
from tonttu.kernel.registry import Registry


def _registry() -> Registry:
    rendering = current.get()
    rendering.reads.registry = True
    return rendering.scope.registry


def _entities(wanted: Callable[[EntityRecord], object]) -> list[str]:
    return [one.entity_id for one in _registry().entities if wanted(one) and not one.disabled]


def _device(key: Any) -> Device | None:
    """By its id, or by one of its entities."""
    record = _registry().entity(str(key))
    return _registry().devices.get(record.device_id if record else str(key))


def _area_holding(key: Any) -> Area | None:
    """The area of an entity or a device."""
    registry, device = _registry(), _device(key)
    return registry.area_of(str(key)) or registry.areas.get(device.area_id if device else None)


def _area(key: Any) -> Area | None:
    areas = _registry().areas
    return areas.get(str(key)) or areas.named(str(key)) or _area_holding(key)


def _floor_holding(key: Any) -> Floor | None:
    area = _area(key)
    return _registry().floors.get(area.floor_id if area else None)


def _label(key: Any) -> Label | None:
    return _registry().labels.get(str(key)) or _registry().labels.named(str(key))


def _field(name: str, find: Callable[[str], object]) -> Callable[[Any], Any]:
    return lambda lookup_value: getattr(find(str(lookup_value)), name, None)


def area_entities(key: Any) -> list[str]:
    registry, area = _registry(), _area(key)
    return _entities(lambda one: registry.area_of(one.entity_id) is area) if area else []


def area_devices(key: Any) -> list[str]:
    area = _area(key)
    return [one.id for one in _registry().devices if area and one.area_id == area.id]


def floor_areas(key: Any) -> list[str]:
    registry = _registry()
    floor = registry.floors.get(str(key)) or registry.floors.named(str(key))
    return [one.id for one in registry.areas if floor and one.floor_id == floor.id]


def floor_entities(key: Any) -> list[str]:
    return [entity_id for area in floor_areas(key) for entity_id in area_entities(area)]


def labels(lookup_value: Any = None) -> list[str]:
    registry, key = _registry(), str(lookup_value)
    if lookup_value is None:
        return [label.id for label in registry.labels]
    holder = registry.entity(key) or registry.devices.get(key) or registry.areas.get(key)
    return list(holder.labels) if holder else []


def _labelled(table: str, field: str) -> Callable[[Any], list[str]]:
    def function(key: Any) -> list[str]:
        label, records = _label(key), getattr(_registry(), table)
        return [getattr(one, field) for one in records if label and label.id in one.labels]

    return function


def device_entities(device_id: Any) -> list[str]:
    return [one.entity_id for one in _registry().entities_of(str(device_id)) if not one.disabled]


def device_id(key: Any) -> str | None:
    """Of an entity, or by its name."""
    if record := _registry().entity(str(key)):
        return record.device_id
    return next((one.id for one in _registry().devices if one.title == str(key)), None)


def device_attr(device_or_entity_id: Any, attr_name: str) -> Any:
    if not isinstance(device_or_entity_id, str):
        raise TypeError("device_attr needs the id of a device or an entity")
    device = _device(device_or_entity_id)
    if device is None:
        return None
    entry = device.integration
    entries = {"config_entries": (entry,), "config_entry_id": entry, "primary_config_entry": entry}
    value = (asdict(device) | entries).get(attr_name)
    return set(value) if isinstance(value, tuple) else value


def is_device_attr(device_or_entity_id: Any, attr_name: str, attr_value: Any) -> bool:
    return bool(device_attr(device_or_entity_id, attr_name) == attr_value)


def entity_name(entity_id: str, *, fallback: bool = False) -> str | None:
    """Without its device's name, unless with `fallback` that is all the name it has."""
    if record := _registry().entity(entity_id):
        device = _device(entity_id) if fallback else None
        return record.name or record.original_name or (device.title if device else None)
    state = current.get().state(entity_id)
    return state.name if state else None


def is_hidden_entity(entity_id: str) -> bool:
    record = _registry().entity(str(entity_id))
    return record is not None and record.hidden


def config_entry_attr(config_entry_id: str, attr_name: str) -> Any:
    """Tonttu has no config entries, so an integration's name stands for its one entry."""
    entry = dict.fromkeys(("domain", "title"), config_entry_id)
    facts = {
        "state": "loaded",
        "source": "user",
        "disabled_by": None,
        "pref_disable_polling": False,
    }
    value = (entry | facts)[attr_name]
    return value if _entities(lambda one: one.integration == config_entry_id) else None


def issues() -> dict[tuple[str, str], dict[str, Any]]:
    """The hub's notices."""
    return {
        (one.source, one.id): {"domain": one.source, "issue_id": one.id, "message": one.message}
        for one in current.get().scope.notices
    }


BOTH = {
    "area_id": _field("id", lambda key: _registry().areas.named(key) or _area_holding(key)),
    "area_name": _field("name", lambda key: _registry().areas.get(key) or _area_holding(key)),
    "area_entities": area_entities,
    "area_devices": area_devices,
    "floor_id": _field("id", lambda key: _registry().floors.named(key) or _floor_holding(key)),
    "floor_name": _field("name", lambda key: _registry().floors.get(key) or _floor_holding(key)),
    "floor_areas": floor_areas,
    "floor_entities": floor_entities,
    "labels": labels,
    "label_id": _field("id", lambda key: _registry().labels.named(key)),
    "label_name": _field("name", lambda key: _registry().labels.get(key)),
    "label_description": _field("description", lambda key: _registry().labels.get(key)),
    "label_areas": _labelled("areas", "id"),
    "label_devices": _labelled("devices", "id"),
    "label_entities": _labelled("entities", "entity_id"),
    "device_entities": device_entities,
    "device_id": device_id,
    "device_name": _field("title", _device),
    "device_attr": device_attr,
    "entity_name": entity_name,
    "integration_entities": lambda name: _entities(lambda one: one.integration == name),
    "config_entry_id": _field("integration", lambda key: _registry().entity(key)),
    "config_entry_attr": config_entry_attr,
    "issue": lambda domain, issue_id: issues().get((domain, issue_id)),
}
FUNCTIONS = {
    "areas": lambda: [area.id for area in _registry().areas],
    "floors": lambda: [floor.id for floor in _registry().floors],
    "is_device_attr": is_device_attr,
    "is_hidden_entity": is_hidden_entity,
    "issues": issues,
}
FILTERS: dict[str, Any] = {}
TESTS = {"is_device_attr": is_device_attr, "is_hidden_entity": is_hidden_entity}
