"""A robot vacuum cleaner."""

from collections.abc import Sequence
from enum import IntFlag

import voluptuous as vol

from tonttu.config import values
from tonttu.domains._base import Declared, choice, command
from tonttu.kernel.actions import Risk

STATES = ("cleaning", "docked", "idle", "paused", "returning", "error")


class VacuumFeature(IntFlag):
    PAUSE = 4
    STOP = 8
    RETURN_HOME = 16
    FAN_SPEED = 32
    STATUS = 128
    SEND_COMMAND = 256
    LOCATE = 512
    CLEAN_SPOT = 1024
    STATE = 4096
    START = 8192


class Vacuum(Declared):
    """A subclass has, as far as its features go: `start()`, `pause()`, `stop()`, `locate()`,
    `return_to_base()`, `clean_spot()`, `set_fan_speed(fan_speed)` and
    `send_command(command, params=None)`.
    """

    domain = "vacuum"
    features: int = VacuumFeature.STATE
    FIXED = {"fan_speed_list": VacuumFeature.FAN_SPEED}
    CHANGING = {"fan_speed": VacuumFeature.FAN_SPEED}

    state: str | None = None
    """One of `STATES`."""
    fan_speed: str | None = None
    fan_speed_list: Sequence[str] = ()


ACTIONS = (
    command("vacuum.start", "Start or resume cleaning.", features=VacuumFeature.START),
    command("vacuum.pause", "Pause cleaning.", features=VacuumFeature.PAUSE),
    command("vacuum.stop", "Stop cleaning.", features=VacuumFeature.STOP),
    command("vacuum.return_to_base", "Send a vacuum home.", features=VacuumFeature.RETURN_HOME),
    command("vacuum.clean_spot", "Clean where the vacuum is.", features=VacuumFeature.CLEAN_SPOT),
    command("vacuum.locate", "Have a vacuum make a sound.", features=VacuumFeature.LOCATE),
    choice(
        "vacuum.set_fan_speed",
        "Set a vacuum's suction.",
        "fan_speed",
        "fan_speed_list",
        VacuumFeature.FAN_SPEED,
    ),
    command(
        "vacuum.send_command",
        "Send a vacuum a command of its maker's own.",
        {vol.Required("command"): values.string, "params": vol.Any(dict, values.as_list)},
        features=VacuumFeature.SEND_COMMAND,
        risk=Risk.DANGEROUS,
    ),
)
