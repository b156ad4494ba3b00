"""An automation: triggers and conditions in front of a program."""

import asyncio
from collections.abc import Awaitable
from dataclasses import dataclass
from typing import Any

import voluptuous as vol

from tonttu.automation.conditions import Conditions, conditions
from tonttu.automation.conditions.purposes import keep_time
from tonttu.automation.expressions import Assignments, assignments
from tonttu.automation.journal import TRIGGERS
from tonttu.automation.loops import break_chain
from tonttu.automation.program import PROGRAM_FIELDS, Program, program_of
from tonttu.automation.rule import Rule
from tonttu.automation.run import Run, calling
from tonttu.automation.steps import steps
from tonttu.automation.syntax import mapping, respelt
from tonttu.automation.trace import Outcome
from tonttu.automation.triggers import Firing, Triggers, triggers
from tonttu.config import values
from tonttu.config.nodes import plain
from tonttu.kernel.actions import Call, Risk
from tonttu.kernel.caller import Caller, Role
from tonttu.kernel.clock import Undo
from tonttu.kernel.core import Phase
from tonttu.kernel.errors import ActionError, TonttuError
from tonttu.kernel.explain import Fields
from tonttu.kernel.scope import Scope

_PARTS = {"triggers": triggers, "conditions": conditions, "actions": steps}
_FIELDS = vol.All(
    Fields(
        {
            "id": values.string,
            "alias": values.string,
            "description": vol.Any(None, values.string),
            "initial_state": values.boolean,
            "approved_by": values.string,
            "hide_entity": values.boolean,
            "trigger_variables": assignments,
            **_PARTS,
            **{key.removesuffix("s"): schema for key, schema in _PARTS.items()},
            **PROGRAM_FIELDS,
        }
    ),
    respelt(**{key.removesuffix("s"): key for key in _PARTS}),
    Fields({vol.Required("triggers"): object, vol.Required("actions"): object}, extra=True),
)


@dataclass(frozen=True, slots=True)
class AutomationConfig:
    node: Any
    triggers: Triggers
    trigger_variables: Assignments
    conditions: Conditions | None
    program: Program
    initial_state: bool | None
    approved_by: str | None = None
    """For a rule that was drafted, the person whose rights it has."""


def automation(node: Any) -> AutomationConfig:
    """The schema of one automation, after its blueprint has been filled in."""
    config = _FIELDS(mapping(node, "an automation"))
    for_triggers = config.get("trigger_variables", Assignments())
    # The run sees them as well. Where both name a variable, `variables` wins.
    merged = dict(for_triggers.items) | dict(config.get("variables", Assignments()).items)
    config["variables"] = Assignments(tuple(merged.items()))
    program = program_of(config["actions"], config, node)
    conditions, initial = config.get("conditions"), config.get("initial_state")
    return AutomationConfig(
        node,
        config["triggers"],
        for_triggers,
        conditions,
        program,
        initial,
        config.get("approved_by"),
    )


def identity(scope: Scope, node: Any) -> tuple[str | None, str]:
    """The unique id and the name, also of an item that was rejected."""
    fields = node if isinstance(node, dict) else {}
    unique_id = str(fields["id"]) if "id" in fields else None
    return unique_id, str(fields.get("alias") or f"automation {scope.id}")


class Automation(Rule):
    domain = "automation"

    def __init__(self, scope: Scope, config: AutomationConfig) -> None:
        super().__init__(scope, config.node, config.program)
        self.config = config
        if config.approved_by is not None:
            person = scope.home.people.get(config.approved_by)
            # A model wrote its steps. Once that person has left the home, it may do nothing.
            role = person.role if person else Role.GUEST
            self.author = Caller(role, "automation", config.approved_by).through_model()
        self.unique_id, self.name = identity(scope, config.node)
        self.is_on: bool = self.kept.get("on", True)
        if config.initial_state is not None and (scope.phase is Phase.STARTING or not self.kept):
            self.is_on = config.initial_state
        self._detach: Undo | None = None
        keep_time(config.conditions, scope)

    @property
    def state(self) -> str:
        return "on" if self.is_on else "off"

    def capabilities(self) -> dict[str, Any]:
        return {"id": self.unique_id}

    def risk(self, action: str, declared: Risk) -> Risk:
        return max(declared, self.reach()) if action == "automation.trigger" else declared

    def begin(self, remembered: dict[str, Any]) -> None:
        if self.is_on and self.entity_id in self.scope.states:
            self._attach(remembered)

    def turn_on(self) -> None:
        if not self.is_on:
            self._switch(True)
            self._attach({})

    def turn_off(self, stop_actions: bool = True) -> None:
        if self._detach:
            self._detach()
        self.runner.journal.remove(TRIGGERS)
        self._switch(False)
        if stop_actions:
            self.runner.stop()

    async def trigger(self, call: Call) -> None:
        """By hand. `skip_approval` does not apply, for it rests on the triggers and conditions."""
        variables = self.variables({**plain(call.data["variables"]), "trigger": {"platform": None}})
        caller = self.author.set_off_by(call.caller)
        run = self.runner.prepare(variables, caller, parent=calling.get())
        run.skip_approval = False
        checked = None if call.data["skip_condition"] else self.config.conditions
        await self.runner.unattended(run, checked)

    def announce(self, run: Run) -> None:
        events = self.scope.events
        if events.is_heard("automation_triggered"):
            source = run.variables["trigger"].get("description")
            data = {"name": self.name, "entity_id": self.entity_id, "source": source}
            events.fire("automation_triggered", data)

    def _switch(self, on: bool) -> None:
        self.is_on = self.kept["on"] = on
        self.save()
        self.write()

    def _attach(self, remembered: dict[str, Any]) -> None:
        try:
            variables = self.config.trigger_variables.fill(self.scope, self.variables({}))
        except TonttuError as error:
            self.runner.report("failed", f"cannot work out its 'trigger_variables'. {error}")
            return
        memo = self.runner.journal.memo(remembered)
        self._detach = self.config.triggers.attach(self.scope, variables, self._fired, memo)

    def _fired(self, firing: Firing) -> Awaitable[str | None]:
        # In a task, so that a run that never waits has ended before the next is considered.
        return _Reply(self.scope.start(self.respond(firing)))

    async def respond(self, firing: Firing) -> Run | None:
        if firing.held:  # the end of a `for:` is stored first, so that it cannot fire twice
            await self.runner.journal.flush()
        if not self.is_on:
            return None
        caller = self.author.set_off_by(
            None if self.config.program.skip_approval else firing.caller
        )
        run = self.runner.prepare(self.variables(firing.variables), caller, firing.cause)
        if firing.held:
            break_chain(run.span)
        await self.runner.unattended(run, self.config.conditions)
        return run


@dataclass(slots=True)
class _Reply:
    """What a sentence gets for an answer. Giving up on it does not stop the run."""

    task: asyncio.Task[Run | None]

    def __await__(self) -> Any:
        yield from asyncio.wait([self.task]).__await__()
        run = None if self.task.cancelled() else self.task.result()
        if run and run.outcome is Outcome.ERROR:
            raise ActionError(run.span.error or "The automation failed.")
        return run and run.reply
