"""The second kernel, on which rules do nothing but leave a record."""

from __future__ import annotations

import itertools
import logging
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from typing import Any

from tonttu.automation import scripts
from tonttu.automation.automations import Automation, AutomationConfig
from tonttu.automation.rehearsal.draft import Draft
from tonttu.automation.rule import Rule, rules
from tonttu.automation.run import Run
from tonttu.automation.steps.effects import CallStep
from tonttu.automation.syntax import parts_of
from tonttu.automation.triggers import Firing, Trigger
from tonttu.kernel.actions import ANY_DOMAIN, Action, Call
from tonttu.kernel.caller import Caller
from tonttu.kernel.clock import Clock, ManualClock, Undo
from tonttu.kernel.core import STARTING, Kernel, Phase
from tonttu.kernel.events import Events
from tonttu.kernel.home import Home
from tonttu.kernel.notices import Notices
from tonttu.kernel.records import EntityRecord
from tonttu.kernel.registry import Registry, Table
from tonttu.kernel.scope import Scope, Tenant
from tonttu.kernel.spans import Span, Spans, current_span
from tonttu.kernel.states import Change, State, States
from tonttu.ports.history import Recorded

MAX_RUNS = 1000
"""That are listed. All are counted."""
MAX_CALLS = 100
"""That are listed for one run."""
LOOK_AHEAD = 200
"""Changes that stay in `Stage.upcoming` while there are more to come."""

_TENANT = "rehearsal"
_HELPERS = ("input_", "counter.", "timer.")
_HELPER_SECONDS = 0.1

# Scripts that a run starts inherit it, so their calls count as that run's.
_calls: ContextVar[list[Span] | None] = ContextVar("calls", default=None)


def _tables(registry: Registry) -> tuple[Table[Any], ...]:
    return registry.floors, registry.areas, registry.labels, registry.devices, registry.entities


@dataclass(frozen=True, slots=True)
class Setting:
    """A copy of what a rehearsal needs of the running hub, for another thread to read."""

    home: Home
    draft: Draft
    """With the home's scripts that it calls."""
    actions: list[Action]
    records: list[list[Any]]
    states: list[State]
    """As they stood at the start."""
    entity_ids: set[str]
    """Of then and now."""

    @classmethod
    def of(cls, scope: Scope, draft: Draft, states: list[State]) -> Setting:
        known = {r.scope.id: r.config for r in rules(scope) if isinstance(r, scripts.Script)}
        needed = dict(draft.scripts)
        unread: list[object] = [draft]
        while unread:
            for step in parts_of(unread.pop(), CallStep):
                for name in (str(step.name), *step.fixed_targets(scope)):
                    domain, _, key = name.partition(".")
                    if domain == "script" and key in known and key not in needed:
                        needed[key] = known[key]
                        unread.append(known[key])
        records = [list(table) for table in _tables(scope.registry)]
        entity_ids = {one.entity_id for one in (*states, *scope.states)}
        draft = replace(draft, scripts=needed)
        return cls(scope.home, draft, list(scope.actions), records, states, entity_ids)


class _NotedStates(States):
    """Notes what is read, for only that needs replaying. A template can read anything."""

    def __init__(self, clock: Clock, events: Events) -> None:
        super().__init__(clock, events)
        self.read: set[str] = set()
        self.domains_read: set[str] = set()
        self.get = self._get  # type: ignore[assignment]

    def _get(self, entity_id: str) -> State | None:
        self.read.add(entity_id)
        return self._states.get(entity_id)

    def __iter__(self) -> Iterator[State]:
        self.domains_read.add(ANY_DOMAIN)
        return super().__iter__()

    def in_domain(self, domain: str) -> list[State]:
        self.domains_read.add(domain)
        return super().in_domain(domain)

    def watch(self, entity_ids: Iterable[str] | None, watcher: Callable[[Change], object]) -> Undo:
        if entity_ids is not None:
            self.read.update(entity_ids := list(entity_ids))
        return super().watch(entity_ids, watcher)


class _NotedSpans(Spans):
    def open(
        self, kind: str, name: str, caller: Caller, parent: Span | None = None, **data: Any
    ) -> Span:
        span = super().open(kind, name, caller, parent, **data)
        calls = _calls.get()
        if kind in ("action", "event") and calls is not None and len(calls) < MAX_CALLS:
            calls.append(span)
        return span


class _NotedNotices(Notices):
    """They are for the report, and not for the log."""

    def __init__(self, kernel: Kernel) -> None:
        super().__init__(kernel.clock, kernel.events, kernel.spans)
        self.latest: dict[str, str] = {}

    def post(
        self, notice_id: str, source: str, message: str, cure: str = "", title: str | None = None
    ) -> None:
        self.latest[notice_id] = message


@dataclass(slots=True)
class Occasion:
    run: Run
    calls: list[Span] = field(default_factory=list)
    outcome: str = ""
    """Set at the end."""


class Understudy(Automation):
    def __init__(self, scope: Scope, config: AutomationConfig, occasions: list[Occasion]) -> None:
        super().__init__(scope, replace(config, initial_state=None))
        self.started = 0
        self.outcomes: Counter[str] = Counter()
        self._occasions = occasions

    def announce(self, run: Run) -> None:
        super().announce(run)
        self.started += 1
        occasion = Occasion(run)
        _calls.set(occasion.calls)
        if len(self._occasions) < MAX_RUNS:
            self._occasions.append(occasion)

    async def respond(self, firing: Firing) -> Run | None:
        run = await super().respond(firing)
        if run and run.outcome:
            self.outcomes[run.outcome] += 1
        return run


class Stage:
    def __init__(self, setting: Setting, start: float) -> None:
        logging.getLogger(f"tonttu.{_TENANT}").setLevel(logging.CRITICAL + 1)
        self.setting = setting
        self.clock = ManualClock(start)
        self.kernel = kernel = Kernel(setting.home, self.clock)
        kernel.states = self.states = _NotedStates(self.clock, kernel.events)
        kernel.spans = _NotedSpans(self.clock)
        kernel.notices = self.notices = _NotedNotices(kernel)
        self.upcoming: deque[Recorded] = deque()
        self.replayed: Counter[str] = Counter()
        self.occasions: list[Occasion] = []
        self.acted_on: set[str] = set()
        self.unanswered: set[str] = set()
        self.reached = start
        self.automations = [
            Understudy(self._scope("automation", key), _brief(config), self.occasions)
            for key, config in setting.draft.automations.items()
        ]
        self._rules: list[Rule] = [*self.automations]
        for key, config in setting.draft.scripts.items():
            self._rules.append(scripts.Script(self._scope("script", key), _brief(config)))
        self.own: set[str] = set()

    def begin(self) -> None:
        kernel = self.kernel
        for table, records in zip(_tables(kernel.registry), self.setting.records, strict=True):
            for record in filter(None, map(_for_the_stage, records)):
                table.put(record)
        for rule in self._rules:
            rule.install()
        self.own = {rule.entity_id for rule in self._rules}
        for then in self.setting.states:
            if then.entity_id not in self.own:
                state = kernel.states.set(then.entity_id, then.state, then.attributes)
                state.last_changed = then.last_changed
                state.last_updated = state.last_reported = then.last_updated
        for action in (*scripts.ACTIONS, *map(self._stand_in, self.setting.actions)):
            if action.name not in kernel.actions:
                kernel.actions.add(action)
        kernel.events.fire(STARTING)  # it arms the triggers; that the hub started is not replayed
        kernel.phase = Phase.RUNNING
        listening = (one for one in parts_of(self.setting.draft, Trigger) if one.replayable)
        if any(one.platform in ("event", "geo_location") for one in listening):
            self.states.domains_read.add(ANY_DOMAIN)

    async def end(self) -> None:
        self.reached = self.clock.now()
        self.kernel.events.muted = True
        for occasion in self.occasions:
            occasion.outcome = occasion.run.outcome or "waiting"
        for rule in self._rules:
            await rule.scope.aclose()

    @property
    def needed(self) -> set[str] | None:
        """The entities that the rules have read so far. None stands for all."""
        domains = self.states.domains_read
        if ANY_DOMAIN in domains:
            return None
        by_domain = (one for one in self.setting.entity_ids if one.partition(".")[0] in domains)
        return {*self.states.read, *by_domain} - self.own

    def apply(self, change: Recorded) -> None:
        if change.entity_id in self.own:
            return
        self.replayed[change.entity_id] += 1
        if change.state is None:
            self.states.remove(change.entity_id)
        else:
            self.states.set(change.entity_id, change.state.state, change.state.attributes)

    def _scope(self, domain: str, key: str) -> Scope:
        return Scope(self.kernel, Tenant(f"{_TENANT}.{domain}", key))

    def _stand_in(self, action: Action) -> Action:
        def pretend(call: Call) -> dict[str, Any]:
            named = call.target.entity_ids
            reached = [one for one in named if action.targets in (ANY_DOMAIN, one.split(".")[0])]
            if span := current_span.get():
                span.data["entity_ids"] = reached
            self.acted_on.update(reached)
            if call.wants_response:
                self.unanswered.add(action.name)
            self._hasten({one for one in reached if one.startswith(_HELPERS)})
            return {}

        return replace(action, handler=pretend)

    def _hasten(self, helpers: set[str]) -> None:
        """A helper has changed by the time its action returns. If the history shows that it did
        so just now, the next step must see it, as it did when the rule ran for real."""
        soon = self.clock.now() + _HELPER_SECONDS
        for change in list(itertools.islice(self.upcoming, LOOK_AHEAD if helpers else 0)):
            if change.time <= soon and change.entity_id in helpers:
                helpers.remove(change.entity_id)
                self.upcoming.remove(change)
                self.apply(change)


def _brief(config: Any) -> Any:
    """Nothing restarts here, so a run that waits need not be stored."""
    return replace(config, program=replace(config.program, fingerprint=None))


def _for_the_stage(record: Any) -> Any:
    """A rule gets the entity id that it has in the home."""
    if not isinstance(record, EntityRecord) or record.integration not in ("automation", "script"):
        return record
    ours = replace(record, integration=f"{_TENANT}.{record.integration}", disabled=False)
    return ours if record.unique_id else None
