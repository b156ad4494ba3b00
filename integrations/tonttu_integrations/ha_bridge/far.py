"""What we know of the other hub: its states, and what its registries say."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from tonttu.api.client import Client

MEMBER_KEYS = ("entity_id", "group_entities")


@dataclass(frozen=True, slots=True)
class FarState:
    state: str
    attributes: dict[str, Any]


@dataclass(frozen=True, slots=True)
class FarArea:
    id: str
    name: str
    aliases: tuple[str, ...]
    floor: str | None


@dataclass(frozen=True, slots=True)
class FarRecord:
    platform: str = ""
    unique_id: str | None = None
    category: str | None = None
    area: FarArea | None = None


def members(attributes: Mapping[str, Any]) -> list[str]:
    """Of a group of any domain, or of a scene."""
    lists = (attributes.get(key) for key in MEMBER_KEYS)
    return [str(one) for listed in lists if isinstance(listed, list) for one in listed]


class FarHome:
    def __init__(self) -> None:
        self.states: dict[str, FarState] = {}
        self.areas: list[FarArea] = []
        self.actions: dict[str, dict[str, Any]] = {}
        """Each domain's, as `get_services` describes them."""
        self.running = False
        """While it is still starting, an entity that is missing may be yet to come."""
        self.by_unique_id: dict[tuple[str, str, str | None], str] = {}
        """Entity ids, by integration, domain and unique id."""
        self._records: dict[str, FarRecord] = {}

    def entity_ids(self) -> list[str]:
        return list(self.states | self._records)

    def record(self, entity_id: str) -> FarRecord:
        return self._records.get(entity_id) or FarRecord()

    async def survey(self, client: Client) -> None:
        running = (await client.request("get_config"))["state"] == "RUNNING"
        actions = await client.request("get_services")
        floors, areas, devices, entities = [
            await client.request(f"config/{kind}_registry/list")
            for kind in ("floor", "area", "device", "entity")
        ]
        floor_names = {one["floor_id"]: one["name"] for one in floors}
        by_id = {
            one["area_id"]: FarArea(
                one["area_id"], one["name"], tuple(one["aliases"]), floor_names.get(one["floor_id"])
            )
            for one in areas
        }
        device_areas = {one["id"]: one["area_id"] for one in devices}
        for one in devices:
            if not one["area_id"]:  # a part of a device is where the whole is
                device_areas[one["id"]] = device_areas.get(one.get("parent_device_id"))
        self._records = {
            one["entity_id"]: FarRecord(
                one["platform"],
                one["unique_id"],
                one["entity_category"],
                by_id.get(one["area_id"] or device_areas.get(one["device_id"])),
            )
            for one in entities
            if not one["disabled_by"]
        }
        self.by_unique_id = {
            (record.platform, entity_id.partition(".")[0], record.unique_id): entity_id
            for entity_id, record in self._records.items()
        }
        self.areas, self.actions, self.running = list(by_id.values()), actions, running

    def apply(self, event: dict[str, Any]) -> Iterator[str]:
        """Take in one event of `subscribe_entities`, and give the ids that it touched."""
        for entity_id, whole in event.get("a", {}).items():
            self.states[entity_id] = FarState(whole["s"], whole["a"])
            yield entity_id
        for entity_id, difference in event.get("c", {}).items():
            if old := self.states.get(entity_id):
                added, removed = difference.get("+", {}), difference.get("-", {}).get("a", ())
                kept = {key: one for key, one in old.attributes.items() if key not in removed}
                attributes = kept | added.get("a", {})
                self.states[entity_id] = FarState(added.get("s", old.state), attributes)
                yield entity_id
        for entity_id in event.get("r", ()):
            self.states.pop(entity_id, None)
            yield entity_id
