"""States, groups and distances."""

from collections.abc import Iterable
from typing import Any

from tonttu.automation.templates.library.defaults import BAD_INPUT
from tonttu.automation.templates.rendering import current
from tonttu.automation.templates.views import AllStates, present
from tonttu.domains import _zones as zones
from tonttu.kernel.names import is_entity_id
from tonttu.kernel.states import UNAVAILABLE, UNKNOWN, State

_METRES_IN = {"metric": 1000, "us_customary": 1609.344}
_BINARY_WORDS = {
    **dict.fromkeys(("door", "garage_door", "opening", "window"), ("Closed", "Open")),
    **dict.fromkeys(
        ("carbon_monoxide", "gas", "motion", "occupancy", "smoke", "sound", "vibration"),
        ("Clear", "Detected"),
    ),
    "battery": ("Normal", "Low"),
    "battery_charging": ("Not charging", "Charging"),
    "cold": ("Normal", "Cold"),
    "connectivity": ("Disconnected", "Connected"),
    "heat": ("Normal", "Hot"),
    "light": ("No light", "Light detected"),
    "lock": ("Locked", "Unlocked"),
    "moisture": ("Dry", "Wet"),
    "moving": ("Not moving", "Moving"),
    "plug": ("Unplugged", "Plugged in"),
    "presence": ("Away", "Home"),
    "problem": ("OK", "Problem"),
    "running": ("Not running", "Running"),
    "safety": ("Safe", "Unsafe"),
    "tamper": ("Clear", "Tampering detected"),
    "update": ("Up-to-date", "Update available"),
}
_WORDS = {"not_home": "Away", "heat_cool": "Heat/Cool", "partlycloudy": "Partly cloudy"}
_FREE_TEXT_DOMAINS = ("sensor", "select", "text", "input_select", "input_text")


def is_state(entity_id: str, state: Any) -> bool:
    found = current.get().state(entity_id)
    return found is not None and found.state in (state if isinstance(state, list) else [state])


def state_attr(entity_id: str, name: str) -> Any:
    found = current.get().state(entity_id)
    return found.attributes.get(name) if found else None


def is_state_attr(entity_id: str, name: str, value: Any) -> bool:
    found = current.get().state(entity_id)
    return found is not None and name in found.attributes and found.attributes[name] == value


def has_value(entity_id: str) -> bool:
    found = current.get().state(entity_id)
    return found is not None and found.state not in (UNKNOWN, UNAVAILABLE)


def _in_words(state: State, value: Any) -> Any:
    if not isinstance(value, str) or state.domain in _FREE_TEXT_DOMAINS or not value.islower():
        return value
    return _WORDS.get(value) or value.replace("_", " ").capitalize()


def state_translated(entity_id: str) -> Any:
    state = current.get().state(entity_id)
    if state is None or state.state in (UNKNOWN, UNAVAILABLE):
        return state.state if state else UNKNOWN
    words = _BINARY_WORDS.get(state.attributes.get("device_class", ""))
    if words and state.domain == "binary_sensor":
        return words[state.state == "on"]
    return _in_words(state, state.state)


def state_attr_translated(entity_id: str, attribute: str) -> Any:
    state = current.get().state(entity_id)
    value = state.attributes.get(attribute) if state else None
    return _in_words(state, value) if state and attribute.endswith(("mode", "action")) else value


def _state_of(value: Any) -> State | None:
    value = current.get().state(value) if isinstance(value, str) else present(value)
    return value if isinstance(value, State) else None


def _members(state: State) -> Any:
    """None for an entity that stands for itself."""
    record = current.get().scope.registry.entity(state.entity_id)
    if state.domain == "group" or (record and record.integration == "group"):
        return state.attributes.get("entity_id") or ()
    return state.attributes.get("persons") or () if state.domain == "zone" else None


def expand(*args: Any) -> list[State]:
    """Each state once, with groups and zones replaced by their members. The last comes first."""
    rendering = current.get()
    waiting, seen, found = list(args), set(), []
    while waiting:
        rendering.tick()
        item = waiting.pop()
        if (state := _state_of(item)) is None:
            if isinstance(item, Iterable) and not isinstance(item, str):
                waiting.extend(item)
        elif state.entity_id not in seen:
            seen.add(state.entity_id)
            rendering.reads.entities.add(state.entity_id)
            if (members := _members(state)) is None:
                found.append(state)
            else:
                waiting.append(members)
    return found


def _point(latitude: Any, longitude: Any) -> zones.Position | None:
    try:
        point = float(latitude), float(longitude)
    except BAD_INPUT:
        return None
    return point if abs(point[0]) <= 90 else None


def _points(args: Iterable[Any]) -> list[zones.Position] | None:
    """Each is an entity, or a latitude and a longitude. None if one has no place."""
    points, waiting = [], iter(args)
    for value in waiting:
        state = None if isinstance(value, str) and not is_entity_id(value) else _state_of(value)
        point = zones.position_of(state) if state else _point(value, next(waiting, None))
        if point is None:
            current.get().warn(f"{value!r:.80} is not a place")
            return None
        points.append(point)
    home = current.get().scope.home
    return [*points, (home.latitude, home.longitude)]


def distance(*args: Any) -> float | None:
    """Between two places, or from home to one, in kilometres or miles."""
    points = _points(args)
    if points is None:
        return None
    return zones.distance(points[0], points[1]) / _METRES_IN[current.get().scope.home.unit_system]


def closest(*args: Any) -> State | None:
    """Of the entities in the last argument, to home or to the place before it."""
    points = _points(args[:-1])
    if points is None:
        return None
    places = {state: place for state in expand(args[-1]) if (place := zones.position_of(state))}
    return min(places, key=lambda state: zones.distance(places[state], points[0]), default=None)


BOTH = {
    "states": AllStates(),
    "state_attr": state_attr,
    "has_value": has_value,
    "state_translated": state_translated,
    "state_attr_translated": state_attr_translated,
    "expand": expand,
}
FUNCTIONS = {
    "is_state": is_state,
    "is_state_attr": is_state_attr,
    "distance": distance,
    "closest": closest,
}
FILTERS = {"closest": lambda entities, *place: closest(*place, entities)}
TESTS = {"is_state": is_state, "is_state_attr": is_state_attr, "has_value": has_value}
