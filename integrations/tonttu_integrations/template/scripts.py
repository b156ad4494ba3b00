"""The steps that a template entity takes when it is told to do something."""

import asyncio
import contextlib
from collections.abc import Mapping
from functools import partial
from typing import Any

from tonttu.automation.journal import Journal
from tonttu.automation.program import Program
from tonttu.automation.runner import Runner
from tonttu.automation.steps import reach
from tonttu.automation.trace import Outcome
from tonttu.integration import ActionError, Risk, Scope
from tonttu.kernel.spans import current_span

PATIENCE_SECONDS = 20.0
"""A command returns after this long, within its deadline, and its steps go on."""


class Scripts:
    def __init__(self, scope: Scope, programs: Mapping[str, Program]) -> None:
        self._scope = scope
        self._programs = programs
        self._runners: dict[str, Runner] = {}
        self._assessing = False

    def begin(self, entity_id: str) -> None:
        """Take up what was waiting, such as a blind's motor that has yet to be switched off."""
        for key in self._programs.keys() - self._runners.keys():
            name, program = f"{entity_id} ({key})", self._programs[key]
            runner = self._runners[key] = Runner(self._scope, name, program)
            runner.journal = Journal(self._scope, program.fingerprint or "", name)
            stored, stale = runner.journal.read()
            if stale:
                runner.report("changed", "has been changed, so what it was waiting for is dropped.")
            if stored:
                self._scope.when_running(partial(runner.resume, stored))

    def risk(self, verb: str) -> Risk:
        """Of the steps named for the action, or else of any. Each step is checked again anyway."""
        if self._assessing:  # they act on their own entity, which adds nothing
            return Risk.READ
        programs = [self._programs[verb]] if verb in self._programs else self._programs.values()
        self._assessing = True
        try:
            return max((reach(one.steps, self._scope) for one in programs), default=Risk.READ)
        finally:
            self._assessing = False

    async def run(self, key: str, variables: dict[str, Any]) -> None:
        """As whoever gave the command. A caller who gives up does not stop them halfway."""
        runner, command = self._runners.get(key), current_span.get()
        if runner is None or command is None:
            return
        run = runner.prepare(variables, command.caller)
        task = self._scope.start(runner.unattended(run))
        with contextlib.suppress(TimeoutError):
            async with self._scope.clock.timeout(PATIENCE_SECONDS):
                await asyncio.wait([task])
        if run.outcome is Outcome.ERROR:
            raise ActionError(f"{runner.name} failed. {run.span.error}")
