"""Conditions on states: `state`, `numeric_state` and `zone`."""

from collections.abc import Callable, Mapping
from functools import partial
from operator import itemgetter
from typing import Any

import voluptuous as vol

from tonttu.automation.conditions.base import Undecided, Verdict, existing
from tonttu.automation.expressions import period, seconds_of
from tonttu.automation.syntax import (
    Config,
    entity_id_of,
    entity_in,
    entity_refs,
    flattened,
    kind,
    wanted_values,
)
from tonttu.automation.templates import template
from tonttu.automation.trace import Frame
from tonttu.config import values
from tonttu.domains._zones import in_zone
from tonttu.kernel.scope import Scope
from tonttu.kernel.states import UNAVAILABLE, UNKNOWN, State

_HELPERS = tuple(f"input_{one}." for one in ("boolean", "datetime", "number", "select", "text"))
_BLANK = (None, UNAVAILABLE, UNKNOWN)


def _bound(value: Any) -> Any:
    try:
        return values.number()(value)
    except vol.Invalid:
        if "." not in str(value):
            raise
    return entity_in("input_number", "number", "sensor", "zone")(value)


NUMERIC_FIELDS = {
    vol.Required("entity_id"): entity_refs,
    "attribute": values.string,
    "value_template": template,
    "above": _bound,
    "below": _bound,
}


def value_of(state: State, attribute: str | None) -> Any:
    return state.state if attribute is None else state.attributes.get(attribute)


def _with_wanted(config: dict[str, Any]) -> dict[str, Any]:
    return {**config, "state": wanted_values(config["state"], "attribute" in config)}


def _state(config: Config, frame: Frame, _: str) -> Verdict:
    return _over_entities(config, frame, partial(_one_state, config, frame))


def _over_entities(config: Config, frame: Frame, test: Callable[[State], Verdict]) -> Verdict:
    """As in Home Assistant, only a mismatch under `match: all` outweighs a missing entity."""
    needs_all = config.get("match") != "any"
    verdicts: list[Verdict] = []
    undecided = None
    for ref in config["entity_id"]:
        try:
            verdicts.append(test(existing(frame.scope, entity_id_of(frame.scope, ref))))
        except Undecided as error:
            undecided = error
        else:
            if needs_all and not verdicts[-1]["result"]:
                return verdicts[-1]
    if undecided:
        raise undecided
    return max(verdicts, key=itemgetter("result"), default={"result": needs_all})


def _one_state(config: Config, frame: Frame, state: State) -> Verdict:
    attribute = config.get("attribute")
    value = value_of(state, attribute)
    wanted = [
        existing(frame.scope, one).state
        if isinstance(one, str) and one.startswith(_HELPERS)
        else one
        for one in config["state"]
    ]
    matches = value in wanted and (attribute is None or attribute in state.attributes)
    verdict = {"result": matches, "entity_id": state.entity_id, "state": value, "wanted": wanted}
    if matches and "for" in config:
        held = frame.scope.clock.now() - state.last_changed
        needed = seconds_of(config["for"], frame.scope, frame.variables)
        verdict |= {"result": held >= needed, "held_seconds": held, "wanted_seconds": needed}
    return verdict


def _number(value: Any, entity_id: str) -> float:
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        raise Undecided(f"{entity_id} gives '{str(value)[:80]}', which is not a number.") from None


def in_range(config: Config, scope: Scope, variables: Mapping[str, Any], state: State) -> Verdict:
    """A blank value is in no range. Raises `Undecided` for one that is not a number."""
    attribute = config.get("attribute")
    value = value_of(state, attribute)
    if "value_template" in config and (attribute is None or attribute in state.attributes):
        value = config["value_template"].render(scope, {**variables, "state": state})
    verdict = {"result": False, "entity_id": state.entity_id, "state": value}
    if value in _BLANK:
        return verdict
    number = _number(value, state.entity_id)
    for side in ("below", "above"):
        if (bound := config.get(side)) is None:
            continue
        if isinstance(bound, str):
            written = existing(scope, bound).state
            if written in _BLANK:
                return verdict | {f"wanted_{side}": written}
            bound = _number(written, bound)
        verdict[f"wanted_{side}"] = bound
        if not (number < bound if side == "below" else number > bound):
            return verdict
    return verdict | {"result": True}


def _numeric_state(config: Config, frame: Frame, _: str) -> Verdict:
    return _over_entities(config, frame, partial(in_range, config, frame.scope, frame.variables))


def _zone(config: Config, frame: Frame, _: str) -> Verdict:
    zones = [existing(frame.scope, zone) for zone in config["zone"]]
    for entity_id in config["entity_id"]:
        state = existing(frame.scope, entity_id)
        answers = [in_zone(zone, state) for zone in zones]
        if None in answers and state.state not in _BLANK:
            raise Undecided(f"{entity_id} has no position.")
        if not any(answers):
            wanted = config["zone"]
            return {"result": False, "entity_id": entity_id, "state": state.state, "wanted": wanted}
    return {"result": True}


KINDS = {
    "state": kind(
        _state,
        {
            vol.Required("entity_id"): entity_refs,
            vol.Required("state"): object,
            "attribute": values.string,
            "match": vol.All(vol.Lower, values.one_of(("all", "any"))),
            "for": period,
        },
        _with_wanted,
    ),
    "numeric_state": kind(_numeric_state, NUMERIC_FIELDS, values.at_least_one("above", "below")),
    "zone": flattened(
        kind(_zone, {vol.Required(key): values.entity_ids for key in ("entity_id", "zone")})
    ),
}
