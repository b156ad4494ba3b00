"""Keeps the set of mirrors, their areas and their actions in step with the other hub."""

from dataclasses import replace

from tonttu.integration import Event, Scope, Undo
from tonttu.kernel.names import is_entity_id
from tonttu.ports.control import Control

from .borrowed import BorrowedActions
from .far import FarArea
from .link import Link
from .mirror import MARK, Mirror
from .selection import Selection

MAX_MIRRORS = 10_000


class Mirrors:
    def __init__(self, scope: Scope, control: Control, link: Link, selection: Selection) -> None:
        self._scope = scope
        self._control = control
        self._link = link
        self._selection = selection
        self._mirrors: dict[str, Mirror] = {}
        self._removers: dict[str, Undo] = {}
        self._known: set[str] = set()
        """Those that have been considered since the last review."""
        self._actions = BorrowedActions(scope, control, link, selection.actions)
        self._far_areas = scope.store("areas")
        """Where each was last seen over there. A move made here stands until that changes."""
        # Rules and dashboards find last time's entities even while Home Assistant is down.
        for record in scope.registry.entities:
            if record.integration == scope.domain and record.unique_id:
                mirror = Mirror(record.unique_id, link, self._mirrors)
                mirror.name, mirror.category = record.original_name, record.category
                self._add(mirror)
        scope.listen("entity_registry_updated", self._give_way)

    def review(self) -> None:
        far = self._link.far
        self._known = set(far.entity_ids())
        if far.running:
            for far_id in self._mirrors.keys() - self._known:
                self._remove(far_id)
        for far_id in far.entity_ids():
            self._consider(far_id)
        for mirror in list(self._mirrors.values()):
            mirror.update()
        if far.running:
            self._borrow_actions()
            self._report()

    def changed(self, far_id: str) -> None:
        if far_id not in self._known:
            self._known.add(far_id)
            self._consider(far_id)
            if far_id in self._mirrors:
                self._borrow_actions()
        elif far_id in self._mirrors and self._is_our_own(far_id):
            self._remove(far_id)
        if mirror := self._mirrors.get(far_id):
            mirror.update()

    def _consider(self, far_id: str) -> None:
        record = self._link.far.record(far_id)
        chosen = is_entity_id(far_id) and self._selection.covers(far_id, record.area)
        if not chosen or self._is_our_own(far_id):
            self._remove(far_id)
            return
        mirror = self._mirrors.get(far_id)
        if mirror is None:
            if len(self._mirrors) >= MAX_MIRRORS:
                return
            mirror = Mirror(far_id, self._link, self._mirrors)
            mirror.update()
            self._add(mirror)
        mirror.category = record.category
        registry = self._scope.registry
        if ours := registry.entity(mirror.entity_id):
            far_area = record.area and record.area.id
            if self._far_areas.get(far_id) != far_area:
                self._far_areas.put(far_id, far_area)
                ours = replace(ours, area_id=self._area(record.area) if record.area else None)
            ours = replace(ours, original_name=mirror.name, category=record.category)
            registry.entities.put(ours, synced=False)

    def _is_our_own(self, far_id: str) -> bool:
        """A mirror, which may be of us, or a device that we hear on the same MQTT broker."""
        record, state = self._link.far.record(far_id), self._link.far.states.get(far_id)
        if record.platform == self._scope.domain or (state and MARK in state.attributes):
            return True
        key = record.platform, far_id.partition(".")[0], record.unique_id
        twin = self._scope.registry.entities.find(key) if record.platform == "mqtt" else None
        return twin is not None and "mqtt" in self._control.components

    def _give_way(self, event: Event) -> None:
        """MQTT may discover a device after it was mirrored. Then the mirror goes."""
        record = self._scope.registry.entity(event.data.get("entity_id", ""))
        if record and record.integration == "mqtt" and event.data.get("action") == "create":
            self._scope.start(self._hand_over(record.id))  # once the newcomer is wholly added

    async def _hand_over(self, record_id: str) -> None:
        """The device's own entity takes the mirror's id, so that rules go on working."""
        records = self._scope.registry.entities
        if record := records.get(record_id):
            domain = record.entity_id.partition(".")[0]
            far_id = self._link.far.by_unique_id.get(("mqtt", domain, record.unique_id), "")
            if mirror := self._mirrors.get(far_id):
                self._remove(far_id)
                records.put(replace(record, entity_id=mirror.entity_id))

    def _add(self, mirror: Mirror) -> None:
        self._removers[mirror.far_id] = self._scope.add_entity(mirror)
        self._mirrors[mirror.far_id] = mirror

    def _remove(self, far_id: str) -> None:
        if mirror := self._mirrors.pop(far_id, None):
            self._removers.pop(far_id)()
            self._scope.entities.forget(mirror.entity_id)
            self._far_areas.remove(far_id)

    def _area(self, far: FarArea) -> str:
        """Ours of that name. Only a new one takes their aliases and floor."""
        registry = self._scope.registry
        if area := registry.areas.named(far.name):
            return area.id
        floor_id = far.floor and registry.floors.ensure(far.floor).id
        area = replace(registry.areas.ensure(far.name), aliases=far.aliases, floor_id=floor_id)
        return registry.areas.put(area).id

    def _borrow_actions(self) -> None:
        self._actions.review({mirror.domain for mirror in self._mirrors.values()})

    def _report(self) -> None:
        far, selection = self._link.far, self._selection
        problems = [*selection.chosen.misses(far), *selection.excluded.misses(far)]
        problems += self._actions.misses()
        if len(self._mirrors) >= MAX_MIRRORS:
            problems.append(f"No more than {MAX_MIRRORS:,} entities are mirrored.")
        if problems:
            self._scope.notice("selection", " ".join(problems), "Look at 'ha_bridge:' again.")
        else:
            self._scope.clear_notice("selection")
