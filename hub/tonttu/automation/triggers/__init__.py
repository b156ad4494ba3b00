"""Triggers, compiled by their schema: `triggers(node).attach(scope, variables, on_fire)`."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import voluptuous as vol

from tonttu.automation import devices
from tonttu.automation.expressions import (
    COMMON_FIELDS,
    Assignments,
    Enabled,
    assignments,
    is_enabled,
)
from tonttu.automation.syntax import at_most_one, lookup, mapping, only, without
from tonttu.automation.trace import Source
from tonttu.automation.triggers import (
    calendar,
    entities,
    events,
    peers,
    purposes,
    sky,
    templates,
    times,
)
from tonttu.automation.triggers.lookout import Firing, Lookout, Memo, OnFire
from tonttu.config import values
from tonttu.config.nodes import origin_of
from tonttu.config.validation import Validator
from tonttu.kernel.clock import Undo
from tonttu.kernel.core import STARTING, Phase
from tonttu.kernel.errors import TonttuError
from tonttu.kernel.events import STATE_CHANGED
from tonttu.kernel.explain import Fields
from tonttu.kernel.scope import Scope

__all__ = ["Firing", "Memo", "Trigger", "Triggers", "once_true", "triggers"]

_NAME_KEYS = ("trigger", "platform")
_COMMON_FIELDS = {**COMMON_FIELDS, "id": values.string, "variables": assignments}
_COMMON = Fields(_COMMON_FIELDS)


@dataclass(frozen=True, slots=True)
class Trigger:
    platform: str
    arm: Callable[[Lookout], object]
    source: Source
    replayable: bool = True
    """It needs only states and time, which is all that the history keeps."""
    id: str | None = None
    alias: str | None = None
    enabled: Enabled = True
    variables: Assignments = field(default_factory=Assignments)


@dataclass(frozen=True, slots=True)
class Triggers:
    items: tuple[Trigger, ...]

    def attach(
        self,
        scope: Scope,
        variables: Mapping[str, Any],
        on_fire: OnFire,
        memo: Memo | None = None,
    ) -> Undo:
        """While the hub is starting, they begin once it has: entities that appear are no news."""
        part = scope.child()

        def arm_all() -> None:
            for index, trigger in enumerate(self.items):
                _arm(trigger, str(index), part, variables, on_fire, memo or Memo())

        def starting(_: object) -> None:
            stop()
            arm_all()

        if scope.phase is Phase.STARTING:
            stop = part.listen(STARTING, starting)
        else:
            arm_all()
        return part.close


def _arm(
    trigger: Trigger,
    index: str,
    scope: Scope,
    variables: Mapping[str, Any],
    on_fire: OnFire,
    memo: Memo,
) -> None:
    identity = {
        "id": index if trigger.id is None else trigger.id,
        "idx": index,
        "alias": trigger.alias,
        "platform": trigger.platform,
    }

    def deliver(firing: Firing) -> Awaitable[Any] | None:
        firing.variables["trigger"].update(identity)
        try:
            trigger.variables.fill(scope, firing.variables)
        except TonttuError as error:
            lookout.report(f"cannot work out its variables. {error}")
            return None
        return on_fire(firing)

    lookout = Lookout(scope, trigger.source, variables, deliver, memo, index)
    try:
        if is_enabled(trigger.enabled, scope, variables):
            trigger.arm(lookout)
            lookout.begin()
    except TonttuError as error:
        lookout.report(f"is off. {error}")


def triggers(node: Any) -> Triggers:
    """One trigger or a list of them. An item may be a list again, under `triggers:`."""
    return Triggers(tuple(one for group in _LIST(node) for one in group))


def _group(node: Any) -> tuple[Trigger, ...]:
    if mapping(node, "a trigger").keys() == {"triggers"}:
        nested: Triggers = _NESTED(node)["triggers"]
        return nested.items
    at_most_one(*_NAME_KEYS)(node)
    key = next((key for key in _NAME_KEYS if key in node), None)
    if key is None:
        raise vol.Invalid("required key not provided", ["trigger"])
    common = without(_COMMON(only(node, _COMMON_FIELDS)), ["note"])
    arm = lookup(_KINDS, node, key, "trigger")(without(node, [key, *_COMMON_FIELDS]))
    platform = str(node[key])
    source = Source(common.get("alias", platform), origin_of(node))
    replayable = (
        platform in _BY_STATES_AND_TIME
        or devices.is_about_an_entity(node)
        or node.get("event_type") == STATE_CHANGED
    )
    return (Trigger(platform, arm, source, replayable, **common),)


def _device(node: dict[str, Any]) -> Any:
    if not devices.is_about_an_entity(node):
        return peers.device(node)
    general = devices.trigger(node)
    return _KINDS[general.pop("trigger")](general)


_LIST = values.list_of(_group)
_NESTED = Fields({"triggers": triggers})
_BY_STATES_AND_TIME = {
    **entities.KINDS,
    **templates.KINDS,
    **times.KINDS,
    **sky.KINDS,
    **purposes.KINDS,
}
_KINDS: dict[str, Validator] = {
    **_BY_STATES_AND_TIME,
    **calendar.KINDS,
    **events.KINDS,
    **purposes.TODO_KINDS,
    **peers.KINDS,
    "device": _device,
}


def once_true(template: Any, source: Source) -> Triggers:
    """Fires as soon as the template is true, which may be at once."""
    arm = partial(templates.watch_template, {"value_template": template}, armed=True)
    return Triggers((Trigger("template", arm, source),))
