"""What buttons, events, scenes and notifiers share: their state is when they last happened."""

from typing import Any

from tonttu.kernel.codec import utc
from tonttu.kernel.entity import Entity


class Remembering(Entity):
    """Keeps one small JSON value over a restart."""

    def remember(self, value: Any) -> None:
        self.kernel.stores.open("domains").put(self._memory_key, value)

    def recall(self) -> Any:
        return self.kernel.stores.open("domains").get(self._memory_key)

    @property
    def _memory_key(self) -> str:
        record = self.kernel.registry.entity(self.entity_id)
        return record.id if record and self.unique_id else self.entity_id


class Stamped(Remembering):
    """A subclass that has its own `added()` calls this one."""

    _timespec = "auto"
    _time: float | None = None
    _details: dict[str, Any] | None = None

    @property
    def state(self) -> str | None:
        return None if self._time is None else utc(self._time).isoformat(timespec=self._timespec)

    def added(self) -> None:
        self._time, self._details = self.recall() or (None, None)

    def stamp(self, details: dict[str, Any] | None = None) -> None:
        """Note that it happens now. Twice in one instant is still two changes of state."""
        if self._kernel is None:
            return
        now = self.kernel.clock.now()
        if self._time is not None and -1 < now - self._time < 0.001:
            now = self._time + 0.0011
        self._time, self._details = now, details
        self.remember((now, details))
        self.write()
