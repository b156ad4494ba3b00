"""How long the engine waits for a home that has been down."""

from collections.abc import Callable

NextTime = Callable[[float], float | None]
"""Gives the first occurrence that is later than a time."""

GRACE_SECONDS = 15 * 60.0
"""A deadline that was missed by no more than this still fires, once. A later one is reported."""

RETURN_SECONDS = 120.0
"""After a restart, how long an entity may take to be discovered and to report again."""


def is_in_grace(next_time: NextTime, due: float, now: float) -> bool:
    """Whether the occurrence that was `due`, or one that was missed after it, may still fire."""
    recent = due if now - due <= GRACE_SECONDS else next_time(now - GRACE_SECONDS)
    return recent is not None and recent <= now


def lateness(seconds: float) -> str:
    minutes = round(seconds / 60)
    return f"{minutes} minutes" if minutes < 120 else f"{minutes / 60:.0f} hours"
