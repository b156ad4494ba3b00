"""A section with triggers. Its entities are rendered when one fires, and at no other time."""

from typing import Any

from tonttu.automation.conditions.purposes import keep_time
from tonttu.automation.expressions import Assignments
from tonttu.automation.journal import TRIGGERS, Journal
from tonttu.automation.loops import break_chain
from tonttu.automation.program import Program
from tonttu.automation.runner import Runner
from tonttu.automation.steps import Steps
from tonttu.automation.templates import TemplateError, as_boolean
from tonttu.automation.trace import Outcome
from tonttu.automation.triggers import Firing, Triggers
from tonttu.config.sections import fingerprint
from tonttu.integration import BadSetting, Scope
from tonttu_integrations.template.entity import ATTRIBUTE, Templated
from tonttu_integrations.template.settings import Section


class Triggered:
    def __init__(self, scope: Scope, section: Section) -> None:
        self._scope = scope
        self._section = section
        self._entities: list[Templated] = []
        try:
            self._fixed = section.trigger_variables.render(scope, {})
        except TemplateError as error:
            raise BadSetting(f"'trigger_variables' cannot be worked out. {error}") from None

    def adopt(self, entity: Templated) -> None:
        self._entities.append(entity)
        entity.triggered = True
        entity.variables.update(self._fixed)
        entity.take_name()

    def attach(self, triggers: Triggers) -> None:
        section, scope = self._section, self._scope
        # `variables` may override a trigger variable, but nothing that the trigger gives.
        variables = dict(section.trigger_variables.items) | dict(section.variables.items)
        program = Program(
            section.actions or Steps(),
            Assignments(tuple(variables.items())),
            skip_approval=section.skip_approval,
        )
        name = ", ".join(entity.entity_id for entity in self._entities[:3]) or scope.name
        runner = Runner(scope, name, program, "template")
        keep_time(section.conditions, scope)
        journal = Journal(scope, fingerprint(section.node))
        memo = journal.memo(journal.read()[0].get(TRIGGERS, {}))
        triggers.attach(scope, self._fixed, lambda one: scope.start(self._run(runner, one)), memo)

    async def _run(self, runner: Runner, firing: Firing) -> None:
        instigator = None if self._section.skip_approval else firing.caller
        caller = self._scope.home.owner.caller("automation").set_off_by(instigator)
        run = runner.prepare(firing.variables, caller, firing.cause)
        if firing.held:
            break_chain(run.span)
        await runner.unattended(run, self._section.conditions)
        if run.outcome in (Outcome.FINISHED, Outcome.ABORTED):
            with run.span:
                for entity in self._entities:
                    self._update(entity, run.variables)

    def _update(self, entity: Templated, shared: dict[str, Any]) -> None:
        scope, config = self._scope, entity.config
        variables = shared | entity.this
        try:
            variables |= config.get("variables", Assignments()).render(scope, variables)
        except TemplateError as error:
            entity.complain("variables", str(error))
            return
        if "conditions" in config and not config["conditions"].holds(scope, variables):
            return
        entity.variables = dict(variables)
        results: dict[str, Any] = {}
        for key, template in entity.templates.items():
            try:
                results[key] = result = template.render(scope, variables)
            except TemplateError as error:
                results[key] = error
                continue
            if key == "availability" and not as_boolean(result):
                break
            if key.startswith(ATTRIBUTE):  # each attribute is a variable to those after it
                variables[key.removeprefix(ATTRIBUTE)] = result
        entity.take(results, keep=True)
