"""What a run notes on its span: each condition's values, the branch taken, and the results."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from tonttu.config.nodes import Origin
from tonttu.kernel.scope import Scope
from tonttu.kernel.states import State

MAX_NOTES = 200
"""A longer run keeps its first and its latest notes."""

_SUMMARY_KEYS = ("id", "idx", "platform", "description")


@dataclass(frozen=True, slots=True)
class Source:
    """How a trigger, condition or step is shown to its author."""

    label: str
    origin: Origin | None

    def __str__(self) -> str:
        return f"{self.label} ({self.origin})" if self.origin else self.label


@dataclass(slots=True)
class Note:
    path: str
    """Such as `action/1/then/0`."""
    source: Source
    time: float
    result: Mapping[str, Any] | None = None
    error: str | None = None

    def as_dict(self) -> dict[str, Any]:
        origin = self.source.origin
        return {
            "path": self.path,
            "label": self.source.label,
            "origin": origin and str(origin),
            "time": self.time,
            "result": self.result,
            "error": self.error,
        }


@dataclass(slots=True, eq=False)
class Frame:
    """Where conditions are tested and templates rendered."""

    scope: Scope
    variables: Mapping[str, Any]
    notes: list[Note] = field(default_factory=list)

    def note(self, path: str, source: Source) -> Note:
        note = Note(path, source, self.scope.clock.now())
        self.notes.append(note)
        if len(self.notes) > MAX_NOTES:
            del self.notes[MAX_NOTES // 2]
        return note


class Outcome(StrEnum):
    """How a run ended, in Home Assistant's words."""

    FINISHED = "finished"
    ABORTED = "aborted"
    CANCELLED = "cancelled"
    ERROR = "error"
    FAILED_CONDITIONS = "failed_conditions"
    FAILED_SINGLE = "failed_single"
    FAILED_MAX_RUNS = "failed_max_runs"
    RECURSION = "disallowed_recursion_detected"


def summary(trigger: Any) -> dict[str, Any] | None:
    """A span may not hold states or events, for through their causes it would hold all before."""
    if not isinstance(trigger, dict):
        return None
    brief = {key: trigger[key] for key in _SUMMARY_KEYS if key in trigger}
    for side in ("from", "to"):
        if isinstance(state := trigger.get(f"{side}_state"), State):
            brief["entity_id"], brief[side] = state.entity_id, state.state
    return brief
