"""The times that helpers and sensors hold, as triggers and conditions read them."""

from datetime import datetime, time
from typing import Any

from tonttu.automation.syntax import entity_in
from tonttu.config import values
from tonttu.kernel.scope import Scope
from tonttu.kernel.states import State


def local(scope: Scope, timestamp: float | None = None) -> datetime:
    """In the home's time zone. By default, now."""
    return scope.home.local(scope.clock.now() if timestamp is None else timestamp)


def time_or_entity(value: Any) -> Any:
    if isinstance(value, str) and value[:1].isalpha() and "." in value:
        return entity_in("input_datetime", "sensor", "time")(value)
    return values.time(value)


def moment_in(scope: Scope, state: State | None) -> datetime | time | None:
    """One moment, or a time of every day. None if the state holds neither."""
    return moment_of(scope, state.state) if state else None


def moment_of(scope: Scope, text: str) -> datetime | time | None:
    try:
        if text[2:3] == ":":
            return time.fromisoformat(text)
        return scope.home.local(datetime.fromisoformat(text))
    except (ValueError, OverflowError):
        return None
