"""Checking, reloading, restarting and stopping, which are the owner's."""

from collections.abc import Callable, Iterator
from typing import Any

from tonttu.integration import Action, ActionError, Call, Fields, Response, Risk, Role
from tonttu.kernel.errors import BadSetting
from tonttu.ports.control import Control

# One reload serves them all, for it restarts only what changed.
_RELOADABLE = (
    "automation",
    "conversation",
    "group",
    "input_boolean",
    "input_button",
    "input_datetime",
    "input_number",
    "input_select",
    "input_text",
    "mqtt",
    "person",
    "rest",
    "rest_command",
    "scene",
    "schedule",
    "script",
    "shell_command",
    "template",
    "timer",
    "zone",
)


def control_actions(control: Control) -> Iterator[Action]:
    async def reload(_: Call) -> dict[str, list[str]]:
        try:
            return {"problems": [str(problem) for problem in await control.reload()]}
        except BadSetting as error:
            raise ActionError(f"Nothing was reloaded. {error}") from None

    async def check(_: Call) -> None:
        if problems := await control.check():
            raise ActionError("\n".join(map(str, problems)))

    def owners(name: str, handler: Callable[[Call], Any], description: str, **more: Any) -> Action:
        return Action(name, handler, description=description, role=Role.OWNER, **more)

    names = ("homeassistant.reload_all", "homeassistant.reload_core_config")
    for name in (*names, *(f"{domain}.reload" for domain in _RELOADABLE)):
        yield owners(
            name,
            reload,
            "Read the configuration again, and restart what changed.",
            schema=Fields({"id": str}),
            response=Response.OPTIONAL,
            deadline=None,
        )
    yield owners("homeassistant.check_config", check, "Check the configuration.", risk=Risk.READ)
    yield owners("homeassistant.restart", lambda _: control.request_stop(True), "Restart the hub.")
    yield owners("homeassistant.stop", lambda _: control.request_stop(), "Stop the hub.")
