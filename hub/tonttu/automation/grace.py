"""How long the engine waits for a home that has been down."""

GRACE_SECONDS = 15 * 60.0
"""A deadline that was missed by no more than this still fires, once. A later one is reported."""

RETURN_SECONDS = 120.0
"""After a restart, how long an entity may take to be discovered and to report again."""


def lateness(seconds: float) -> str:
    minutes = round(seconds / 60)
    return f"{minutes} minutes" if minutes < 120 else f"{minutes / 60:.0f} hours"
