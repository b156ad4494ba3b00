"""What the household should know about: each problem, with its cause and its cure."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass

from tonttu.kernel.clock import Clock
from tonttu.kernel.events import Events
from tonttu.kernel.spans import Spans

NOTICE_UPDATED = "notice_updated"
MAX_NOTICES = 1000
MAX_LENGTH = 10_000

_LOG = logging.getLogger("tonttu")


@dataclass(frozen=True, slots=True)
class Notice:
    id: str
    source: str
    message: str
    cure: str
    title: str | None
    created: float


class Notices:
    """Past `MAX_NOTICES` the oldest goes. Fires `notice_updated` with `id`, `source`, `action`."""

    def __init__(self, clock: Clock, events: Events, spans: Spans) -> None:
        self._clock = clock
        self._events = events
        self._spans = spans
        self._notices: dict[str, Notice] = {}
        self.get = self._notices.get

    def __iter__(self) -> Iterator[Notice]:
        return iter(list(self._notices.values()))

    def post(
        self, notice_id: str, source: str, message: str, cure: str = "", title: str | None = None
    ) -> None:
        """Saying the same again changes nothing, and is not logged again."""
        message, cure = (self._spans.redact(text)[:MAX_LENGTH] for text in (message, cure))
        old = self._notices.get(notice_id)
        if old and (old.message, old.cure, old.title) == (message, cure, title):
            return
        if old is None and len(self._notices) >= MAX_NOTICES:
            self.clear(next(iter(self._notices)))
        notice = Notice(notice_id, source, message, cure, title, self._clock.now())
        self._notices[notice_id] = notice
        _LOG.warning("%s: %s", source, f"{message} {cure}".strip())
        self._announce("updated" if old else "added", notice)

    def clear(self, notice_id: str) -> None:
        if notice := self._notices.pop(notice_id, None):
            self._announce("removed", notice)

    def _announce(self, action: str, notice: Notice) -> None:
        data = {"action": action, "id": notice.id, "source": notice.source}
        self._events.fire(NOTICE_UPDATED, data)
