"""A valve for water, gas or air."""

from enum import IntFlag

from tonttu.domains import _travel
from tonttu.domains._base import Data, tell


class ValveFeature(IntFlag):
    OPEN = _travel.OPEN
    CLOSE = _travel.CLOSE
    SET_POSITION = _travel.SET_POSITION
    STOP = _travel.STOP


class Valve(_travel.Travelling):
    """A subclass has `set_valve_position(position)`, or else `open_valve()` and `close_valve()`.

    It may have `stop_valve()`.
    """

    domain = "valve"
    GUARDED = ("gas", "water")

    reports_position = False
    """Then `current_position` alone says whether it is closed."""

    def write(self) -> None:
        if self.reports_position:
            self.is_closed = None if self.current_position is None else self.current_position == 0
        super().write()

    def attributes(self) -> Data:
        position = {"current_position": self.current_position} if self.reports_position else {}
        return {"is_closed": self.is_closed, **position}

    async def travel(self, to_open: bool) -> None:
        if self.supports(ValveFeature.SET_POSITION):
            await tell(self, "set_valve_position", position=100 if to_open else 0)
        else:
            await super().travel(to_open)


ACTIONS = tuple(_travel.travel_actions("valve", "a valve"))
