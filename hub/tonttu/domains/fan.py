"""A fan or an air purifier."""

import math
from collections.abc import Sequence
from enum import IntFlag
from functools import partial

import voluptuous as vol

from tonttu.config import values
from tonttu.domains._base import PERCENT, Data, Declared, check_choice, choice, command, tell
from tonttu.domains._toggle import OnOff, toggle


class FanFeature(IntFlag):
    SET_SPEED = 1
    OSCILLATE = 2
    DIRECTION = 4
    PRESET_MODE = 8
    TURN_OFF = 16
    TURN_ON = 32


_HAS_PRESETS = FanFeature.SET_SPEED | FanFeature.PRESET_MODE


class Fan(OnOff, Declared):
    """A subclass has `turn_on(percentage=None, preset_mode=None)`, `turn_off()` and, as far as its
    features go, `set_percentage(percentage)`, where 0 means off, `set_preset_mode(preset_mode)`,
    `oscillate(oscillating)` and `set_direction(direction)`.
    """

    domain = "fan"
    features: int = FanFeature.TURN_ON | FanFeature.TURN_OFF
    FIXED = {"preset_modes": _HAS_PRESETS}
    CHANGING = {
        "direction": FanFeature.DIRECTION,
        "oscillating": FanFeature.OSCILLATE,
        "percentage": FanFeature.SET_SPEED,
        "percentage_step": FanFeature.SET_SPEED,
        "preset_mode": _HAS_PRESETS,
    }

    speed_count = 100
    preset_modes: Sequence[str] | None = None

    percentage: int | None = None
    preset_mode: str | None = None
    oscillating: bool | None = None
    direction: str | None = None

    @property
    def percentage_step(self) -> float:
        return 100 / self.speed_count

    def speed_of(self, percentage: int) -> int:
        """Which of its speeds, counted from 1, a percentage means."""
        return math.ceil(percentage * self.speed_count / 100)

    def percentage_of(self, speed: int) -> int:
        return speed * 100 // self.speed_count


def _check_preset(fan: Fan, data: Data) -> None:
    if "preset_mode" in data:
        check_choice(fan, "preset_mode", data["preset_mode"], fan.preset_modes)


async def _step(sign: int, fan: Fan, percentage_step: int | None = None) -> None:
    now = fan.percentage or 0
    if percentage_step is None:
        wanted = fan.percentage_of(fan.speed_of(now) + sign)
    else:
        wanted = now + sign * percentage_step
    await tell(fan, "set_percentage", percentage=min(max(wanted, 0), 100))


ACTIONS = (
    command(
        "fan.turn_on",
        "Turn on a fan.",
        {"percentage": PERCENT, "preset_mode": values.state},
        features=FanFeature.TURN_ON,
        check=_check_preset,
    ),
    command("fan.turn_off", "Turn off a fan.", features=FanFeature.TURN_OFF),
    command(
        "fan.toggle", "Toggle a fan.", features=FanFeature.TURN_ON | FanFeature.TURN_OFF, run=toggle
    ),
    command(
        "fan.set_percentage",
        "Set a fan's speed, from 0 (off) to 100.",
        {vol.Required("percentage"): PERCENT},
        features=FanFeature.SET_SPEED,
    ),
    *(
        command(
            f"fan.{verb}_speed",
            f"{verb.title()} a fan's speed, by one step unless told how much.",
            {"percentage_step": PERCENT},
            features=FanFeature.SET_SPEED,
            run=partial(_step, sign),
        )
        for verb, sign in (("increase", 1), ("decrease", -1))
    ),
    choice(
        "fan.set_preset_mode", "Set a fan's preset.", "preset_mode", "preset_modes", _HAS_PRESETS
    ),
    command(
        "fan.oscillate",
        "Start or stop a fan's swinging.",
        {vol.Required("oscillating"): values.boolean},
        features=FanFeature.OSCILLATE,
    ),
    command(
        "fan.set_direction",
        "Set which way a fan turns.",
        {vol.Required("direction"): values.one_of(("forward", "reverse"))},
        features=FanFeature.DIRECTION,
    ),
)
