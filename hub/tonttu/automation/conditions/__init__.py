"""Conditions, compiled by their schema: `conditions(node).holds(scope, variables)`."""

from functools import partial
from typing import Any

import voluptuous as vol

from tonttu.automation import devices
from tonttu.automation.conditions import entities, purposes, sky, times
from tonttu.automation.conditions.base import Check, Condition, Conditions, Verdict, joined
from tonttu.automation.expressions import COMMON_FIELDS
from tonttu.automation.syntax import Config, kind, lookup, mapping, only, texts, without
from tonttu.automation.templates import is_template, template
from tonttu.automation.templates.rendering import Reads
from tonttu.automation.trace import Frame, Source
from tonttu.config import values
from tonttu.config.nodes import origin_of
from tonttu.config.validation import Validator
from tonttu.kernel.explain import Fields

__all__ = ["OPERATORS", "Condition", "Conditions", "condition", "conditions"]

OPERATORS = ("and", "or", "not")

_COMMON = Fields(COMMON_FIELDS)
_MAX_NOTED_STATES = 10


def conditions(node: Any) -> Conditions:
    """One condition or a list of them."""
    return Conditions(tuple(_LIST(node)))


def condition(node: Any) -> Condition:
    origin = origin_of(node)
    if isinstance(node, str):
        node = {"condition": node} if is_template(node) else node
    common = _COMMON(only(mapping(node, "a condition or a template"), COMMON_FIELDS))
    name, check = _compile(without(node, COMMON_FIELDS))
    return Condition(check, Source(common.get("alias", name), origin), common.get("enabled", True))


def _compile(node: dict[str, Any]) -> tuple[str, Check]:
    written = node.get("condition")
    if isinstance(written, list):
        return "and", _operator("and", "condition")(node)
    if is_template(written):
        return "template", _template_in("condition")(node)
    if "condition" in node:
        return str(written), lookup(_KINDS, node, "condition", "condition")(
            without(node, ["condition"])
        )
    for operator in OPERATORS:
        if operator in node:
            return operator, _SHORTHANDS[operator](node)
    raise vol.Invalid("required key not provided", ["condition"])


def _operator(operator: str, key: str) -> Validator:
    fields = Fields({vol.Required(key): conditions})
    return lambda node: partial(joined, operator, fields(node)[key])


def _template_in(key: str) -> Validator:
    return kind(partial(_template, key), {vol.Required(key): template})


def _template(key: str, config: Config, frame: Frame, _: str) -> Verdict:
    reads = Reads()
    text = config[key].text(frame.scope, frame.variables, reads)
    states = filter(None, map(frame.scope.states.get, sorted(reads.entities)[:_MAX_NOTED_STATES]))
    return {
        "result": text.lower() == "true",
        "rendered": text[:80],
        "states": {state.entity_id: state.state for state in states},
    }


def _triggered_by(config: Config, frame: Frame, _: str) -> Verdict:
    trigger = frame.variables.get("trigger")
    fired = trigger.get("id") if isinstance(trigger, dict) else None
    return {"result": fired in config["id"], "id": fired, "wanted": config["id"]}


def _device(node: dict[str, Any]) -> Check:
    return _compile(devices.condition(node))[1]


_LIST = values.list_of(condition)
_SHORTHANDS = {operator: _operator(operator, operator) for operator in OPERATORS}
_KINDS: dict[str, Validator] = {
    **{operator: _operator(operator, "conditions") for operator in OPERATORS},
    "template": _template_in("value_template"),
    "trigger": kind(_triggered_by, {vol.Required("id"): texts}),
    "device": _device,
    **entities.KINDS,
    **times.KINDS,
    **sky.KINDS,
    **purposes.KINDS,
}
