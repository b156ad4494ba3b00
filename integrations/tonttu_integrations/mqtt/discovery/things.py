"""All that devices have announced, each thing kept in step with its latest settings."""

from collections.abc import Callable
from typing import Any, Protocol

import voluptuous as vol

from tonttu.integration import BadSetting, TonttuError
from tonttu.kernel.explain import explain_all

from ..entities.link import Link
from ..entities.options import Config

MAX_THINGS = 50_000
MAX_NOTICES = 100
"""Past it the oldest goes, so that one confused bridge does not crowd out every other notice."""


class Thing(Protocol):
    """An entity, a device trigger or a tag reader."""

    config: Config

    def join(self) -> None: ...

    def update(self, config: Config) -> None: ...

    def turn_unusable(self) -> None: ...

    def leave(self) -> None:
        """For now."""

    def remove(self) -> None:
        """For good."""


Kind = Callable[[Link, Config], Any]


class Things:
    """By a key that says where each was announced."""

    def __init__(self, link: Link) -> None:
        self.link = link
        self._things: dict[str, Thing] = {}
        self._refused: dict[str, None] = {}

    def put(self, key: str, kind: Kind, config: Config) -> None:
        """Raises `BadSetting` if it cannot be taken."""
        self._put(key, kind, config)
        self.pardon(key)

    def _put(self, key: str, kind: Kind, config: Config) -> None:
        if (old := self._things.get(key)) is not None:
            if type(old) is kind and old.config["unique_id"] == config["unique_id"]:
                old.update(config)
                return
            self.drop(key, for_good=old.config["unique_id"] != config["unique_id"])
        if len(self._things) >= MAX_THINGS:
            raise BadSetting(f"There are already {MAX_THINGS:,} discovered things.")
        thing = kind(self.link, config)
        thing.join()
        self._things[key] = thing

    def drop(self, key: str, for_good: bool = True) -> None:
        self.pardon(key)
        if (thing := self._things.pop(key, None)) is not None:
            thing.remove() if for_good else thing.leave()

    def turn_off(self, key: str) -> None:
        if (thing := self._things.get(key)) is not None:
            thing.turn_unusable()

    def pardon(self, key: str) -> None:
        """Take back the notice of `refuse`."""
        self._refused.pop(key, None)
        self.link.scope.clear_notice(key)

    def refuse(self, key: str, error: vol.Invalid | TonttuError) -> None:
        self.turn_off(key)
        cause = explain_all(error) if isinstance(error, vol.Invalid) else error.message
        self._refused[key] = None
        if len(self._refused) > MAX_NOTICES:
            self.pardon(next(iter(self._refused)))
        self.link.scope.notice(
            key,
            f"What was announced at {key} cannot be used. {cause}",
            "Update the device or its settings, or publish an empty retained message there.",
        )
