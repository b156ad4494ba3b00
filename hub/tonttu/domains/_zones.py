"""Distances, and who is in which zone. A zone is any `zone.*` state; lengths are in metres."""

from tonttu.kernel.states import UNAVAILABLE, UNKNOWN, State, States

HOME_ZONE = "zone.home"
HOME = "home"
AWAY = "not_home"

Position = tuple[float, float]
"""Latitude and longitude."""


def distance(first: Position, second: Position) -> float:
    """Along the WGS 84 ellipsoid, to the millimetre."""
    from geographiclib.geodesic import Geodesic

    metres: float = Geodesic.WGS84.Inverse(*first, *second, Geodesic.DISTANCE)["s12"]
    return round(metres, 3)


def position_of(state: State) -> Position | None:
    latitude, longitude = state.attributes.get("latitude"), state.attributes.get("longitude")
    if isinstance(latitude, int | float) and isinstance(longitude, int | float):
        return latitude, longitude
    return None


def in_zone(zone: State, state: State) -> bool | None:
    """Whether a person or tracker is in the zone. None if its state cannot tell."""
    listed = state.attributes.get("in_zones")
    position = position_of(state)
    if not isinstance(listed, list) and position is None:
        return None
    if state.state in (UNAVAILABLE, UNKNOWN):
        return False
    if isinstance(listed, list):
        return zone.entity_id in listed
    accuracy = state.attributes.get("gps_accuracy")
    margin = accuracy if isinstance(accuracy, int | float) else 0
    return position is not None and _fit(zone, position, margin) is not None


def zones_at(states: States, position: Position, accuracy: float = 0) -> list[State]:
    """Each zone that the circle of `accuracy` touches: the smallest first, then the nearest."""
    fits = [(_fit(zone, position, accuracy), zone) for zone in states.in_domain("zone")]
    touched = [(fit, zone.entity_id, zone) for fit, zone in fits if fit is not None]
    return [zone for *_, zone in sorted(touched)]


def zones_around(states: States, inner: State) -> list[State]:
    """The zone and those that hold all of it, for a tracker that knows a zone but no position."""
    centre = position_of(inner)
    # A negative accuracy asks for the whole circle to be inside.
    reach = -inner.attributes.get("radius", 0) + 0.001
    outer = zones_at(states, centre, reach) if centre else []
    return [inner, *(zone for zone in outer if zone.entity_id != inner.entity_id)]


def place_name(zone: State | None) -> str:
    """The state of a tracker whose active zone this is."""
    return AWAY if zone is None else HOME if zone.entity_id == HOME_ZONE else zone.name


def _fit(zone: State, position: Position, accuracy: float) -> tuple[float, float] | None:
    """The zone's radius and the distance to its centre, if the two circles touch."""
    centre, radius = position_of(zone), zone.attributes.get("radius")
    if zone.state == UNAVAILABLE or centre is None or not isinstance(radius, int | float):
        return None
    metres = distance(position, centre)
    return (radius, metres) if metres - accuracy < radius else None
