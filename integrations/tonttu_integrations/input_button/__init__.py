"""A button that exists only in the hub. Its state is when it was last pressed."""

from typing import Any

from tonttu.domains._stored import Stored, helper_fields
from tonttu.integration import Risk, Scope, entity_action
from tonttu.kernel.codec import utc

SCHEMA = helper_fields({})
ACTIONS = (entity_action("input_button.press", None, Risk.WRITE, "Press a button helper."),)


class InputButton(Stored[str | None]):
    domain = "input_button"

    def fit(self, kept: str | None) -> str | None:
        return kept

    def press(self) -> None:
        self.keep(utc(self.scope.clock.now()).isoformat())


async def setup_shared(scope: Scope) -> None:
    for action in ACTIONS:
        scope.add_action(action)


async def setup(scope: Scope, config: dict[str, Any]) -> None:
    scope.add_entity(InputButton(scope, config))
