"""A reading. Its `write()` is the hub's hottest path, so `refresh()` does the thinking."""

import logging
from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime
from math import isfinite, log10
from typing import Any

from tonttu.domains._units import Conversion, conversion, number_text, shown_unit
from tonttu.kernel.entity import Entity
from tonttu.kernel.states import MAX_STATE_LENGTH

STATE_CLASSES = ("measurement", "measurement_angle", "total", "total_increasing")

_NOT_NUMBERS = ("date", "enum", "timestamp", "uptime")

_LOG = logging.getLogger(__name__)


class Sensor(Entity):
    """Set `value`, in the sensor's own `unit`. It is shown in the home's unit system.

    A value that does not fit, such as text where a number belongs, leaves the state as it was.
    """

    domain = "sensor"

    value: Any = None
    """Text that holds a number is shown as written. A timestamp is an aware `datetime`."""
    unit: str | None = None
    state_class: str | None = None
    options: Sequence[str] | None = None
    display_precision: int | None = None
    """Decimals worth showing, in its own unit. The state itself is never rounded."""
    last_reset: datetime | None = None

    _numeric = False
    _convert: Conversion | None = None
    _last: str | None = None
    _complained = False

    @property
    def numeric(self) -> bool:
        """Whether its settings promise a number."""
        if self.device_class in _NOT_NUMBERS:
            return False
        hints = (self.device_class, self.state_class, self.unit or None, self.display_precision)
        return any(hint is not None for hint in hints)

    @property
    def shown_precision(self) -> int | None:
        """`display_precision`, moved as far as the change of unit moves the decimal point."""
        if self.display_precision is None or self._convert is None:
            return self.display_precision
        shift = int(log10(self._convert(2) - self._convert(1)))
        return max(self.display_precision - shift, 0)

    def capabilities(self) -> Mapping[str, Any]:
        unit = shown_unit(self.kernel.home, self.device_class, self.unit)
        self._numeric = self.numeric
        self._convert = conversion(self.unit or None, unit)
        return {
            "state_class": self.state_class,
            "options": self.options or None,
            "unit_of_measurement": unit,
        }

    def attributes(self) -> Mapping[str, Any] | None:
        return None if self.last_reset is None else {"last_reset": self.last_reset.isoformat()}

    @property
    def state(self) -> str | None:
        value = self.value
        try:
            if value is None:
                text = None
            elif not self._numeric:
                text = self._describe(value)
            elif not isfinite(number := float(value)):
                raise ValueError
            elif self._convert is not None:
                text = number_text(self._convert(number))
            else:
                text = value if type(value) is str else number_text(value)
        except (TypeError, ValueError, OverflowError):
            self._complain(value)
            return self._last
        if text is not None and len(text) > MAX_STATE_LENGTH:
            self._complain(value)
            text = None
        self._last = text
        return text

    def _describe(self, value: Any) -> str:
        if self.device_class in ("timestamp", "uptime"):
            if not isinstance(value, datetime) or value.tzinfo is None:
                raise ValueError
            return value.astimezone(UTC).isoformat(timespec="seconds")
        if self.device_class == "date":
            return date.isoformat(value)  # of a datetime too; anything else is a TypeError
        if self.options and value not in self.options:
            raise ValueError
        return number_text(value)

    def _complain(self, value: Any) -> None:
        if not self._complained:  # a device may send the same nonsense ten times a second
            self._complained = True
            wanted = "a number" if self._numeric else f"a valid {self.device_class or 'state'}"
            _LOG.warning("%s reported %.80r, which is not %s", self.entity_id, value, wanted)


ACTIONS = ()
