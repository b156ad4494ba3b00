"""Fitting things into a prompt, with no tokeniser: each model has its own."""

from collections.abc import Iterable
from typing import TypeVar

from tonttu.kernel.codec import encode

T = TypeVar("T")


def tokens(value: object) -> int:
    """Three bytes to a token is about right for JSON and Chinese, and too many for prose."""
    return len(encode(value)) // 3


def within(items: Iterable[T], budget: int) -> list[T]:
    """The first items, for as long as they fit."""
    kept = []
    for item in items:
        budget -= tokens(item)
        if budget < 0:
            break
        kept.append(item)
    return kept
