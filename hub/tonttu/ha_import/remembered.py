"""What the helpers held, and which rules were switched off, when Home Assistant last saved."""

import contextlib
from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any

from tonttu.domains.todo import DONE, OPEN
from tonttu.ha_import.source import Source
from tonttu.kernel.states import UNAVAILABLE, UNKNOWN
from tonttu.kernel.store import Stores


def _moment(state: str) -> str:
    if " " in state:
        return state
    return f"2000-01-01 {state}" if ":" in state else f"{state} 00:00:00"


# From a state to what that integration stores under the item's key.
_STORED: dict[str, Callable[[str], Any]] = {
    "counter": int,
    "input_boolean": lambda state: state == "on",
    "input_button": str,
    "input_datetime": _moment,
    "input_number": float,
    "input_select": str,
    "input_text": str,
}


def copy_remembered(source: Source, entries: Mapping[str, Any], stores: Stores) -> None:
    """`entries` are those of its entity registry that came along, by entity id.

    A value that Tonttu has stored is never replaced.
    """
    for saved in source.stored("core.restore_state") or ():
        entity_id, state = saved["state"]["entity_id"], saved["state"]["state"]
        if state in (UNKNOWN, UNAVAILABLE):
            continue
        entry = entries.get(entity_id)
        with contextlib.suppress(ValueError):
            if entity_id.startswith("automation."):
                attributes = saved["state"]["attributes"]
                key = attributes.get("id") or attributes.get("friendly_name", "")
                if entry or "id" not in attributes:
                    _offer(stores, "automation", str(key), _rule(state, attributes))
            elif entry and (convert := _STORED.get(entry["platform"])):
                _offer(stores, entry["platform"], entry["unique_id"], convert(state))
    if items := source.json(source.folder / ".shopping_list.json", _shopping):
        _offer(stores, "shopping_list", "shopping_list", items)


def _rule(state: str, attributes: Mapping[str, Any]) -> dict[str, Any]:
    last = attributes.get("last_triggered")
    return {
        "on": state == "on",
        "last_triggered": last and datetime.fromisoformat(last).timestamp(),
    }


def _shopping(items: list[dict[str, Any]]) -> list[dict[str, str]]:
    return [
        {"summary": one["name"], "uid": one["id"], "status": DONE if one["complete"] else OPEN}
        for one in items
    ]


def _offer(stores: Stores, collection: str, key: str, value: Any) -> None:
    if key not in (store := stores.open(collection)):
        store.put(key, value, synced=True)
