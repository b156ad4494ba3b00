"""Triggers that are named for their purpose, and take a target."""

from datetime import datetime
from functools import partial
from typing import Any

import voluptuous as vol

from tonttu.automation.moments import moment_of
from tonttu.automation.purposes.buttons import HOLD_SECONDS, tells_both_ends
from tonttu.automation.purposes.catalogue import TRIGGERS
from tonttu.automation.purposes.following import follow
from tonttu.automation.purposes.purpose import Purpose
from tonttu.automation.purposes.readings import of
from tonttu.automation.syntax import Config, flattened, kind, lazily, target
from tonttu.automation.triggers.entities import facts_of
from tonttu.automation.triggers.lookout import Facts, Lookout
from tonttu.config import values
from tonttu.config.validation import Validator
from tonttu.domains.todo import ITEMS_CHANGED
from tonttu.kernel.clock import Undo
from tonttu.kernel.events import Event
from tonttu.kernel.states import UNAVAILABLE, UNKNOWN, Change, State

_OLD_BEHAVIORS = {"any": "each", "last": "all"}


class _Watch:
    """`each` fires for every entity, `first` for the only one so far, and `all` for the last."""

    def __init__(self, purpose: Purpose, config: Config, lookout: Lookout) -> None:
        self._purpose = purpose
        self._config = config
        self._lookout = lookout
        self._behavior: str = config.get("behavior", "each")
        # As the events tell it: by the time one is heard, the states may have moved on.
        self._states: dict[str, State | None] = {}
        follow(lookout.scope, partial(purpose.entity_ids, config, lookout.scope), self._aim)

    def _aim(self, entity_ids: list[str]) -> None:
        for gone in self._states.keys() - entity_ids:
            self._lookout.release(gone)
        self._states = {one: self._lookout.state(one) for one in entity_ids}
        self._lookout.watch(entity_ids, self._changed)
        self._release_if_broken(self._behavior)

    def _holds(self, state: State | None) -> bool | None:
        return self._purpose.holds(state, self._config, self._lookout.scope)

    def _verdicts(self) -> list[bool]:
        return [one for one in map(self._holds, self._states.values()) if one is not None]

    def _release_if_broken(self, name: str) -> None:
        if not self._lookout.pending(name):
            return
        verdicts = [self._holds(self._states[name])] if "." in name else self._verdicts()
        if not any(verdicts) or (name == "all" and not all(verdicts)):
            self._lookout.release(name)

    def _is_news(self, old: State | None, new: State) -> bool:
        purpose, read = self._purpose, self._purpose.reading.read
        if old is None or old.state in (UNAVAILABLE, None if purpose.stamped else UNKNOWN):
            return False
        return purpose.is_news(read(old), read(new)) if purpose.is_news else not self._holds(old)

    def _changed(self, change: Change) -> None:
        entity_id, new, behavior = change.entity_id, change.new, self._behavior
        if entity_id not in self._states:
            return self._lookout.release(entity_id)  # remembered from before a restart
        self._states[entity_id] = new
        name = entity_id if behavior == "each" else behavior
        self._release_if_broken(name)
        if new is None or not self._holds(new) or not self._is_news(change.old, new):
            return None
        if behavior == "first" and sum(self._verdicts()) != 1:
            return None
        if behavior == "all" and not all(self._verdicts()):
            return None
        facts, period = facts_of(change), self._config.get("for")
        is_hold = "interval" in self._purpose.options
        if period:
            about = [entity_id] if behavior == "each" else self._states
            self._lookout.hold(name, period, facts | {"for": period}, about)
        elif "interval" in self._config and tells_both_ends(new):
            self._repeat(facts, 0)
        else:
            self._lookout.fire(facts | {"repeat_count": 0} if is_hold else facts)
        return None

    def _repeat(self, facts: Facts, count: int) -> None:
        """For as long as a button is held."""
        interval, now = self._config["interval"], self._states.get(facts["entity_id"])
        if now and now.state == facts["to_state"].state and count * interval < HOLD_SECONDS:
            self._lookout.fire(facts | {"repeat_count": count})
            self._lookout.scope.call_later(interval, partial(self._repeat, facts, count + 1))


def _time_remaining(config: Config, lookout: Lookout) -> None:
    scope, remaining = lookout.scope, config["remaining"]
    alarms: dict[str, Undo] = {}

    def schedule(entity_id: str, state: State | None) -> None:
        if cancel := alarms.pop(entity_id, None):
            cancel()
        end = state and state.state == "active" and state.attributes.get("finishes_at")
        if isinstance(end := moment_of(scope, str(end)), datetime):
            when = (end - remaining).timestamp()
            facts = {"entity_id": entity_id, "to_state": state, "remaining": remaining}
            facts["description"] = f"time remaining of {entity_id}"
            caller = state.cause.caller if state and state.cause else None
            if when > scope.clock.now():
                alarms[entity_id] = scope.call_at(when, lambda: lookout.fire(facts, caller))

    def aim(entity_ids: list[str]) -> None:
        for entity_id in {*alarms, *entity_ids}:
            schedule(entity_id, scope.states.get(entity_id) if entity_id in entity_ids else None)
        lookout.watch(entity_ids, lambda change: schedule(change.entity_id, change.new))

    follow(scope, partial(of("timer").entity_ids, scope, config["target"]), aim)


def _todo_items(what: str, config: Config, lookout: Lookout) -> None:
    def heard(event: Event) -> None:
        entity_id, item_ids = event.data.get("entity_id"), event.data.get(what)
        if item_ids and entity_id in of("todo").entity_ids(lookout.scope, config["target"]):
            description = f"an item {what} in {entity_id}"
            lookout.fire({"entity_id": entity_id, "item_ids": item_ids, "description": description})

    lookout.scope.listen(ITEMS_CHANGED, heard)


def _behavior(value: Any) -> str:
    return values.one_of(("each", "first", "all"))(_OLD_BEHAVIORS.get(str(value), value))


def _schema(purpose: Purpose) -> Validator:
    return flattened(kind(partial(_Watch, purpose), purpose.fields(_behavior)))


_AIMED = {vol.Required("target"): target}

KINDS = {
    **{name: lazily(partial(_schema, purpose)) for name, purpose in TRIGGERS.items()},
    "timer.remaining_time_reached": flattened(
        kind(_time_remaining, {**_AIMED, vol.Required("remaining"): values.positive_duration})
    ),
}
TODO_KINDS = {
    f"todo.item_{what}": flattened(kind(partial(_todo_items, what), _AIMED))
    for what in ("added", "completed", "removed")
}
