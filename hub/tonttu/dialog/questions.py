"""Asking before a dangerous step. The answer is read by code, and no model sees it first."""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from functools import partial
from typing import Any

from tonttu.dialog.turn import Ending, Turn
from tonttu.dialog.words import plain
from tonttu.kernel.codec import encode
from tonttu.kernel.errors import InvalidCall
from tonttu.kernel.scope import Scope

MAX_SHOWN = 1000


async def confirm(
    scope: Scope,
    turn: Turn,
    calls: Iterable[tuple[str, Mapping[str, Any]]],
    proceed: Callable[[Turn], Awaitable[Ending]],
) -> Ending:
    """End this turn by reading the calls out. `proceed` runs if the next is a plain yes."""
    what = turn.language.listed([_deed(scope, turn, *call) for call in calls])
    if len(what) > MAX_SHOWN:
        raise InvalidCall("It is dangerous, and too long to be read out and confirmed.")

    def read(answer: Turn) -> Callable[[], Awaitable[Ending]] | None:
        if _is_only(answer, "agree"):
            return partial(proceed, answer)
        return partial(dismiss, answer) if _is_only(answer, "decline") else None

    turn.conversation.question = read
    await turn.say("confirm", what=what)
    return Ending(expects_reply=True)


async def dismiss(turn: Turn) -> Ending:
    await turn.say("dismissed")
    return Ending()


def _deed(scope: Scope, turn: Turn, action: str, data: Mapping[str, Any]) -> str:
    language, fields = turn.language, scope.spans.redact(data)
    known = scope.actions.get(action)
    aimed = data["entity_id"] if known and known.targets else ()
    states = list(map(scope.states.get, aimed))
    if states and all(states):
        del fields["entity_id"]
        verb = action.partition(".")[2]
        verb = language.verbs.get(verb, verb.replace("_", " "))
        what = language.listed([state.name for state in states if state])
    else:
        verb, what = language.verbs["call"], action
    details = ", ".join(f"{key} {encode(value).decode()}" for key, value in fields.items())
    return language.say("deed", verb=verb, what=what) + (f" ({details})" if details else "")


def _is_only(turn: Turn, meaning: str) -> bool:
    """So "yes, please" agrees, and "yes, but the other one" does not."""
    words = plain(turn.request.text[:100])
    phrases = sorted(map(plain, turn.language.words[meaning]), key=len, reverse=True)
    if not words:
        return False
    while words:
        opening = next((one for one in phrases if words[: len(one)] == one), None)
        if opening is None:
            return False
        words = words[len(opening) :]
    return True
