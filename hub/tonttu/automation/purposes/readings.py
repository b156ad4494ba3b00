"""Which entities a purpose is about, and what it reads from each."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from typing import Any

from tonttu.automation.syntax import Config
from tonttu.domains import _units
from tonttu.kernel.scope import Scope
from tonttu.kernel.states import UNAVAILABLE, UNKNOWN, State
from tonttu.kernel.targets import resolve

MICROGRAMS = "\N{GREEK SMALL LETTER MU}g/m³"

_LITRES_PER_MOLE = 24.055
"""Of air at 20 °C."""


@dataclass(frozen=True, slots=True)
class Reading:
    kinds: Mapping[str, str | None]
    """Each domain, and the device class that it needs there, if any."""
    read: Callable[[State], Any] = attrgetter("state")
    optional: bool = False
    """An entity that gives None does not count towards `all`."""
    diagnostic: bool = False
    """An area or a device stands for its diagnostic entities too."""
    unit: str | None = None
    """Of the number that it gives."""
    molar_mass: float | None = None
    """For a gas, which is measured by mass or by volume."""

    def entity_ids(self, scope: Scope, target: Config) -> list[str]:
        reached = resolve(target, scope.states, scope.registry, self.diagnostic).entity_ids
        return [one for one in reached if one.partition(".")[0] in self.kinds]

    def counts(self, state: State) -> bool:
        return (
            state.state not in (UNAVAILABLE, UNKNOWN)
            and self.kinds[state.domain] in (None, state.attributes.get("device_class"))
            and not (self.optional and self.read(state) is None)
        )


def convert(value: Any, unit: Any, wanted: str | None, molar_mass: float | None) -> float | None:
    """None for what is no number, or is in a unit of something else."""
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    if wanted is None:
        return number
    unit = str(unit).replace("\N{MICRO SIGN}", "\N{GREEK SMALL LETTER MU}")
    by_mass, by_volume = {MICROGRAMS: 1.0, "mg/m³": 1e3, "g/m³": 1e6}, {"ppb": 1.0, "ppm": 1e3}
    if molar_mass:
        by_mass |= {key: size * molar_mass / _LITRES_PER_MOLE for key, size in by_volume.items()}
    for sizes in (by_mass, by_volume):
        if unit in sizes and wanted in sizes:
            return number * (sizes[unit] / sizes[wanted])
    conversion = _units.between(unit, wanted)
    return conversion(number) if conversion else None


def of(*domains: str) -> Reading:
    return Reading(dict.fromkeys(domains))


def attribute(domain: str, name: str, optional: bool = False) -> Reading:
    return Reading({domain: None}, lambda state: state.attributes.get(name), optional)


def binary(device_class: str, diagnostic: bool = False) -> Reading:
    return Reading({"binary_sensor": device_class}, diagnostic=diagnostic)


def _is_closed(state: State) -> Any:
    if state.domain == "binary_sensor":
        return state.state == "off"
    return state.attributes.get("is_closed")


def opening(**kinds: str | None) -> Reading:
    """Whether it is closed."""
    return Reading(kinds, _is_closed)


def _measure(
    unit: str | None, molar_mass: float | None, attributes: Mapping[str, str], state: State
) -> float | None:
    told = state.attributes
    if name := attributes.get(state.domain):
        given = told.get(name), told.get("temperature_unit") if unit == "°C" else unit
    else:
        given = state.state, told.get("unit_of_measurement")
    return convert(*given, unit, molar_mass)


def measure(
    device_class: str | None,
    unit: str | None,
    molar_mass: float | None = None,
    /,
    **attributes: str,
) -> Reading:
    """The number of such a sensor, or of an attribute in each other domain that is named."""
    kinds = {**({"sensor": device_class} if device_class else {}), **dict.fromkeys(attributes)}
    read = partial(_measure, unit, molar_mass, attributes)
    return Reading(kinds, read, bool(attributes), unit=unit, molar_mass=molar_mass)


def count(domain: str) -> Reading:
    return Reading({domain: None}, partial(_measure, None, None, {}))


def share(domain: str, name: str, whole: float, optional: bool) -> Reading:
    """An attribute, as a percentage of `whole`."""

    def read(state: State) -> float | None:
        number = convert(state.attributes.get(name), None, None, None)
        return None if number is None else number / whole * 100

    return Reading({domain: None}, read, optional, unit="%")
