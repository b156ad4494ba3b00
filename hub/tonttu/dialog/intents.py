"""What each built-in sentence means for each kind of thing: an action, its data and a reply."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from tonttu.dialog.grammar import Match
from tonttu.dialog.words import plain
from tonttu.domains._units import temperature

BRIGHTNESS_STEP = 20
KELVINS = range(1000, 12001)

Data = dict[str, Any]
Attributes = Mapping[str, Any]
Fill = Callable[[Match, Attributes], Data | None]
"""The action's data, or None where the thing cannot do what was said."""


@dataclass(frozen=True, slots=True)
class Step:
    action: str
    reply: str = "done"
    fill: Fill = lambda *_: {}


@dataclass(frozen=True, slots=True)
class Intent:
    steps: Mapping[str, Step | None]
    """By domain. Of two things with one name, the earlier is meant. A question has None."""
    implied: tuple[str, ...] = ()
    """The kinds that are meant when only a room is named, or nothing."""
    likely: tuple[str, ...] = ()
    """Of several things that fit, one in such a state is meant."""
    broad: bool = False
    """It is said of so many things that "the water" must not be taken for the water heater."""
    open_ended: bool = False
    """An amount may yet follow."""


def _fixed(**data: Any) -> Fill:
    return lambda *_: data


def _percent(field: str, scale: float = 1) -> Fill:
    return lambda said, _: {field: (said.n or 0) / scale if scale != 1 else round(said.n or 0)}


def _modes(light: Attributes) -> set[str]:
    return set(light.get("supported_color_modes") or ()) - {"onoff"}


def _brightness(said: Match, light: Attributes) -> Data | None:
    return {"brightness_pct": said.n} if _modes(light) else None


def _brightness_step(sign: int) -> Fill:
    def fill(said: Match, light: Attributes) -> Data | None:
        now = round((light.get("brightness") or 0) / 2.55)
        step = said.n or BRIGHTNESS_STEP
        if not _modes(light):
            return None
        if sign < 0 and now and not said.n:  # "dimmer" never means off
            step = min(step, now // 2)
        return {"brightness_step_pct": sign * step}

    return fill


def _color(said: Match, light: Attributes) -> Data | None:
    modes = _modes(light) - {"brightness", "white"}
    level = {} if said.n is None else {"brightness_pct": said.n}
    if said.value.isdecimal():
        return {"color_temp_kelvin": int(said.value), **level} if modes else None
    return {"color_name": said.value, **level} if modes - {"color_temp"} else None


def _kelvin(said: Match, light: Attributes) -> Data | None:
    kelvin = round(said.n or 0)
    return _color(Match(said.intent, value=str(kelvin)), light) if kelvin in KELVINS else None


def _speed(said: Match, fan: Attributes) -> Data | None:
    """With no "percent", a small number counts the fan's own speeds."""
    n, step = said.n or 0, fan.get("percentage_step") or 1
    if said.percent or n > 10:
        return {"percentage": round(n)}
    return {"percentage": int(n * step)} if step >= 5 and n * step <= 100.5 else None


def _temperature(said: Match, thermostat: Attributes) -> Data | None:
    if said.percent or said.n is None:
        return None
    unit = thermostat.get("temperature_unit") or said.value
    return {"temperature": round(temperature(said.n, said.value or unit, unit), 1)}


def _temperature_step(sign: int) -> Fill:
    def fill(said: Match, thermostat: Attributes) -> Data | None:
        now = thermostat.get("temperature")
        return None if now is None or said.percent else {"temperature": now + sign * (said.n or 1)}

    return fill


def _volume(sign: int, reply: str) -> Step:
    def fill(said: Match, player: Attributes) -> Data | None:
        now = player.get("volume_level")
        if now is None:
            return None
        return {"volume_level": round(min(max(now + sign * (said.n or 10) / 100, 0), 1), 2)}

    return Step("media_player.volume_set", reply, fill)


def _speed_step(said: Match, _: Attributes) -> Data:
    return {"percentage_step": round(said.n)} if said.n else {}


def _mode(said: Match, thermostat: Attributes) -> Data | None:
    wanted = (said.value, "heat_cool") if said.value == "auto" else (said.value,)
    return next(({"hvac_mode": one} for one in wanted if one in thermostat["hvac_modes"]), None)


def _mode_and_temperature(said: Match, thermostat: Attributes) -> Data | None:
    mode = _mode(said, thermostat)
    return mode and {**mode, "temperature": said.n}


def _option(field: str, choices: str) -> Fill:
    def fill(said: Match, thing: Attributes) -> Data | None:
        fitting = (one for one in thing.get(choices) or () if plain(one) == plain(said.item))
        return next(({field: one} for one in fitting), None)

    return fill


def _steps(*steps: Step) -> dict[str, Step]:
    return {step.action.partition(".")[0]: step for step in steps}


def _each(domains: str, verb: str, reply: str, fill: Fill = lambda *_: {}) -> dict[str, Step]:
    """`{}` in the verb stands for the domain."""
    return {one: Step(f"{one}.{verb.format(one)}", reply, fill) for one in domains.split()}


def _question(domains: str, *implied: str) -> Intent:
    return Intent(dict.fromkeys(domains.split()), implied, broad=True)


def _of(step: Step, *likely: str, open_ended: bool = False) -> Intent:
    """An intent that only one domain has, so the thing need not be named."""
    steps = _steps(step)
    return Intent(steps, tuple(steps), likely, open_ended=open_ended)


_SWITCHED = "light switch fan media_player climate humidifier water_heater input_boolean siren"
_RUN = _each("scene script", "turn_on", "started")
_CLEAN = Step("vacuum.start", "started")
_DOCK = _steps(Step("vacuum.return_to_base", "docking"), Step("lawn_mower.dock", "docking"))
_OPEN = _each("cover valve", "open_{}", "opening")
_CLOSE = _each("cover valve", "close_{}", "closing")
_LOCK, _UNLOCK = Step("lock.lock", "locking"), Step("lock.unlock", "unlocking")
_PRESS = _each("button input_button", "press", "done")
_ON = {
    **_each(_SWITCHED, "turn_on", "turned_on"),
    "group": Step("homeassistant.turn_on", "turned_on"),
    **_OPEN,
    "vacuum": _CLEAN,
    **_RUN,
}
_OFF = {
    **_each(f"{_SWITCHED} script", "turn_off", "turned_off"),
    "group": Step("homeassistant.turn_off", "turned_off"),
    **_CLOSE,
    "vacuum": _DOCK["vacuum"],
}
_PLAY = Step("media_player.media_play")
_BRIGHTNESS = Step("light.turn_on", "set", _brightness)
_POSITION = _each("cover valve", "set_{}_position", "set", _percent("position"))
_SPEED = Step("fan.set_percentage", "set", _speed)
_VOLUME = Step("media_player.volume_set", "set", _percent("volume_level", 100))
_HUMIDITY = Step("humidifier.set_humidity", "set", _percent("humidity"))
_TEMPERATURE = _each("climate water_heater", "set_temperature", "set", _temperature)
_UP = _steps(
    Step("light.turn_on", "turned_up", _brightness_step(1)),
    _volume(1, "turned_up"),
    Step("fan.increase_speed", "turned_up", _speed_step),
    Step("climate.set_temperature", "set", _temperature_step(1)),
)
_DOWN = _steps(
    Step("light.turn_on", "turned_down", _brightness_step(-1)),
    _volume(-1, "turned_down"),
    Step("fan.decrease_speed", "turned_down", _speed_step),
    Step("climate.set_temperature", "set", _temperature_step(-1)),
)
_READABLE = (
    f"sensor binary_sensor {_SWITCHED} cover valve lock vacuum lawn_mower alarm_control_panel"
    " person number input_number select input_select counter timer"
)

INTENTS: Mapping[str, Intent] = {
    "dismiss": Intent({}),
    "turn_on": Intent(_ON, broad=True),
    "turn_off": Intent(_OFF, likely=("playing",), broad=True),
    "on_or_open": Intent(_OPEN | _ON | {"lock": _UNLOCK}, broad=True),
    "off_or_close": Intent(_CLOSE | _OFF | {"lock": _LOCK}, likely=("playing",), broad=True),
    "toggle": Intent(
        _each("light switch fan input_boolean cover", "toggle", "toggled"), broad=True
    ),
    "light_up": _of(Step("light.turn_on", "turned_on")),
    "water": Intent({domain: _ON[domain] for domain in ("valve", "switch")}),
    "swing": _of(Step("fan.oscillate", fill=_fixed(oscillating=True)), "on"),
    "stop_swinging": _of(Step("fan.oscillate", fill=_fixed(oscillating=False)), "on"),
    "open": Intent(_OPEN),
    "close": Intent(_CLOSE),
    "lock": _of(_LOCK, "unlocked"),
    "unlock": _of(_UNLOCK),
    "start": Intent(
        _steps(_CLEAN, Step("lawn_mower.start_mowing", "started"), _PLAY)
        | _RUN
        | {domain: _ON[domain] for domain in ("switch", "fan", "valve", "humidifier")},
        likely=("paused",),
        broad=True,
    ),
    "clean": _of(_CLEAN),
    "stop": Intent(
        _steps(Step("media_player.media_stop", "stopped"))
        | _each("vacuum lawn_mower", "stop", "stopped")
        | _each("cover", "stop_{}", "stopped")
        | {domain: _OFF[domain] for domain in ("switch", "fan", "valve", "script", "siren")},
        ("media_player",),
        ("playing", "cleaning", "opening", "closing"),
        broad=True,
    ),
    "stop_cleaning": _of(Step("vacuum.stop", "stopped"), "cleaning"),
    "pause": Intent(
        _steps(Step("media_player.media_pause", "paused"))
        | _each("vacuum lawn_mower", "pause", "paused"),
        ("media_player",),
        ("playing", "cleaning"),
    ),
    "resume": Intent(_steps(_PLAY, _CLEAN), ("media_player",), ("paused",)),
    "next": _of(Step("media_player.media_next_track"), "playing"),
    "previous": _of(Step("media_player.media_previous_track"), "playing"),
    "mute": _of(Step("media_player.volume_mute", fill=_fixed(is_volume_muted=True)), "playing"),
    "unmute": _of(Step("media_player.volume_mute", fill=_fixed(is_volume_muted=False)), "playing"),
    "dock": Intent(_DOCK, ("vacuum",), ("cleaning", "mowing")),
    "press": Intent(_PRESS, broad=True),
    "set": Intent(
        _steps(_BRIGHTNESS, _SPEED, _VOLUME, _HUMIDITY)
        | _POSITION
        | _TEMPERATURE
        | _each("number input_number", "set_value", "set", lambda said, _: {"value": said.n}),
        likely=("playing",),
        broad=True,
    ),
    "set_brightness": _of(_BRIGHTNESS),
    "set_position": Intent(_POSITION),
    "set_speed": _of(_SPEED),
    "set_volume": _of(_VOLUME, "playing"),
    "set_temperature": Intent(_TEMPERATURE, ("climate",)),
    "set_humidity": _of(_HUMIDITY),
    "set_color": _of(Step("light.turn_on", "done", _color)),
    "set_white": _of(Step("light.turn_on", "done", _kelvin)),
    "set_mode_and_temperature": _of(Step("climate.set_temperature", "set", _mode_and_temperature)),
    "set_mode": _of(Step("climate.set_hvac_mode", "done", _mode)),
    "choose": Intent(
        _each("select input_select", "select_option", "set", _option("option", "options"))
        | _each("fan climate", "set_preset_mode", "set", _option("preset_mode", "preset_modes"))
        | _each("media_player", "select_source", "set", _option("source", "source_list")),
        broad=True,
    ),
    **{
        name: _of(steps[domain], *likely, open_ended=True)
        for domain, names, likely in (
            ("light", ("brighter", "dimmer"), ()),
            ("media_player", ("louder", "quieter"), ("playing",)),
            ("fan", ("faster", "slower"), ()),
            ("climate", ("warmer", "cooler"), ()),
        )
        for name, steps in zip(names, (_UP, _DOWN), strict=True)
    },
    "up": Intent(_UP, likely=("playing",), broad=True, open_ended=True),
    "down": Intent(_DOWN, likely=("playing",), broad=True, open_ended=True),
    "add_item": _of(Step("todo.add_item", "added", lambda said, _: {"item": said.item})),
    "complete_item": _of(
        Step(
            "todo.update_item",
            "completed",
            lambda said, _: {"item": said.item, "status": "completed"},
        )
    ),
    "remove_item": _of(Step("todo.remove_item", "removed", lambda said, _: {"item": said.item})),
    "read_list": replace(_question("todo"), broad=False),
    "ask_time": Intent({}),
    "ask_date": Intent({}),
    "ask_temperature": _question("climate sensor water_heater", "sensor.temperature", "climate"),
    "ask_setpoint": _question("climate water_heater", "climate"),
    "ask_humidity": _question("humidifier climate sensor", "sensor.humidity", "humidifier"),
    "ask_power": _question(f"{_SWITCHED} group binary_sensor"),
    "ask_open": _question("cover valve binary_sensor"),
    "ask_lock": _question("lock"),
    "ask_presence": _question("person"),
    "ask_state": _question(_READABLE),
}
