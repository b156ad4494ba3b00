"""One run of a list of steps: its variables, and how far it has come."""

from __future__ import annotations

import asyncio
from collections import ChainMap
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from tonttu.automation.trace import Frame, Note, Outcome
from tonttu.kernel.caller import Caller
from tonttu.kernel.clock import Undo
from tonttu.kernel.spans import Span

if TYPE_CHECKING:
    from tonttu.automation.runner import Runner

STEPS_PER_TURN = 200
"""A run that never has to wait lets the rest of the hub go on after this many steps."""
SLOW_SECONDS = 0.1


class Ending(Exception):
    """Ends a run early, from any depth. It is no error to whoever called."""

    def __init__(self, outcome: Outcome, reason: str = "") -> None:
        super().__init__(reason)
        self.outcome = outcome


class Run:
    """A step that may be interrupted keeps its progress in `marks`, under its path. A run that is
    taken up again goes down the same steps, and each finds there where it stood."""

    def __init__(
        self, runner: Runner, span: Span, variables: dict[str, Any], parent: Calling | None = None
    ) -> None:
        self.runner = runner
        self.span = span
        self.id = span.id
        self.began = span.start
        self.caller: Caller = span.caller
        self.variables = variables
        self.marks: dict[str, Any] = {}
        self.notes: list[Note] = []
        self.parent = parent
        self.callees: list[Run] = []
        self.response: Any = None
        self.reply: str | None = None
        """For the sentence that set it off."""
        self.outcome: Outcome | None = None
        self.durable = False
        """It has waited, so from now on each step is stored before it is taken."""
        self.resumed = False
        self.skip_approval = runner.program.skip_approval
        self.halted = False
        self.interrupt: asyncio.Timeout | None = None
        self.turn: asyncio.Event | None = None
        self._steps = 0

    def halt(self, keep: bool = False) -> None:
        """From now on it takes no step. With `keep`, what is stored stays for the next start."""
        if self.halted or self.outcome:
            return
        self.halted = True
        for callee in [] if keep else list(self.callees):
            callee.halt()
        self.runner.release(self, keep)
        if self.interrupt:
            self.interrupt.reschedule(0)

    def needs_pause(self) -> bool:
        self._steps += 1
        return not self._steps % STEPS_PER_TURN

    def ensure_going(self) -> None:
        if self.halted:
            raise Ending(Outcome.CANCELLED)

    def callers(self) -> list[Run]:
        """The runs that wait for this one, the nearest first."""
        return [self.parent.run, *self.parent.run.callers()] if self.parent else []

    def store_if_slow(self) -> Undo:
        """For a call before the first wait, which must not be held up by the disk. If it takes
        long, the run is stored meanwhile, so that the wait to come is not lost with the hub."""

        def store() -> None:
            self._store()
            self.runner.journal.flush_soon()

        return self.runner.scope.clock.call_later(SLOW_SECONDS, store)

    def _store(self) -> None:
        for run in (self, *self.callers()):
            run.runner.keep(run)

    async def checkpoint(self) -> None:
        self._store()
        if self.durable:
            await self.runner.journal.flush()
        self.ensure_going()


@dataclass(frozen=True, slots=True)
class Calling:
    """A step that waits for the scripts or automations that it has called."""

    run: Run
    callee_ids: list[str]
    """The step's mark."""


# An action's handler gets nothing but the call, so a script finds its caller through this.
calling: ContextVar[Calling | None] = ContextVar("calling", default=None)


@dataclass(slots=True, eq=False, kw_only=True)
class Strand(Frame):
    """A run as one step sees it. Variables belong to the whole run, but for `repeat`, which is
    its loop's, and `wait`, which is its parallel branch's."""

    run: Run
    branch: dict[str, Any]
    layers: list[dict[str, Any]] = field(default_factory=list)
    """The innermost first."""

    @classmethod
    def of(cls, run: Run) -> Strand:
        return cls(run.runner.scope, run.variables, run.notes, run=run, branch=run.variables)

    def inside(self, layer: dict[str, Any], is_branch: bool = False) -> Strand:
        layers = [layer, *self.layers]
        variables = ChainMap(*layers, self.run.variables)
        branch = layer if is_branch else self.branch
        return Strand(self.scope, variables, self.notes, run=self.run, branch=branch, layers=layers)

    def assign(self, name: str, value: Any) -> None:
        next((one for one in self.layers if name in one), self.run.variables)[name] = value
