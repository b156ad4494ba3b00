"""Validators for what templates give, beside those in `values`."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any

import voluptuous as vol

from tonttu.automation.templates import native
from tonttu.config.validation import Validator
from tonttu.integration import values
from tonttu.kernel.states import MAX_STATE_LENGTH


def word(choices: Iterable[str], if_true: str | None = None, if_false: str = "") -> Validator:
    """One of the choices in any case. True and false may stand for two of them."""
    options = tuple(choices)

    def validate(result: Any) -> str:
        text = str(result).lower()
        if text in options or not if_true:
            return values.one_of(options)(text)
        return if_true if values.boolean(result) else if_false

    return validate


def texts(result: Any) -> list[str]:
    if isinstance(result, str):  # written out, with no template in it
        result = native(result)
    if not isinstance(result, list | tuple):
        raise vol.Invalid("expected a list")
    return [str(item) for item in result]


def period(result: Any) -> timedelta:
    """One with no template in it comes as it was written."""
    return values.positive_duration(native(result) if isinstance(result, str) else result)


def state_text(result: Any) -> str:
    if len(text := str(result)) > MAX_STATE_LENGTH:
        raise vol.Invalid(f"a state has at most {MAX_STATE_LENGTH} characters")
    return text


def numbers(*highest: float) -> Validator:
    """A colour's parts, as a list or as text with commas."""

    def validate(result: Any) -> tuple[float, ...]:
        parts = result.strip("()[]").split(",") if isinstance(result, str) else result
        if not isinstance(parts, list | tuple) or len(parts) != len(highest):
            raise vol.Invalid(f"expected a list of {len(highest)} numbers")
        return tuple(values.number(0, top)(part) for top, part in zip(highest, parts, strict=True))

    return validate
