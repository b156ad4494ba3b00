"""Edits the user's YAML. New text is spliced in, so every other byte stays as it was typed.

Each result is read back before it is offered, and must mean just what it did plus the change.
Everything here blocks.
"""

import codecs
import contextlib
import os
import re
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from tonttu.config.configuration import MAIN_FILE
from tonttu.config.files import SECRETS, Files
from tonttu.config.nodes import Bare, Broken, Map, Origin, Seq, plain
from tonttu.config.parser import Parsed, Unreadable, parse, read_bytes
from tonttu.config.sections import gather
from tonttu.kernel.errors import BadSetting, StorageError

_LINE = re.compile(r"[^\r\n\x85\u2028\u2029]*(?:\r\n|[\r\n\x85\u2028\u2029])")
_Keys = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Tagged:
    """Such as `!secret key`, unresolved."""

    tag: str
    argument: str


@dataclass(frozen=True, slots=True)
class Edit:
    """A file's new content. Prepare all the edits of one change before saving any."""

    path: Path
    before: bytes
    after: bytes

    def save(self) -> None:
        if _read(self.path) != self.before:
            raise BadSetting(f"{self.path} was changed meanwhile.", "Try again.")
        write_file(self.path, self.after)


def dump(value: Any) -> str:
    """YAML in which text, whatever it holds, is read back as that text."""
    return yaml.dump(value, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=10_000)


def load(text: str, path: Path) -> Any:
    """The data in `text`, with tags left as `Tagged`. Raises `Unreadable`."""
    return parse(text.encode(), path, lambda tag, word, _: Parsed(Tagged(tag, word.strip()))).node


def add_to_section(config_dir: Path, section: str, entries: str) -> Edit:
    """Add `entries`, the YAML of keys or of list items, in the file where the section lives.

    Where lines cannot be added, as to `{a: 1}` or to an included folder, they go under a second
    key in the main file, such as `wled 2:`, which is more of the same section.
    """
    main, files = config_dir / MAIN_FILE, Files(config_dir)
    root = files.load(main)
    parts = gather(root, Origin(main, 1), files.report).get(section, [])
    for node in (root, *(part.node for part in parts)):
        if isinstance(node, Broken):
            raise BadSetting(str(node.problem), "Nothing was written.")
    for part in parts:
        file = _File(part.origin.file)
        for keys, key, value in _entries(file.root):
            found = key.value == part.id and key.start_mark.line + 1 == part.origin.line
            if found and (edit := file.extend(entries, keys, key, value)):
                return edit
    names = (section, *(f"{section} {number}" for number in range(2, len(parts) + 2)))
    name = next(one for one in names if one not in {part.id for part in parts})
    return add_to_file(main, f"{name}:\n{_indented(entries, 2)}")


def put_under(origin: Origin, name: str, value: Any, replace: bool) -> Edit:
    """Replace the value of the key `name` at `origin`, or else add the entries of `value` to it."""
    file = _File(origin.file)
    for keys, key, node in _entries(file.root):
        if key.value == name and key.start_mark.line + 1 == origin.line:
            if replace:
                edit = file.replace(value, keys, key, node)
            else:
                edit = file.extend(dump(value), keys, key, node) or file.widen(value, keys, node)
            if edit:
                return edit
    raise BadSetting(
        f"'{name}' at {origin} cannot be changed this way without changing more.",
        "Name one plain value or list within it, or edit the file yourself.",
    )


def add_secrets(config_dir: Path, secrets: dict[str, Any]) -> Edit:
    return add_to_file(config_dir / SECRETS, dump(secrets))


def read_secrets(config_dir: Path) -> dict[str, Any]:
    data = _File(config_dir / SECRETS).data
    return data if isinstance(data, dict) else {}


def write_file(path: Path, data: bytes) -> None:
    """All or nothing, and synced. A link stays a link, and a new file is its owner's alone."""
    real = Path(os.path.realpath(path))
    try:
        if real.exists() and not os.access(real, os.W_OK):
            raise StorageError(f"Cannot write to {path}: it is read-only.")
        real.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".", dir=real.parent) as scratch:
            draft = Path(scratch, real.name)
            draft.touch(0o600)
            with draft.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            with contextlib.suppress(FileNotFoundError, PermissionError):
                old = real.stat()
                draft.chmod(old.st_mode)
                os.chown(draft, old.st_uid, old.st_gid)
            draft.replace(real)
        folder = os.open(real.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
    except OSError as error:
        raise StorageError(f"Cannot write to {path}: {error.strerror}.") from None


def add_to_file(path: Path, entries: str) -> Edit:
    file = _File(path)
    if edit := file.extend(entries, (), None, file.root):
        return edit
    raise BadSetting(
        f"Nothing can be added to {path} without changing what it says.",
        "Write it with one key a line, and end it with a line break.",
    )


def _read(path: Path) -> bytes:
    try:
        return read_bytes(path, Origin(path, 1)) if path.exists() else b""
    except Unreadable as error:
        raise BadSetting(str(error), "Nothing was written.") from None


class _File:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._bytes = _read(path)
        try:
            text = self._bytes.decode("utf-8-sig")
            self.data = plain(load(text, path))
        except UnicodeDecodeError:
            raise BadSetting(f"{path} is not UTF-8 text.", "Save it as UTF-8.") from None
        except Unreadable as error:
            raise BadSetting(str(error), "Nothing was written.") from None
        ending = re.search(r"\r\n|\r|\n", text)
        self._ending = ending[0] if ending else "\n"
        if text and not text.endswith(("\r", "\n")):
            text += self._ending
        self._lines: list[str] = _LINE.findall(text)
        self.root: Any = next(iter(yaml.compose_all(text, yaml.CSafeLoader)), None)

    def extend(self, entries: str, keys: _Keys, key: Any, node: Any) -> Edit | None:
        """Add to `node`, which stands under `key` at the path `keys`. None if that would harm."""
        if node is not None and node.tag == "!include":
            included = _File(self._path.parent / node.value.strip())
            return included.extend(entries, (), None, included.root)
        lines = list(self._lines)
        if node is None or (key is None and node.value == ""):
            at, column = len(lines), 0
        elif not node.value or node.tag.endswith(":null"):
            start, end = node.start_mark, node.end_mark
            line = lines[start.line]
            lines[start.line] = line[: start.column].rstrip(" ") + line[end.column :]
            at = start.line + bool(lines[start.line].strip())
            if at == start.line:
                del lines[at]
            column = key.start_mark.column + 2 if key else 0
        else:
            at, column = node.end_mark.line, node.start_mark.column
            while at and _belongs_to_what_follows(lines[at - 1], column):
                at -= 1
        lines.insert(at, _indented(entries, column).replace("\n", self._ending))
        return self._verified("".join(lines), keys, entries)

    def replace(self, value: Any, keys: _Keys, key: Any, node: Any) -> Edit | None:
        """Only a plain value, or a list of them: more could hide a secret or a comment."""
        leaves = node.value if isinstance(node, yaml.SequenceNode) else [node]
        if not all(isinstance(one, yaml.ScalarNode) and one.tag[0] != "!" for one in leaves):
            return None
        text, start = "".join(self._lines), self._offset(key.end_mark)
        last = node if getattr(node, "flow_style", True) else leaves[-1]
        end = len(text[: self._offset(last.end_mark)].rstrip())
        if last is not node and "#" in text[start:end]:
            return None
        text = f"{text[:start]}: {_in_one_line([value])}{text[end:]}"
        return self._verified(text, keys, dump(value), replace=True)

    def widen(self, entries: Any, keys: _Keys, node: Any) -> Edit | None:
        """Add to a mapping that is written as `{a: 1}`."""
        if not (isinstance(node, yaml.MappingNode) and node.flow_style and node.value):
            return None
        text, at = "".join(self._lines), self._offset(node.value[-1][1].end_mark)
        text = f"{text[:at]}, {_in_one_line(entries)}{text[at:]}"
        return self._verified(text, keys, dump(entries))

    def _offset(self, mark: Any) -> int:
        return sum(map(len, self._lines[: mark.line])) + int(mark.column)

    def _verified(self, text: str, keys: _Keys, new: str, replace: bool = False) -> Edit | None:
        with contextlib.suppress(Unreadable, ValueError):
            wanted = _joined(self.data, keys, plain(load(new, self._path)), replace)
            if plain(load(text, self._path)) == wanted:
                mark = codecs.BOM_UTF8 if self._bytes.startswith(codecs.BOM_UTF8) else b""
                return Edit(self._path, self._bytes, mark + text.encode())
        return None


def _in_one_line(collection: Any) -> str:
    """What stands between its brackets."""
    options: dict[str, Any] = {"allow_unicode": True, "sort_keys": False, "width": 10_000}
    text: str = yaml.dump(collection, Dumper=_Dumper, default_flow_style=True, **options)
    return text.strip()[1:-1]


def _entries(node: Any, keys: _Keys = ()) -> Iterator[tuple[_Keys, Any, Any]]:
    if isinstance(node, yaml.MappingNode):
        for key, value in node.value:
            yield (*keys, key.value), key, value
            yield from _entries(value, (*keys, key.value))


def _belongs_to_what_follows(line: str, column: int) -> bool:
    return not line.strip() or line[:column].lstrip().startswith("#")


def _indented(text: str, column: int) -> str:
    return re.sub(r"(?m)^(?=.)", " " * column, text)


def _joined(old: Any, keys: _Keys, new: Any, replace: bool) -> Any:
    if keys and isinstance(old, dict) and keys[0] in old:
        return {**old, keys[0]: _joined(old[keys[0]], keys[1:], new, replace)}
    if not keys:
        if replace or old in (None, [], {}):
            return new
        if isinstance(old, list) and isinstance(new, list):
            return old + new
        if isinstance(old, dict) and isinstance(new, dict) and old.keys().isdisjoint(new):
            return old | new
    raise ValueError("these cannot be joined")


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)

    def choose_scalar_style(self) -> Any:
        event: Any = self.event
        if event.tag == "!secret" and event.value.isidentifier():
            return ""  # by itself PyYAML quotes whatever has a tag
        return super().choose_scalar_style()

    def represent_data(self, data: Any) -> Any:
        if isinstance(data, Tagged):
            return self.represent_scalar(data.tag, data.argument)
        if isinstance(data, Bare):  # unquoted again, so that it keeps both its meanings
            return self.represent_scalar(super().represent_data(data.meaning).tag, str(data))
        if isinstance(data, str):
            return self.represent_scalar("tag:yaml.org,2002:str", str(data), _style(data))
        if isinstance(data, Map | Seq):
            data = dict(data) if isinstance(data, Map) else list(data)
        return super().represent_data(data)


def _style(text: str) -> str | None:
    if text.isprintable():
        return None
    is_paragraph = text.replace("\n", "").isprintable() and text.strip("\n ") == text.removesuffix(
        "\n"
    )
    return "|" if is_paragraph and text.strip() else '"'
