"""Renders a template again whenever something that it read has changed."""

from collections.abc import Callable
from typing import Any

from tonttu.automation.templates.rendering import Reads, Runaway, TemplateError
from tonttu.automation.templates.results import native
from tonttu.automation.templates.source import Template, Variables
from tonttu.kernel.clock import Undo
from tonttu.kernel.scope import Scope
from tonttu.kernel.states import Change

DOMAIN_SECONDS = 1.0
"""The least time between renderings for a template that reads a whole domain, or the registry."""
ALL_SECONDS = 60.0
"""The same for one that reads every state, and for one that ran away."""

_REGISTRY_KINDS = ("entity", "device", "area", "floor", "label")

Callback = Callable[[Any, Change | None], object]


class Tracker:
    """Begins with the first `refresh()`. `variables` is read afresh for each rendering."""

    def __init__(
        self,
        scope: Scope,
        template: Template,
        variables: Variables | None,
        callback: Callback,
        warn: Callable[[str], object] | None = None,
    ) -> None:
        self.reads = Reads()
        self._scope = scope.child()
        self._listening = self._scope.child()
        self._template = template
        self._variables = variables
        self._callback = callback
        self._warn = warn
        self._outcome: tuple[bool, str] | None = None
        self._rendered_at = 0.0
        self._ran_away = False
        self._cancel_wait: Undo | None = None
        self._waiting_change: Change | None = None
        self._heard: Change | None = None

    def close(self) -> None:
        self._scope.close()

    def refresh(self, change: Change | None = None) -> None:
        """Render now, and call back if the result is not the last one."""
        if self._cancel_wait:
            self._cancel_wait()
            self._cancel_wait = None
        reads = Reads()
        result: Any
        try:
            result = self._template.text(self._scope, self._variables, reads, self._warn)
        except TemplateError as error:
            result = error
        self._rendered_at = self._scope.clock.monotonic()
        self._ran_away = isinstance(result, Runaway)
        if reads != self.reads:
            self._listen(reads)
        failed = isinstance(result, TemplateError)
        if (outcome := (failed, str(result))) != self._outcome:
            self._outcome = outcome
            self._callback(result if failed or self._template.is_static else native(result), change)

    def _listen(self, reads: Reads) -> None:
        self.reads = reads
        self._listening.close()
        self._listening = listening = self._scope.child()
        listening.watch(None if reads.domains or reads.counted else reads.entities, self.hear)
        if reads.time:
            self._await_minute()
        if reads.registry:
            for kind in _REGISTRY_KINDS:
                listening.listen(f"{kind}_registry_updated", lambda _: self._refresh_soon(None))

    def _await_minute(self) -> None:
        def minute_began() -> None:
            self._await_minute()
            self.refresh()

        self._listening.call_at((self._scope.clock.now() // 60 + 1) * 60, minute_began)

    def hear(self, change: Change) -> None:
        """Each change counts once, so an owner of several trackers can tell all in one go."""
        if change is self._heard:
            return
        self._heard, reads = change, self.reads
        if change.entity_id in reads.entities:
            (self._refresh_soon if self._ran_away else self.refresh)(change)
            return
        names = change.entity_id.partition(".")[0], "*"
        came_or_went = change.old is None or change.new is None
        if reads.domains.intersection(names) or (
            came_or_went and reads.counted.intersection(names)
        ):
            self._refresh_soon(change)

    def _refresh_soon(self, change: Change | None) -> None:
        self._waiting_change = change
        if self._cancel_wait:
            return
        pause = ALL_SECONDS if self._ran_away or "*" in self.reads.domains else DOMAIN_SECONDS
        wait = self._rendered_at + pause - self._scope.clock.monotonic()
        if wait <= 0:
            self.refresh(change)
        else:
            later = self._scope.call_later
            self._cancel_wait = later(wait, lambda: self.refresh(self._waiting_change))


def track(
    scope: Scope, template: Template, variables: Variables | None, callback: Callback
) -> Undo:
    """Call `callback(result, change)` now, before returning, and then for each new result.

    The result is native, or a `TemplateError`. `change` is None unless a state set it off.
    """
    tracker = Tracker(scope, template, variables, callback)
    tracker.refresh()
    return tracker.close
