"""From entities, devices, areas, floors and labels to the entity ids that they stand for."""

from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from tonttu.kernel.errors import InvalidCall
from tonttu.kernel.names import is_entity_id
from tonttu.kernel.records import EntityRecord
from tonttu.kernel.registry import Registry
from tonttu.kernel.states import States

TARGET_KEYS = ("entity_id", "device_id", "area_id", "floor_id", "label_id")
EXCLUDE = "exclude"


@dataclass(frozen=True, slots=True)
class Target:
    named: tuple[str, ...] = ()
    """Entity ids that were asked for one by one, whether or not they exist."""
    reached: tuple[str, ...] = ()
    """Those that came with a device, area, floor or label, or with `all`."""

    @property
    def entity_ids(self) -> tuple[str, ...]:
        return self.named + self.reached

    def without(self, left_out: Container[str]) -> "Target":
        return Target(
            tuple(one for one in self.named if one not in left_out),
            tuple(one for one in self.reached if one not in left_out),
        )


def resolve(
    data: Mapping[str, Any], states: States, registry: Registry, diagnostic: bool = False
) -> Target:
    """Reads the `TARGET_KEYS` of `data`, less those that stand under `exclude`.

    With `diagnostic`, a device or an area also stands for entities such as a battery's level.
    """
    target = _select(data, states, registry, diagnostic)
    if not (excluded := data.get(EXCLUDE)):
        return target
    if not isinstance(excluded, Mapping):
        raise InvalidCall(f"'{EXCLUDE}' takes the keys of a target, such as entity_id.")
    return target.without({*_select(excluded, states, registry, diagnostic).entity_ids})


def _select(
    data: Mapping[str, Any], states: States, registry: Registry, diagnostic: bool
) -> Target:
    written = [part.strip().lower() for one in _ids(data, "entity_id") for part in one.split(",")]
    if written == ["all"]:
        return Target(reached=tuple(state.entity_id for state in states))
    named: dict[str, None] = {}
    for text in filter(None, written):
        if record := registry.entities.get(text):
            text = record.entity_id
        elif not is_entity_id(text):
            raise InvalidCall(f"'{text[:80]}' is not an entity id, such as light.desk.")
        _add_with_members(text, named, states)
    if not any(key in data for key in TARGET_KEYS[1:]):
        return Target(tuple(named))
    reached = (record.entity_id for record in _reach(data, registry, diagnostic))
    return Target(tuple(named), tuple(one for one in reached if one not in named))


def _ids(data: Mapping[str, Any], key: str) -> list[str]:
    value = data.get(key)
    if value in (None, "none", {}):
        return []
    values = [value] if isinstance(value, str) else value
    if not isinstance(values, list | tuple | set) or not all(isinstance(v, str) for v in values):
        raise InvalidCall(f"'{key}' takes an id or a list of ids.")
    return list(values)


def _add_with_members(entity_id: str, found: dict[str, None], states: States) -> None:
    if entity_id in found:
        return
    found[entity_id] = None
    if entity_id.startswith("group.") and (group := states.get(entity_id)):
        for member in group.attributes.get("entity_id", ()):
            _add_with_members(member, found, states)


def _reach(data: Mapping[str, Any], registry: Registry, diagnostic: bool) -> Iterator[EntityRecord]:
    devices, areas, floors, labels = (set(_ids(data, key)) for key in TARGET_KEYS[1:])
    areas |= {a.id for a in registry.areas if a.floor_id in floors or labels & {*a.labels}}
    records: Iterable[EntityRecord] = registry.entities
    if labels:
        devices |= {device.id for device in registry.devices if labels & {*device.labels}}
    elif not areas:
        records = [record for one in sorted(devices) for record in registry.entities_of(one)]
    for record in records:
        if record.hidden or record.disabled:
            continue
        if labels.intersection(record.labels):
            yield record
        elif record.category is None or diagnostic:  # settings are not what "the kitchen" means
            area = registry.area_of(record.entity_id) if areas else None
            if record.device_id in devices or (area is not None and area.id in areas):
                yield record
