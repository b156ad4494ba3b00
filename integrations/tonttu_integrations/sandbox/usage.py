"""What a job uses in all. The kernel's own limits hold for one process, or one file."""

import contextlib
import os
import re
from collections import defaultdict
from pathlib import Path

_BLOCK = 4096
_STATUS = re.compile(rb"^(PPid|RssAnon|RssShmem):\s+(\d+)", re.MULTILINE)


def memory_bytes(root: int) -> int:
    """Of a process and all below it."""
    children, kilobytes = defaultdict(list), {}
    for status in Path("/proc").iterdir():
        if status.name.isdigit():
            with contextlib.suppress(OSError, KeyError):  # it has ended
                found = {k: int(v) for k, v in _STATUS.findall((status / "status").read_bytes())}
                children[found.pop(b"PPid")].append(int(status.name))
                kilobytes[int(status.name)] = sum(found.values())
    family = [root]
    for pid in family:
        family += children.pop(pid, [])
    return sum(kilobytes.get(pid, 0) for pid in family) << 10


def is_over(folder: Path, limit: int) -> bool:
    """An empty file counts as a block, and a folder that cannot be measured as too large."""
    waiting, total = [str(folder)], 0
    while waiting:
        try:
            with os.scandir(waiting.pop()) as entries:
                for entry in entries:
                    with contextlib.suppress(FileNotFoundError):
                        total += max(entry.stat(follow_symlinks=False).st_blocks * 512, _BLOCK)
                    if total > limit:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            return True
    return False
