"""`homeassistant.turn_on` and its kin, which hand each entity to its own domain's action."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from tonttu.integration import Action, ActionError, Call, Entity, Risk, Scope, entity_action
from tonttu.kernel.actions import ANY_DOMAIN


def generic_actions(scope: Scope) -> Iterator[Action]:
    for verb, wording in (("turn_on", "Turn on"), ("turn_off", "Turn off"), ("toggle", "Toggle")):
        yield Action(
            f"homeassistant.{verb}",
            partial(_pass_on, scope, verb),
            dict,
            partial(_risk, scope, verb),
            f"{wording} entities of any kind.",
            targets=ANY_DOMAIN,
            deadline=None,
        )
    yield entity_action(
        "homeassistant.update_entity",
        risk=Risk.WRITE,
        description="Have entities fetch their state now.",
        method=_update,
        targets=ANY_DOMAIN,
    )


def _parts(scope: Scope, verb: str, call: Call) -> Iterator[tuple[str, dict[str, Any]]]:
    by_action: dict[str, list[str]] = {}
    for entity in call.entities:
        name = f"{entity.domain}.{verb}"
        # A group's members are among the entities already.
        if entity.domain != "group" and (action := scope.actions.get(name)):
            supported = not action.features or (entity.features or 0) & action.features
            if supported or entity.entity_id in call.target.named:
                by_action.setdefault(name, []).append(entity.entity_id)
    for name, entity_ids in by_action.items():
        yield name, {**call.data, "entity_id": entity_ids}


def _risk(scope: Scope, verb: str, call: Call) -> Risk:
    parts = (scope.actions.prepare(*part, call.caller) for part in _parts(scope, verb, call))
    return max((part.risk for part in parts), default=Risk.WRITE)


async def _pass_on(scope: Scope, verb: str, call: Call) -> None:
    failures = []
    for name, data in _parts(scope, verb, call):
        try:
            await scope.actions.call(name, data, call.caller)
        except ActionError as error:
            failures.append(error)
    if failures:
        raise failures[0]


def _update(entity: Entity, _: Call) -> object:
    """An entity that polls has an `update()`; one that is told of changes has nothing to do."""
    return getattr(entity, "update", entity.write)()
