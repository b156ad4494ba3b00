"""Conversions, arithmetic and statistics."""

import math
import operator
import statistics
from collections.abc import Callable, Iterable
from typing import Any

import jinja2
from jinja2.filters import do_int

from tonttu.automation.templates.library.defaults import BAD_INPUT, NO_DEFAULT, fall_back
from tonttu.automation.templates.limits import power
from tonttu.automation.templates.results import maybe_boolean


def _of_float(name: str, compute: Callable[[float], float]) -> Callable[..., Any]:
    def function(value: Any, default: Any = NO_DEFAULT) -> Any:
        try:
            return compute(float(value))
        except BAD_INPUT:
            return fall_back(name, value, default)

    return function


def _with_amount(name: str, compute: Callable[[float, Any], Any]) -> Callable[..., Any]:
    def function(value: Any, amount: Any, default: Any = NO_DEFAULT) -> Any:
        return _of_float(name, lambda number: compute(number, amount))(value, default)

    return function


def to_int(value: Any, default: Any = NO_DEFAULT, base: int = 10) -> Any:
    try:
        result = do_int(value, NO_DEFAULT, base)
    except OverflowError:
        result = NO_DEFAULT
    return fall_back("int", value, default) if result is NO_DEFAULT else result


def to_bool(value: Any, default: Any = NO_DEFAULT) -> Any:
    result = maybe_boolean(value)
    return fall_back("bool", value, default) if result is None else result


def is_number(value: Any) -> bool:
    try:
        return math.isfinite(float(value))
    except BAD_INPUT:
        return False


def log(value: Any, base: Any = math.e, default: Any = NO_DEFAULT) -> Any:
    return _of_float("log", lambda number: math.log(number, float(base)))(value, default)


def atan2(*args: Any, default: Any = NO_DEFAULT) -> Any:
    """Of `y, x` or of `[y, x]`. A default may follow."""
    point, rest = (args[0], args[1:]) if isinstance(args[0], list | tuple) else (args, args[2:])
    try:
        return math.atan2(float(point[0]), float(point[1]))
    except BAD_INPUT:
        return fall_back("atan2", point, rest[0] if rest else default)


def rounded(
    value: Any, precision: int = 0, method: str = "common", default: Any = NO_DEFAULT
) -> Any:
    try:
        number, scale = float(value), float(power(10, precision))
        if method in ("ceil", "floor"):
            number = getattr(math, method)(number * scale) / scale
        else:
            number = round(number * 2) / 2 if method == "half" else round(number, precision)
        return int(number) if precision == 0 else number
    except BAD_INPUT:
        return fall_back("round", value, default)


def _statistic(name: str, compute: Callable[[Any], Any]) -> Callable[..., Any]:
    def function(first: Any, *rest: Any, default: Any = NO_DEFAULT) -> Any:
        """Of several values, or of a list that a default may follow."""
        values = first
        if not isinstance(first, Iterable) or (rest and name == "mode" and isinstance(first, str)):
            values = (first, *rest) if rest else iter(first)
        elif rest:
            default = rest[0]
        try:
            return compute(values)
        except BAD_INPUT:
            return fall_back(name, values, default)

    return function


def extreme(environment: jinja2.Environment, name: str) -> Callable[..., Any]:
    """Jinja's filter `min` or `max` as a function, of a list or of several values."""
    pick = environment.filters[name]
    return lambda first, *rest, **options: pick(
        environment, (first, *rest) if rest else first, **options
    )


def clamp(value: Any, min_value: Any, max_value: Any) -> float:
    return max(float(min_value), min(float(max_value), float(value)))


def wrap(value: Any, min_value: Any, max_value: Any) -> float:
    number, low, high = float(value), float(min_value), float(max_value)
    if low == high:
        return low
    wrapped = (number - low) % (high - low) + low
    return low if low < high <= wrapped else wrapped  # rounding can land on the open end


def remap(
    value: Any,
    in_min: Any,
    in_max: Any,
    out_min: Any,
    out_max: Any,
    *,
    steps: int = 0,
    edges: str = "none",
) -> float:
    number, low, high, start, end = map(float, (value, in_min, in_max, out_min, out_max))
    span = high - low
    if edges == "clamp":
        number = clamp(number, low, high)
    elif edges in ("wrap", "mirror"):
        laps, along = divmod(number - low, span)
        number = low + (span - along if edges == "mirror" and laps % 2 else along)
    if steps <= 0 and (low, high) == (start, end):
        return number
    share = (number - low) / span
    if steps > 0:
        share = round(share * steps) / steps
    result = start + share * (end - start)
    return clamp(result, *sorted((start, end))) if edges == "clamp" else result


_MATH = ("sin", "cos", "tan", "asin", "acos", "atan", "sqrt")

BOTH = {
    **{name: _of_float(name, getattr(math, name)) for name in _MATH},
    "float": _of_float("float", float),
    "int": to_int,
    "bool": to_bool,
    "is_number": is_number,
    "log": log,
    "atan2": atan2,
    "average": _statistic("average", statistics.fmean),
    "median": _statistic("median", statistics.median),
    "statistical_mode": _statistic("mode", statistics.mode),
    "bitwise_and": operator.and_,
    "bitwise_or": operator.or_,
    "bitwise_xor": operator.xor,
    "clamp": clamp,
    "wrap": wrap,
    "remap": remap,
}
FUNCTIONS = {"e": math.e, "pi": math.pi, "tau": math.tau}
FILTERS = {
    "add": _with_amount("add", operator.add),
    "multiply": _with_amount("multiply", operator.mul),
    "round": rounded,
}
TESTS = {"is_number": is_number}
