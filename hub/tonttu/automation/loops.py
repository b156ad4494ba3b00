"""Stops rules that set each other off without end."""

from collections import Counter
from dataclasses import dataclass, field

from tonttu.kernel.spans import Span, Spans

MAX_TURNS = 50
"""How often one cause may bring a rule round to itself, with no wait on the way."""

_KEY = "chain"


@dataclass(frozen=True, slots=True)
class Chain:
    """The rules that led to a run, each setting off the next, since the last one that waited."""

    names: tuple[str, ...] = ()
    turns: Counter[str] = field(default_factory=Counter)
    """Shared by all that one cause leads to, so that a loop that fans out is caught as soon."""

    def as_dict(self) -> dict[str, object]:
        return {"names": self.names}


def extend_chain(spans: Spans, span: Span) -> tuple[str, ...] | None:
    """Note on a run's span what led to it. If it must not go on, return the loop."""
    name, causes = span.name, spans.lineage(span) if span.parent_id else ()
    before: Chain | None = next((one.data[_KEY] for one in causes if _KEY in one.data), None)
    if before is None:
        span.data[_KEY] = Chain((name,))
        return None
    names = before.names
    if name in names:
        before.turns[name] += 1
        if before.turns[name] > MAX_TURNS:
            return (*names[names.index(name) :], name)
        names = names[: names.index(name)]
    span.data[_KEY] = Chain((*names, name), before.turns)
    return None


def break_chain(span: Span) -> None:
    """A loop with a wait in it is meant, as when two rules take turns at a pump."""
    span.data[_KEY] = None
