"""What an action risks on a mirror: as much as on an entity of our own that was like it."""

import importlib
from collections.abc import Mapping
from functools import cache
from typing import Any

from tonttu.integration import Entity, Risk

from .far import FarHome, members

# What these go on to do over there is out of our sight.
_OPAQUE = ("automation", "group", "scene", "script")


def far_risk(action: str, declared: Risk, far: FarHome, far_id: str) -> Risk:
    """By what Home Assistant says of the entity and, if it is a group, of all that is in it."""
    reached = [far_id]
    for one in reached:
        if state := far.states.get(one):
            reached += [member for member in members(state.attributes) if member not in reached]
    if action == "scene.turn_on" and reached[1:] and all(map(_is_light, reached[1:])):
        return declared
    if action.partition(".")[0] in _OPAQUE:
        return Risk.DANGEROUS
    risks = (
        usual_risk(action, declared, state.state, far.record(one).category, state.attributes)
        for one in reached
        if (state := far.states.get(one))
    )
    return max(risks, default=declared)


def usual_risk(
    action: str,
    declared: Risk,
    state: str | None,
    category: str | None,
    attributes: Mapping[str, Any],
) -> Risk:
    twin = _twin_class(action.partition(".")[0])()
    vars(twin).update(state=state, category=category, _fixed=attributes)
    return twin.risk(action, declared)


def _is_light(entity_id: str) -> bool:
    return entity_id.startswith("light.")


@cache
def _twin_class(domain: str) -> type[Entity]:
    """The domain's own entity class, but with a state that is set and not worked out."""
    try:
        names = vars(importlib.import_module(f"tonttu.domains.{domain}")).values()
    except ModuleNotFoundError:
        return type("Twin", (Entity,), {"state": None})
    kind = next(one for one in names if isinstance(one, type) and vars(one).get("domain") == domain)
    unused = dict.fromkeys(("state", *getattr(kind, "__abstractmethods__", ())))
    return type("Twin", (kind,), {**unused, "__init__": object.__init__})
