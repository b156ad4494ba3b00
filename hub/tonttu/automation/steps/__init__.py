"""Steps, compiled by their schema. A `Runner` runs what `steps(node)` gives."""

from typing import Any

import voluptuous as vol

from tonttu.automation.conditions import OPERATORS
from tonttu.automation.expressions import COMMON_FIELDS
from tonttu.automation.steps import effects, flow, waits
from tonttu.automation.steps.base import Step, Steps
from tonttu.automation.syntax import mapping, only, parts_of, without
from tonttu.automation.trace import Source
from tonttu.config import values
from tonttu.config.nodes import origin_of
from tonttu.config.validation import Validator
from tonttu.kernel.actions import Risk
from tonttu.kernel.explain import Fields, UnknownKey
from tonttu.kernel.names import did_you_mean
from tonttu.kernel.scope import Scope

__all__ = ["Steps", "aimed_at", "has_waits", "reach", "steps"]

_COMMON_FIELDS = {**COMMON_FIELDS, "continue_on_error": values.boolean}
_COMMON = Fields(_COMMON_FIELDS)


def steps(node: Any) -> Steps:
    """One step or a list of them."""
    return Steps(tuple(_LIST(node)))


def reach(compiled: Steps, scope: Scope) -> Risk:
    """The risk of running them, by what the actions that they name would reach at present."""
    fires = any(step.kind == "event" for step in parts_of(compiled, Step))
    risks = [effects.risk_of(call, scope) for call in parts_of(compiled, effects.CallStep)]
    return max([Risk.WRITE if fires else Risk.READ, *risks])


def has_waits(compiled: Steps) -> bool:
    return any(step.kind in waits.KINDS for step in parts_of(compiled, Step))


def aimed_at(compiled: Steps, scope: Scope) -> set[str]:
    """The entities that their calls reach at present, as far as no template decides it."""
    calls = parts_of(compiled, effects.CallStep)
    return {entity_id for call in calls for entity_id in call.fixed_targets(scope)}


def _step(node: Any) -> Step:
    key = next((key for key in _KINDS if key in mapping(node, "a step")), None)
    if key is None:
        hints = ((one, did_you_mean(str(one), _KINDS)) for one in node)
        for written, hint in hints:
            if hint:
                raise UnknownKey(f"There is no step '{written}'.{hint}", [written])
        raise vol.Invalid("a step needs a key that says what it does, such as 'action' or 'delay'")
    common = _COMMON(only(node, _COMMON_FIELDS))
    perform = _KINDS[key](without(node, _COMMON_FIELDS))
    action = getattr(perform.args[0], "name", None)
    source = Source(
        common.get("alias", action if isinstance(action, str) else key), origin_of(node)
    )
    return Step(key, perform, source, **without(common, ("alias", "note")))


_LIST = values.list_of(_step)
_KINDS: dict[str, Validator] = {
    **waits.KINDS,
    **dict.fromkeys(("condition", *OPERATORS), flow.condition_step),
    "event": effects.event,
    **dict.fromkeys(effects.NAME_KEYS, effects.call),
    "device_id": effects.device,
    "scene": effects.scene,
    **flow.kinds(steps),
}
