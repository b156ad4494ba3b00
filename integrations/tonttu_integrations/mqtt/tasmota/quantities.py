"""What each of a device's readings is, going by its name."""

from collections.abc import Iterator
from typing import Any

from ..entities.classes import takes_unit
from .parts import Path

_UNMEASURED = ("PN532", "RDM6300")
"""Tag readers."""
_NOT_KILOWATT_HOURS = ("AS3935", "LD2410")
"""Their `Energy` is a strength of signal."""

_KINDS = {
    "Ambient Illuminance": ("illuminance", "lx"),
    "Battery": ("battery", "%"),
    "CarbonDioxide": ("carbon_dioxide", "ppm"),
    "eCO2": (None, "ppm"),
    "TVOC": (None, "ppb"),
    "CCT": (None, "K"),
    "Current CurrentNeutral": ("current", "A"),
    "Distance": ("distance", "cm"),
    "Energy Total TotalTariff Today Yesterday": ("energy", "kWh"),
    "ImportActive ExportActive ExportTariff": ("energy", "kWh"),
    "ImportReactive ExportReactive": ("reactive_energy", "kvarh"),
    "Factor": ("power_factor", None),
    "Frequency": ("frequency", "Hz"),
    "Humidity": ("humidity", "%"),
    "Moisture": ("moisture", "%"),
    "PhaseAngle": (None, "°"),
    "PM1": ("pm1", "μg/m³"),
    "PM2.5": ("pm25", "μg/m³"),
    "PM10": ("pm10", "μg/m³"),
    "CF1 CF2.5 CF10": (None, "μg/m³"),
    "PB0.3 PB0.5 PB1 PB2.5 PB5 PB10": (None, "ppd"),
    "Power ActivePower": ("power", "W"),
    "ApparentPower": ("apparent_power", "VA"),
    "ReactivePower": ("reactive_power", "var"),
    "Voltage": ("voltage", "V"),
    "Weight": ("weight", "kg"),
}
_BY_NAME = {name: kind for names, kind in _KINDS.items() for name in names.split()}
_CHOSEN_UNITS = {
    **dict.fromkeys(("Temperature", "DewPoint"), ("temperature", "TempUnit", "C")),
    **dict.fromkeys(("Pressure", "SeaPressure"), ("atmospheric_pressure", "PressureUnit", "hPa")),
    "Speed": ("wind_speed", "SpeedUnit", "km/h"),
}
"""With the key that names the unit, and the unit without one."""
_STATE_CLASSES = {"Today": "total_increasing", "Yesterday": None}


def readings(sensors: dict[str, Any]) -> Iterator[tuple[Path, dict[str, Any]]]:
    """Where each stands in a report, and its settings."""
    for chip, group in sensors.items():
        if chip in _UNMEASURED or not isinstance(group, dict):
            continue
        for key, value in group.items():
            inner: dict[Any, Any] = {(): value}
            if isinstance(value, dict | list):
                pairs = value.items() if isinstance(value, dict) else enumerate(value)
                inner = {(step,): one for step, one in pairs}
            for steps, example in inner.items():
                path = (chip, key, *steps)
                yield path, {} if isinstance(example, str) else _describe(path, sensors)


def _describe(path: Path, sensors: dict[str, Any]) -> dict[str, Any]:
    chip, name = path[0], str(path[-1] if path[-1] in _BY_NAME else path[1])
    if chip == "ANALOG":  # each name ends in the number of its pin
        name = name.rstrip("0123456789")
    if name in _CHOSEN_UNITS:
        kind, key, usual = _CHOSEN_UNITS[name]
        chosen = str(sensors.get(key, usual))
        unit = f"°{chosen}" if chosen in ("C", "F") else chosen
        return _settings(name, kind if takes_unit(kind, unit) else None, unit)
    if name not in _BY_NAME or (name == "Energy" and chip in _NOT_KILOWATT_HOURS):
        return {}
    return _settings(name, *_BY_NAME[name])


def _settings(name: str, kind: str | None, unit: str | None) -> dict[str, Any]:
    usual = "total" if kind in ("energy", "reactive_energy") else "measurement"
    state_class = _STATE_CLASSES.get(name, usual)
    return {"device_class": kind, "unit_of_measurement": unit, "state_class": state_class}
