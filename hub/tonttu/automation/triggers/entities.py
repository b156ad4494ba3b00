"""Triggers on states: `state`, `numeric_state`, `zone` and `geo_location`."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any

import voluptuous as vol

from tonttu.automation.conditions.entities import NUMERIC_FIELDS, in_range, value_of
from tonttu.automation.expressions import period, seconds_of
from tonttu.automation.syntax import (
    Config,
    at_most_one,
    entity_in,
    entity_refs,
    flattened,
    kind,
    wanted_values,
)
from tonttu.automation.triggers.lookout import Facts, Lookout
from tonttu.config import values
from tonttu.domains._zones import in_zone
from tonttu.kernel.errors import TonttuError
from tonttu.kernel.states import Change, State

_FILTERS = ("from", "not_from", "to", "not_to")


def facts_of(change: Change, **more: Any) -> Facts:
    return {
        "entity_id": change.entity_id,
        "from_state": change.old,
        "to_state": change.new,
        "for": None,
        "description": f"state of {change.entity_id}",
        **more,
    }


def fire_or_hold(
    config: Config, lookout: Lookout, name: str, facts: Facts, about: Iterable[str]
) -> None:
    """Fire now, or after the `for:` that is known by `name` and rests on these entities."""
    if "for" not in config:
        lookout.fire(facts)
        return
    try:
        seconds = seconds_of(config["for"], lookout.scope, {**lookout.variables, "trigger": facts})
    except TonttuError as error:
        lookout.report(f"has no usable 'for:'. {error}")
        return
    facts["for"] = timedelta(seconds=seconds)
    if seconds:
        lookout.hold(name, facts["for"], facts, about)
    else:
        lookout.fire(facts)


def _with_wanted(config: dict[str, Any]) -> dict[str, Any]:
    """A filter with no value still asks for a change of state, and not just of attributes."""
    given = [key for key in _FILTERS if config.get(key) not in (None, "*")]
    wanted = {key: wanted_values(config[key], "attribute" in config) for key in given}
    return {**config, **dict.fromkeys(config.keys() & {*_FILTERS}), **wanted}


def _state(config: Config, lookout: Lookout) -> None:
    attribute = config.get("attribute")
    any_change = attribute is None and not any(key in config for key in _FILTERS)
    is_from, not_from, is_to, not_to = map(config.get, _FILTERS)
    only_from = "from" in config and "to" not in config

    def read(state: State | None) -> Any:
        return None if state is None else value_of(state, attribute)

    def still_holds(facts: Facts, state: State | None) -> bool:
        if only_from:
            return state is not None and read(state) != read(facts["from_state"])
        return state is not None and read(state) == read(facts["to_state"])

    def changed(change: Change) -> None:
        entity_id = change.entity_id
        if pending := lookout.pending(entity_id):
            if still_holds(pending, change.new):
                return
            lookout.release(entity_id)
        old, new = read(change.old), read(change.new)
        if (
            (any_change or old != new)
            and (is_from is None or old in is_from)
            and (is_to is None or new in is_to)
            and (not_from is None or old not in not_from)
            and (not_to is None or new not in not_to)
        ):
            facts = facts_of(change, attribute=attribute)
            fire_or_hold(config, lookout, entity_id, facts, [entity_id])

    lookout.watch(lookout.entity_ids(config["entity_id"]), changed)


def _possible_range(config: dict[str, Any]) -> dict[str, Any]:
    above, below = config.get("above"), config.get("below")
    if isinstance(above, float) and isinstance(below, float) and above > below:
        raise vol.Invalid(f"no value is both above {above:g} and below {below:g}", ["above"])
    return config


def _numeric_state(config: Config, lookout: Lookout) -> None:
    bounds = {"above": config.get("above"), "below": config.get("below")}

    def inside(state: State | None) -> bool | None:
        if state is None:
            return None
        variables = lookout.variables
        if "value_template" in config:
            variables = {**variables, "trigger": {"entity_id": state.entity_id, **bounds}}
        try:
            return bool(in_range(config, lookout.scope, variables, state)["result"])
        except TonttuError:
            return None

    def changed(change: Change) -> None:
        entity_id, matches = change.entity_id, inside(change.new)
        if not matches:
            lookout.release(entity_id)
        if matches is False:
            armed.add(entity_id)
        elif matches and entity_id in armed:
            armed.discard(entity_id)
            facts = facts_of(change, **bounds, description=f"numeric state of {entity_id}")
            fire_or_hold(config, lookout, entity_id, facts, [entity_id])

    # It fires on crossing, so only for an entity that it has seen outside the range.
    entity_ids = lookout.entity_ids(config["entity_id"])
    armed = {one for one in entity_ids if inside(lookout.state(one)) is False}
    lookout.watch(entity_ids, changed)


def _crossed(config: Config, lookout: Lookout, change: Change, **more: Any) -> None:
    zone = lookout.scope.states.get(config["zone"])
    if zone is None:
        return
    was, now = (state is not None and in_zone(zone, state) for state in (change.old, change.new))
    if None not in (was, now) and was != now and now == (config["event"] == "enter"):
        moving = "entering" if now else "leaving"
        description = f"{change.entity_id} {moving} {zone.name}"
        lookout.fire(
            facts_of(change, zone=zone, event=config["event"], description=description, **more)
        )


def _zone(config: Config, lookout: Lookout) -> None:
    entity_ids = lookout.entity_ids(config["entity_id"])
    lookout.watch(entity_ids, lambda change: _crossed(config, lookout, change))


def _geo_location(config: Config, lookout: Lookout) -> None:
    source = config["source"].lower()

    def changed(change: Change) -> None:
        if change.entity_id.startswith("geo_location.") and any(
            state and state.attributes.get("source") == source for state in (change.old, change.new)
        ):
            _crossed(config, lookout, change, source=source)

    lookout.scope.watch(None, changed)


_ZONE_FIELDS = {
    vol.Required("zone"): entity_in("zone"),
    vol.Required("event", default="enter"): values.one_of(("enter", "leave")),
}

KINDS = {
    "state": kind(
        _state,
        {
            vol.Required("entity_id"): entity_refs,
            "attribute": values.string,
            "for": period,
            **dict.fromkeys(_FILTERS, object),
        },
        at_most_one("from", "not_from"),
        at_most_one("to", "not_to"),
        _with_wanted,
    ),
    "numeric_state": kind(
        _numeric_state,
        {**NUMERIC_FIELDS, "for": period},
        values.at_least_one("above", "below"),
        _possible_range,
    ),
    "zone": flattened(kind(_zone, {vol.Required("entity_id"): entity_refs, **_ZONE_FIELDS})),
    "geo_location": kind(_geo_location, {vol.Required("source"): values.string, **_ZONE_FIELDS}),
}
