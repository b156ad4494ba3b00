"""The start or the end of a calendar's events."""

import asyncio
import contextlib
from functools import partial

import voluptuous as vol

from tonttu.automation.grace import GRACE_SECONDS
from tonttu.automation.syntax import Config, entity_in, flattened, kind, target
from tonttu.automation.triggers.lookout import Lookout
from tonttu.automation.triggers.times import OFFSET_FIELDS, signed_offset
from tonttu.config import values
from tonttu.kernel.clock import Undo
from tonttu.kernel.codec import utc
from tonttu.kernel.errors import ActionError
from tonttu.kernel.targets import resolve
from tonttu.ports.calendar import CalendarEvent, Calendars

LOOK_AHEAD_SECONDS = 6 * 3600.0


def _calendar(edge: str | None, config: Config, lookout: Lookout) -> None:
    scope = lookout.scope
    aim = resolve(config.get("target", config), scope.states, scope.registry)

    def follow(calendars: Calendars) -> Undo:
        part = scope.child()
        for entity_id in aim.entity_ids:
            if entity_id.startswith("calendar."):
                watch = _Watch(lookout, calendars, entity_id, edge or config["event"], config)
                part.defer(calendars.watch(entity_id, watch.woken.set))
                part.spawn(watch.run())
        return part.close

    scope.follow(Calendars, follow)


class _Watch:
    def __init__(
        self, lookout: Lookout, calendars: Calendars, entity_id: str, edge: str, config: Config
    ) -> None:
        self._lookout = lookout
        self._calendars = calendars
        self._entity_id = entity_id
        self._edge = edge
        self._offset = signed_offset(config)
        self.woken = asyncio.Event()

    async def run(self) -> None:
        clock = self._lookout.scope.clock
        while True:
            self.woken.clear()
            start = clock.now()
            upcoming = await self._between(start, start + LOOK_AHEAD_SECONDS)
            until = min((when for when, _ in upcoming), default=start + LOOK_AHEAD_SECONDS)
            with contextlib.ExitStack() as stack:
                stack.callback(clock.call_at(until, self.woken.set))
                await self.woken.wait()
            for when, event in upcoming:
                if 0 <= clock.now() - when <= GRACE_SECONDS:
                    self._fire(event)

    async def _between(self, start: float, end: float) -> list[tuple[float, CalendarEvent]]:
        shift, zone = self._offset.total_seconds(), self._lookout.scope.home.time_zone
        try:
            events = await self._calendars.events(
                self._entity_id, utc(start - shift - 1), utc(end - shift + 1)
            )
        except ActionError as error:
            self._lookout.report(f"cannot read its calendar. {error}")
            return []
        timed = ((one.span(zone)[self._edge == "end"].timestamp() + shift, one) for one in events)
        return [(when, event) for when, event in timed if start < when <= end]

    def _fire(self, event: CalendarEvent) -> None:
        self._lookout.fire(
            {
                "event": self._edge,
                "offset": self._offset,
                "entity_id": self._entity_id,
                "calendar_event": event.as_dict(),
                "description": f"{self._edge} of an event in {self._entity_id}",
            }
        )


KINDS = {
    "calendar": flattened(
        kind(
            partial(_calendar, None),
            {
                vol.Required("entity_id"): entity_in("calendar"),
                vol.Required("event", default="start"): values.one_of(("start", "end")),
                **OFFSET_FIELDS,
            },
        )
    ),
    **{
        f"calendar.event_{edge}ed": flattened(
            kind(partial(_calendar, edge), {vol.Required("target"): target, **OFFSET_FIELDS})
        )
        for edge in ("start", "end")
    },
}
