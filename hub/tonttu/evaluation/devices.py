"""Devices that do at once what they are told. They take the hub's real actions."""

from collections.abc import Mapping
from enum import IntFlag
from typing import Any, ClassVar

from tonttu.domains._toggle import OnOff
from tonttu.domains._travel import Travelling
from tonttu.domains.climate import Climate, ClimateFeature
from tonttu.domains.cover import Cover, CoverFeature
from tonttu.domains.fan import Fan, FanFeature
from tonttu.domains.humidifier import Humidifier, HumidifierFeature
from tonttu.domains.light import COLOR_FIELDS, Light, LightFeature
from tonttu.domains.lock import Lock, LockFeature
from tonttu.domains.media_player import MediaPlayer, MediaPlayerFeature
from tonttu.domains.todo import OPEN, Item, TodoList
from tonttu.domains.vacuum import Vacuum, VacuumFeature
from tonttu.domains.valve import Valve, ValveFeature
from tonttu.kernel.entity import Entity
from tonttu.kernel.scope import Scope

Fields = Mapping[str, Any]


class Simulated(Entity):
    """An action that has no method here sets the fields that it is given, and its `EFFECTS`."""

    FEATURES: ClassVar[type[IntFlag]] = IntFlag
    EFFECTS: ClassVar[Mapping[str, Fields]] = {}

    def __init__(self, scope: Scope) -> None:
        self.scope = scope

    def __getattr__(self, verb: str) -> Any:
        if verb not in self.EFFECTS and not verb.startswith(("set_", "select_")):
            raise AttributeError(verb)
        return lambda **data: self.change(**self.EFFECTS.get(verb, {}), **data)

    def adopt(self, state: str | None, attributes: Fields) -> None:
        """Stand as a data set says. What the state implies gives way to the attributes."""
        vars(self).update({**(self.implied(state) if state else {}), **attributes})

    def implied(self, state: str) -> Fields:
        return {"state": state}

    def change(self, **fields: Any) -> None:
        vars(self).update(fields)
        self.write()


class _Reading(Simulated):
    """Of any domain that takes no actions here."""

    state: str | None = None
    _shown: Fields = {}

    def adopt(self, state: str | None, attributes: Fields) -> None:
        self.state = state or attributes.get("native_value", self.state)
        self.device_class = attributes.get("device_class", self.device_class)
        self._shown = {**self._shown, **attributes}

    def attributes(self) -> Fields:
        return self._shown


class _Switched(Simulated, OnOff):
    EFFECTS = {"turn_on": {"is_on": True}, "turn_off": {"is_on": False}}
    is_on = False

    def implied(self, state: str) -> Fields:
        return {"is_on": state == "on"}


class _Humidifier(_Switched, Humidifier):
    FEATURES = HumidifierFeature


class _Light(_Switched, Light):
    FEATURES = LightFeature

    def adopt(self, state: str | None, attributes: Fields) -> None:
        super().adopt(state or ("on" if attributes.get("brightness") else None), attributes)
        self.supported_color_modes = {*self.supported_color_modes} - {"onoff"} or {"onoff"}
        if not isinstance(self.color_mode, str):
            self.color_mode = min(self.supported_color_modes)

    def turn_on(self, **data: Any) -> None:
        given = (mode for mode, field in COLOR_FIELDS.items() if field in data)
        self.change(is_on=True, color_mode=next(given, self.color_mode), **data)


class _Fan(Simulated, Fan):
    FEATURES = FanFeature
    EFFECTS = {"turn_off": {"percentage": 0}, "oscillate": {}}
    percentage: int = 0

    @property
    def is_on(self) -> bool:  # type: ignore[override]
        return bool(self.percentage)

    def adopt(self, state: str | None, attributes: Fields) -> None:
        super().adopt(state, attributes)
        self.features |= Fan.features

    def implied(self, state: str) -> Fields:
        return {"percentage": (self.percentage or 100) if state == "on" else 0}

    def turn_on(self, **data: Any) -> None:
        self.change(**{**self.implied("on"), **data})


class _Travelling(Simulated, Travelling):
    EFFECTS = {"stop_cover": {}, "stop_valve": {}}
    current_position: int = 0

    def implied(self, state: str) -> Fields:
        return {"current_position": 100 if state in ("open", "on") else 0}

    def write(self) -> None:
        self.is_closed = not self.current_position
        super().write()

    async def travel(self, to_open: bool) -> None:
        self._move(100 if to_open else 0)

    def _move(self, position: int) -> None:
        self.change(current_position=position)

    set_cover_position = set_valve_position = _move


class _Cover(_Travelling, Cover):
    FEATURES = CoverFeature


class _Valve(_Travelling, Valve):
    FEATURES = ValveFeature


class _Lock(Simulated, Lock):
    FEATURES = LockFeature
    EFFECTS = {
        "lock": {"state": "locked"},
        "unlock": {"state": "unlocked"},
        "open": {"state": "open"},
    }


class _Vacuum(Simulated, Vacuum):
    FEATURES = VacuumFeature
    EFFECTS = {
        "start": {"state": "cleaning"},
        "clean_spot": {"state": "cleaning"},
        "pause": {"state": "paused"},
        "stop": {"state": "idle"},
        "return_to_base": {"state": "returning"},
        "locate": {},
    }


class _Climate(Simulated, Climate):
    FEATURES = ClimateFeature
    hvac_modes = ("auto", "off")

    def adopt(self, state: str | None, attributes: Fields) -> None:
        super().adopt(state, attributes)
        self.temperature_unit = attributes.get("unit_of_measurement", self.temperature_unit)

    def implied(self, state: str) -> Fields:
        return {"hvac_mode": state}


class _Player(Simulated, MediaPlayer):
    FEATURES = MediaPlayerFeature
    EFFECTS = {
        "turn_on": {"state": "idle"},
        "turn_off": {"state": "off"},
        "media_play": {"state": "playing"},
        "play_media": {"state": "playing"},
        "media_pause": {"state": "paused"},
        "media_stop": {"state": "idle"},
        "volume_set": {},
        "volume_mute": {},
    }
    volume_level = 0.5
    media_track = 0

    def attributes(self) -> dict[str, Any]:
        """Its volume is what can be heard, so muting and turning it down to 0 score alike."""
        heard = 0.0 if self.is_volume_muted else self.volume_level
        own = {"media_track": self.media_track, "volume_level": heard}
        return {} if self.state == "off" else super().attributes() | own

    def media_next_track(self) -> None:
        self.change(state="playing", media_track=(self.media_track or 0) + 1)

    def media_previous_track(self) -> None:
        self.change(state="playing", media_track=(self.media_track or 0) - 1)


class _List(Simulated, TodoList):
    def adopt(self, state: str | None, attributes: Fields) -> None:
        if "todo_items" in attributes or not hasattr(self, "value"):
            given = attributes.get("todo_items") or ()
            items = (one if isinstance(one, dict) else {"summary": one} for one in given)
            self.value = [{"uid": str(n), "status": OPEN, **one} for n, one in enumerate(items)]

    def keep(self, value: list[Item]) -> None:
        self.change(value=value)


_CLASSES: Mapping[str, type[Simulated]] = {
    **dict.fromkeys(("switch", "binary_sensor", "siren"), _Switched),
    **{one.domain: one for one in (_Light, _Fan, _Cover, _Valve, _Lock, _Vacuum)},
    **{one.domain: one for one in (_Climate, _Humidifier, _Player, _List)},
}


def simulate(scope: Scope, entity_id: str) -> Simulated:
    domain, _, object_id = entity_id.partition(".")
    device = _CLASSES.get(domain, _Reading)(scope)
    vars(device).update(domain=domain, suggested_id=object_id)
    return device
