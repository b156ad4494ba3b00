"""Something that happens, such as a doorbell's ring or a remote's double click."""

from collections.abc import Mapping, Sequence
from typing import Any

from tonttu.domains._base import check_choice
from tonttu.domains._stamped import Stamped


class EventEntity(Stamped):
    """Call `trigger()` each time."""

    domain = "event"
    _timespec = "milliseconds"

    event_types: Sequence[str] = ()

    def capabilities(self) -> dict[str, Any]:
        return {"event_types": self.event_types}

    def attributes(self) -> dict[str, Any]:
        return self._details or {"event_type": None}

    def trigger(self, event_type: str, attributes: Mapping[str, Any] | None = None) -> None:
        """Raises `InvalidCall` for a type that is not among `event_types`."""
        check_choice(self, "event_type", event_type, self.event_types)
        self.stamp({**(attributes or {}), "event_type": event_type})


ACTIONS = ()
