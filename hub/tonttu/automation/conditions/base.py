"""A compiled condition, and the ways to join several."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from tonttu.automation.expressions import Enabled, is_enabled
from tonttu.automation.trace import Frame, Note, Source
from tonttu.kernel.errors import TonttuError
from tonttu.kernel.scope import Scope
from tonttu.kernel.states import State

Verdict = dict[str, Any]
"""`result`, and the values that led to it."""
Check = Callable[[Frame, str], Verdict]


class Undecided(TonttuError):
    """A condition could not be tested. Unlike a false one, it stays false under `not`."""


@dataclass(frozen=True, slots=True)
class Condition:
    check: Check
    source: Source
    enabled: Enabled = True

    def test(self, frame: Frame, path: str, note: Note | None = None) -> bool | None:
        """None if it is disabled. Raises `Undecided`. As a step, it has its note already."""
        note = note or frame.note(path, self.source)
        try:
            if not is_enabled(self.enabled, frame.scope, frame.variables):
                note.result = {"enabled": False}
                return None
            note.result = self.check(frame, path)
        except TonttuError as error:
            note.error = str(error)
            raise Undecided(note.error) from None
        return bool(note.result["result"])


@dataclass(frozen=True, slots=True)
class Conditions:
    items: tuple[Condition, ...] = ()

    def holds(self, scope: Scope, variables: Mapping[str, Any]) -> bool:
        return bool(self.test(Frame(scope, variables), "condition"))

    def test(self, frame: Frame, path: str) -> bool | None:
        """Whether all hold. None if one could not be tested."""
        try:
            for index, condition in enumerate(self.items):
                if condition.test(frame, f"{path}/{index}") is False:
                    return False
        except Undecided:
            return None
        return True


def joined(operator: str, conditions: Conditions, frame: Frame, path: str) -> Verdict:
    """A part that cannot be tested matters only if no other part decides."""
    deciding, decision = {"and": (False, False), "or": (True, True), "not": (True, False)}[operator]
    undecided = None
    for index, condition in enumerate(conditions.items):
        try:
            if condition.test(frame, f"{path}/conditions/{index}") is deciding:
                return {"result": decision}
        except Undecided as error:
            undecided = error
    if undecided:
        raise undecided
    return {"result": not decision}


def existing(scope: Scope, entity_id: str) -> State:
    if (state := scope.states.get(entity_id)) is None:
        raise Undecided(f"There is no entity {entity_id}.")
    return state
