"""Runs one program: admits each run by the mode, traces it, and stores it while it waits."""

from __future__ import annotations

import asyncio
from collections import deque
from collections.abc import Callable
from typing import Any

from tonttu.automation.conditions import Conditions
from tonttu.automation.conditions.purposes import keep_time
from tonttu.automation.grace import RETURN_SECONDS
from tonttu.automation.journal import Journal
from tonttu.automation.loops import MAX_TURNS, break_chain, extend_chain
from tonttu.automation.program import Mode, Program
from tonttu.automation.run import Calling, Ending, Run, Strand
from tonttu.automation.snapshot import freeze, thaw
from tonttu.automation.trace import Outcome, summary
from tonttu.kernel.caller import Caller
from tonttu.kernel.core import Phase
from tonttu.kernel.errors import ActionError, NeedsApproval, TonttuError
from tonttu.kernel.scope import Scope
from tonttu.kernel.spans import Span

MAX_DEPTH = 30
"""Of a script that calls itself and waits for the answer."""

_APPROVAL_CURE = "If anyone who can set it off may do this, add 'skip_approval: true' to it."


class Runner:
    """`name` is how traces and notices speak of it: most often an entity id."""

    def __init__(self, scope: Scope, name: str, program: Program, kind: str = "script") -> None:
        self.scope = scope
        self.name = name
        self.program = program
        self.kind = kind
        self.journal = Journal(scope, program.fingerprint or "")
        self.runs: list[Run] = []
        """Those under way or in the queue, the oldest first."""
        # Apart, so that a chatty trigger's refusals do not push out the runs that did something.
        self._started: deque[Run] = deque(maxlen=program.stored_traces)
        self._refused: deque[Run] = deque(maxlen=program.stored_traces)
        self.on_start: Callable[[Run], object] = lambda _: None
        self.on_end: Callable[[], object] = lambda: None
        self._resumed: dict[str, tuple[Run, asyncio.Task[object]]] = {}
        self._resumed_at = 0.0
        keep_time(program.steps, scope)
        scope.defer(self._close)

    @property
    def traces(self) -> list[Run]:
        """The latest runs, the oldest first."""
        return sorted((*self._started, *self._refused), key=lambda run: run.span.id)

    async def run(
        self,
        variables: dict[str, Any],
        caller: Caller,
        cause: Span | None = None,
        conditions: Conditions | None = None,
        parent: Calling | None = None,
    ) -> Run:
        """Run it to its end in this task, and raise a step's error. The run keeps `variables`."""
        run = self.prepare(variables, caller, cause, parent)
        await self.perform(run, conditions)
        return run

    def prepare(
        self,
        variables: dict[str, Any],
        caller: Caller,
        cause: Span | None = None,
        parent: Calling | None = None,
    ) -> Run:
        trigger = summary(variables.get("trigger"))
        span = self.scope.spans.open(self.kind, self.name, caller, cause, trigger=trigger)
        run = Run(self, span, variables, parent)
        span.data["notes"] = run.notes
        return run

    async def perform(self, run: Run, conditions: Conditions | None = None) -> None:
        outcome, keep = Outcome.ERROR, False
        with run.span:
            try:
                strand = Strand.of(run)
                if not run.resumed:
                    self._admit(strand, conditions)
                outcome = await self._take_steps(strand)
            except Ending as ending:
                outcome, run.span.data["reason"] = ending.outcome, str(ending)
            except asyncio.CancelledError:
                outcome = Outcome.CANCELLED
                keep = self.scope.closed or self.scope.phase is Phase.STOPPING
                raise
            finally:
                run.outcome = run.span.data["outcome"] = outcome
                self.release(run, keep)

    async def unattended(self, run: Run, conditions: Conditions | None = None) -> None:
        """As `perform`, for a run that nobody waits for: an error becomes a notice."""
        try:
            await self.perform(run, conditions)
        except TonttuError as error:
            failed = next((one.source for one in run.notes[::-1] if one.error == str(error)), None)
            # The outer steps have the same error, but their notes come first.
            place = f"at the step {failed}" if failed else "in its variables"
            cure = _APPROVAL_CURE if isinstance(error, NeedsApproval) else ""
            self.report("failed", f"failed {place}. {error}", cure)
        else:
            if run.outcome is Outcome.FINISHED:
                self.scope.clear_notice(f"{self.name}:failed")

    def stop(self) -> None:
        for run in self.runs[::-1]:
            run.halt()

    def report(self, key: str, message: str, cure: str = "") -> None:
        self.scope.notice(f"{self.name}:{key}", f"{self.name} {message}", cure)

    def _vet(self, strand: Strand, conditions: Conditions | None) -> None:
        run = strand.run
        self.program.variables.fill(self.scope, run.variables)
        if conditions and not conditions.test(strand, "condition"):
            raise Ending(Outcome.FAILED_CONDITIONS)
        if self.runs:
            self._ensure_room(run)
        if loop := extend_chain(self.scope.spans, run.span):
            reason = f"{' → '.join(loop)} set each other off {MAX_TURNS} times without a wait."
            self.report("loop", f"was stopped: {reason}", "Add a condition that ends the loop.")
            raise Ending(Outcome.RECURSION, reason)

    def _admit(self, strand: Strand, conditions: Conditions | None) -> None:
        run = strand.run
        try:
            self._vet(strand, conditions)
        except (Ending, TonttuError):
            self._refused.append(run)
            raise
        run.variables["context"] = run.span.context
        earlier = self.runs[:] if self.program.mode is Mode.RESTART else ()
        self._enlist(run)
        for one in earlier:
            one.halt()
        if run.parent:
            run.parent.callee_ids.append(run.id)
            run.parent.run.callees.append(run)
        self.on_start(run)

    def _ensure_room(self, run: Run) -> None:
        mode, level = self.program.mode, self.program.max_exceeded
        if mode is Mode.SINGLE:
            refusal = Ending(Outcome.FAILED_SINGLE, "It is already running.")
        elif mode is not Mode.RESTART and len(self.runs) >= self.program.max:
            refusal = Ending(Outcome.FAILED_MAX_RUNS, f"It already has {len(self.runs)} runs.")
        elif mode is not Mode.PARALLEL and any(one.runner is self for one in run.callers()):
            refusal = Ending(Outcome.RECURSION, f"In the mode '{mode}' it cannot call itself.")
        elif len(run.callers()) >= MAX_DEPTH:
            refusal = Ending(Outcome.RECURSION, f"Scripts are nested {MAX_DEPTH} deep.")
        else:
            return
        if level is not None:
            self.scope.log.log(level, "%s was not started. %s", self.name, refusal)
        raise refusal

    def _enlist(self, run: Run) -> None:
        if self.runs and self.program.mode is Mode.QUEUED:
            run.turn = asyncio.Event()
        self.runs.append(run)
        self._started.append(run)

    async def _take_steps(self, strand: Strand) -> Outcome:
        run = strand.run
        try:
            async with asyncio.timeout(None) as run.interrupt:
                run.ensure_going()
                if run.turn:
                    if self.runs[0].durable:
                        await run.checkpoint()
                    await run.turn.wait()
                path = "action" if self.kind == "automation" else "sequence"
                finished = await self.program.steps.run(strand, path)
        except TimeoutError:
            if not run.halted:
                raise
        finally:
            run.interrupt = None
        run.ensure_going()
        return Outcome.FINISHED if finished else Outcome.ABORTED

    def release(self, run: Run, keep: bool) -> None:
        """Forget a run that has ended or was halted, and give the next its turn."""
        if run not in self.runs:
            return
        self.runs.remove(run)
        if run.parent:
            run.parent.run.callees.remove(run)
        if run.durable and not keep:
            self.journal.remove(run.id)
        if self.runs and not keep and (turn := self.runs[0].turn):
            turn.set()
        self.on_end()

    # Over a restart

    def keep(self, run: Run, synced: bool = True) -> None:
        """Store where a run stands. One that began as the hub stopped is for this time only."""
        if self.program.fingerprint is None or run.halted or run.outcome or self.scope.closed:
            return
        first = not run.durable
        if first and self.scope.phase is Phase.STOPPING:
            return
        run.durable = True
        content = [run.began, run.caller, run.variables, run.marks, run.response, run.skip_approval]
        self.journal.put(run.id, freeze(content), synced or first)
        if first and self.program.mode is Mode.QUEUED and run is self.runs[0]:
            for queued in self.runs[1:]:
                for one in (queued, *queued.callers()):
                    one.runner.keep(one)

    def resume(self, stored: dict[str, Any]) -> None:
        """Take up the runs that `keep` stored, by their ids. For a hub that is running."""
        self._resumed_at = self.scope.clock.monotonic()
        thawed = {run_id: thaw(one) for run_id, one in stored.items()}
        for run_id in sorted(thawed, key=lambda key: (thawed[key][0], key)):
            began, caller, variables, marks, response, skip_approval = thawed[run_id]
            run = self.prepare(variables, caller)
            run.id, run.began, run.marks, run.response = run_id, began, marks, response
            run.skip_approval = skip_approval
            run.durable = run.resumed = run.span.data["resumed"] = True
            break_chain(run.span)
            self._enlist(run)
            self._resumed[run_id] = run, self.scope.start(self.unattended(run))
        if stored:
            self.scope.provide(Runner, self)

    def patience(self) -> float:
        """For how much longer a resumed run waits for its devices to be discovered again."""
        return self._resumed_at + RETURN_SECONDS - self.scope.clock.monotonic()

    async def rejoin(self, step: Calling) -> list[Run]:
        """Wait for the runs that a resumed step had called, if they were resumed too."""
        runners = self.scope.find_all(Runner)
        found = [r._resumed[key] for r in runners for key in step.callee_ids if key in r._resumed]
        for callee, _ in found:
            if callee in callee.runner.runs:
                callee.parent = step
                step.run.callees.append(callee)
        if found:
            await asyncio.wait([task for _, task in found])
        for callee, _ in found:
            if callee.outcome is Outcome.ERROR:
                raise ActionError(callee.span.error or f"{callee.runner.name} failed.")
        return [callee for callee, _ in found]

    def _close(self) -> None:
        for run in self.runs[::-1]:
            # Those who wait for it must not take the hub's stopping for its end.
            for one in (run, *(run.callers() if self.scope.phase is Phase.STOPPING else ())):
                one.halt(keep=True)
