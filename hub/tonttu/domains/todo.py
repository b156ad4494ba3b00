"""A to-do list that the hub keeps. Its state is how many items are open."""

import uuid
from datetime import datetime
from typing import Any

import voluptuous as vol

from tonttu.config import values
from tonttu.domains._base import command
from tonttu.domains._stored import Stored
from tonttu.kernel.actions import Response, Risk
from tonttu.kernel.codec import utc
from tonttu.kernel.errors import InvalidCall
from tonttu.kernel.explain import Fields
from tonttu.kernel.names import did_you_mean

MAX_ITEMS = 1000
MAX_SUMMARY = 500
MAX_DESCRIPTION = 4000

OPEN = "needs_action"
DONE = "completed"

ITEMS_CHANGED = "todo_items_changed"
"""Fired on any edit, with `entity_id` and the uids `added`, `completed` and `removed`."""

Item = dict[str, str]
"""`uid`, `summary` and `status`, and where they apply `due`, `description` and `completed`."""


class TodoList(Stored[list[Item]]):
    domain = "todo"
    features = 119  # in Home Assistant's terms, all but moving an item

    def fit(self, kept: list[Item] | None) -> list[Item]:
        return kept or []

    @property
    def state(self) -> str:
        return str(sum(item["status"] == OPEN for item in self.value))

    def capabilities(self) -> dict[str, Any]:
        return {}

    def keep(self, value: list[Item]) -> None:
        old, new = ({one["uid"]: one["status"] for one in items} for items in (self.value, value))
        super().keep(value)
        changes = {
            "added": sorted(new.keys() - old),
            "completed": sorted(uid for uid in new if new[uid] == DONE != old.get(uid)),
            "removed": sorted(old.keys() - new),
        }
        self.scope.events.fire(ITEMS_CHANGED, {"entity_id": self.entity_id, **changes})

    def find(self, wanted: str, status: str | None = None) -> Item:
        """By uid or summary. Of several, the first that a change to `status` would change."""
        found = [item for item in self.value if wanted in (item["uid"], item["summary"])]
        found = found or [i for i in self.value if i["summary"].casefold() == wanted.casefold()]
        if not found:
            hint = did_you_mean(wanted, (item["summary"] for item in self.value))
            raise InvalidCall(f"{self.entity_id} has no item '{wanted[:80]}'.{hint}")
        return next((item for item in found if item["status"] != status), found[0])

    def get_items(self, status: list[str] | None = None) -> dict[str, list[Item]]:
        return {"items": [dict(one) for one in self.value if not status or one["status"] in status]}

    def add_item(self, item: str, **details: Any) -> None:
        if len(self.value) >= MAX_ITEMS:
            raise InvalidCall(f"{self.entity_id} is full, at {MAX_ITEMS} items.", "Remove some.")
        new = {"summary": item, "uid": str(uuid.uuid4()), "status": OPEN}
        self.keep([*self.value, self.edited(new, **details)])

    def update_item(self, item: str, **changes: Any) -> None:
        old = self.find(item, changes.get("status"))
        self.keep([self.edited(one, **changes) if one is old else one for one in self.value])

    def remove_item(self, item: list[str]) -> None:
        unwanted = {self.find(one)["uid"] for one in item}
        self.keep([one for one in self.value if one["uid"] not in unwanted])

    def remove_completed_items(self) -> None:
        self.keep([one for one in self.value if one["status"] == OPEN])

    def edited(self, item: Item, **changes: Any) -> Item:
        """A copy, with the fields of `todo.update_item` applied. None clears a field."""
        new: dict[str, str | None] = dict(item)
        for key, value in changes.items():
            if key.startswith("due"):
                due = self.scope.home.local(value) if isinstance(value, datetime) else value
                new["due"] = None if due is None else due.isoformat()
            else:
                new["summary" if key == "rename" else key] = value
        if new["status"] != item["status"]:
            now = utc(self.scope.clock.now()).isoformat(timespec="seconds")
            new["completed"] = now if new["status"] == DONE else None
        return {key: value for key, value in new.items() if value}


SUMMARY = vol.All(
    values.string,
    str.strip,
    vol.Length(1, MAX_SUMMARY, f"expected 1 to {MAX_SUMMARY} characters"),
)
_STATUS = values.one_of((OPEN, DONE))
_ONE_DUE = "give 'due_date' or 'due_datetime', not both"
_DETAILS: dict[Any, Any] = {
    vol.Exclusive("due_date", "due", _ONE_DUE): values.or_none(values.date),
    vol.Exclusive("due_datetime", "due", _ONE_DUE): values.or_none(values.datetime),
    "description": values.or_none(values.string_up_to(MAX_DESCRIPTION)),
}
_CHANGES = {"rename": SUMMARY, "status": _STATUS, **_DETAILS}

ACTIONS = (
    command(
        "todo.get_items",
        "List the items of a to-do list.",
        {"status": values.list_of(_STATUS)},
        risk=Risk.READ,
        response=Response.ONLY,
        outside_text=True,  # a child can write on a list
    ),
    command(
        "todo.add_item", "Add an item to a to-do list.", {vol.Required("item"): SUMMARY, **_DETAILS}
    ),
    command(
        "todo.update_item",
        "Complete, reopen, rename or change an item of a to-do list.",
        vol.All(
            Fields({vol.Required("item"): SUMMARY, **_CHANGES}),
            values.at_least_one(*map(str, _CHANGES)),
        ),
    ),
    command(
        "todo.remove_item",
        "Remove items from a to-do list.",
        {vol.Required("item"): values.list_of(SUMMARY)},
    ),
    command("todo.remove_completed_items", "Remove the completed items of a to-do list."),
)
