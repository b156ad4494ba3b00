"""For each domain, what several entities look like as one."""

import cmath
import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from operator import or_
from statistics import fmean
from typing import Any

from tonttu.domains._color import convert
from tonttu.domains.cover import CoverFeature
from tonttu.domains.fan import FanFeature
from tonttu.domains.light import COLOR_FIELDS, LightFeature
from tonttu.domains.lock import LockFeature
from tonttu.domains.media_player import MediaPlayerFeature
from tonttu.integration import State
from tonttu.kernel.states import UNAVAILABLE, UNKNOWN

States = Sequence[State]
Mode = Callable[[Any], bool]
"""`any` or `all`."""


@dataclass(frozen=True, slots=True)
class Summary:
    state: str | None
    features: int | None = None
    attributes: Mapping[str, Any] = field(default_factory=dict)


def _each(states: States, key: str) -> list[Any]:
    return [value for one in states if (value := one.attributes.get(key)) is not None]


def _mean(states: States, key: str) -> int | None:
    return int(fmean(found)) if (found := _each(states, key)) else None


def _commonest(found: list[Any]) -> Any:
    return Counter(found).most_common(1)[0][0] if found else None


def _features(states: States) -> int:
    return reduce(or_, _each(states, "supported_features"), 0)


def _known(states: States) -> set[str]:
    return {one.state for one in states} - {UNKNOWN, UNAVAILABLE}


def _on_off(states: States, mode: Mode) -> Summary:
    if not mode(one.state not in (UNKNOWN, UNAVAILABLE) for one in states):
        return Summary(None)
    return Summary("on" if mode(one.state == "on" for one in states) else "off")


def _mean_color(states: States, key: str) -> Any:
    colors = _each(states, key)
    if key == "color_temp_kelvin" or not colors:
        return _mean(states, key)
    mean = [fmean(parts) for parts in zip(*colors, strict=False)]
    if key == "hs_color":  # red and purple lie at opposite ends of the scale, yet side by side
        direction = sum(cmath.rect(1, math.radians(color[0])) for color in colors)
        mean[0] = round(math.degrees(cmath.phase(direction)), 3) % 360
    return tuple(int(part) if key.startswith("rgb") else round(part, 3) for part in mean)


def _light(states: States, mode: Mode) -> Summary:
    state = _on_off(states, mode).state
    lit = [one for one in states if one.state == "on"] if state == "on" else []
    modes = {one for each in _each(states, "supported_color_modes") for one in each}
    # Every mode can be switched, and every colour can be dimmed.
    modes = modes - {"onoff", "brightness"} or modes - {"onoff"} or {"onoff"}
    in_use = [one for one in _each(lit, "color_mode") if one in modes]
    features = _features(states) & sum(LightFeature)
    shown: dict[str, Any] = {
        "supported_color_modes": sorted(modes),
        "color_mode": (_commonest(in_use) or min(modes)) if lit else None,
    }
    if modes != {"onoff"}:
        shown["brightness"] = _mean(lit, "brightness")
    if colored := modes & COLOR_FIELDS.keys():
        fields = (COLOR_FIELDS[one] for one in (*sorted(colored), "hs", "rgb", "xy"))
        shown |= {key: _mean_color(lit, key) for key in fields}
        own = shown["color_mode"]
        if own in COLOR_FIELDS and (color := shown[COLOR_FIELDS[own]]):
            # Each taken as a mean, they would tell of different colours.
            shown |= {COLOR_FIELDS[one]: convert(color, own, one) for one in ("hs", "rgb", "xy")}
    for key, widest in (("min_color_temp_kelvin", min), ("max_color_temp_kelvin", max)):
        if limits := _each(states, key):
            shown[key] = widest(limits)
    if features & LightFeature.EFFECT:
        effects = {one for each in _each(states, "effect_list") for one in each}
        shown["effect_list"] = sorted(effects, key=lambda one: (one not in ("off", "None"), one))
        shown["effect"] = _commonest(_each(lit, "effect"))
    return Summary(state, features, shown)


def _first_of(states: States, *order: str) -> str | None:
    known = _known(states)
    return next((one for one in order if one in known), None)


def _travel(states: States, _: Mode) -> Summary:
    state = _first_of(states, "opening", "closing", "open", "closed")
    shown: dict[str, Any] = {"is_closed": state and all(one.state != "open" for one in states)}
    for key, feature in (
        ("current_position", CoverFeature.SET_POSITION),
        ("current_tilt_position", CoverFeature.SET_TILT_POSITION),
    ):
        counted = [one for one in states if one.domain == "valve" or _features([one]) & feature]
        if found := _each(counted, key):
            shown[key] = int(fmean(found)) or int(any(found))  # 0 only if all are shut
    return Summary(state, _features(states), shown)


def _lock(states: States, _: Mode) -> Summary:
    state = _first_of(states, "jammed", "opening", "locking", "open", "unlocking")
    if state is None and _known(states):
        # One that cannot be heard may well be unlocked.
        state = "locked" if all(one.state == "locked" for one in states) else "unlocked"
    return Summary(state, LockFeature.OPEN)


def _fan(states: States, _: Mode) -> Summary:
    features = _features(states) & ~int(FanFeature.PRESET_MODE)
    shown: dict[str, Any] = {}
    if features & FanFeature.SET_SPEED:
        steps = set(_each(states, "percentage_step"))
        shown["percentage"] = _mean(states, "percentage")
        shown["percentage_step"] = steps.pop() if len(steps) == 1 else 1.0
    for key, feature in (
        ("direction", FanFeature.DIRECTION),
        ("oscillating", FanFeature.OSCILLATE),
    ):
        if features & feature:
            shown[key] = _commonest(_each(states, key))
    return Summary(_on_off(states, any).state, features, shown)


def _media_player(states: States, _: Mode) -> Summary:
    known = _known(states)
    if len({one.state for one in states}) == 1:
        state = next(iter(known), None)
    else:
        state = "on" if known - {"off"} else "off" if known else None
    each_its_own = MediaPlayerFeature.SELECT_SOURCE | MediaPlayerFeature.SELECT_SOUND_MODE
    return Summary(state, _features(states) & ~int(each_its_own))


SUMMARIES: Mapping[str, Callable[[States, Mode], Summary]] = {
    "binary_sensor": _on_off,
    "cover": _travel,
    "fan": _fan,
    "light": _light,
    "lock": _lock,
    "media_player": _media_player,
    "switch": _on_off,
    "valve": _travel,
}
