"""An entity for each tag that has been scanned. Its state is when that last happened."""

from typing import Any

from tonttu.integration import Entity, Event, Scope
from tonttu.kernel.codec import utc

MAX_TAGS = 500
"""Further tags still set off rules, but get no entity: phones show a new id on every tap."""
MAX_ID_LENGTH = 128


class Tag(Entity):
    domain = "tag"

    def __init__(self, tag_id: str, scan: dict[str, Any]) -> None:
        self.unique_id = tag_id
        self.name = f"Tag {tag_id}"
        self.scan = scan

    @property
    def state(self) -> str:
        return utc(self.scan["time"]).isoformat(timespec="milliseconds")

    def attributes(self) -> dict[str, Any]:
        return {"tag_id": self.unique_id, "last_scanned_by_device_id": self.scan["device_id"]}


async def setup(scope: Scope, _: object) -> None:
    store = scope.store()
    tags = {tag_id: Tag(tag_id, scan) for tag_id, scan in store.items()}

    def scanned(event: Event) -> None:
        tag_id = event.data.get("tag_id")
        if not isinstance(tag_id, str) or not 0 < len(tag_id) <= MAX_ID_LENGTH:
            return
        device = scope.registry.devices.get(str(event.data.get("device_id")))
        scan = {"time": event.time, "device_id": device and device.id}
        if tag := tags.get(tag_id):
            tag.scan = scan
            tag.write()
        elif len(tags) < MAX_TAGS:
            scope.add_entity(tags.setdefault(tag_id, Tag(tag_id, scan)))
        else:
            return
        store.put(tag_id, scan)

    for tag in tags.values():
        scope.add_entity(tag)
    scope.listen("tag_scanned", scanned)
