"""The actions that every home has."""

from tonttu.domains import standard_actions
from tonttu.integration import Scope
from tonttu.ports.control import Control

from .control import control_actions
from .generic import generic_actions


async def setup(scope: Scope, _: object) -> None:
    control = scope.require(Control)
    for action in (*standard_actions(), *generic_actions(scope), *control_actions(control)):
        scope.add_action(action)
