"""What WLED says, checked and cut down to what we use. The keys stay WLED's own."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import voluptuous as vol

from tonttu.integration import values
from tonttu.kernel.names import first_free
from tonttu.ports.link import mac

MAX_SEGMENTS = 64
MAX_NAME_LENGTH = 100

RGB, WHITE, TEMPERATURE = 1, 2, 4
"""What a segment's LEDs can do."""

Json = dict[str, Any]

_BYTE = values.integer(0, 255)
_NAME = vol.All(values.string, lambda text: text[:MAX_NAME_LENGTH])
_NAMES = vol.All([_NAME], vol.Length(max=256))
_SEGMENT: dict[Any, Any] = {
    vol.Required("id"): values.integer(0, MAX_SEGMENTS - 1),
    vol.Required("col"): vol.All([vol.All([_BYTE], vol.Length(3, 4))], vol.Length(1)),
    **{vol.Required(key): _BYTE for key in ("bri", "fx", "sx", "ix", "pal")},
    **{vol.Optional(key, default=False): bool for key in ("on", "rev", "frz")},
    vol.Optional("cct", default=127): _BYTE,
    "lc": _BYTE,
}
_STATE: dict[Any, Any] = {
    vol.Required("on"): bool,
    vol.Required("bri"): _BYTE,
    vol.Required("seg"): [_SEGMENT],
    **dict.fromkeys(("ps", "pl", "lor"), int),
    vol.Optional("nl", default=dict): {"on": bool},
    vol.Optional("udpn", default=dict): {"send": bool, "recv": bool, "rgrp": _BYTE},
}
_INFO: dict[Any, Any] = {
    vol.Required("mac"): mac,
    **dict.fromkeys(("name", "ver", "brand", "product", "arch"), _NAME),
    **dict.fromkeys(("ws", "cpalcount", "umpalcount"), values.integer(-1, 255)),
    vol.Required("leds"): {"count": int, "pwr": int, "seglc": [_BYTE]},
    vol.Optional("wifi", default=dict): {"signal": int},
    vol.Optional("fs", default=dict): {"pmt": int},
}
REPORT = vol.Schema(
    {
        vol.Required("state"): _STATE,
        vol.Required("info"): _INFO,
        "effects": _NAMES,
        "palettes": _NAMES,
    },
    extra=vol.REMOVE_EXTRA,
)


def _numbered(names: Iterable[tuple[int, str]]) -> dict[str, int]:
    """Two may have one name, and both must stay within reach."""
    numbers: dict[str, int] = {}
    for number, name in names:
        numbers[first_free(name, numbers.__contains__)] = number
    return numbers


@dataclass(frozen=True, slots=True)
class Names:
    """The numbers by which the device knows what people choose by name."""

    effects: dict[str, int] = field(default_factory=dict)
    palettes: dict[str, int] = field(default_factory=dict)
    presets: dict[str, int] = field(default_factory=dict)
    playlists: dict[str, int] = field(default_factory=dict)

    @classmethod
    def read(cls, report: Json, saved: object) -> "Names":
        """From the whole report, and the file of presets."""
        info = report["info"]
        # Custom palettes count down from the top, which version 16 gave to usermods.
        top = 200 if "umpalcount" in info else 255
        custom = ((top - one, f"Custom {one + 1}") for one in range(info.get("cpalcount", 0)))
        entries = [
            (number, str(entry.get("n") or number)[:MAX_NAME_LENGTH], "playlist" in entry)
            for number in range(1, 251)
            if isinstance(saved, dict)
            and isinstance(entry := saved.get(str(number)), dict)
            and entry
        ]
        effects = enumerate(report.get("effects", ()))
        return cls(
            _numbered(one for one in effects if one[1] not in ("RSVD", "-")),
            _numbered((*enumerate(report.get("palettes", ())), *custom)),
            _numbered((number, name) for number, name, is_list in entries if not is_list),
            _numbered((number, name) for number, name, is_list in entries if is_list),
        )


def name_of(number: int | None, numbers: dict[str, int]) -> str | None:
    return next((name for name, one in numbers.items() if one == number), None)


def segments_of(report: Json) -> dict[int, Json]:
    """Older firmware has their abilities in a list of their own, in the same order."""
    abilities = iter(report["info"]["leds"].get("seglc", ()))
    return {one["id"]: {"lc": next(abilities, RGB), **one} for one in report["state"]["seg"]}
