"""How the kernel's states, events and spans look from inside a template: as Home Assistant's."""

from collections.abc import Callable, Iterator, Mapping
from operator import attrgetter
from typing import Any

from tonttu.automation.templates.rendering import LiveState, TemplateError, current
from tonttu.kernel.codec import utc
from tonttu.kernel.events import Event
from tonttu.kernel.names import is_entity_id
from tonttu.kernel.spans import Span, context_of
from tonttu.kernel.states import UNKNOWN, Change, State


def present(value: Any) -> Any:
    """A `LiveState` as it stands now, and anything else as it is."""
    if not isinstance(value, LiveState):
        return value
    rendering = current.get()
    now = rendering.scope.clock.now()
    return rendering.state(value.entity_id) or State(value.entity_id, UNKNOWN, {}, now, now)


def shown(state: State, rounded: bool, with_unit: bool) -> str:
    text = state.state
    entity = current.get().scope.entities.get(state.entity_id)
    if rounded and (digits := getattr(entity, "shown_precision", None)) is not None:
        try:
            text = f"{float(text):z.{digits}f}"
        except ValueError:
            text = state.state
    unit = with_unit and state.attributes.get("unit_of_measurement")
    return f"{text} {unit}" if unit else text


def _checked_state(entity_id: str) -> State | None:
    if not is_entity_id(entity_id.lower()):
        raise TemplateError(f"'{entity_id[:80]}' is not an entity id.")
    return current.get().state(entity_id)


class DomainStates:
    """`states.light`."""

    def __init__(self, domain: str) -> None:
        self._domain = domain

    def __getitem__(self, name: object) -> Any:
        return _checked_state(f"{self._domain}.{name}")

    def __iter__(self) -> Iterator[State]:
        current.get().reads.domains.add(self._domain)
        return iter(self._members())

    def __len__(self) -> int:
        current.get().reads.counted.add(self._domain)
        return len(self._members())

    def __repr__(self) -> str:
        return f"<template DomainStates('{self._domain}')>"

    def _members(self) -> list[State]:
        states = current.get().scope.states
        return list(states) if self._domain == "*" else states.in_domain(self._domain)


class AllStates(DomainStates):
    """`states`."""

    def __init__(self) -> None:
        super().__init__("*")

    def __getitem__(self, name: Any) -> Any:
        if "." in name:
            return _checked_state(name)
        if not is_entity_id(f"{name}.x"):
            raise TemplateError(f"'{name[:80]}' is not a domain.")
        return DomainStates(name)

    def __call__(self, entity_id: str, rounded: bool | None = None, with_unit: bool = False) -> str:
        state = current.get().state(entity_id)
        if state is None:
            return UNKNOWN
        if rounded or with_unit:
            return shown(state, with_unit if rounded is None else rounded, with_unit)
        return state.state

    def __repr__(self) -> str:
        return "<template AllStates>"


Getters = Mapping[str, Callable[[Any], Any]]


def _as_they_are(*names: str) -> dict[str, Callable[[Any], Any]]:
    return {name: attrgetter(name) for name in names}


def _moment(name: str, field: str) -> Getters:
    seconds = attrgetter(field)
    return {name: lambda item: utc(seconds(item)), f"{name}_timestamp": seconds}


_STATE: Getters = {
    **_as_they_are("entity_id", "state", "attributes", "domain", "object_id", "name"),
    **_moment("last_changed", "last_changed"),
    **_moment("last_updated", "last_updated"),
    **_moment("last_reported", "last_reported"),
    "context": lambda state: context_of(state.cause, state.last_updated),
    "state_with_unit": lambda state: shown(state, rounded=True, with_unit=True),
    "as_dict": lambda state: lambda: state.as_dict(),
}
_EVENT: Getters = {
    **_moment("time_fired", "time"),
    "event_type": attrgetter("type"),
    "data": attrgetter("data"),
    "origin": lambda _: "LOCAL",
    "context": lambda event: context_of(event.cause, event.time),
    "as_dict": lambda event: lambda: event.as_dict(),
}


def _live(get: Callable[[State], Any]) -> Callable[[LiveState], Any]:
    return lambda live: get(present(live))


VIEWS: Mapping[type, Getters] = {
    State: _STATE,
    LiveState: {name: _live(get) for name, get in _STATE.items()} | _as_they_are("entity_id"),
    Event: _EVENT,
    Change: _EVENT,
    Span: _as_they_are("id", "parent_id") | {"user_id": attrgetter("caller.person")},
}
"""All that a template can reach of each type."""
