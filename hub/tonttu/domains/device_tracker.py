"""Where a phone, a tag or a car is: `home`, `not_home` or a zone's name."""

from tonttu.domains._base import Data
from tonttu.domains._zones import AWAY, HOME, HOME_ZONE, place_name, zones_around, zones_at
from tonttu.kernel.entity import Entity
from tonttu.kernel.states import State


class DeviceTracker(Entity):
    """One that is told a position, or the name of a place. The name wins."""

    domain = "device_tracker"

    source_type = "gps"
    """Or `router`, `bluetooth` or `bluetooth_le`."""
    location_name: str | None = None
    latitude: float | None = None
    longitude: float | None = None
    gps_accuracy: float = 0
    battery_level: int | None = None

    _zones: list[State] | None = None

    def write(self) -> None:
        if self._kernel is not None:
            self._zones = self._find_zones()
        super().write()

    def _find_zones(self) -> list[State] | None:
        if self.latitude is None or self.longitude is None:
            return None
        return zones_at(self.kernel.states, (self.latitude, self.longitude), self.gps_accuracy)

    @property
    def state(self) -> str | None:
        if self.location_name is not None or self._zones is None:
            return self.location_name
        return place_name(next((z for z in self._zones if not z.attributes.get("passive")), None))

    def capabilities(self) -> Data:
        return {"tracking_type": "position"}

    def attributes(self) -> Data:
        shown: Data = {
            "in_zones": [zone.entity_id for zone in self._zones or ()],
            "source_type": self.source_type,
        }
        if self.battery_level is not None:
            shown["battery_level"] = self.battery_level
        if self.latitude is not None and self.longitude is not None:
            shown |= {key: getattr(self, key) for key in ("latitude", "longitude", "gps_accuracy")}
        return shown


class ConnectionTracker(DeviceTracker):
    """One that is at home while it is connected, as to the home's network."""

    source_type = "router"
    is_connected: bool | None = None

    def _find_zones(self) -> list[State] | None:
        home = self.kernel.states.get(HOME_ZONE)
        return zones_around(self.kernel.states, home) if home and self.is_connected else None

    @property
    def state(self) -> str | None:
        return None if self.is_connected is None else HOME if self.is_connected else AWAY

    def capabilities(self) -> Data:
        return {"tracking_type": "connection"}


ACTIONS = ()
