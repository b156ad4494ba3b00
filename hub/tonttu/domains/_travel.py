"""What covers and valves share: they travel between open and closed."""

from collections.abc import Iterator
from functools import partial
from typing import Any, ClassVar

import voluptuous as vol

from tonttu.domains._base import PERCENT, Declared, check_feature, command, shown_class, tell
from tonttu.kernel.actions import Action, Risk

OPEN, CLOSE, SET_POSITION, STOP = 1, 2, 4, 8

# No device here has speeds, and Home Assistant too passes over one that a device lacks.
_SPEED = {vol.Remove("speed"): str}


class Travelling(Declared):
    GUARDED: ClassVar[tuple[str, ...]]
    """The device classes that are dangerous to open. Closing and stopping never are."""

    features: int = OPEN | CLOSE

    is_closed: bool | None = None
    is_opening = False
    is_closing = False
    current_position: int | None = None
    """From 0, closed, to 100."""

    _was_closing = False

    @property
    def state(self) -> str | None:
        if self.is_opening or self.is_closing:
            self._was_closing = not self.is_opening
            return "opening" if self.is_opening else "closing"
        if self.is_closed:
            self._was_closing = False
            return "closed"
        return None if self.is_closed is None else "open"

    def risk(self, action: str, declared: Risk) -> Risk:
        domain, _, verb = action.partition(".")
        may_open = domain == self.domain and not verb.startswith(("close_", "stop_"))
        return Risk.DANGEROUS if may_open and shown_class(self) in self.GUARDED else declared

    async def travel(self, to_open: bool) -> None:
        await tell(self, f"{'open' if to_open else 'close'}_{self.domain}")


async def _go(to_open: bool, entity: Travelling) -> None:
    await entity.travel(to_open)


async def _toggle(entity: Travelling) -> None:
    """Like a garage door's one button: stop if moving, and else go the other way."""
    if entity.supports(STOP) and (entity.is_opening or entity.is_closing):
        await tell(entity, f"stop_{entity.domain}")
        return
    turning_back = entity._was_closing and entity.current_position != 100
    to_open = bool(entity.is_closed or entity.is_closing or turning_back)
    check_feature(entity, OPEN if to_open else CLOSE, "opening" if to_open else "closing")
    await entity.travel(to_open)


def travel_actions(domain: str, noun: str) -> Iterator[Action]:
    def action(verb: str, description: str, features: int, **options: Any) -> Action:
        return command(f"{domain}.{verb}", description, features=features, **options)

    for verb, feature in (("open", OPEN), ("close", CLOSE)):
        run = partial(_go, feature == OPEN)
        yield action(f"{verb}_{domain}", f"{verb.title()} {noun}.", feature, fields=_SPEED, run=run)
    yield action(f"stop_{domain}", f"Stop {noun} where it is.", STOP)
    yield action("toggle", f"Open, close or stop {noun}.", OPEN | CLOSE, run=_toggle)
    yield action(
        f"set_{domain}_position",
        f"Move {noun} to a position from 0 (closed) to 100 (open).",
        SET_POSITION,
        fields={vol.Required("position"): PERCENT, **_SPEED},
    )
