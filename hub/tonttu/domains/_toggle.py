"""What all things that are on or off share."""

from collections.abc import Awaitable
from typing import Any

from tonttu.kernel.actions import Action, Call, Risk, entity_action
from tonttu.kernel.entity import Entity


class OnOff(Entity):
    is_on: bool | None = None

    @property
    def state(self) -> str | None:
        return None if self.is_on is None else "on" if self.is_on else "off"


def _toggle(entity: Any, _: Call) -> Awaitable[None] | None:
    result: Awaitable[None] | None = entity.turn_off() if entity.is_on else entity.turn_on()
    return result


def on_off_actions(domain: str, noun: str, risk: Risk = Risk.WRITE) -> tuple[Action, ...]:
    """For entities with `turn_on()` and `turn_off()`."""
    return (
        entity_action(f"{domain}.turn_on", None, risk, f"Turn on {noun}."),
        entity_action(f"{domain}.turn_off", None, risk, f"Turn off {noun}."),
        entity_action(f"{domain}.toggle", None, risk, f"Toggle {noun}.", method=_toggle),
    )
