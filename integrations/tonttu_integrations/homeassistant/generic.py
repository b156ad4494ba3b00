"""`homeassistant.turn_on` and its kin, which hand each entity to its own domain's action."""

import inspect
from collections.abc import Iterator
from functools import partial
from typing import Any

from tonttu.integration import Action, ActionError, Call, Entity, Risk, Scope
from tonttu.kernel.actions import ANY_DOMAIN, run_all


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
    yield Action(
        "homeassistant.update_entity",
        partial(_update, scope),
        risk=Risk.WRITE,
        description="Have entities fetch their state now.",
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


async def _update(scope: Scope, call: Call) -> None:
    """Unavailable entities too, which `call.entities` leaves out: they need it most."""

    async def update(entity: Entity) -> None:
        # One that polls has an `update()`; one that is told of changes has nothing to fetch.
        if inspect.isawaitable(result := getattr(entity, "update", entity.write)()):
            await result

    await run_all(map(update, filter(None, map(scope.entities.get, call.target.entity_ids))))
