"""A blind, a curtain, a window, a gate or a garage door."""

from collections.abc import Sequence
from enum import IntFlag

import voluptuous as vol

from tonttu.domains import _travel
from tonttu.domains._base import ALWAYS, ENTRANCES, IF_SET, PERCENT, command, needs_all, tell


class CoverFeature(IntFlag):
    OPEN = _travel.OPEN
    CLOSE = _travel.CLOSE
    SET_POSITION = _travel.SET_POSITION
    STOP = _travel.STOP
    OPEN_TILT = 16
    CLOSE_TILT = 32
    STOP_TILT = 64
    SET_TILT_POSITION = 128


class Cover(_travel.Travelling):
    """A subclass has, as far as its features go: `open_cover()`, `close_cover()`, `stop_cover()`,
    `set_cover_position(position)`, `open_cover_tilt()`, `close_cover_tilt()`, `stop_cover_tilt()`
    and `set_cover_tilt_position(tilt_position)`.
    """

    domain = "cover"
    GUARDED = ENTRANCES
    FIXED = {
        "open_tilt_position": CoverFeature.SET_TILT_POSITION,
        "closed_tilt_positions": CoverFeature.SET_TILT_POSITION,
    }
    CHANGING = {"is_closed": ALWAYS, "current_position": IF_SET, "current_tilt_position": IF_SET}

    current_tilt_position: int | None = None
    open_tilt_position = 100
    closed_tilt_positions: Sequence[int] = [0]


async def _toggle_tilt(cover: Cover) -> None:
    closed = cover.current_tilt_position in cover.closed_tilt_positions
    await tell(cover, "open_cover_tilt" if closed else "close_cover_tilt")


ACTIONS = (
    *_travel.travel_actions("cover", "a blind, curtain, window, gate or garage door"),
    command("cover.open_cover_tilt", "Tilt slats open.", features=CoverFeature.OPEN_TILT),
    command("cover.close_cover_tilt", "Tilt slats shut.", features=CoverFeature.CLOSE_TILT),
    command("cover.stop_cover_tilt", "Stop tilting slats.", features=CoverFeature.STOP_TILT),
    command(
        "cover.set_cover_tilt_position",
        "Tilt slats to a position from 0 (shut) to 100 (open).",
        {vol.Required("tilt_position"): PERCENT},
        features=CoverFeature.SET_TILT_POSITION,
    ),
    command(
        "cover.toggle_cover_tilt",
        "Tilt slats open if they are shut, and else shut.",
        features=CoverFeature.OPEN_TILT | CoverFeature.CLOSE_TILT,
        check=needs_all(CoverFeature.OPEN_TILT | CoverFeature.CLOSE_TILT, "tilting both ways"),
        run=_toggle_tilt,
    ),
)
