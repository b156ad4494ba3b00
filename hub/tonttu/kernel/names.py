"""Ids made from names, and suggestions for misspelt ones."""

import difflib
import re
import unicodedata
from collections.abc import Callable, Iterable

from slugify import slugify

MAX_ID_LENGTH = 255

_WORD = r"[a-z0-9]+(?:_+[a-z0-9]+)*"
_ENTITY_ID = re.compile(rf"{_WORD}\.{_WORD}")
_NOT_ALPHANUMERIC = re.compile(r"[^a-z0-9]+")
_SIMPLE = re.compile(r"[\w .-]*", re.ASCII)


def slug(name: str) -> str:
    """Lower case ASCII with underscores; Chinese becomes pinyin. Never empty."""
    if _SIMPLE.fullmatch(name):  # ten times quicker, and discovery makes thousands
        return _NOT_ALPHANUMERIC.sub("_", name.lower()).strip("_") or "unknown"
    return slugify(name, separator="_") or "unknown"


def is_entity_id(text: str) -> bool:
    return len(text) <= MAX_ID_LENGTH and _ENTITY_ID.fullmatch(text) is not None


def first_free(wanted: str, taken: Callable[[str], bool]) -> str:
    """`wanted`, or else the first of `wanted_2`, `wanted_3`... that is not taken."""
    candidate, number = wanted, 1
    while taken(candidate):
        number += 1
        candidate = f"{wanted}_{number}"
    return candidate


def did_you_mean(wrong: str, choices: Iterable[str]) -> str:
    """A sentence to append to a message, with its leading space, or nothing."""
    folded = {_fold(choice): choice for choice in choices}
    close = difflib.get_close_matches(_fold(wrong[:MAX_ID_LENGTH]), folded, n=1, cutoff=0.7)
    return f" Did you mean '{folded[close[0]]}'?" if close else ""


def _fold(name: str) -> str:
    """Without what capitals and a Chinese keyboard's wide letters make of it."""
    return unicodedata.normalize("NFKC", name).casefold()
