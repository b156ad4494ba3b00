"""For each domain, the actions that bring an entity into a given state."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from tonttu.domains.cover import CoverFeature
from tonttu.domains.light import COLOR_FIELDS
from tonttu.integration import State

Steps = Iterator[tuple[str, dict[str, Any]]]
"""Verbs of the entity's own domain, each with its data."""


@dataclass(frozen=True, slots=True)
class Wish:
    state: str
    attributes: Mapping[str, Any]

    def pick(self, *keys: str) -> dict[str, Any]:
        return {key: value for key in keys if (value := self.attributes.get(key)) is not None}

    def is_met(self, now: State) -> bool:
        if now.attributes.get("assumed_state"):  # the device never said so
            return False
        wanted = self.attributes.items()
        return now.state == self.state and all(
            _comparable(now.attributes.get(key)) == _comparable(value) for key, value in wanted
        )


Recipe = Callable[[Wish, State], Steps]


def _comparable(value: Any) -> Any:
    return list(value) if isinstance(value, tuple) else value


def _verbs(**by_state: str) -> Recipe:
    def recipe(wish: Wish, _: State) -> Steps:
        if verb := by_state.get(wish.state):
            yield verb, {}

    return recipe


def _value(verb: str, field: str) -> Recipe:
    return lambda wish, _: iter([(verb, {field: wish.state})])


def _settings(wish: Wish, **verbs: str) -> Steps:
    """Each attribute that is wished for, by the verb that takes a field of the same name."""
    for key, value in wish.pick(*verbs).items():
        yield verbs[key], {key: value}


_on_off = _verbs(on="turn_on", off="turn_off")


def _light(wish: Wish, now: State) -> Steps:
    if wish.state != "on":
        yield from _on_off(wish, now)
        return
    data, mode = wish.pick("brightness", "effect"), wish.attributes.get("color_mode")
    if mode == "white":
        data["white"] = data.pop("brightness", True)
    elif mode not in ("onoff", "brightness"):
        colors = wish.pick("hs_color", "color_temp_kelvin", *COLOR_FIELDS.values())
        # Scenes that were saved before 2026 give the colour temperature in mireds.
        if isinstance(mireds := wish.attributes.get("color_temp"), int) and mireds > 0:
            colors.setdefault("color_temp_kelvin", 1_000_000 // mireds)
        field = COLOR_FIELDS.get(str(mode))
        if field := field if field in colors else next(iter(colors), None):
            data[field] = colors[field]
    yield "turn_on", data


def _travel(wish: Wish, now: State) -> Steps:
    if wish.state not in ("open", "opening", "closed", "closing"):
        return
    way = "open" if wish.state.startswith("open") else "close"
    features = now.attributes.get("supported_features", 0)
    for part, field, can_set in (
        (now.domain, "position", CoverFeature.SET_POSITION),
        ("cover_tilt", "tilt_position", CoverFeature.SET_TILT_POSITION),
    ):
        position = wish.attributes.get(f"current_{field}")
        if part == "cover_tilt" and now.domain != "cover":
            return
        if features & can_set and position is not None:
            yield f"set_{part}_position", {field: position}
        elif position in (0, 100):
            yield f"{'open' if position else 'close'}_{part}", {}
        else:
            yield f"{way}_{part}", {}


def _fan(wish: Wish, now: State) -> Steps:
    if wish.state != "on":
        yield from _on_off(wish, now)
        return
    # A speed ends a preset, so the preset alone is sent where there is one.
    speed = wish.pick("preset_mode") or wish.pick("percentage")
    if now.state != "on":
        yield "turn_on", speed
    else:
        yield from ((f"set_{key}", {key: value}) for key, value in speed.items())
    yield from _settings(wish, direction="set_direction", oscillating="oscillate")


def _climate(wish: Wish, _: State) -> Steps:
    yield "set_hvac_mode", {"hvac_mode": wish.state}
    if targets := wish.pick("temperature", "target_temp_low", "target_temp_high"):
        yield "set_temperature", targets
    settings = ("preset_mode", "swing_mode", "swing_horizontal_mode", "fan_mode", "humidity")
    yield from _settings(wish, **{key: f"set_{key}" for key in settings})


def _humidifier(wish: Wish, now: State) -> Steps:
    yield from _on_off(wish, now)
    if wish.state == "on":
        yield from _settings(wish, mode="set_mode", humidity="set_humidity")


def _water_heater(wish: Wish, now: State) -> Steps:
    if wish.state in (now.attributes.get("operation_list") or ()):
        yield "set_operation_mode", {"operation_mode": wish.state}
    else:
        yield from _on_off(wish, now)
    yield from _settings(wish, temperature="set_temperature", away_mode="set_away_mode")


def _media_player(wish: Wish, _: State) -> Steps:
    if wish.state == "off":
        yield "turn_off", {}
        return
    yield "turn_on", {}
    yield from _settings(
        wish,
        source="select_source",
        sound_mode="select_sound_mode",
        volume_level="volume_set",
        is_volume_muted="volume_mute",
    )
    if len(media := wish.pick("media_content_id", "media_content_type")) == 2:
        yield "play_media", media
    elif wish.state in ("playing", "buffering"):
        yield "media_play", {}
    if verb := {"idle": "media_stop", "paused": "media_pause"}.get(wish.state):
        yield verb, {}


def _vacuum(wish: Wish, now: State) -> Steps:
    home = dict.fromkeys(("docked", "returning"), "return_to_base")
    yield from _verbs(cleaning="start", idle="stop", paused="pause", **home)(wish, now)
    yield from _settings(wish, fan_speed="set_fan_speed")


def _alarm(wish: Wish, now: State) -> Steps:
    if wish.state.startswith("armed_"):
        yield wish.state.replace("armed", "alarm_arm"), {}
    yield from _verbs(disarmed="alarm_disarm", triggered="alarm_trigger")(wish, now)


def _input_select(wish: Wish, _: State) -> Steps:
    yield from _settings(wish, options="set_options")
    yield "select_option", {"option": wish.state}


def _input_datetime(wish: Wish, now: State) -> Steps:
    field = "".join(part for part in ("date", "time") if now.attributes.get(f"has_{part}"))
    yield "set_datetime", {field: wish.state}


def _timer(wish: Wish, now: State) -> Steps:
    if wish.state == "active":
        yield "start", wish.pick("duration")
    yield from _verbs(paused="pause", idle="cancel")(wish, now)


RECIPES: Mapping[str, Recipe] = {
    **dict.fromkeys(("switch", "input_boolean", "automation", "siren", "remote"), _on_off),
    **dict.fromkeys(
        ("number", "input_number", "text", "input_text", "counter"), _value("set_value", "value")
    ),
    "alarm_control_panel": _alarm,
    "climate": _climate,
    "cover": _travel,
    "fan": _fan,
    "humidifier": _humidifier,
    "input_datetime": _input_datetime,
    "input_select": _input_select,
    "light": _light,
    "lock": _verbs(
        **dict.fromkeys(("locked", "locking"), "lock"),
        **dict.fromkeys(("unlocked", "unlocking"), "unlock"),
        **dict.fromkeys(("open", "opening"), "open"),
    ),
    "media_player": _media_player,
    "select": _value("select_option", "option"),
    "timer": _timer,
    "vacuum": _vacuum,
    "valve": _travel,
    "water_heater": _water_heater,
}
