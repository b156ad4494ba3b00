"""Keeps up with the entities that a target stands for, as areas and labels change."""

from collections.abc import Callable

from tonttu.kernel.clock import Undo
from tonttu.kernel.scope import Scope

GATHER_SECONDS = 0.1
"""Discovery changes the registry a thousand times in a row."""


def follow(
    scope: Scope, find: Callable[[], list[str]], on_change: Callable[[list[str]], object]
) -> None:
    """Call `on_change` with what `find` gives, now and whenever that differs."""
    found = find()
    waiting: Undo | None = None

    def look() -> None:
        nonlocal found, waiting
        waiting, before, found = None, found, find()
        if found != before:
            on_change(found)

    def registry_changed(_: object) -> None:
        nonlocal waiting
        waiting = waiting or scope.call_later(GATHER_SECONDS, look)

    for kind in ("entity", "device", "area"):
        scope.listen(f"{kind}_registry_updated", registry_changed)
    on_change(found)
