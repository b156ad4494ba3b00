"""The purposes of buttons and other entities whose state is the time of their last event."""

from typing import Any

import voluptuous as vol

from tonttu.automation.purposes.purpose import Purpose
from tonttu.automation.purposes.readings import Reading
from tonttu.automation.syntax import Config, texts
from tonttu.config import values
from tonttu.kernel.scope import Scope
from tonttu.kernel.states import State

HOLD_SECONDS = 30.0
"""A button whose release was lost counts as held no longer than this."""

_PRESS = ("single_press", "press_end", "press_start")
_HOLD = ("long_press_start", "long_press_end")


def _whole(**kinds: str | None) -> Reading:
    return Reading(kinds, lambda state: state)


def _event_type(state: State) -> Any:
    return state.attributes.get("event_type")


def _is_first_of(state: State, candidates: tuple[str, ...]) -> bool:
    """A device may tell of one press in several ways, and only one of them may count."""
    declared = state.attributes.get("event_types") or ()
    return _event_type(state) in [one for one in candidates if one in declared][:1]


def tells_both_ends(state: State) -> bool:
    return all(one in (state.attributes.get("event_types") or ()) for one in _HOLD)


def _is_pressed(state: State, config: Config, _: Scope) -> bool:
    if (presses := config.get("press_count", 1)) == 1:
        return state.domain != "event" or _is_first_of(state, _PRESS)
    return _is_first_of(state, ("multi_press",)) and state.attributes.get("press_count") == presses


def _is_being_held(state: State, _: Config, scope: Scope) -> bool:
    recent = scope.clock.now() - state.last_changed < HOLD_SECONDS
    return recent and tells_both_ends(state) and _event_type(state) == _HOLD[0]


def _happened(reading: Reading, test: Any, options: dict[Any, Any] | None = None) -> Purpose:
    def is_news(old: State, new: State) -> bool:
        return old.state != new.state

    return Purpose(reading, test, options or {}, is_news, momentary=True, stamped=True)


_BUTTON = _whole(event="button")
_INTERVAL = vol.All(
    values.positive_duration, lambda span: values.number(0.01, HOLD_SECONDS)(span.total_seconds())
)

TRIGGERS = {
    "button.pressed": _happened(
        _whole(button=None, input_button=None, event="button"),
        _is_pressed,
        {"press_count": values.integer(1)},
    ),
    "button.held": _happened(
        _BUTTON, lambda state, *_: _is_first_of(state, _HOLD), {"interval": _INTERVAL}
    ),
    "button.hold_ended": _happened(
        _BUTTON, lambda state, *_: tells_both_ends(state) and _event_type(state) == _HOLD[1]
    ),
    "doorbell.rang": _happened(
        _whole(event="doorbell"), lambda state, *_: _event_type(state) == "ring"
    ),
    "event.received": _happened(
        _whole(event=None),
        lambda state, config, _: _event_type(state) in config["event_type"],
        {vol.Required("event_type"): texts},
    ),
    "scene.activated": _happened(_whole(scene=None), lambda *_: True),
}
CONDITIONS = {"button.is_being_held": Purpose(_BUTTON, _is_being_held)}
