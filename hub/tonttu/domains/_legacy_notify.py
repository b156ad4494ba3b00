"""The `notify.<name>` actions, which are older than notify entities and far more common."""

from collections.abc import Callable
from typing import Any

import voluptuous as vol

from tonttu.config import values
from tonttu.kernel.actions import Action, Call, Risk
from tonttu.kernel.explain import Fields

MESSAGE_FIELDS: dict[Any, Any] = {
    vol.Required("message"): values.string,
    "title": values.string,
    "target": values.list_of(values.string),
    "data": vol.All(lambda data: data or {}, dict),
}


def notify_action(
    name: str,
    handler: Callable[[Call], Any],
    description: str,
    risk: Risk | Callable[[Call], Risk] = Risk.WRITE,
) -> Action:
    return Action(f"notify.{name}", handler, Fields(MESSAGE_FIELDS), risk, description)
