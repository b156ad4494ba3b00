"""Which unit a reading is shown in, given the home's unit system, and how to get there."""

from collections.abc import Callable
from functools import partial
from operator import mul

from tonttu.kernel.home import Home

Conversion = Callable[[float], float]

_INCH, _FOOT, _YARD, _MILE = 0.0254, 0.3048, 0.9144, 1609.344
_GALLON = 231 * _INCH**3
_MERCURY = 9.80665 * 13595.1

# Each unit's size in its quantity's SI unit. No symbol means two things.
_QUANTITIES: tuple[dict[str, float], ...] = (
    {
        "mm": 1e-3, "cm": 1e-2, "m": 1, "km": 1e3,
        "in": _INCH, "ft": _FOOT, "yd": _YARD, "mi": _MILE, "nmi": 1852,
    },
    {
        "mm²": 1e-6, "cm²": 1e-4, "m²": 1, "ha": 1e4, "km²": 1e6, "ac": 43560 * _FOOT**2,
        "in²": _INCH**2, "ft²": _FOOT**2, "yd²": _YARD**2, "mi²": _MILE**2,
    },
    {
        "mL": 1e-6, "L": 1e-3, "m³": 1, "gal": _GALLON, "fl. oz.": _GALLON / 128,
        "ft³": _FOOT**3, "CCF": 100 * _FOOT**3, "MCF": 1000 * _FOOT**3,
    },
    {
        "mPa": 1e-3, "Pa": 1, "hPa": 100, "kPa": 1e3, "mbar": 100, "cbar": 1e3, "bar": 1e5,
        "mmHg": _MERCURY / 1000, "inHg": _MERCURY * _INCH, "inH₂O": 249.0889083333348,
        "psi": 6894.757, "atm": 101325,
    },
    {
        "mm/s": 1e-3, "m/s": 1, "m/min": 1 / 60, "km/h": 1 / 3.6,
        "in/s": _INCH, "ft/s": _FOOT, "mph": _MILE / 3600, "kn": 1852 / 3600,
        "mm/h": 1e-3 / 3600, "mm/d": 1e-3 / 86400, "in/h": _INCH / 3600, "in/d": _INCH / 86400,
    },
    {
        "mL/s": 1e-6, "L/s": 1e-3, "L/min": 1e-3 / 60, "L/h": 1e-3 / 3600,
        "m³/s": 1, "m³/min": 1 / 60, "m³/h": 1 / 3600, "ft³/min": _FOOT**3 / 60,
        "gal/min": _GALLON / 60, "gal/h": _GALLON / 3600, "gal/d": _GALLON / 86400,
    },
    {
        "Bq/m³": 1, "pCi/L": 37,
    },
)  # fmt: skip
_SIZES = {unit: size for quantity in _QUANTITIES for unit, size in quantity.items()}

# By device class: each unit that is shown, and those that are turned into it.
_PRESSURES = "mPa,Pa,hPa,kPa,mbar,cbar,bar,inH₂O,atm"
_CUBIC_FEET = "ft³,CCF,MCF"
_METRIC = {
    "area": {"cm²": "in²", "m²": "ft²,yd²", "km²": "mi²", "ha": "ac"},
    "atmospheric_pressure": {"hPa": f"{_PRESSURES},mmHg,inHg,psi"},
    "distance": {"mm": "in", "m": "ft,yd", "km": "mi,nmi"},
    "gas": {"m³": _CUBIC_FEET},
    "precipitation": {"mm": "in"},
    "precipitation_intensity": {"mm/h": "in/h", "mm/d": "in/d"},
    "pressure": {"kPa": "psi,inH₂O", "hPa": "inHg"},
    "radon": {"Bq/m³": "pCi/L"},
    "speed": {"km/h": "ft/s,mph", "mm/s": "in/s", "mm/h": "in/h", "mm/d": "in/d"},
    "temperature": {"°C": "°F"},
    "volume": {"m³": _CUBIC_FEET, "L": "gal", "mL": "fl. oz."},
    "volume_flow_rate": {"m³/min": "ft³/min", "L/min": "gal/min", "L/h": "gal/h,gal/d"},
    "wind_speed": {"km/h": "mm/s,m/s,m/min,in/s,ft/s,mph,Beaufort"},
}
_US_CUSTOMARY = {
    "area": {"in²": "mm²,cm²", "ft²": "m²", "mi²": "km²", "ac": "ha"},
    "atmospheric_pressure": {"inHg": f"{_PRESSURES},mmHg,psi"},
    "distance": {"in": "mm,cm", "ft": "m", "mi": "km"},
    "gas": {"ft³": "m³,L"},
    "precipitation": {"in": "mm,cm"},
    "precipitation_intensity": {"in/h": "mm/h", "in/d": "mm/d"},
    "pressure": {"psi": _PRESSURES, "inHg": "mmHg"},
    "radon": {"pCi/L": "Bq/m³"},
    "speed": {"mph": "m/s,km/h", "in/s": "mm/s,m/min", "in/h": "mm/h", "in/d": "mm/d"},
    "temperature": {"°F": "°C"},
    "volume": {"ft³": "m³", "gal": "L", "fl. oz.": "mL"},
    "volume_flow_rate": {
        "ft³/min": "m³/s,m³/min,m³/h",
        "gal/min": "mL/s,L/s,L/min",
        "gal/h": "L/h",
    },
    "wind_speed": {"mph": "mm/s,m/s,m/min,km/h,in/s,ft/s,Beaufort"},
}
_SHOWN_LIKE = {"water": "volume", "volume_storage": "volume"}

_PREFIXES = {"m": 1e-3, "": 1, "k": 1e3, "M": 1e6, "G": 1e9}
_SPELLINGS = {"VAr": "var", "mVAr": "mvar", "kVAr": "kvar", "VArh": "varh", "kVArh": "kvarh"}


def shown_unit(home: Home, device_class: str | None, unit: str | None) -> str | None:
    if not unit:
        return None
    system = _METRIC if home.unit_system == "metric" else _US_CUSTOMARY
    kind = device_class or ""
    for shown, sources in system.get(_SHOWN_LIKE.get(kind, kind), {}).items():
        if unit in sources.split(","):
            return shown
    return _SPELLINGS.get(unit) or unit.replace("\N{MICRO SIGN}", "\N{GREEK SMALL LETTER MU}")


def conversion(source: str | None, target: str | None) -> Conversion | None:
    """None if the number stays as it is."""
    if source == target:
        return None
    if target in ("°C", "°F", "K"):
        return lambda value: temperature(value, str(source), target)
    if target not in _SIZES:
        return None
    size = _SIZES[target]
    if source == "Beaufort":
        return lambda force: 0.836 * max(force, 0) ** 1.5 / size
    factor = _SIZES[str(source)] / size
    return lambda value: value * factor


def temperature(value: float, source: str, target: str) -> float:
    if source == target:
        return value
    celsius = (value - 32) / 1.8 if source == "°F" else value - 273.15 if source == "K" else value
    return celsius * 1.8 + 32 if target == "°F" else celsius + 273.15 if target == "K" else celsius


def number_text(value: object) -> str:
    """A float loses the noise in its last digits, which a conversion leaves."""
    return f"{value:.15}" if isinstance(value, float) else str(value)


def between(source: str | None, target: str | None) -> Conversion | None:
    """For any two units of one quantity. None if there is no known way from one to the other."""
    if source == target:
        return lambda value: value
    units = {"m/s" if unit == "Beaufort" else unit for unit in (source, target)}
    if any(units.issubset(quantity) for quantity in (("°C", "°F", "K"), *_QUANTITIES)):
        return conversion(source, target)
    for base in ("W", "Wh", "V", "A", "g"):
        sizes = {f"{prefix}{base}": size for prefix, size in _PREFIXES.items()}
        if source in sizes and target in sizes:
            return partial(mul, sizes[source] / sizes[target])
    return None
