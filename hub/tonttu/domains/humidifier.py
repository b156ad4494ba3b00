"""A humidifier or a dehumidifier."""

from collections.abc import Sequence
from enum import IntFlag

import voluptuous as vol

from tonttu.domains._base import (
    ALWAYS,
    IF_SET,
    PERCENT,
    Data,
    Declared,
    check_range,
    choice,
    command,
)
from tonttu.domains._toggle import OnOff, on_off_actions


class HumidifierFeature(IntFlag):
    MODES = 1


class Humidifier(OnOff, Declared):
    """A subclass has `turn_on()`, `turn_off()`, `set_humidity(humidity)` and `set_mode(mode)`."""

    domain = "humidifier"
    features: int = 0
    FIXED = {
        "min_humidity": ALWAYS,
        "max_humidity": ALWAYS,
        "available_modes": HumidifierFeature.MODES,
    }
    CHANGING = {"current_humidity": IF_SET, "humidity": IF_SET, "mode": HumidifierFeature.MODES}

    min_humidity: float = 0
    max_humidity: float = 100
    available_modes: Sequence[str] | None = None

    action: str | None = None
    """`humidifying`, `drying`, `idle` or `off`."""
    current_humidity: float | None = None
    humidity: float | None = None
    mode: str | None = None

    def attributes(self) -> Data:
        doing = {"action": self.action if self.is_on else "off"} if self.action else {}
        return doing | super().attributes()


def _check_humidity(one: Humidifier, data: Data) -> None:
    check_range(one, "humidity", data["humidity"], one.min_humidity, one.max_humidity)


ACTIONS = (
    *on_off_actions("humidifier", "a humidifier"),
    command(
        "humidifier.set_humidity",
        "Set a humidifier's target humidity.",
        {vol.Required("humidity"): PERCENT},
        check=_check_humidity,
    ),
    choice(
        "humidifier.set_mode",
        "Set a humidifier's mode.",
        "mode",
        "available_modes",
        HumidifierFeature.MODES,
    ),
)
