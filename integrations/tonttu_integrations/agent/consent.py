"""A dangerous tool call runs only once the speaker has agreed to exactly that call."""

from tonttu.dialog.questions import confirm
from tonttu.dialog.turn import Ending, Turn
from tonttu.integration import InvalidCall, Scope
from tonttu.kernel.codec import encode

from .toolbox import Unconfirmed

MAX_SHOWN = 1000


async def ask_consent(scope: Scope, turn: Turn, call: Unconfirmed) -> Ending:
    data = dict(call.data)
    action = scope.actions.get(call.action)
    entity_ids = tuple(data.pop("entity_id")) if action and action.targets else ()
    names = [thing.name for thing in map(turn.catalogue.get, entity_ids) if thing]
    fields = [f"{key} {encode(value).decode()}" for key, value in scope.spans.redact(data).items()]
    domain, _, verb = call.action.replace("_", " ").partition(".")
    what = ", ".join([verb if names else f"{domain} {verb}", *names, *fields])
    if len(what) > MAX_SHOWN:
        raise InvalidCall(f"The call of {call.action} is too long to be read out and confirmed.")

    async def proceed(answer: Turn) -> Ending:
        await scope.actions.call(call.action, call.data, answer.request.caller)
        await answer.say("done")
        return Ending(entity_ids=entity_ids)

    return await confirm(turn, what, proceed)
