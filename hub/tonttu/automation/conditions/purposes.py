"""Conditions that are named for their purpose, and take a target."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from tonttu.automation.conditions.base import Verdict
from tonttu.automation.purposes.catalogue import CONDITIONS
from tonttu.automation.purposes.following import follow
from tonttu.automation.purposes.purpose import Purpose
from tonttu.automation.syntax import Config, flattened, kind, lazily, parts_of
from tonttu.automation.trace import Frame
from tonttu.config import values
from tonttu.config.validation import Validator
from tonttu.kernel.scope import Scope
from tonttu.kernel.states import State

_MAX_NOTED_STATES = 10


@dataclass(frozen=True, slots=True)
class _Question:
    purpose: Purpose
    config: Config


class _Streaks:
    """Since when each entity has passed one condition's test. Its last change does not tell:
    a room can be over 25 °C for an hour with a new reading every minute."""

    def __init__(self, question: _Question, scope: Scope) -> None:
        self.question = question
        self.since: dict[str, float] = {}
        self._scope = scope
        self._watching = scope.child()
        follow(scope, partial(question.purpose.entity_ids, question.config, scope), self._aim)

    def _aim(self, entity_ids: list[str]) -> None:
        self._watching.close()
        self._watching = self._scope.child()
        self._watching.watch(entity_ids, lambda change: self._see(change.entity_id, change.new))
        self.since = {one: self.since[one] for one in entity_ids if one in self.since}
        for entity_id in entity_ids:
            self._see(entity_id, self._scope.states.get(entity_id))

    def _see(self, entity_id: str, state: State | None) -> None:
        if state and self.question.purpose.holds(state, self.question.config, self._scope):
            self.since.setdefault(entity_id, _surely_since(self.question.purpose, state))
        else:
            self.since.pop(entity_id, None)


def _surely_since(purpose: Purpose, state: State) -> float:
    is_the_state = purpose.reading.read(state) in (state, state.state)
    return state.last_changed if is_the_state else state.last_updated


def keep_time(compiled: Any, scope: Scope) -> None:
    """Begin to time each such condition with a `for:`, anywhere in these steps or conditions."""
    for question in parts_of(compiled, _Question):
        if question.config.get("for"):
            scope.provide(_Streaks, _Streaks(question, scope))


def _ask(question: _Question, frame: Frame, _: str) -> Verdict:
    purpose, config, scope = question.purpose, question.config, frame.scope
    states = filter(None, map(scope.states.get, purpose.entity_ids(config, scope)))
    verdicts = {one: purpose.holds(one, config, scope) for one in states}
    counted = [state for state, verdict in verdicts.items() if verdict is not None]
    if period := config.get("for"):
        kept = (one.since for one in scope.find_all(_Streaks) if one.question is question)
        since, latest = next(kept, {}), scope.clock.now() - period.total_seconds()
        for state in counted:
            if since.get(state.entity_id, _surely_since(purpose, state)) > latest:
                verdicts[state] = False
    decide = all if config.get("behavior") == "all" else any
    return {
        "result": decide(verdicts[state] for state in counted),
        "states": {state.entity_id: state.state for state in counted[:_MAX_NOTED_STATES]},
    }


def _schema(purpose: Purpose) -> Validator:
    fields = purpose.fields(values.one_of(("any", "all")))
    return flattened(kind(_ask, fields, partial(_Question, purpose)))


KINDS = {name: lazily(partial(_schema, purpose)) for name, purpose in CONDITIONS.items()}
