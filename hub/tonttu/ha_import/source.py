"""A Home Assistant folder, which is only ever read."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import orjson

from tonttu.config.configuration import MAIN_FILE
from tonttu.config.files import Files
from tonttu.config.nodes import Broken, Map, Origin, Problem, Seq
from tonttu.config.parser import Parsed
from tonttu.config.sections import gather
from tonttu.kernel.errors import BadSetting

STORAGE = ".storage"
MAX_STORAGE_BYTES = 128 << 20


@dataclass(frozen=True, slots=True)
class Reference:
    """A `!secret` or an `!env_var`. It is checked as its value, and copied as itself."""

    tag: str
    argument: str
    value: Any


def rebuilt(node: Any, origin: Origin, change: Callable[[Any], Any] = lambda one: one) -> Any:
    """A copy, with `change` applied to each value from the outside in."""
    origin = getattr(node, "origin", origin)
    node = change(node)
    if isinstance(node, dict):
        copy = Map.at(origin)
        for key, value in node.items():
            at = getattr(node, "origins", {}).get(key, origin)
            copy.put(key, rebuilt(value, at, change), at)
        return copy
    if isinstance(node, list):
        listed = Seq(rebuilt(value, origin, change) for value in node)
        listed.origin = origin
        return listed
    return node


def value_of(node: Any) -> Any:
    return value_of(node.value) if isinstance(node, Reference) else node


class _Files(Files):
    def _tag(self, tag: str, argument: str, origin: Origin) -> Parsed:
        parsed = super()._tag(tag, argument, origin)
        if tag not in ("!secret", "!env_var") or isinstance(parsed.node, Broken):
            return parsed
        return Parsed(Reference(tag, argument.strip(), parsed.node), parsed.size, parsed.height)


class Source:
    def __init__(self, folder: Path) -> None:
        main = folder / MAIN_FILE
        if not main.is_file():
            raise BadSetting(
                f"There is no {MAIN_FILE} in {folder}.", "Name Home Assistant's config folder."
            )
        self.folder = folder
        self.files = _Files(folder)
        root = self.files.load(main)
        if isinstance(root, Broken):
            raise BadSetting(str(root.problem), "Nothing was imported.")
        self.sections = gather(root, Origin(main, 1), self.files.report)

    @cached_property
    def entries(self) -> list[dict[str, Any]]:
        """The integrations that were set up in its UI."""
        entries = self.records("core.config_entries", "entries")
        return [one for one in entries if not one.get("disabled_by") and one["source"] != "ignore"]

    @cached_property
    def entities(self) -> list[dict[str, Any]]:
        return self.records("core.entity_registry", "entities")

    def entries_of(self, domain: str) -> list[dict[str, Any]]:
        return [one for one in self.entries if one["domain"] == domain]

    def take_problems(self) -> list[Problem]:
        """Those that have come up since this was last called."""
        problems = [one for one in self.files.problems if not one.warning]
        self.files.problems.clear()
        return problems

    def origin(self, name: str) -> Origin:
        return Origin(self.folder / STORAGE / name, 1)

    def stored(self, name: str) -> Any:
        """The data of one file under `.storage`, or None."""
        return self.json(self.origin(name).file, lambda whole: whole["data"])

    def json(self, path: Path, pick: Callable[[Any], Any]) -> Any:
        try:
            if not path.is_file():
                return None
            if path.stat().st_size > MAX_STORAGE_BYTES:
                raise ValueError(f"it is over {MAX_STORAGE_BYTES >> 20} MiB")
            return pick(orjson.loads(path.read_text("utf-8-sig")))
        except (OSError, ValueError, LookupError, TypeError) as error:
            cause = getattr(error, "strerror", error)
            raise BadSetting(f"Cannot read {path}: {cause}.", "Nothing was imported.") from None

    def records(self, name: str, key: str = "items") -> list[dict[str, Any]]:
        return list((self.stored(name) or {}).get(key, ()))
