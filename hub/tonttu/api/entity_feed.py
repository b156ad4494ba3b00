"""`subscribe_entities`: all states once, and then only what changed, in a compressed form."""

from typing import Any

import voluptuous as vol

from tonttu.config import values
from tonttu.kernel.caller import Role
from tonttu.kernel.explain import Fields
from tonttu.kernel.spans import context_of
from tonttu.kernel.states import Change, State
from tonttu.ports.web import Command, Message


class _Feed:
    """For a client that is behind, an entity's changes fold into one."""

    def __init__(self, message: Message) -> None:
        self._message = message
        self._scope = scope = message.subscribe()
        self._last_sent: dict[str, State | None] = {}
        entity_ids = message.data.get("entity_ids")
        scope.watch(entity_ids, self._changed)
        states = scope.states if entity_ids is None else map(scope.states.get, entity_ids)
        message.send({"a": {state.entity_id: _whole(state) for state in states if state}})

    def _changed(self, change: Change) -> None:
        if not self._last_sent:
            if not self._message.congested:
                self._send(change.entity_id, change.old, change.new)
                return
            self._message.when_drained(self._catch_up)
        self._last_sent.setdefault(change.entity_id, change.old)

    def _catch_up(self) -> None:
        behind, self._last_sent = self._last_sent, {}
        if not self._scope.closed:
            for entity_id, old in behind.items():
                self._send(entity_id, old, self._scope.states.get(entity_id))

    def _send(self, entity_id: str, old: State | None, new: State | None) -> None:
        if old and new:
            self._message.send({"c": {entity_id: _difference(old, new)}})
        elif new:
            self._message.send({"a": {entity_id: _whole(new)}})
        elif old:
            self._message.send({"r": [entity_id]})


def _context(state: State) -> object:
    context = context_of(state.cause, state.last_updated)
    return context if state.cause else context["id"]


def _whole(state: State) -> dict[str, Any]:
    whole = {
        "s": state.state,
        "a": state.attributes,
        "c": _context(state),
        "lc": state.last_changed,
    }
    if state.last_updated != state.last_changed:
        whole["lu"] = state.last_updated
    return whole


def _difference(old: State, new: State) -> dict[str, Any]:
    # A bare id would leave the client with the user and parent of the last change.
    context = context_of(new.cause, new.last_updated) if old.cause else _context(new)
    added: dict[str, Any] = {"c": context}
    difference: dict[str, Any] = {"+": added}
    if new.state != old.state:
        added["s"] = new.state
    if new.last_changed != old.last_changed:
        added["lc"] = new.last_changed
    else:
        added["lu"] = new.last_updated
    before, after = old.attributes, new.attributes
    if before is not after:
        if changed := {k: v for k, v in after.items() if k not in before or before[k] != v}:
            added["a"] = changed
        if removed := [key for key in before if key not in after]:
            difference["-"] = {"a": removed}
    return difference


def _subscribe(message: Message) -> None:
    _Feed(message)


SUBSCRIBE_ENTITIES = Command(
    "subscribe_entities",
    _subscribe,
    Fields({"entity_ids": vol.Any(None, values.entity_ids)}),
    Role.CHILD,
)
