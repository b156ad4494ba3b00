"""Putting a data set's home into a hub, for as long as a scope lasts."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from tonttu.evaluation.dataset import Fields, Layout
from tonttu.evaluation.devices import Simulated, simulate
from tonttu.kernel.records import Area, Device
from tonttu.kernel.scope import Scope

_CONSTANT = re.compile(r"[\w.]+\.[A-Z]\w+\.([A-Z0-9_]+)")
_OUR_NAMES = {
    "native_unit_of_measurement": "unit_of_measurement",
    "target_temperature": "temperature",
    "current_valve_position": "current_position",
    "current_direction": "direction",
}


def furnish(scope: Scope, layout: Layout, *overlays: Mapping[str, Fields]) -> None:
    """Each overlay gives some entities another state or other attributes."""
    registry = scope.registry
    for area in layout.areas:
        floor_id = registry.floors.ensure(area["floor"]).id if "floor" in area else None
        name, aliases = area.get("name", area["id"]), tuple(area["aliases"])
        registry.areas.put(Area(area["id"], name, floor_id, aliases), synced=False)
    for device in layout.devices:
        record = Device(device["id"], scope.domain, area_id=device.get("area"))
        registry.devices.put(record, synced=False)
    scope.defer(partial(_clear, scope))
    for entity in layout.entities:
        standings = [entity, *(one[entity["id"]] for one in overlays if entity["id"] in one)]
        _add(scope, entity, standings)


def _clear(scope: Scope) -> None:
    for table in (scope.registry.devices, scope.registry.areas, scope.registry.floors):
        for record in table:
            table.remove(record.id)


def _add(scope: Scope, entity: Fields, standings: list[Fields]) -> None:
    registry, simulated = scope.registry, simulate(scope, entity["id"])
    for standing in standings:
        simulated.adopt(plain(standing.get("state")), _fields(simulated, standing["attributes"]))
    device = registry.devices.get(entity.get("device"))
    simulated.name = entity.get("name")
    simulated.area = entity.get("area") or (device.area_id if device else None)
    simulated.available = standings[-1].get("state") != "unavailable"
    scope.add_entity(simulated)
    if record := registry.entity(simulated.entity_id):
        registry.entities.put(replace(record, aliases=tuple(entity["aliases"])), synced=False)


def plain(value: Any) -> Any:
    """`cover.CoverDeviceClass.GARAGE` is `garage`."""
    if isinstance(value, list | tuple):
        return list(map(plain, value))
    found = _CONSTANT.fullmatch(value) if isinstance(value, str) else None
    return found[1].lower() if found else value


def _fields(simulated: Simulated, attributes: Fields) -> Fields:
    fields = {_OUR_NAMES.get(key, key): plain(value) for key, value in attributes.items()}
    if (features := fields.pop("supported_features", None)) is not None:
        flags = simulated.FEATURES.__members__
        named = features if isinstance(features, list) else [features]
        bits = {one if isinstance(one, int) else flags.get(one.upper(), 0) for one in named}
        fields["features"] = int(sum(bits))
    return fields
