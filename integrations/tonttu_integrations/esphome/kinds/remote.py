"""What all of a device's entities share."""

import math
from collections.abc import Iterable, Mapping
from enum import Enum
from typing import Any, ClassVar

import aioesphomeapi as api

from tonttu.integration import Entity

from ..line import Line, check_size


class Remote(Entity):
    REPORT: ClassVar[type[api.EntityState] | None] = None
    """The message that it is told its state by."""
    ALWAYS_REPORTS: ClassVar[bool] = True
    """Then it stays unavailable until its first report, and so never shows an old state."""

    def __init__(self, line: Line, info: Any) -> None:
        self._line = line
        self.info = info
        self.name = info.name or None
        self.icon = info.icon or None
        self.category = word(info.entity_category) if info.entity_category else None
        self.enabled_by_default = not info.disabled_by_default
        self.device_class = getattr(info, "device_class", None) or None
        self.assumed_state = getattr(info, "assumed_state", False)
        self.available = False
        self.describe(info)

    def describe(self, info: Any) -> None:
        """Set the fields that never change."""

    def take(self, report: Any) -> None:
        """Set those that do."""

    def report(self, report: Any) -> None:
        self.available = True
        self.take(report)
        self.write()

    def connect(self) -> None:
        if not self.ALWAYS_REPORTS:
            self.available = True
            self.write()

    def disconnect(self) -> None:
        if self.available:
            self.available = False
            self.write()

    def send(self, **fields: Any) -> None:
        """The library has a method `<domain>_command` for each domain."""
        check_size(fields)
        with self._line.use() as client:
            command = getattr(client, f"{self.domain}_command")
            command(self.info.key, device_id=self.info.device_id, **fields)


def word(member: Enum | None) -> str | None:
    """The protocol's constants are our words in capitals. One that the library lacks is None."""
    return None if member is None else member.name.lower()


def words(members: Iterable[Enum]) -> list[str]:
    return [member.name.lower() for member in members]


def flags(present: Mapping[int, object]) -> int:
    return sum(flag for flag, condition in present.items() if condition)


def reading(value: float) -> float | None:
    """A 32-bit float without the digits that widening it adds. NaN means that there is none."""
    if not math.isfinite(value):
        return None
    return value if value.is_integer() else float(f"{value:.7g}")


def scaled(share: float, whole: int) -> int:
    return round(min(max(reading(share) or 0, 0), 1) * whole)
