"""The registries: floors, labels, areas, devices and entities keep the ids that rules use."""

from collections.abc import Container, Iterable
from dataclasses import fields, replace
from typing import Any

from tonttu.ha_import.choosing import Piece
from tonttu.ha_import.report import Report
from tonttu.ha_import.source import Source
from tonttu.kernel.names import first_free, is_entity_id
from tonttu.kernel.records import Area, Device, EntityRecord, Floor, Label
from tonttu.kernel.registry import NamedTable, Registry
from tonttu.kernel.store import Store

Data = dict[str, Any]

_BRIDGE = "ha_bridge"

_OVER_MQTT = ("mqtt", "tasmota")
"""Home Assistant's integrations whose devices `mqtt` finds here."""


class Records:
    def __init__(
        self, source: Source, registry: Registry, seen: Store, report: Report, with_mqtt: bool
    ) -> None:
        """`seen` remembers what earlier imports brought, so that edits made here since stand."""
        self.device_ids: dict[str, str] = {}
        """Ours by theirs, for the devices that Tonttu drives itself."""
        self.taken_over: dict[str, Data] = {}
        """The entries of the entities that came along, by their entity ids over there."""
        self._source = source
        self._registry = registry
        self._seen = seen
        self._report = report
        self._with_mqtt = with_mqtt
        self._ids: dict[tuple[str, str], str] = {}
        self._devices = {
            one["id"]: one
            for key in ("devices", "child_devices")
            for one in source.records("core.device_registry", key)
        }

    def copy_places(self) -> None:
        registry, source = self._registry, self._source
        for one in source.records("core.floor_registry", "floors"):
            self._named(registry.floors, _record(Floor, one, id=one["floor_id"]))
        for one in source.records("core.label_registry", "labels"):
            self._named(registry.labels, _record(Label, one, id=one["label_id"]))
        for one in source.records("core.area_registry", "areas"):
            floor_id = self._ids.get(("floor", one.get("floor_id", "")))
            self._named(registry.areas, _record(Area, one, floor_id=floor_id, **self._labels(one)))

    def copy_devices(self) -> None:
        entries = {one["entry_id"] for kind in _OVER_MQTT for one in self._source.entries_of(kind)}
        devices = self._registry.devices
        for one in self._devices.values():
            if entries.isdisjoint(one.get("config_entries") or [one.get("config_entry_id")]):
                continue
            device = _record(
                Device, one, integration="mqtt", via_device_id=None, **self._place(one)
            )
            twins = map(devices.find, (*device.identifiers, *device.connections))
            if ours := devices.get(device.id) or next(filter(None, twins), None):
                device = _filled(ours, device, "name_by_user", "area_id", "labels")
            elif not self._with_mqtt:
                continue
            if self._is_first_sight(one):
                self._report.copied["devices' ids, names and areas"] += 1
            elif ours:
                device = ours
            self.device_ids[one["id"]] = devices.put(device).id

    def copy_entities(self, arrived: Iterable[Piece], in_use: Container[str]) -> None:
        """Only those that will run here. Any other would keep its id from a mirror.

        `in_use` are the entity ids that Tonttu's own YAML names.
        """
        ids = {
            (piece.value.get("platform") if piece.in_list else None, piece.section, one)
            for piece in arrived
            for one in piece.ids
        }
        for one in self._source.entities:
            domain, unique_id = one["entity_id"].partition(".")[0], str(one["unique_id"])
            is_scene = (one["platform"], domain) == ("homeassistant", "scene")
            platform = "scene" if is_scene else one["platform"]
            platform = "mqtt" if platform in _OVER_MQTT else platform
            is_copied = {(None, platform, unique_id), (platform, domain, unique_id)} & ids
            # These appear by themselves, under the same unique ids as over there.
            is_heard = platform == "tag" or (platform == "mqtt" and self._with_mqtt)
            ours = self._registry.entities.find((platform, domain, unique_id))
            if (ours or is_copied or is_heard) and is_entity_id(one["entity_id"]):
                self.taken_over[one["entity_id"]] = one | {"platform": platform}
                if self._is_first_sight(one) or not ours:
                    ours = self._adopt(self._entity(one, platform), ours, in_use)
                if ours.entity_id != one["entity_id"]:
                    self._report.notes.append(
                        f"{one['entity_id']} is {ours.entity_id} here. "
                        "Rename it, or change the copies that use it."
                    )

    def _is_first_sight(self, one: Data) -> bool:
        is_first = one["id"] not in self._seen
        self._seen.put(one["id"], True)
        return is_first

    def _entity(self, one: Data, platform: str) -> EntityRecord:
        device = self._devices.get(one.get("device_id"), {})
        device_id = self.device_ids.get(device.get("id", ""))
        place = self._place(one)
        if device_id is None:
            place["area_id"] = place["area_id"] or self._place(device)["area_id"]
        record: EntityRecord = _record(
            EntityRecord,
            one,
            integration=platform,
            unique_id=str(one["unique_id"]),
            device_id=device_id,
            category=one.get("entity_category"),
            aliases=tuple(filter(None, one.get("aliases_v2") or one.get("aliases", ()))),
            disabled=bool(one.get("disabled_by")),
            hidden=bool(one.get("hidden_by")),
            exposed=(one.get("options") or {}).get("conversation", {}).get("should_expose"),
            **place,
        )
        return record

    def _adopt(
        self, theirs: EntityRecord, ours: EntityRecord | None, in_use: Container[str]
    ) -> EntityRecord:
        entities, wanted = self._registry.entities, theirs.entity_id
        self._report.copied["entities' ids, names and areas"] += 1
        if ours is None:
            return entities.put(replace(theirs, entity_id=self._make_room(wanted)))
        record = _filled(ours, theirs, "name", "icon", "area_id", "labels", "aliases", "exposed")
        if ours.entity_id not in in_use and self._make_room(wanted) == wanted:
            self._report.notes.append(f"{ours.entity_id} is now {wanted}, as it is there.")
            record = replace(record, entity_id=wanted)
        return entities.put(record)

    def _make_room(self, entity_id: str) -> str:
        """The id, or the next free one. A mirror gives way to the real thing; nothing else does."""
        registry = self._registry
        free = first_free(entity_id, lambda one: registry.entity(one) is not None)
        holder = registry.entity(entity_id)
        if holder is None or holder.integration != _BRIDGE:
            return free
        registry.entities.put(replace(holder, entity_id=free))
        return entity_id

    def _named(self, table: NamedTable[Any], record: Any) -> None:
        their_id = record.id
        if ours := table.named(record.name):
            record = _filled(ours, record, *(one.name for one in fields(record)))
        elif ours := table.get(their_id):
            record = ours
            self._report.kept.append(f"the {table.kind} '{their_id}', which is '{ours.name}' here")
        else:
            self._report.copied[f"{table.kind}s"] += 1
        self._ids[table.kind, their_id] = table.put(record).id

    def our_id(self, kind: str, their_id: str) -> str:
        """Of a floor, an area or a label, which may have been here under the same name."""
        return self._ids.get((kind, their_id), their_id)

    def _labels(self, one: Data) -> Data:
        labels = (self._ids.get(("label", label)) for label in one.get("labels", ()))
        return {"labels": tuple(filter(None, labels))}

    def _place(self, one: Data) -> Data:
        return {"area_id": self._ids.get(("area", one.get("area_id", ""))), **self._labels(one)}


def _record(kind: type[Any], stored: Data, **own: Any) -> Any:
    """The fields that have the same name over there, and `own`."""
    same = {one.name: _frozen(stored[one.name]) for one in fields(kind) if one.name in stored}
    return kind(**same | own)


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def _filled(ours: Any, theirs: Any, *names: str) -> Any:
    blank = [name for name in names if getattr(ours, name) in (None, ())]
    return replace(ours, **{name: getattr(theirs, name) for name in blank})
