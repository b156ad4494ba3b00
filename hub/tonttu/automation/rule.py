"""What an automation and a script have in common: an entity around a runner."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from tonttu.automation.journal import TRIGGERS, drop_others
from tonttu.automation.mentions import Mentions
from tonttu.automation.program import Mode, Program
from tonttu.automation.run import Run
from tonttu.automation.runner import Runner
from tonttu.automation.steps import reach
from tonttu.kernel.actions import Risk
from tonttu.kernel.caller import Caller
from tonttu.kernel.clock import Undo
from tonttu.kernel.codec import utc
from tonttu.kernel.core import STARTED
from tonttu.kernel.entity import Entity
from tonttu.kernel.scope import Scope

SAVE_SECONDS = 15 * 60.0
"""How long `last_triggered` may stay in memory alone, so that a plain run writes nothing."""


class Item(Entity):
    """One automation or script in the YAML. It is also a port, by which all of them are found."""

    def __init__(self, scope: Scope, node: Any) -> None:
        self.scope = scope
        self.node = node

    def install(self) -> None:
        self.scope.add_entity(self)
        self.scope.provide(Item, self)


class Rule(Item):
    """An item whose YAML was accepted."""

    def __init__(self, scope: Scope, node: Any, program: Program) -> None:
        super().__init__(scope, node)
        self.author: Caller = scope.home.owner.caller("automation")
        self.runner = Runner(scope, scope.name, program, self.domain)
        self.runner.on_start = self._started
        self.runner.on_end = self.write
        self.kept: dict[str, Any] = scope.store().get(scope.id, {})
        last = self.kept.get("last_triggered")
        self.last_triggered: datetime | None = None if last is None else utc(last)
        self._cancel_save: Undo | None = None
        self._assessing = False

    def install(self) -> None:
        super().install()
        self.runner.name = self.entity_id or self.runner.name
        self.scope.provide(Mentions, Mentions.of(self.node))
        self.scope.defer(lambda: self.save() if self._cancel_save else None)
        stored, stale = self.runner.journal.read()
        if stale:
            self.runner.report(
                "changed", "has been changed, so what it was waiting for is dropped."
            )
        self.begin(stored.pop(TRIGGERS, {}))
        if stored:
            self.scope.when_running(lambda: self._resume(stored))

    def begin(self, remembered: dict[str, Any]) -> None:
        """Called once it has its entity id, with what its triggers had stored."""

    def announce(self, run: Run) -> None:
        """Called when a run has been admitted."""

    def attributes(self) -> Mapping[str, Any]:
        program = self.runner.program
        shown = {
            "last_triggered": self.last_triggered,
            "mode": program.mode.value,
            "current": len(self.runner.runs),
        }
        if program.mode in (Mode.QUEUED, Mode.PARALLEL):
            shown["max"] = program.max
        return shown

    def variables(self, given: Mapping[str, Any]) -> dict[str, Any]:
        return {"this": self.scope.states.get(self.entity_id), **given}

    def reach(self) -> Risk:
        if self._assessing:  # it calls itself, which adds nothing
            return Risk.READ
        self._assessing = True
        try:
            return reach(self.runner.program.steps, self.scope)
        finally:
            self._assessing = False

    def save(self) -> None:
        if self._cancel_save:
            self._cancel_save()
            self._cancel_save = None
        self.kept["last_triggered"] = self.last_triggered and self.last_triggered.timestamp()
        self.scope.store().put(self.scope.id, self.kept)

    def _resume(self, stored: dict[str, Any]) -> None:
        self.runner.resume(stored)
        self.write()

    def _started(self, run: Run) -> None:
        self.last_triggered = utc(run.began)
        if self._cancel_save is None:
            self._cancel_save = self.scope.call_later(SAVE_SECONDS, self.save)
        self.announce(run)
        self.write()


def rules(scope: Scope) -> list[Rule]:
    return [item for item in scope.find_all(Item) if isinstance(item, Rule)]


def sweep_after_reloads(scope: Scope) -> None:
    """For the scope that a domain's rules share. A rule that is only rejected keeps its runs."""

    def sweep(_: object = None) -> None:
        present = {item.scope.id for item in scope.find_all(Item) if item.domain == scope.domain}
        for gone in drop_others(scope, present):
            message = f"The {scope.domain} '{gone}' is gone, so what it was waiting for is dropped."
            scope.notice(f"gone:{gone}", message)

    scope.listen(STARTED, sweep)
    scope.listen("core_config_updated", sweep)
