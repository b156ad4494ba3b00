"""One setting as it is written, in whichever file or package that is. Everything here blocks."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tonttu.config.configuration import MAIN_FILE
from tonttu.config.files import Files
from tonttu.config.nodes import Broken, Map, Origin
from tonttu.config.parser import Parsed
from tonttu.config.sections import Item, gather
from tonttu.config.writer import Edit, add_to_section, dump, put_under
from tonttu.kernel.errors import BadSetting
from tonttu.kernel.spans import REDACTED


class _Unrevealing(Files):
    def _reveal(self, value: Any, file: Parsed) -> Parsed:
        return Parsed(REDACTED)

    def _variable(self, argument: str, origin: Origin) -> Parsed:
        return Parsed(REDACTED)


@dataclass(frozen=True, slots=True)
class Setting:
    config_dir: Path
    keys: tuple[str, ...]
    value: Any
    """With no value of a `!secret` or an `!env_var` in it."""
    found: int = 0
    """How many of the keys are written."""
    last: Item | None = None
    """The last of those."""

    @property
    def exists(self) -> bool:
        return self.found == len(self.keys)

    def edit(self, value: Any) -> Edit:
        for key in reversed(self.keys[max(self.found, 1) :]):
            value = {key: value}
        if self.last is None:
            return add_to_section(
                self.config_dir, self.keys[0], "" if value is None else dump(value)
            )
        return put_under(self.last.origin, str(self.last.id), value, replace=self.exists)


def as_written(config_dir: Path, keys: tuple[str, ...]) -> Setting:
    """With no keys, the value is the names of the sections."""
    main, files = config_dir / MAIN_FILE, _Unrevealing(config_dir)
    if isinstance(root := files.load(main), Broken):
        raise BadSetting(f"{root.problem.origin} cannot be read.", "Run 'tonttu check'.")
    sections = gather(root, Origin(main, 1), files.report)
    if not keys:
        return Setting(config_dir, keys, sorted(sections))
    reached = [_descend(part, keys) for part in sections.get(keys[0], ())]
    if not reached:
        return Setting(config_dir, keys, None)
    found, last = max(reached, key=lambda one: one[0])
    value = last.node
    for depth, other in reached:  # a section may be spread over packages
        if depth == found and other is not last and isinstance(other.node, dict | list):
            if isinstance(value, dict) and isinstance(other.node, dict):
                value = value | other.node
            elif isinstance(value, list) and isinstance(other.node, list):
                value = value + other.node
    return Setting(config_dir, keys, value if found == len(keys) else None, found, last)


def _descend(item: Item, keys: tuple[str, ...]) -> tuple[int, Item]:
    found = 1
    while found < len(keys) and isinstance(item.node, Map) and (key := keys[found]) in item.node:
        item, found = Item(item.node[key], item.node.origins[key], key), found + 1
    return found, item
