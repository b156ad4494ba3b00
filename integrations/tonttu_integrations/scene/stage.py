"""Brings wishes about, by ordinary actions in the caller's name, and says how risky that is."""

from collections.abc import Iterator, Mapping
from typing import Any

import voluptuous as vol

from tonttu.config.nodes import plain
from tonttu.integration import Call, Caller, InvalidCall, Risk, Role, Scope, State, values
from tonttu.kernel.actions import run_all
from tonttu.kernel.states import UNAVAILABLE, UNKNOWN

from .recipes import RECIPES, Wish

MAX_ENTITIES = 2000

Wishes = Mapping[str, Wish]

# A call's risk is the same whoever makes it.
_ANYONE = Caller(Role.GUEST, "scene")


def _wish(value: Any) -> Wish:
    attributes = dict(value) if isinstance(value, dict) else {"state": value}
    if (state := attributes.pop("state", None)) is None:
        raise vol.Invalid("expected a state, or keys with 'state' among them")
    # An unquoted `off` is a fan mode or an effect as often as it is false, so the action decides.
    kept = {k: one if isinstance(one, str) else plain(one) for k, one in attributes.items()}
    return Wish(values.state(state), kept)


WISHES = vol.All(
    {values.entity_id: _wish},
    vol.Length(max=MAX_ENTITIES, msg=f"a scene has at most {MAX_ENTITIES} entities"),
)


def risk_of(scope: Scope, wishes: Wishes) -> Risk:
    """The same whether or not things are already as wished."""
    risk = Risk.WRITE
    for now, wish in _reached(scope, wishes, set(wishes)):
        for name, data in _steps(scope, now, wish):
            try:
                risk = max(risk, scope.actions.prepare(name, data, _ANYONE).risk)
            except InvalidCall:
                continue  # it fails in the same way when it is called
    return risk


async def bring_about(scope: Scope, wishes: Wishes, call: Call) -> None:
    """All entities at once. One's failure is raised when the others are done."""

    async def one(now: State, wish: Wish) -> None:
        for name, data in _steps(scope, now, wish):
            if now.domain == "light" and "transition" in call.data:
                data["transition"] = call.data["transition"]
            await scope.actions.call(name, data, call.caller)

    reached = _reached(scope, wishes, set(wishes))
    await run_all(one(now, wish) for now, wish in reached if not wish.is_met(now))


def _reached(scope: Scope, wishes: Wishes, settled: set[str]) -> Iterator[tuple[State, Wish]]:
    """A group stands for those of its members that have no wish yet, which `settled` holds."""
    for entity_id, wish in wishes.items():
        now = scope.states.get(entity_id)
        if now is None or wish.state in (UNKNOWN, UNAVAILABLE):
            continue
        if now.domain == "group":
            members = [one for one in now.attributes.get("entity_id", ()) if one not in settled]
            settled.update(members)
            yield from _reached(scope, dict.fromkeys(members, wish), settled)
        elif now.domain in RECIPES:
            yield now, wish


def _steps(scope: Scope, now: State, wish: Wish) -> Iterator[tuple[str, dict[str, Any]]]:
    """Those that the entity supports."""
    features = now.attributes.get("supported_features", 0)
    for verb, data in RECIPES[now.domain](wish, now):
        action = scope.actions.get(f"{now.domain}.{verb}")
        if action and (not action.features or action.features & features):
            yield action.name, {**data, "entity_id": now.entity_id}
