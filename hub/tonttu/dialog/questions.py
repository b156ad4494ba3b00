"""Asking before a dangerous step. The answer is read by code, and no model sees it first."""

from collections.abc import Awaitable, Callable
from functools import partial

from tonttu.dialog.turn import Ending, Turn
from tonttu.dialog.words import plain


async def confirm(turn: Turn, what: str, proceed: Callable[[Turn], Awaitable[Ending]]) -> Ending:
    """End this turn with a question. `proceed` runs in the next one, if that is a plain yes."""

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
