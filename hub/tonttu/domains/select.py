"""A choice among options."""

from collections.abc import Iterator, Sequence
from functools import partial

import voluptuous as vol

from tonttu.config import values
from tonttu.domains._base import ALWAYS, Adjustable, Declared, choice, command, tell
from tonttu.kernel.actions import Action
from tonttu.kernel.errors import InvalidCall


class Select(Declared, Adjustable):
    """A subclass has `select_option(option)`."""

    domain = "select"
    FIXED = {"options": ALWAYS}

    options: Sequence[str] = ()
    option: str | None = None

    @property
    def state(self) -> str | None:
        return self.option if self.option in self.options else None


async def _pick(index: int, select: Select) -> None:
    if not select.options:
        raise InvalidCall(f"{select.entity_id} has no options.")
    await tell(select, "select_option", option=select.options[index % len(select.options)])


async def _move(step: int, select: Select, cycle: bool) -> None:
    if select.state is None:
        index = min(step, 0)
    else:
        index = select.options.index(select.state) + step
        index = index if cycle else min(max(index, 0), len(select.options) - 1)
    await _pick(index, select)


def select_actions(domain: str) -> Iterator[Action]:
    yield choice(f"{domain}.select_option", "Choose an option.", "option", "options")
    for word, index in (("first", 0), ("last", -1)):
        yield command(
            f"{domain}.select_{word}", f"Choose the {word} option.", run=partial(_pick, index)
        )
    for word, step in (("next", 1), ("previous", -1)):
        yield command(
            f"{domain}.select_{word}",
            f"Choose the {word} option.",
            {vol.Optional("cycle", default=True): values.boolean},
            run=partial(_move, step),
        )


ACTIONS = tuple(select_actions("select"))
