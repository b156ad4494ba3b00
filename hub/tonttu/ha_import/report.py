"""What the user is told at the end."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from tonttu.config.nodes import Origin
from tonttu.config.writer import dump
from tonttu.ha_import.source import STORAGE


@dataclass(slots=True)
class Report:
    source: Path
    copied: Counter[str] = field(default_factory=Counter)
    kept: list[str] = field(default_factory=list)
    """Where Tonttu's folder already says something else."""
    left: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    bridge: dict[str, list[str]] = field(default_factory=dict)
    """What the copies use that stays with Home Assistant, as settings for `ha_bridge`."""

    def leave(self, origin: Origin, what: str, why: str) -> None:
        file = origin.file
        where = str(file.relative_to(self.source) if file.is_relative_to(self.source) else file)
        if file.parent.name != STORAGE:
            where += f":{origin.line}"
        self.left.append(f"{where}: {what}: {why}" if what else f"{where}: {why}")

    def __str__(self) -> str:
        counts = [f"{count:4} {what}" for what, count in sorted(self.copied.items())]
        blocks = [
            *([] if counts else ["There was nothing new to copy."]),
            *_block("Copied:", counts),
            *_block("Yours was kept:", self.kept),
            *_block("Not copied:", self.left),
            *_block("To look at:", self.notes),
        ]
        if self.bridge:
            settings = {"url": "http://homeassistant.local:8123", "token": "TOKEN", **self.bridge}
            heading = "The copies use things that stay with Home Assistant. To reach them, add:"
            blocks += _block(heading, dump({"ha_bridge": settings}).splitlines())
        return "\n\n".join(blocks)


def _block(heading: str, lines: list[str]) -> Iterator[str]:
    if lines:
        yield "\n  ".join((heading, *map(_printable, lines)))


def _printable(line: Iterable[str]) -> str:
    return "".join(one if one.isprintable() else " " for one in line)
