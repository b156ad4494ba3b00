"""A compiled step, and a list of them."""

import asyncio
from collections.abc import Awaitable
from dataclasses import dataclass
from functools import partial

from tonttu.automation.expressions import Enabled, is_enabled
from tonttu.automation.run import Ending, Strand
from tonttu.automation.templates import TemplateError
from tonttu.automation.trace import Source
from tonttu.kernel.errors import InvalidFields, UnknownAction

_MISTAKES = (InvalidFields, TemplateError, UnknownAction)
"""They lie in the YAML, so `continue_on_error` does not cover them."""


class ConditionFailed(Exception):
    """Ends the list of steps that the condition stands in."""


@dataclass(frozen=True, slots=True)
class Step:
    kind: str
    perform: partial[Awaitable[None]]
    """Takes the strand and the step's note. Its bound argument is the step's settings."""
    source: Source
    enabled: Enabled = True
    continue_on_error: bool = False

    async def run(self, strand: Strand, path: str) -> None:
        note, marks = strand.note(path, self.source), strand.run.marks
        try:
            if path in marks or is_enabled(self.enabled, strand.scope, strand.variables):
                await self.perform(strand, note)
            else:
                note.result = {"enabled": False}
        except (Ending, ConditionFailed):
            raise
        except Exception as error:
            note.error = str(error) or type(error).__name__
            if not self.continue_on_error or isinstance(error, _MISTAKES):
                raise
            strand.scope.log.warning("The step %s failed: %s", self.source, note.error)
        finally:
            marks.pop(path, None)


@dataclass(frozen=True, slots=True)
class Steps:
    items: tuple[Step, ...] = ()

    async def run(self, strand: Strand, path: str) -> bool:
        """False if a condition ended it."""
        run, key = strand.run, f"{path}/"
        try:
            for index in range(run.marks.get(key, 0), len(self.items)):
                run.marks[key] = index
                if run.needs_pause():
                    await asyncio.sleep(0)
                run.ensure_going()
                await self.items[index].run(strand, f"{key}{index}")
        except ConditionFailed:
            return False
        finally:
            run.marks.pop(key, None)
        return True
