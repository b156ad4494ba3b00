"""A run's variables as JSON and back, with their types, so that a restart does not change them."""

from collections.abc import Callable, Mapping
from datetime import date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from tonttu.kernel.caller import Caller
from tonttu.kernel.events import Event
from tonttu.kernel.states import State

_INT_LIMIT = 2**63


def freeze(value: Any) -> Any:
    """Whatever JSON has no form for becomes `{kind: content}`, and so does every mapping."""
    match value:
        case None | bool() | str():
            return value
        case int():
            return int(value) if abs(value) < _INT_LIMIT else {"int": hex(value)}
        case float():
            return {"float": repr(float(value))}
        case list():
            return [freeze(one) for one in value]
        case Mapping():
            return {"dict": [[freeze(key), freeze(one)] for key, one in value.items()]}
        case tuple():
            return {"tuple": freeze(list(value))}
        case set() | frozenset():
            return {"set": freeze(list(value))}
        case bytes():
            return {"bytes": value.hex()}
        case datetime():
            return {"datetime": [value.isoformat(), getattr(value.tzinfo, "key", None)]}
        case date():
            return {"date": value.isoformat()}
        case time():
            return {"time": value.isoformat()}
        case timedelta():
            return {"timedelta": [value.days, value.seconds, value.microseconds]}
        case State():
            times = [value.last_changed, value.last_updated]
            return {"state": freeze([value.entity_id, value.state, value.attributes, *times])}
        case Event():
            return {"event": freeze([value.type, value.data, value.time, None])}
        case Caller():
            return {"caller": value.as_dict()}
    as_dict = getattr(value, "as_dict", None)
    return freeze(as_dict() if callable(as_dict) else str(value))


def thaw(frozen: Any) -> Any:
    if isinstance(frozen, list):
        return [thaw(one) for one in frozen]
    if isinstance(frozen, dict):
        [(kind, content)] = frozen.items()
        return _THAWERS[kind](content)
    return frozen


def _datetime(content: list[Any]) -> datetime:
    moment = datetime.fromisoformat(content[0])
    return moment.astimezone(ZoneInfo(content[1])) if content[1] else moment


_THAWERS: Mapping[str, Callable[[Any], Any]] = {
    "int": lambda digits: int(digits, 16),
    "float": float,
    "dict": lambda pairs: dict(thaw(pairs)),
    "tuple": lambda items: tuple(thaw(items)),
    "set": lambda items: set(thaw(items)),
    "bytes": bytes.fromhex,
    "datetime": _datetime,
    "date": date.fromisoformat,
    "time": time.fromisoformat,
    "timedelta": lambda parts: timedelta(*parts),
    "state": lambda fields: State(*thaw(fields)),
    "event": lambda fields: Event(*thaw(fields)),
    "caller": Caller.from_dict,
}
