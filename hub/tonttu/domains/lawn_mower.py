"""A robot lawn mower."""

from enum import IntFlag

from tonttu.domains._base import Declared, command
from tonttu.kernel.actions import Risk

STATES = ("mowing", "docked", "idle", "paused", "returning", "error")


class LawnMowerFeature(IntFlag):
    START_MOWING = 1
    PAUSE = 2
    DOCK = 4
    STOP = 8


class LawnMower(Declared):
    """A subclass has, by its features, `start_mowing()`, `pause()`, `dock()`, `stop()`."""

    domain = "lawn_mower"
    features: int = 0

    state: str | None = None
    """One of `STATES`."""


ACTIONS = (
    command(
        "lawn_mower.start_mowing",
        "Start or resume mowing.",
        features=LawnMowerFeature.START_MOWING,
        risk=Risk.DANGEROUS,
    ),
    command("lawn_mower.pause", "Pause mowing.", features=LawnMowerFeature.PAUSE),
    command("lawn_mower.stop", "Stop mowing.", features=LawnMowerFeature.STOP),
    command("lawn_mower.dock", "Send a mower home.", features=LawnMowerFeature.DOCK),
)
