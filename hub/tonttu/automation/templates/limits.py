"""Stops a template that would take too long or make too much, before it does.

Loops and calls look at the time. Whatever makes text or a list pays for its size, and the few
operations that could make gigabytes in a single step are weighed beforehand.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import wraps
from typing import Any

from tonttu.automation.templates.rendering import Rendering, Runaway, current

MAX_LENGTH = 1_000_000
"""Of any one text or list."""
MAX_BITS = 16_384

_SEQUENCES = (str, bytes, list, tuple)
_CONTAINERS = (list, tuple, dict, set)
_ITEM_BYTES = 8
_PERCENT_WIDTH = re.compile(r"%(?:\([^()]*\))?[-#+ ]*([\d*]*)\.?([\d*]*)")


def check_length(length: float) -> None:
    if length > MAX_LENGTH:
        raise Runaway(f"The template would make a text or list of over {MAX_LENGTH:,} items.")


def check_bits(bits: float) -> None:
    if bits > MAX_BITS:
        raise Runaway(f"The template would make a number of over {MAX_BITS:,} bits.")


def check_widths(spec: str) -> None:
    """The numbers in a format are lengths."""
    check_length(sum(map(float, re.findall(r"\d+", spec))))


def pay(rendering: Rendering, value: Any, times: int = 1) -> None:
    """Pay for a value as if it were spelt out, so a list that holds another twice pays twice."""
    waiting: list[Any] = [(value,)]
    while waiting:
        container = waiting.pop()
        size = _ITEM_BYTES * len(container)
        for item in (*container, *container.values()) if isinstance(container, dict) else container:
            if isinstance(item, (str, bytes)):
                size += len(item)
            elif isinstance(item, _CONTAINERS):
                waiting.append(item)
            elif isinstance(item, range):
                size += _ITEM_BYTES * len(item)
        rendering.spend(size * times)
        rendering.tick()


def made(value: Any) -> Any:
    """Pay for a new value, and hand it on."""
    if isinstance(value, (str, bytes)):
        check_length(len(value))
        current.get().spend(len(value))
    elif isinstance(value, _CONTAINERS):
        pay(current.get(), value)
    elif isinstance(value, int):
        check_bits(value.bit_length())
    return value


def ticking(items: Iterable[Any]) -> Iterator[Any]:
    tick = current.get().tick
    for item in items:
        tick()
        yield item


def joined(parts: Iterable[Any], between: str = "") -> str:
    texts = [str(part) for part in parts]
    check_length(sum(map(len, texts)) + len(between) * len(texts))
    return between.join(texts)


def add(left: Any, right: Any) -> Any:
    if isinstance(left, _SEQUENCES) and isinstance(right, _SEQUENCES):
        check_length(len(left) + len(right))
        # Paying for the longer as well would make building a list item by item quadratic.
        pay(current.get(), min(left, right, key=len))
    return left + right


def multiply(left: Any, right: Any) -> Any:
    for one, times in ((left, right), (right, left)):
        if isinstance(times, int) and isinstance(one, _SEQUENCES):
            check_length(len(one) * times)
            pay(current.get(), one, max(times, 0))
    if isinstance(left, int) and isinstance(right, int):
        check_bits(left.bit_length() + right.bit_length())
    return left * right


def power(base: Any, exponent: Any) -> Any:
    if isinstance(base, int) and isinstance(exponent, int):
        check_bits((abs(base).bit_length() - 1) * max(exponent, 0))
    return base**exponent


def modulo(left: Any, right: Any) -> Any:
    if not isinstance(left, str | bytes):
        return left % right
    _before_percent(left, *(right if isinstance(right, tuple) else (right,)))
    return made(left % right)


def _before_percent(text: Any, /, *args: Any, **kwargs: Any) -> None:
    widths = [width for pair in _PERCENT_WIDTH.findall(str(text)) for width in pair]
    check_widths(" ".join(widths))
    if "*" in widths:
        _before_padding(*args)
    if "%(" in str(text):  # a named value can be used any number of times
        pay(current.get(), (args, kwargs), len(widths) // 2)


def _before_padding(*args: Any, **kwargs: Any) -> None:
    check_length(sum(abs(one) for one in (*args, *kwargs.values()) if isinstance(one, int)))


def _before_indent(text: Any, width: Any = 4, *_: Any, **__: Any) -> None:
    check_length((str(text).count("\n") + 1) * (width if isinstance(width, int) else len(width)))


def _before_replace(text: Any, old: Any, new: Any, *_: Any, **__: Any) -> None:
    if not isinstance(text, bytes):
        text, old, new = str(text), str(old), str(new)
    check_length(text.count(old) * (len(new) - len(old)))


def _before_wrapping(
    text: Any, width: int = 79, _: Any = True, wrapstring: str | None = None, *__: Any, **___: Any
) -> None:
    # Breaking a long word copies the rest of it for every line.
    lines = len(text) // max(width, 1) + 1
    current.get().spend(lines * (len(wrapstring or "") + len(text) // 64))


def _before_translate(text: Any, table: Any) -> None:
    parts = table.values() if isinstance(table, Mapping) else table or ()
    check_length(len(text) * max((len(one) for one in parts if isinstance(one, str)), default=0))


def _before_tojson(value: Any, indent: Any = None) -> None:
    pay(current.get(), value, max(1, len(indent) if isinstance(indent, str) else indent or 1))


def _sized(_: Any, *args: Any, **kwargs: Any) -> None:
    _before_padding(*args, **kwargs)


BEFORE_METHOD: Mapping[str, Callable[..., None]] = {
    **dict.fromkeys(("center", "ljust", "rjust", "zfill", "to_bytes"), _sized),
    "expandtabs": lambda text, tabsize=8: check_length(len(text) * tabsize),
    "join": lambda between, items: check_length(
        sum(len(between) + len(item) for item in ticking(items))
    ),
    "replace": _before_replace,
    "translate": _before_translate,
}
BEFORE_FILTER: Mapping[str, Callable[..., None]] = {
    **dict.fromkeys(("center", "batch", "slice"), _sized),
    "format": _before_percent,
    "indent": _before_indent,
    "replace": _before_replace,
    "tojson": _before_tojson,
    "wordwrap": _before_wrapping,
}


def guarded(function: Callable[..., Any], before: Callable[..., None] | None) -> Callable[..., Any]:
    """A filter or test that keeps to the limits."""
    skip = hasattr(function, "jinja_pass_arg")  # its first argument is Jinja's own

    @wraps(function)
    def guard(*args: Any, **kwargs: Any) -> Any:
        current.get().tick()
        if before:
            before(*args[skip:], **kwargs)
        result = function(*args, **kwargs)
        return result if result is args[skip] else made(result)

    return guard
