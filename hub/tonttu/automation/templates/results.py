"""From rendered text to the value that Home Assistant takes it for."""

import ast
import re
from typing import Any

from tonttu.config.nodes import Rendered
from tonttu.kernel.codec import encode

_NUMBER = re.compile(r"[+-]?(?!0\d)(?:\d+(\.\d*)?|(\.\d+))", re.ASCII)
_WORDS = {"True": True, "False": False, "None": None}
_MAY_BE_LITERAL = re.compile(r"""[-+.\d\[({"'#\\]|True|False|None|set\b|[bBrRuU]{1,2}["']""")
_TRUE = frozenset(("1", "true", "yes", "on", "enable"))
_FALSE = frozenset(("0", "false", "no", "off", "disable"))
_KEEPING_TEXT = {
    kind: type(kind.__name__, (Rendered, kind), {}) for kind in (list, tuple, set, dict)
}


def native(text: str) -> Any:
    """A plain number, or a Python literal other than a string. `007` and `1e3` stay text.

    So does what JSON cannot hold, for one such attribute would keep every state from the clients.
    """
    if number := _NUMBER.fullmatch(text):
        if number.lastindex:
            return float(text)
        return int(text) if len(text) <= 20 and -(2**63) <= int(text) < 2**64 else text
    if text in _WORDS:
        return _WORDS[text]
    if not _MAY_BE_LITERAL.match(text):
        return text
    try:
        value = ast.literal_eval(text)
        encode(value)
    except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
        return text
    if kind := _KEEPING_TEXT.get(type(value)):
        value = kind(value)
        value.text = text
        return value
    return value if value is None or isinstance(value, bool | bytes) else text


def maybe_boolean(value: Any) -> bool | None:
    if isinstance(value, int | float):
        return value != 0
    word = value.strip().lower() if isinstance(value, str) else None
    return True if word in _TRUE else False if word in _FALSE else None


def as_boolean(result: Any) -> bool:
    """A result as template triggers and entities take it: `on`, `yes` and 1 are true as well."""
    return maybe_boolean(result) is True
