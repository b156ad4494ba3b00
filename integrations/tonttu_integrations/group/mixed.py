"""A `group.*` entity, whose members may be of any domains. As a target it stands for them."""

from collections.abc import Iterator, Mapping
from typing import Any

import voluptuous as vol

from tonttu.domains.alarm_control_panel import MODES
from tonttu.integration import Action, Call, Fields, InvalidCall, Scope, State, values
from tonttu.kernel.names import slug

from .members import Group

MAX_MEMBERS = 5000
MAX_CREATED = 200

MEMBERS = vol.All(
    values.entity_ids,
    lambda members: list(dict.fromkeys(members)),
    vol.Length(max=MAX_MEMBERS, msg=f"a group has at most {MAX_MEMBERS} members"),
)

_Words = tuple[str, str]
_ON_OFF = "on", "off"
_HOME = ("home", "not_home"), {"home"}

# What a group of this domain alone calls on and off, and which of a member's states count as on.
_KINDS: Mapping[str, tuple[_Words, set[str]]] = {
    "alarm_control_panel": (_ON_OFF, {"triggered", *(f"armed_{mode}" for mode in MODES)}),
    "climate": (_ON_OFF, {"heat", "cool", "heat_cool", "auto", "fan_only"}),
    "cover": (("open", "closed"), {"open"}),
    "device_tracker": _HOME,
    "lock": (("unlocked", "locked"), {"locking", "open", "opening", "unlocked", "unlocking"}),
    "media_player": (_ON_OFF, {"on", "paused", "playing", "idle"}),
    "person": _HOME,
    "plant": (("problem", "ok"), {"problem"}),
    "vacuum": (_ON_OFF, {"on", "cleaning", "returning", "error"}),
    "valve": (("open", "closed"), {"open", "opening"}),
    "water_heater": (
        _ON_OFF,
        {"on", "eco", "electric", "performance", "high_demand", "heat_pump", "gas"},
    ),
}
_WORDS = {word: words for words, _ in _KINDS.values() for word in words}
_NEITHER = ("sensor", "weather", "air_quality")


def _judge(member: State) -> tuple[_Words | None, bool]:
    if kind := _KINDS.get(member.domain):
        return kind[0], member.state in kind[1]
    words = _WORDS.get(member.state)
    return words, words is not None and member.state == words[0]


class MixedGroup(Group):
    domain = "group"

    def __init__(self, scope: Scope, key: str, config: Mapping[str, Any]) -> None:
        self.scope = scope
        self.suggested_id = key
        self.config = {"name": key, "entities": [], **config}
        self.members = []
        self._watching = scope.child()
        self._spoken: set[_Words] = set()
        """The words that its members last used. They hold while all of them are unavailable."""

    def added(self) -> None:
        self.configure({})

    def configure(self, changes: Mapping[str, Any]) -> None:
        config = self.config = {**self.config, **changes}
        self.name, self.icon, self.members = config["name"], config.get("icon"), config["entities"]
        self._spoken = set()
        self._watching.close()
        self._watching = self.scope.child()
        self._watching.watch(self.members, lambda _: self.write())
        self.refresh()

    @property
    def state(self) -> str | None:
        judged = [_judge(one) for one in self.member_states() if one.domain not in _NEITHER]
        self._spoken = {words for words, _ in judged if words} or self._spoken
        if not judged or not self._spoken:
            return None
        on, off = next(iter(self._spoken)) if len(self._spoken) == 1 else _ON_OFF
        return on if (all if self.config.get("all") else any)(is_on for _, is_on in judged) else off

    def capabilities(self) -> dict[str, Any]:
        return {"entity_id": self.members, "auto": self.config.get("auto")}


_KEY = {vol.Required("object_id"): vol.All(values.string_up_to(100), slug)}
_ONE_WAY = "give only one of 'entities', 'add_entities' and 'remove_entities'"
_SET: dict[Any, Any] = {
    **_KEY,
    "name": values.string_up_to(255),
    "icon": values.string_up_to(255),
    "all": values.boolean,
    **{
        vol.Exclusive(key, "members", _ONE_WAY): MEMBERS
        for key in ("entities", "add_entities", "remove_entities")
    },
}


class Groups:
    """Those that actions make. They are kept over a restart."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._store = scope.store()
        self._parts: dict[str, Scope] = {}
        for key, config in self._store.items():
            self._add(key, config)

    def actions(self) -> Iterator[Action]:
        # Both are dangerous, for they change what other people's rules reach and watch.
        yield Action("group.set", self._set, Fields(_SET), description="Make or change a group.")
        yield Action("group.remove", self._remove, Fields(_KEY), description="Remove a group.")

    def _set(self, call: Call) -> None:
        changes = dict(call.data)
        key = changes.pop("object_id")
        group = self._scope.entities.get(f"group.{key}")
        before = group.members if isinstance(group, MixedGroup) else []
        wanted = [*changes.get("entities", before), *changes.pop("add_entities", ())]
        unwanted = set(changes.pop("remove_entities", ()))
        changes["entities"] = [one for one in dict.fromkeys(wanted) if one not in unwanted]
        if len(changes["entities"]) > MAX_MEMBERS:
            raise InvalidCall(f"A group has at most {MAX_MEMBERS} members.")
        if isinstance(group, MixedGroup):
            group.configure(changes)
        elif self._scope.entities.is_taken(f"group.{key}"):
            raise InvalidCall(f"group.{key} is not a group that can be changed here.")
        elif len(self._parts) >= MAX_CREATED:
            raise InvalidCall(f"There are already {MAX_CREATED} such groups.", "Remove some.")
        else:
            group = self._add(key, {**changes, "auto": True})
        if key in self._parts:
            self._store.put(key, group.config)

    def _remove(self, call: Call) -> None:
        key = call.data["object_id"]
        if part := self._parts.pop(key, None):
            part.close()
            self._store.remove(key)
        elif f"group.{key}" in self._scope.states:
            raise InvalidCall(f"group.{key} is not one that group.set made.")

    def _add(self, key: str, config: dict[str, Any]) -> MixedGroup:
        part = self._parts[key] = self._scope.child()
        part.add_entity(group := MixedGroup(part, key, config))
        return group
