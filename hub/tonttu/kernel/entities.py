"""The live entities: gives each its id, and keeps it in step with the registry."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from tonttu.kernel.clock import Undo
from tonttu.kernel.entity import Entity
from tonttu.kernel.errors import BadSetting
from tonttu.kernel.events import Event
from tonttu.kernel.names import first_free, slug
from tonttu.kernel.records import Device, EntityRecord
from tonttu.kernel.registry import new_id

if TYPE_CHECKING:
    from tonttu.kernel.core import Kernel

_MAX_OBJECT_ID = 200


def _revised(record: EntityRecord, entity: Entity, device: Device | None) -> EntityRecord:
    device_id = device.id if device else None
    return replace(record, original_name=entity.name, device_id=device_id, category=entity.category)


class Entities:
    def __init__(self, kernel: Kernel) -> None:
        self._kernel = kernel
        self._registry = kernel.registry
        self._added: dict[str, Entity] = {}
        kernel.events.listen("entity_registry_updated", self._record_changed)
        kernel.events.listen("device_registry_updated", self._device_changed)

    def get(self, entity_id: str) -> Entity | None:
        """None also for one that is disabled."""
        entity = self._added.get(entity_id)
        return entity if entity is not None and entity._kernel else None

    def __iter__(self) -> Iterator[Entity]:
        return iter([entity for entity in self._added.values() if entity._kernel])

    def add(self, integration: str, entity: Entity) -> Undo:
        record = self._register(integration, entity)
        entity.entity_id = record.entity_id
        self._added[record.entity_id] = entity
        try:
            self._show(entity, record)
        except Exception:
            self._remove(entity)
            raise
        return lambda: self._remove(entity)

    def revise(self, entity: Entity) -> None:
        """Take an added entity's new name, device or category into the registry, and show it."""
        if record := self._registry.entity(entity.entity_id):
            device = self._device_of(record.integration, entity)
            self._registry.entities.put(_revised(record, entity, device), synced=False)
        entity.refresh()

    def forget(self, entity_id: str) -> None:
        """Drop the record of an entity that is gone for good, so that its id is free again."""
        if record := self._registry.entity(entity_id):
            self._registry.entities.remove(record.id)

    def _register(self, integration: str, entity: Entity) -> EntityRecord:
        registry = self._registry
        record = registry.entities.find((integration, entity.domain, entity.unique_id))
        if record is not None and record.entity_id in self._added:
            raise BadSetting(
                f"The unique id '{entity.unique_id}' already belongs to {record.entity_id}.",
                "Give each entity its own.",
            )
        device = self._device_of(integration, entity)
        if record is None:
            record = EntityRecord(
                new_id(),
                self._free_id(entity, device),
                integration,
                entity.unique_id,
                entity.name,
                device.id if device else None,
                entity.category,
                disabled=not entity.enabled_by_default,
                hidden=not entity.visible_by_default,
            )
        else:
            record = _revised(record, entity, device)
        if entity.area:
            record = replace(record, area_id=registry.areas.ensure(entity.area).id)
        return registry.entities.put(record, synced=False)

    def _device_of(self, integration: str, entity: Entity) -> Device | None:
        return self._registry.ensure_device(integration, entity.device) if entity.device else None

    def _free_id(self, entity: Entity, device: Device | None) -> str:
        name = entity.suggested_id
        if not name:
            area = self._registry.areas.get(device.area_id) if device else None
            parts = (area.name if area else None, device.title if device else None, entity.name)
            name = " ".join(filter(None, parts)) or entity.unique_id or "unnamed device"
        wanted = f"{entity.domain}.{slug(name)[:_MAX_OBJECT_ID].rstrip('_')}"
        return first_free(wanted, self.is_taken)

    def is_added(self, entity_id: str) -> bool:
        """True also for one that is disabled."""
        return entity_id in self._added

    def is_taken(self, entity_id: str) -> bool:
        return entity_id in self._kernel.states or self._registry.entity(entity_id) is not None

    def _show(self, entity: Entity, record: EntityRecord) -> None:
        if record.disabled:
            self._hide(entity)
            return
        if entity._kernel is None:
            entity._kernel = self._kernel
            entity.added()
        entity.refresh()

    def _hide(self, entity: Entity) -> None:
        if entity._kernel is not None:
            entity._kernel = None
            self._kernel.states.remove(entity.entity_id)

    def _remove(self, entity: Entity) -> None:
        del self._added[entity.entity_id]
        self._hide(entity)
        if entity.unique_id is None:
            self.forget(entity.entity_id)

    def _record_changed(self, event: Event) -> None:
        record = self._registry.entity(event.data.get("entity_id", ""))
        if record is None or event.data.get("action") != "update":
            return
        old_id = event.data.get("old_entity_id")
        if old_id in self._added and self._registry.entity(old_id) is None:
            renamed = self._added[record.entity_id] = self._added.pop(old_id)
            self._kernel.states.remove(old_id)
            renamed.entity_id = record.entity_id
        if entity := self._added.get(record.entity_id):
            self._show(entity, record)

    def _device_changed(self, event: Event) -> None:
        if event.data.get("action") == "update":
            for record in self._registry.entities_of(event.data.get("device_id", "")):
                if entity := self.get(record.entity_id):
                    entity.refresh()
