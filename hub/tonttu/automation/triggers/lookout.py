"""One attached trigger. It keeps a pending `for:`, and bridges the gap that a restart leaves."""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial
from typing import Any

from tonttu.automation.grace import GRACE_SECONDS, RETURN_SECONDS, lateness
from tonttu.automation.snapshot import freeze, thaw
from tonttu.automation.syntax import entity_id_of
from tonttu.automation.trace import Source
from tonttu.kernel.caller import Caller
from tonttu.kernel.clock import Undo
from tonttu.kernel.scope import Scope
from tonttu.kernel.spans import Span, current_span
from tonttu.kernel.states import UNAVAILABLE, UNKNOWN, Change, State

Facts = dict[str, Any]
"""What the variable `trigger` holds."""


@dataclass(slots=True)
class Firing:
    variables: dict[str, Any]
    """`trigger`, and the trigger's own `variables`."""
    cause: Span | None = None
    caller: Caller | None = None
    """Who set it off, if anyone did."""
    held: bool = False
    """It ends a `for:`."""


OnFire = Callable[[Firing], Awaitable[Any] | None]
"""A sentence and a shutdown wait for what it returns."""


@dataclass(frozen=True, slots=True)
class Memo:
    """What triggers must remember over a restart, as JSON, and how to have it stored."""

    data: dict[str, Any] = field(default_factory=dict)
    save: Callable[[], object] = lambda: None
    watchful: bool = False
    """Remember every state watched, so that a change made while the hub was down counts."""


@dataclass(slots=True)
class _Hold:
    deadline: float
    facts: Facts
    caller: Caller | None
    about: list[State]
    """The states that it rests on."""
    cause: Span | None = None
    resumed: bool = True
    due: bool = False
    cancel: Undo | None = None


def is_blank(state: State | None) -> bool:
    return state is None or state.state in (UNAVAILABLE, UNKNOWN)


class Lookout:
    """Entities are gone or blank for a while after a restart. Until one that was remembered
    reports again it is *away*: the trigger still sees its old state, and then one change."""

    def __init__(
        self,
        scope: Scope,
        source: Source,
        variables: Mapping[str, Any],
        deliver: OnFire,
        memo: Memo,
        key: str,
    ) -> None:
        self.scope = scope
        self.variables = variables
        self.source = source
        self._deliver = deliver
        self._memo = memo
        self._key = key
        self._watcher: Callable[[Change], object] | None = None
        self._unwatch: Undo | None = None
        self.on_all_back: Callable[[], object] | None = None
        self._kept: dict[str, Any] = memo.data.get(key) or {"holds": {}, "seen": {}}
        self._down_since: float | None = self._kept.get("since")
        self._holds = {name: _Hold(*thaw(hold)) for name, hold in self._kept["holds"].items()}
        rested_on = [state for hold in self._holds.values() for state in hold.about]
        remembered = (*rested_on, *map(thaw, self._kept["seen"].values()))
        self.away: dict[str, State] = {state.entity_id: state for state in remembered}

    def begin(self) -> None:
        """Take up what was remembered, once the trigger is armed."""
        self._down_since = None
        for name, hold in self._holds.items():
            hold.cancel = self.scope.call_at(hold.deadline, partial(self._expire, name))
        for entity_id in list(self.away):
            if is_blank(self.away[entity_id]) or not is_blank(self.scope.states.get(entity_id)):
                self._come_back(entity_id)
        if self.away:
            self.scope.call_later(RETURN_SECONDS, self._give_up)

    def report(self, message: str) -> None:
        self.scope.notice(f"trigger:{self.source}", f"The trigger {self.source} {message}")

    def fire(self, facts: Facts, caller: Caller | None = None) -> Awaitable[Any] | None:
        cause = current_span.get()
        caller = caller or (cause.caller if cause else None)
        return self._deliver(Firing({"trigger": facts}, cause, caller))

    def time_seen(self) -> float:
        """From when to look for a time of day. For a wait, one counts that passed in a restart."""
        now = self.scope.clock.now()
        if self._memo.watchful:
            self._kept["since"] = self._down_since or now
            self._save()
        return self._down_since or now

    # States

    def state(self, entity_id: str) -> State | None:
        return self.away.get(entity_id) or self.scope.states.get(entity_id)

    def entity_ids(self, refs: Iterable[str]) -> list[str]:
        return [entity_id_of(self.scope, ref) for ref in refs]

    def watch(self, entity_ids: Iterable[str], watcher: Callable[[Change], object]) -> None:
        """In place of what it watched before."""
        if self._unwatch:
            self._unwatch()
        self._watcher = watcher
        entity_ids = [*entity_ids, *self.away]
        bridged = self.away or self._memo.watchful
        self._unwatch = self.scope.watch(entity_ids, self._pass_on if bridged else watcher)
        if self._memo.watchful:
            self._remember(filter(None, map(self.state, entity_ids)))

    @property
    def was_armed(self) -> bool:
        return bool(self._kept.get("armed"))

    def note_template(self, armed: bool, entity_ids: Iterable[str]) -> None:
        """A template watches for itself, so it says what there is to remember."""
        if self._memo.watchful and not self.scope.closed:
            self._kept["armed"] = armed
            self._remember(filter(None, map(self.state, entity_ids)))

    def _remember(self, states: Iterable[State]) -> None:
        self._kept["seen"].update({state.entity_id: freeze(state) for state in states})
        self._save()

    def _pass_on(self, change: Change) -> None:
        if change.entity_id not in self.away:
            self._tell(change)
        elif not is_blank(change.new):
            self._come_back(change.entity_id)

    def _tell(self, change: Change) -> None:
        if self._memo.watchful and change.new:
            self._remember([change.new])
        if self._watcher and not self.scope.closed:
            self._watcher(change)

    def _come_back(self, entity_id: str) -> None:
        old, new = self.away.pop(entity_id), self.scope.states.get(entity_id)
        if new is None or (old.state, old.attributes) != (new.state, new.attributes):
            self._tell(Change(entity_id, old, new, self.scope.clock.now(), current_span.get()))
        if self.on_all_back and not self.away:
            self.on_all_back()
        for name in [name for name, hold in self._holds.items() if hold.due]:
            self._expire(name)

    def _give_up(self) -> None:
        missing = [
            state.entity_id
            for hold in self._holds.values()
            for state in hold.about
            if state.entity_id in self.away and not is_blank(state)
        ]
        if missing:
            self.report(f"lost its 'for:', because {missing[0]} did not report after the restart.")
        for entity_id in list(self.away):
            self._come_back(entity_id)

    # `for:`

    def pending(self, name: str) -> Facts | None:
        hold = self._holds.get(name)
        return hold.facts if hold else None

    def hold(self, name: str, period: timedelta, facts: Facts, about: Iterable[str]) -> None:
        """Fire after `period`, unless released first."""
        self.release(name)
        cause, seconds = current_span.get(), period.total_seconds()
        states = list(filter(None, map(self.state, about)))
        stored: Any = [self.scope.clock.now() + seconds, facts, cause and cause.caller, states]
        hold = self._holds[name] = _Hold(*stored)
        hold.cause, hold.resumed = cause, False
        hold.cancel = self.scope.call_later(seconds, partial(self._expire, name))
        self._kept["holds"][name] = freeze(stored)
        self._save()

    def release(self, name: str) -> None:
        if hold := self._holds.pop(name, None):
            if hold.cancel:
                hold.cancel()
            del self._kept["holds"][name]
            self._save()

    def _expire(self, name: str) -> None:
        hold = self._holds[name]
        late = self.scope.clock.now() - hold.deadline if hold.resumed and not hold.due else 0
        if late > GRACE_SECONDS:
            self.release(name)
            self.report(f"did not fire: its 'for:' ended {lateness(late)} before the hub was back.")
        elif any(state.entity_id in self.away for state in hold.about):
            hold.due = True
        else:
            self.release(name)
            variables = {"trigger": hold.facts}
            self._deliver(Firing(variables, hold.cause, hold.caller, held=True))

    def _save(self) -> None:
        if any(self._kept.values()):
            self._memo.data[self._key] = self._kept
        else:
            self._memo.data.pop(self._key, None)
        self._memo.save()
