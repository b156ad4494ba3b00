"""Runs in the sandbox, on the system's Python, so no path or link leads anywhere else."""

from __future__ import annotations

import json
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

PAGE_CHARACTERS = 3000
PAGE_ENTRIES = 50
MAX_TEXT_BYTES = 8 << 20


class Refusal(Exception):
    pass


def _text_of(path: Path, encoding: str) -> str:
    if path.stat().st_size > MAX_TEXT_BYTES:
        raise Refusal(f"it is over {MAX_TEXT_BYTES >> 20} MB")
    if not path.is_file():
        raise Refusal("it is not a file")
    return path.read_bytes().decode(encoding)


def _entry(path: Path) -> str:
    if path.is_dir():
        return f"{path.name}/"
    return f"{path.name} ({path.lstat().st_size} bytes)"


def _next(end: int, total: int) -> dict[str, int]:
    return {"next_offset": end} if end < total else {}


def list_(path: Path, offset: int) -> dict[str, Any]:
    found, end = sorted(path.iterdir()), offset + PAGE_ENTRIES
    return {**_next(end, len(found)), "entries": [_entry(one) for one in found[offset:end]]}


def read(path: Path, offset: int) -> dict[str, Any]:
    text, end = _text_of(path, "utf-8-sig"), offset + PAGE_CHARACTERS
    return {**_next(end, len(text)), "text": text[offset:end]}


def write(path: Path, text: str, append: bool = False) -> dict[str, Any]:
    """All or nothing, so a full disk does not cost the old text."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=path.parent) as scratch:
        draft = Path(scratch, path.name)
        if path.exists():
            shutil.copy(path, draft)
        with draft.open("ab" if append else "wb") as file:
            file.write(text.encode())
        draft.replace(path)
    return {"bytes": path.stat().st_size}


def edit(path: Path, old: str, new: str) -> dict[str, Any]:
    text = _text_of(path, "utf-8")
    if "\r\n" in text:
        old, new = (one.replace("\r\n", "\n").replace("\n", "\r\n") for one in (old, new))
    if text.count(old) != 1:
        raise Refusal(f"the old text is there {text.count(old)} times, and must be there once")
    return write(path, text.replace(old, new))


def delete(path: Path, recursive: bool) -> dict[str, Any]:
    if path.is_symlink() or not path.is_dir():
        path.unlink()
    elif path.resolve().is_mount():
        raise Refusal("only what is in it can be deleted")
    elif recursive:
        shutil.rmtree(path)
    else:
        path.rmdir()
    return {}


def main() -> None:
    verbs: dict[str, Any] = {"list": list_, "read": read, "write": write}
    verbs.update(edit=edit, delete=delete)
    request = json.loads(Path(sys.argv[2]).read_bytes())
    try:
        result = verbs[sys.argv[1]](Path(request.pop("path")), **request)
    except UnicodeDecodeError:
        sys.exit("it is not UTF-8 text")
    except (Refusal, OSError, ValueError, RuntimeError) as error:
        sys.exit(getattr(error, "strerror", None) or str(error))
    # A file's name need not be UTF-8.
    sys.stdout.buffer.write(json.dumps(result, ensure_ascii=False).encode(errors="replace"))


if __name__ == "__main__":
    main()
