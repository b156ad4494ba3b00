"""The registry over the websocket: `config/<kind>_registry/list`, `create`, `update`, `delete`."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from functools import partial
from typing import Any

import voluptuous as vol

from tonttu.config import values
from tonttu.kernel.caller import Role
from tonttu.kernel.errors import InvalidCall, NotFound
from tonttu.kernel.explain import Fields
from tonttu.kernel.names import first_free, slug
from tonttu.kernel.records import Area, Device, EntityRecord, Floor, Label
from tonttu.kernel.registry import NamedTable, Table
from tonttu.kernel.scope import Scope
from tonttu.ports.web import Command, Message

_NAME = vol.All(str, str.strip, vol.Length(min=1, max=255))
_TEXT = vol.Any(None, vol.All(str, vol.Length(max=1000)))
_NAMES = vol.All([_NAME], vol.Length(max=100), vol.Coerce(tuple))
_BY_USER = vol.All(vol.In((None, "user")), vol.Coerce(bool))
_UNDATED = {"created_at": 0.0, "modified_at": 0.0}


def _floor(floor: Floor) -> dict[str, Any]:
    return {"floor_id": floor.id, **asdict(floor), **_UNDATED}


def _area(area: Area) -> dict[str, Any]:
    unset = dict.fromkeys(("picture", "humidity_entity_id", "temperature_entity_id"))
    return {"area_id": area.id, **asdict(area), **unset, **_UNDATED}


def _label(label: Label) -> dict[str, Any]:
    return {"label_id": label.id, **asdict(label), **_UNDATED}


def _device(device: Device) -> dict[str, Any]:
    entries = {"config_entries": [device.integration], "primary_config_entry": device.integration}
    return {**asdict(device), **entries, "disabled_by": None, "entry_type": None, **_UNDATED}


def _entity(record: EntityRecord) -> dict[str, Any]:
    shared = ("id", "entity_id", "name", "original_name", "icon", "aliases", "labels")
    exposure = {} if record.exposed is None else {"conversation": {"should_expose": record.exposed}}
    return {
        **{name: getattr(record, name) for name in (*shared, "area_id", "device_id")},
        "unique_id": record.unique_id or "",  # clients insist on text
        "platform": record.integration,
        "config_entry_id": record.integration,
        "entity_category": record.category,
        "disabled_by": "user" if record.disabled else None,
        "hidden_by": "user" if record.hidden else None,
        "has_entity_name": record.device_id is not None,
        "translation_key": None,
        **dict.fromkeys(("capabilities", "device_class", "original_device_class", "original_icon")),
        "categories": {},
        "options": exposure,
        **_UNDATED,
    }


def registry_commands(scope: Scope) -> Iterator[Command]:
    registry, editor = scope.registry, _Editor(scope)
    named: tuple[tuple[NamedTable[Any], Callable[[Any], Any], dict[str, Any]], ...] = (
        (registry.floors, _floor, {"aliases": _NAMES, "level": vol.Any(None, int)}),
        (registry.areas, _area, {"aliases": _NAMES, "floor_id": _TEXT, "labels": _NAMES}),
        (registry.labels, _label, {"color": _TEXT, "description": _TEXT}),
    )
    for table, show, own in named:
        prefix, key = f"config/{table.kind}_registry", vol.Required(f"{table.kind}_id")
        create = Fields({vol.Required("name"): _NAME, "icon": _TEXT}).extend(own)
        update = Fields({key: str, "name": _NAME, "icon": _TEXT}).extend(own)
        yield _listing(table, show)
        yield Command(f"{prefix}/create", partial(editor.create, table, show), create)
        yield Command(f"{prefix}/update", partial(editor.update, table, show), update)
        yield Command(f"{prefix}/delete", partial(editor.delete, table), Fields({key: str}))

    placed = {"area_id": _TEXT, "labels": _NAMES}
    device = Fields({vol.Required("device_id"): str, "name_by_user": _TEXT}).extend(placed)
    yield _listing(registry.devices, _device)
    yield Command(
        "config/device_registry/update", partial(editor.update, registry.devices, _device), device
    )

    entity = Fields({vol.Required("entity_id"): values.entity_id})
    edits = {"name": _TEXT, "icon": _TEXT, "aliases": _NAMES, "new_entity_id": values.entity_id}
    edits |= {"disabled_by": _BY_USER, "hidden_by": _BY_USER, **placed}
    prefix = "config/entity_registry"
    yield _listing(registry.entities, _entity)
    yield Command(f"{prefix}/get", lambda m: _entity(editor.entity(m)), entity, Role.CHILD)
    yield Command(f"{prefix}/update", editor.update_entity, entity.extend(edits))
    yield Command(f"{prefix}/remove", editor.remove_entity, entity)


def _listing(table: Table[Any], show: Callable[[Any], Any]) -> Command:
    name = f"config/{table.kind}_registry/list"
    return Command(name, lambda _: [show(record) for record in table], role=Role.CHILD)


class _Editor:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._registry = scope.registry

    def create(self, table: NamedTable[Any], show: Callable[[Any], Any], message: Message) -> Any:
        record_id = first_free(slug(message.data["name"]), table.__contains__)
        return show(self._put(table, table.record_type(record_id, **message.data)))

    def update(self, table: Table[Any], show: Callable[[Any], Any], message: Message) -> Any:
        record = _existing(table, message.data.pop(f"{table.kind}_id"))
        return show(self._put(table, replace(record, **message.data)))

    def delete(self, table: NamedTable[Any], message: Message) -> None:
        self._registry.remove(table, _existing(table, message.data[f"{table.kind}_id"]).id)

    def entity(self, message: Message) -> EntityRecord:
        if record := self._registry.entity(message.data["entity_id"]):
            return record
        raise NotFound(f"There is no entity {message.data['entity_id']} in the registry.")

    def update_entity(self, message: Message) -> dict[str, Any]:
        record = self.entity(message)
        if record.unique_id is None:
            raise InvalidCall(f"{record.entity_id} has no unique id, so edits could not be kept.")
        names = {"new_entity_id": "entity_id", "disabled_by": "disabled", "hidden_by": "hidden"}
        del message.data["entity_id"]
        edited = replace(record, **{names.get(k, k): v for k, v in message.data.items()})
        if edited.entity_id != record.entity_id:
            if edited.entity_id.partition(".")[0] != record.entity_id.partition(".")[0]:
                raise InvalidCall("An entity keeps its domain.")
            if self._scope.entities.is_taken(edited.entity_id):
                raise InvalidCall(f"{edited.entity_id} is taken.")
        return {"entity_entry": _entity(self._put(self._registry.entities, edited))}

    def remove_entity(self, message: Message) -> None:
        record = self.entity(message)
        if self._scope.entities.is_added(record.entity_id):
            raise InvalidCall(f"{record.integration} still provides {record.entity_id}.")
        self._scope.entities.forget(record.entity_id)

    def _put(self, table: Table[Any], record: Any) -> Any:
        namesake = table.named(record.name) if isinstance(table, NamedTable) else None
        if namesake is not None and namesake.id != record.id:
            raise InvalidCall(f"The name '{record.name}' is taken.")
        for field, known in (
            ("area_id", self._registry.areas),
            ("floor_id", self._registry.floors),
        ):
            if (wanted := getattr(record, field, None)) is not None:
                _existing(known, wanted)
        for label in getattr(record, "labels", ()):
            _existing(self._registry.labels, label)
        return table.put(record)


def _existing(table: Table[Any], record_id: str) -> Any:
    if record := table.get(record_id):
        return record
    raise NotFound(f"There is no {table.kind} '{record_id}'.")
