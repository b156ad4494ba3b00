"""Adds the chosen pieces and files to Tonttu's folder. Nothing that is there is replaced."""

from collections.abc import Iterable
from functools import reduce
from pathlib import Path
from typing import Any

from tonttu.config import writer
from tonttu.config.configuration import MAIN_FILE, read_sections
from tonttu.config.nodes import Origin, plain
from tonttu.config.parser import Unreadable, read_bytes
from tonttu.ha_import.choosing import Piece
from tonttu.ha_import.report import Report
from tonttu.ha_import.source import Reference, rebuilt, value_of
from tonttu.kernel.names import first_free

_FOLDERS = {"blueprints": (".yaml", ".yml"), "custom_templates": (".jinja",)}


def copy_files(source: Path, folder: Path, report: Report) -> None:
    for name, suffixes in _FOLDERS.items():
        for file in sorted(one for one in (source / name).rglob("*") if one.suffix in suffixes):
            relative = file.relative_to(source)
            copy = folder / relative
            try:
                data = read_bytes(file, Origin(file, 1))
                if not copy.exists():
                    writer.write_file(copy, data)
                    report.copied[f"files under {name}/"] += 1
                elif read_bytes(copy, Origin(file, 1)) != data:
                    report.kept.append(str(relative))
            except Unreadable as error:
                report.leave(error.problem.origin, "", error.problem.message)


def write_pieces(pieces: Iterable[Piece], folder: Path, report: Report) -> None:
    secrets = _Secrets(folder)
    sections: dict[str, list[Any]] = {}
    for piece in pieces:
        sections.setdefault(piece.section, []).append(
            rebuilt(piece.node, piece.origin, secrets.tag)
        )
    if secrets.new:
        writer.add_secrets(folder, secrets.new).save()
        report.copied["secrets"] += len(secrets.new)
    present = read_sections(folder)
    for section, nodes in sections.items():
        joined = reduce(_joined, nodes)
        entries = writer.dump(joined)
        if not joined:
            writer.add_to_file(folder / MAIN_FILE, f"{section}:\n").save()
        elif section in present or section == "tonttu":
            writer.add_to_section(folder, section, entries).save()
        else:
            name = first_free(section, lambda one: (folder / f"{one}.yaml").exists())
            edit = writer.add_to_file(folder / MAIN_FILE, f"{section}: !include {name}.yaml\n")
            writer.write_file(folder / f"{name}.yaml", entries.encode())
            edit.save()
        report.copied[f"under {section}:"] += sum(map(bool, nodes)) or 1


class _Secrets:
    """Only those that the copies use. One whose name is taken gets another."""

    def __init__(self, folder: Path) -> None:
        self.new: dict[str, Any] = {}
        self._known = writer.read_secrets(folder)

    def tag(self, node: Any) -> Any:
        if not isinstance(node, Reference):
            return node
        name = node.argument
        if node.tag == "!secret":
            value = rebuilt(node.value, Origin(Path(), 1), value_of)
            name = first_free(name, lambda one: self._known.get(one, plain(value)) != plain(value))
            if name not in self._known:
                self._known[name], self.new[name] = plain(value), value
        return writer.Tagged(node.tag, name)


def _joined(first: Any, second: Any) -> Any:
    if isinstance(first, list):
        first.extend(second)
    else:
        for key, value in second.items():
            first[key] = _joined(first[key], value) if key in first else value
    return first
