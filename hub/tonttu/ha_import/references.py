"""The ids inside rules. Those that mean nothing here become ones that do."""

import re
from collections.abc import Iterable
from typing import Any

from tonttu.config.nodes import Map, origin_of, walk
from tonttu.ha_import.choosing import Piece
from tonttu.ha_import.records import Records
from tonttu.ha_import.report import Report
from tonttu.ha_import.source import Source
from tonttu.kernel.targets import TARGET_KEYS

_DOTTED = re.compile(r"(?<![a-z0-9_])(?=([a-z0-9_]+\.[a-z0-9_]+))")
# Their entities are not taken over, but have the same ids here.
_MADE_HERE = ("sun", "shopping_list")


def dotted_names(data: Any) -> set[str]:
    """All that may be entity ids: in values, in templates, and in keys, where a scene has them."""
    texts = (one for node in walk(data) for one in (node if isinstance(node, dict) else [node]))
    return {name for text in texts if isinstance(text, str) for name in _DOTTED.findall(text)}


class References:
    def __init__(self, source: Source, records: Records) -> None:
        self._source = source
        self._records = records
        self._renamed = {one["id"]: one["entity_id"] for one in source.entities}
        self._renamed |= records.device_ids
        self._left_devices: dict[str, list[str]] = {}
        for one in source.entities:
            if (device_id := one.get("device_id")) and device_id not in records.device_ids:
                reached = self._left_devices.setdefault(device_id, [])
                if not any(map(one.get, ("entity_category", "hidden_by", "disabled_by"))):
                    reached.append(one["entity_id"])

    def translated(self, node: Any) -> Any:
        """For `rebuilt`."""
        if isinstance(node, str):
            return self._renamed.get(node, node)
        if not isinstance(node, Map):
            return node
        copy = Map.at(node.origin)
        for key, value in node.items():
            copy.put(key, value, node.origins[key])
        for kind in ("area", "floor", "label"):
            theirs = _texts(node.get(f"{kind}_id"))
            if (ours := [self._records.our_id(kind, one) for one in theirs]) != theirs:
                copy[f"{kind}_id"] = ours
        if node.keys() <= set(TARGET_KEYS):
            self._name_entities(copy)
        return copy

    def _name_entities(self, target: Map) -> None:
        """A mirror has no device, so a target names the entities of one that stays behind."""
        devices = _texts(target.get("device_id"))
        if left := [one for one in devices if self._left_devices.get(one)]:
            reached = [entity_id for one in left for entity_id in self._left_devices[one]]
            at = origin_of(target, ["device_id"]) or target.origin
            target.put("entity_id", [*_texts(target.get("entity_id")), *reached], at)
            target["device_id"] = [one for one in devices if one not in left]
            if not target["device_id"]:
                del target["device_id"]

    def report_needs(self, pieces: Iterable[Piece], left: set[str], report: Report) -> None:
        """`left` are the integrations that stay with Home Assistant."""
        foreign = {
            one["entity_id"]
            for one in self._source.entities
            if one["entity_id"] not in self._records.taken_over
            and one["platform"] not in _MADE_HERE
        }
        copies = [piece.value for piece in pieces]
        entities = foreign & dotted_names(copies)
        actions: set[str] = set()
        for node in walk(copies):
            name = node.get("action", node.get("service")) if isinstance(node, dict) else None
            if isinstance(name, str):
                domain, _, verb = name.partition(".")
                by_notifier = domain == "notify" and verb.startswith(tuple(left))
                if domain in left or by_notifier:
                    actions.add(name)
        needs = {"entities": sorted(entities), "actions": sorted(actions)}
        report.bridge = {key: names for key, names in needs.items() if names}


def _texts(value: Any) -> list[Any]:
    listed = value if isinstance(value, list) else [value]
    return listed if all(isinstance(one, str) for one in listed) else []
