"""The `default` that many functions give instead of failing on bad input."""

from typing import Any

from tonttu.automation.templates.rendering import TemplateError

NO_DEFAULT: Any = object()
BAD_INPUT = (ValueError, TypeError, ArithmeticError, OSError)


def fall_back(function: str, value: Any, default: Any) -> Any:
    if default is NO_DEFAULT:
        got = repr(value)[:80]
        raise TemplateError(f"{function} got invalid input {got}, and no default was given.")
    return default
