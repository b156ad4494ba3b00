"""JSON, as everything in the hub writes it."""

from collections.abc import Mapping, Set
from datetime import UTC, datetime, timedelta
from pathlib import PurePath
from typing import Any

import orjson

_OPTIONS = orjson.OPT_NON_STR_KEYS | orjson.OPT_PASSTHROUGH_DATACLASS


def _simplify(value: Any) -> Any:
    if as_dict := getattr(value, "as_dict", None):
        return as_dict()
    if fields := getattr(type(value), "__dataclass_fields__", None):
        return {name: getattr(value, name) for name in fields}
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Set | tuple | range):
        return list(value)
    if isinstance(value, timedelta):
        return value.total_seconds()
    if isinstance(value, PurePath):
        return str(value)
    if isinstance(value, float):
        return float(value)
    return repr(value)


def encode(value: Any) -> bytes:
    """Objects go by their `as_dict()`, durations as seconds, and anything odd as its `repr`."""
    return orjson.dumps(value, default=_simplify, option=_OPTIONS)


def utc(timestamp: float) -> datetime:
    return datetime.fromtimestamp(timestamp, UTC)
