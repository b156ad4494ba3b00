"""A schedule's action or prompt, with its creator's rights."""

from dataclasses import replace

from tonttu.dialog.turn import unattended
from tonttu.integration import ActionError, Role, Scope
from tonttu.kernel.home import Home
from tonttu.ports.courier import Origin

from .records import Reminder

PROMPT_SECONDS = 600.0


def with_present_rights(home: Home, origin: Origin) -> Origin:
    """Whoever has since lost a role, or left the household, has lost it here too."""
    caller = origin.caller
    if caller.person is None:
        return origin
    person = home.people.get(caller.person)
    role = min(caller.role, person.role) if person else Role.GUEST
    return replace(origin, caller=replace(caller, role=role))


async def run_errand(scope: Scope, reminder: Reminder, origin: Origin) -> str:
    """Returns what to tell its creator, which for an action is nothing."""
    if reminder.action:
        await scope.actions.call(reminder.action, reminder.data or {}, origin.caller)
        return ""
    if origin.caller.role is Role.GUEST:
        raise ActionError("Its creator is no longer of the household.")
    request = origin.overheard().request(reminder.prompt or "")
    return await unattended(scope, request, PROMPT_SECONDS)
