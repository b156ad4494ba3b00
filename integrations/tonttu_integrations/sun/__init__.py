"""`sun.sun`, and a sensor for the next time of each of its events."""

from typing import Any

from tonttu.domains import _sun
from tonttu.domains.sensor import Sensor
from tonttu.integration import Entity, Scope
from tonttu.kernel.codec import utc

# Home Assistant's name for the next time of each event.
_NAMES = {event: f"next_{event}" for event in _sun.EVENTS} | {
    "sunrise": "next_rising",
    "sunset": "next_setting",
}


def _pause(elevation: float) -> float:
    """Seconds until the next position. Rules care most about the sun near the horizon."""
    return 1200 if elevation < -18 else 120 if -8 < elevation < 10 else 240


class Sun(Entity):
    domain = "sun"
    name = "Sun"

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._up = False
        self._shown: dict[str, Any] = {}

    @property
    def state(self) -> str:
        return "above_horizon" if self._up else "below_horizon"

    def attributes(self) -> dict[str, Any]:
        return self._shown

    def follow(self) -> None:
        home, now = self._scope.home, utc(self._scope.clock.now())
        times = {event: _sun.next_event(home, event, now) for event in _sun.EVENTS}
        elevation = _sun.elevation(home, now)
        noon, midnight = times["noon"], times["midnight"]
        self._up = _sun.is_up(home, now)
        self._shown = {
            **{_NAMES[event]: time and time.isoformat() for event, time in times.items()},
            "elevation": round(elevation, 2),
            "azimuth": round(_sun.azimuth(home, now), 2),
            "rising": bool(noon and midnight and noon < midnight),
        }
        self.write()
        wake = min(time.timestamp() for time in times.values() if time)
        if home.latitude or home.longitude:  # no need to fill the history of a home with no place
            wake = min(wake, now.timestamp() + _pause(elevation))
        self._scope.call_at(wake, self.follow)


class NextTime(Sensor):
    device_class = "timestamp"
    category = "diagnostic"

    def __init__(self, scope: Scope, event: str) -> None:
        self._scope = scope
        self._event = event
        self.unique_id = _NAMES[event]
        self.name = f"Sun {_NAMES[event].replace('_', ' ').capitalize()}"

    def follow(self) -> None:
        self.value = _sun.next_event(self._scope.home, self._event, utc(self._scope.clock.now()))
        self.write()
        if self.value:
            # A moment late, so that a time trigger on this sensor fires before it moves on.
            self._scope.call_at(self.value.timestamp() + 1, self.follow)


async def setup(scope: Scope, _: object) -> None:
    entities: list[Sun | NextTime] = [Sun(scope), *(NextTime(scope, one) for one in _sun.EVENTS)]
    for entity in entities:
        entity.follow()
        scope.add_entity(entity)
