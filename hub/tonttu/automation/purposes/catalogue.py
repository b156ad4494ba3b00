"""Every purpose, by its names. A row is a domain, a trigger, a condition and their purpose."""

import operator
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import voluptuous as vol

from tonttu.automation.purposes import buttons
from tonttu.automation.purposes.purpose import Purpose, among, bounded, chosen, moved, other_than
from tonttu.automation.purposes.readings import (
    MICROGRAMS,
    Reading,
    attribute,
    binary,
    count,
    measure,
    of,
    opening,
    share,
)
from tonttu.automation.syntax import entity_in
from tonttu.kernel.states import State

Row = tuple[str, str | None, str | None, Purpose]

_ARMED = ("armed_away", "armed_home", "armed_night", "armed_vacation")
_UNARMED = ("arming", "disarmed", "disarming", "pending", "triggered")
_PLAYING = ("buffering", "playing")
_SILENT = ("idle", "off", "on")

# By domain: the trigger, the condition, and the state that both are about.
_STATES: dict[str, tuple[tuple[str | None, str | None, str], ...]] = {
    "alarm_control_panel": tuple((s, f"is_{s}", s) for s in (*_ARMED, "disarmed", "triggered")),
    "assist_satellite": tuple(
        (s, f"is_{s}", s) for s in ("idle", "listening", "processing", "responding")
    ),
    "calendar": ((None, "is_event_active", "on"),),
    "lawn_mower": (
        ("returned_to_dock", "is_docked", "docked"),
        ("errored", "is_encountering_an_error", "error"),
        ("paused_mowing", "is_paused", "paused"),
        ("started_mowing", "is_mowing", "mowing"),
        ("started_returning", "is_returning", "returning"),
        ("became_idle", "is_idle", "idle"),
    ),
    "lock": (
        *((s, f"is_{s}", s) for s in ("jammed", "locked", "unlocked")),
        ("opened", "is_open", "open"),
    ),
    "media_player": ((None, "is_paused", "paused"), (None, "is_playing", "playing")),
    "schedule": (("block_ended", "is_off", "off"), (None, "is_on", "on")),
    "timer": tuple((None, f"is_{s}", s) for s in ("active", "idle", "paused")),
    "todo": ((None, "all_completed", "0"),),
    "update": (("became_available", "is_available", "on"), (None, "is_not_available", "off")),
    "vacuum": (
        ("returned_to_dock", "is_docked", "docked"),
        ("errored", "is_encountering_an_error", "error"),
        ("paused_cleaning", "is_paused", "paused"),
        ("started_cleaning", "is_cleaning", "cleaning"),
        ("started_returning", "is_returning", "returning"),
    ),
}
_AIR = {
    "co": measure("carbon_monoxide", MICROGRAMS, 28.01),
    "co2": measure("carbon_dioxide", "ppm"),
    "n2o": measure("nitrous_oxide", MICROGRAMS),
    "no": measure("nitrogen_monoxide", MICROGRAMS, 30.0061),
    "no2": measure("nitrogen_dioxide", MICROGRAMS, 46.0055),
    "ozone": measure("ozone", MICROGRAMS, 48.0),
    "radon": measure("radon", "Bq/m³"),
    "so2": measure("sulphur_dioxide", MICROGRAMS, 64.066),
    "voc": measure("volatile_organic_compounds", MICROGRAMS),
    "voc_ratio": measure("volatile_organic_compounds_parts", "ppb"),
    **{size: measure(size, MICROGRAMS) for size in ("pm1", "pm25", "pm4", "pm10")},
}


def _switches() -> Iterator[Row]:
    for domain in ("fan", "humidifier", "light", "remote", "siren", "switch"):
        reading = of(domain, "input_boolean") if domain == "switch" else of(domain)
        for state in ("on", "off"):
            yield domain, f"turned_{state}", f"is_{state}", among(reading, state)
    for domain in ("climate", "media_player", "water_heater"):
        yield domain, "turned_on", "is_on", other_than(of(domain), "off")
        yield domain, "turned_off", "is_off", among(of(domain), "off")
    for domain, rows in _STATES.items():
        for trigger, condition, state in rows:
            yield domain, trigger, condition, among(of(domain), state)


def _detectors() -> Iterator[Row]:
    for domain in ("illuminance", "moisture", "motion", "occupancy", "vibration"):
        reading = binary("light" if domain == "illuminance" else domain)
        yield domain, "detected", "is_detected", among(reading, "on")
        yield domain, "cleared", "is_not_detected", among(reading, "off")
    for name, device_class in (("gas", "gas"), ("co", "carbon_monoxide"), ("smoke", "smoke")):
        for verb, state in ((f"{name}_detected", "on"), (f"{name}_cleared", "off")):
            yield "air_quality", verb, f"is_{verb}", among(binary(device_class), state)
    low, charging = binary("battery", diagnostic=True), binary("battery_charging", diagnostic=True)
    yield "battery", "became_low", "is_low", among(low, "on")
    yield "battery", "no_longer_low", "is_not_low", among(low, "off")
    yield "battery", "started_charging", "is_charging", among(charging, "on")
    yield "battery", "stopped_charging", "is_not_charging", among(charging, "off")


def _openings() -> Iterator[Row]:
    covers = ("awning", "blind", "curtain", "shade", "shutter")
    for domain, prefix, reading in (
        ("door", "", opening(binary_sensor="door", cover="door")),
        ("garage_door", "", opening(binary_sensor="garage_door", cover="garage")),
        ("gate", "", opening(cover="gate")),
        ("valve", "", opening(valve=None)),
        ("window", "", opening(binary_sensor="window", cover="window")),
        *(("cover", f"{kind}_", opening(cover=kind)) for kind in covers),
    ):
        yield domain, f"{prefix}opened", f"{prefix}is_open", among(reading, False, after=(True,))
        yield domain, f"{prefix}closed", f"{prefix}is_closed", among(reading, True, after=(False,))


def _numbers() -> Iterator[Row]:
    temperature = dict.fromkeys(("climate", "water_heater"), "current_temperature")
    humidity = dict.fromkeys(("climate", "humidifier"), "current_humidity")
    for domain, name, reading in (
        ("battery", "level", replace(measure("battery", "%"), diagnostic=True)),
        ("climate", "target_humidity", measure(None, "%", climate="humidity")),
        ("climate", "target_temperature", measure(None, "°C", climate="temperature")),
        ("humidity", "", measure("humidity", "%", **humidity, weather="humidity")),
        ("illuminance", "", measure("illuminance", "lx")),
        ("light", "brightness", share("light", "brightness", 255, optional=False)),
        ("media_player", "volume", share("media_player", "volume_level", 1, optional=True)),
        ("moisture", "", measure("moisture", "%")),
        ("power", "", measure("power", "W")),
        ("temperature", "", measure("temperature", "°C", **temperature, weather="temperature")),
        ("water_heater", "target_temperature", measure(None, "°C", water_heater="temperature")),
        *(("air_quality", name, reading) for name, reading in _AIR.items()),
    ):
        prefix = name and f"{name}_"
        condition = f"is_{prefix}value" if domain == "air_quality" or not name else f"is_{name}"
        yield domain, f"{prefix}changed", None, bounded(reading, on_any_change=True)
        yield domain, f"{prefix}crossed_threshold", condition, bounded(reading)
    target = measure(None, "%", humidifier="humidity")
    yield "humidifier", None, "is_target_humidity", bounded(target)
    yield "counter", None, "is_value", bounded(count("counter"))
    yield "todo", None, "incomplete", bounded(count("todo"))
    elevation = measure(None, "°", sun="elevation")
    changed, crossed = (
        replace(bounded(elevation, on_any_change), subject=lambda _: "sun.sun")
        for on_any_change in (True, False)
    )
    yield "sun", "elevation_changed", None, changed
    yield "sun", "elevation_crossed_threshold", "elevation", crossed


def _is_muted(state: State) -> bool | None:
    muted, level = map(state.attributes.get, ("is_volume_muted", "volume_level"))
    return None if muted is None and level is None else muted is True or level == 0


def _appliances() -> Iterator[Row]:
    armed = among(of("alarm_control_panel"), *_ARMED, "armed_custom_bypass", after=_UNARMED)
    yield "alarm_control_panel", "armed", "is_armed", armed
    for domain, name, activities in (
        ("climate", "hvac_action", ("cooling", "drying", "heating")),
        ("humidifier", "action", ("drying", "humidifying")),
    ):
        for one in activities:
            yield domain, f"started_{one}", f"is_{one}", among(attribute(domain, name), one)
    for domain, key, reading in (
        ("climate", "hvac_mode", of("climate")),
        ("humidifier", "mode", attribute("humidifier", "mode", optional=True)),
        ("water_heater", "operation_mode", of("water_heater")),
    ):
        yield domain, f"{key}_changed", f"is_{key}", chosen(reading, key)
    domain = "media_player"
    player, muted = of(domain), Reading({domain: None}, _is_muted, optional=True)
    yield domain, "muted", "is_muted", among(muted, True)
    yield domain, "unmuted", "is_unmuted", among(muted, False, after=(True,))
    yield domain, "paused_playing", None, among(player, "paused", after=_PLAYING)
    yield domain, "started_playing", None, among(player, *_PLAYING)
    yield domain, "stopped_playing", None, among(player, *_SILENT, after=(*_PLAYING, "paused"))
    yield domain, None, "is_not_playing", other_than(player, "playing")
    yield domain, None, "is_current_source", chosen(attribute(domain, "source", True), "source")


def _is_at(limit: str) -> Reading:
    return Reading({"counter": None}, lambda state: state.state == str(state.attributes.get(limit)))


def _helpers() -> Iterator[Row]:
    for verb, is_news in (("incremented", operator.lt), ("decremented", operator.gt)):
        yield "counter", verb, None, moved(replace(count("counter"), optional=True), is_news)
    for verb, limit in (("maximum_reached", "maximum"), ("minimum_reached", "minimum")):
        yield "counter", verb, None, among(_is_at(limit), True)
    yield "counter", "reset", None, among(_is_at("initial"), True)
    for verb in ("cancelled", "finished", "paused", "restarted", "started"):
        yield "timer", verb, None, among(attribute("timer", "last_transition"), verb)
    block = Reading({"schedule": None}, lambda one: (one.state, one.attributes.get("next_event")))
    started = Purpose(block, lambda value, *_: value[0] == "on", is_news=operator.ne)
    yield "schedule", "block_started", None, started
    select, text = of("select", "input_select"), of("text", "input_text")
    yield "select", "selection_changed", None, moved(select, operator.ne)
    yield "select", None, "is_option_selected", chosen(select, "option")
    yield "text", "changed", None, moved(text, operator.ne)
    yield "text", None, "is_equal_to", chosen(text, "value")


def _zones() -> Iterator[Row]:
    zone: dict[Any, Any] = {vol.Required("zone"): entity_in("zone")}
    kinds = dict.fromkeys(("person", "device_tracker"))
    zones = Reading(kinds, lambda state: state.attributes.get("in_zones") or ())
    inside = Purpose(zones, lambda listed, config, _: config["zone"] in listed, zone)
    outside = Purpose(zones, lambda listed, config, _: config["zone"] not in listed, zone)
    yield "zone", "entered", "in_zone", inside
    yield "zone", "left", "not_in_zone", outside
    for trigger, condition, purpose in (
        ("occupancy_detected", "occupancy_is_detected", other_than(of("zone"), "0")),
        ("occupancy_cleared", "occupancy_is_not_detected", among(of("zone"), "0")),
    ):
        about_the_zone = replace(purpose, options=zone, subject=operator.itemgetter("zone"))
        yield "zone", trigger, condition, about_the_zone


_ROWS = [
    row
    for rows in (_switches, _detectors, _openings, _numbers, _appliances, _helpers, _zones)
    for row in rows()
]
TRIGGERS = {f"{domain}.{name}": one for domain, name, _, one in _ROWS if name} | buttons.TRIGGERS
CONDITIONS = {
    f"{domain}.{name}": one for domain, _, name, one in _ROWS if name
} | buttons.CONDITIONS
