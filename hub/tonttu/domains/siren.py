"""A siren or a chime. Sounding one frightens, and silencing one may hide a break-in or a fire."""

from collections.abc import Sequence
from enum import IntFlag
from functools import partial

from tonttu.config import values
from tonttu.domains._base import Data, Declared, check_choice, command, needs_all
from tonttu.domains._toggle import OnOff, toggle
from tonttu.kernel.actions import Risk


class SirenFeature(IntFlag):
    TURN_ON = 1
    TURN_OFF = 2
    TONES = 4
    VOLUME_SET = 8
    DURATION = 16


class Siren(OnOff, Declared):
    """A subclass has `turn_off()` and `turn_on(**data)`, which is given what it supports of
    `tone`, `duration` and `volume_level`.
    """

    domain = "siren"
    features: int = SirenFeature.TURN_ON | SirenFeature.TURN_OFF
    FIXED = {"available_tones": SirenFeature.TONES}

    available_tones: Sequence[str] | None = None


_NEEDS = {
    "tone": SirenFeature.TONES,
    "duration": SirenFeature.DURATION,
    "volume_level": SirenFeature.VOLUME_SET,
}


def _check(siren: Siren, data: Data) -> None:
    for field, feature in _NEEDS.items():
        if not siren.supports(feature):
            data.pop(field, None)
    if "tone" in data:
        check_choice(siren, "tone", data["tone"], siren.available_tones)


_dangerous = partial(command, risk=Risk.DANGEROUS)

ACTIONS = (
    _dangerous(
        "siren.turn_on",
        "Sound a siren.",
        {"tone": values.string, "duration": values.integer(0), "volume_level": values.number(0, 1)},
        features=SirenFeature.TURN_ON,
        check=_check,
    ),
    _dangerous("siren.turn_off", "Silence a siren.", features=SirenFeature.TURN_OFF),
    _dangerous(
        "siren.toggle",
        "Toggle a siren.",
        features=SirenFeature.TURN_ON | SirenFeature.TURN_OFF,
        check=needs_all(SirenFeature.TURN_ON | SirenFeature.TURN_OFF, "toggling"),
        run=toggle,
    ),
)
