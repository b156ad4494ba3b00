"""Keeps an entity up with the states that its templates read."""

from functools import partial
from typing import Any

from tonttu.automation.expressions import Assignments
from tonttu.automation.templates import TemplateError, Tracker
from tonttu.integration import Change
from tonttu.kernel.core import Phase
from tonttu_integrations.template.entity import Templated

MAX_TURNS = 10
"""How often a change may come round to an entity again through other template entities."""


class Follower:
    def __init__(self, entity: Templated, shared: Assignments) -> None:
        self._entity = entity
        self._scope = entity.scope
        self._assignments = (shared, entity.config.get("variables", Assignments()))
        self._trackers: list[Tracker] = []
        self._changed: dict[str, Any] = {}
        self._gathering = False
        self._turns = 0
        entity.render = self._begin
        entity.script_variables = self._variables
        entity.variables.update(self._variables())
        entity.take_name()

    def _variables(self) -> dict[str, Any]:
        variables: dict[str, Any] = self._entity.this
        try:
            for assignments in self._assignments:
                variables |= assignments.render(self._scope, variables)
        except TemplateError as error:
            self._entity.complain("variables", str(error))
        return variables

    def _begin(self) -> None:
        entity = self._entity
        self._trackers = self._trackers or [
            Tracker(self._scope, template, entity.variables, partial(self._heard, key))
            for key, template in entity.templates.items()
        ]
        self._refresh()
        if self._scope.phase is Phase.STARTING:  # variables are not followed, so they go again
            self._scope.when_running(self._refresh)

    def _refresh(self) -> None:
        self._entity.variables.update(self._variables())
        self._gathering = True
        for tracker in self._trackers:
            tracker.refresh()
        self._show(frozenset())

    def _heard(self, key: str, result: Any, change: Change | None) -> None:
        """All that one change does to the entity is written at once."""
        self._changed[key] = result
        if self._gathering:
            return
        if change is None:
            self._refresh_timed()
            return
        self._gathering = True
        for tracker in self._trackers:
            tracker.hear(change)
        source = self._scope.entities.get(change.entity_id)
        led_by = source.led_by if isinstance(source, Templated) else frozenset()
        self._turns = self._turns + 1 if self._entity.entity_id in led_by else 0
        # Each of its own templates may rest on another through `this`.
        if self._turns <= (len(self._trackers) if source is self._entity else MAX_TURNS):
            self._show(led_by)
        else:
            self._gathering = False
            self._report_loop(led_by)

    def _refresh_timed(self) -> None:
        self._gathering = True
        for tracker in self._trackers:
            if tracker.reads.time:
                tracker.refresh()
        self._turns = 0
        self._show(frozenset())

    def _show(self, led_by: frozenset[str]) -> None:
        changed, self._changed, self._gathering = self._changed, {}, False
        if changed:
            self._entity.take(changed, led_by=led_by | {self._entity.entity_id})

    def _report_loop(self, led_by: frozenset[str]) -> None:
        self._scope.notice(
            f"loop:{self._entity.entity_id}",
            f"The templates of {', '.join(sorted(led_by))} change what they read, without end.",
            "To build on an entity's own state, give its section 'triggers'.",
        )
