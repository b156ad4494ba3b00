"""All that is answered with no model: sentence triggers, then the built-in commands."""

import asyncio

from tonttu.dialog.triggers import slots_of
from tonttu.dialog.turn import Ending, Turn
from tonttu.kernel.scope import Scope
from tonttu.ports.dialog import Completeness, Heard, SentenceTrigger


class Local:
    def __init__(self, scope: Scope, code: str) -> None:
        self._scope = scope

    async def answer(self, turn: Turn, has_model: bool) -> Ending | None:
        if triggered := self._triggered(turn):
            answers = await asyncio.gather(*(one.answer(heard) for one, heard in triggered))
            await turn.tell(next(filter(None, answers), turn.language.say("done")))
            return Ending()
        return None

    def completeness(self, turn: Turn) -> Completeness:
        return Completeness.EXTENSIBLE if self._triggered(turn) else Completeness.UNKNOWN

    def _triggered(self, turn: Turn) -> list[tuple[SentenceTrigger, Heard]]:
        return [
            (trigger, Heard(turn.request, slots))
            for trigger in self._scope.find_all(SentenceTrigger)
            if (slots := slots_of(trigger, turn.request.text)) is not None
        ]
