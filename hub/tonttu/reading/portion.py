"""Cuts one portion from a text that comes in pieces, and reads no further than it must."""

import re
from collections.abc import Iterable
from typing import Any

from tonttu.reading.formats import Unreadable

LEAD_CHARACTERS = 200
"""How much is shown before the words that were looked for."""


def portion(pieces: Iterable[str], start: int, find: str, length: int) -> dict[str, Any]:
    """`start` and `next_start` count characters from the beginning of the whole text."""
    wanted = re.compile(r"\s+".join(map(re.escape, find.split())), re.IGNORECASE)
    lead = min(LEAD_CHARACTERS, length // 4)
    text, searched, begin = "", start, None
    for piece in pieces:
        # A broken font can give half of a surrogate pair, which JSON cannot carry.
        text += piece.encode(errors="replace").decode()
        if begin is None and len(text) > start:
            if found := wanted.search(text, searched):
                begin = max(start, found.start() - lead)
            searched = max(start, len(text) - 2 * len(find))
        if begin is not None and len(text) > begin + length:
            return {"next_start": begin + length, "text": text[begin : begin + length]}
    if not text.strip():
        raise Unreadable("It holds no text. It may be a scan, or a page that only a browser shows.")
    if start >= len(text):
        raise Unreadable(f"The text ends at {len(text)}.")
    if begin is None:
        raise Unreadable(f"'{find}' is not in the text{' from there on' if start else ''}.")
    return {"text": text[begin:]}
