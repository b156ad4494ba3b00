"""The settings of a platform, declared once for both YAML and discovery."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import voluptuous as vol

from tonttu.integration import Fields, values

Validator = Callable[[Any], Any]


@dataclass(frozen=True, slots=True)
class Option:
    validate: Validator
    default: Any = None
    required: bool = False


def required(validate: Validator) -> Option:
    return Option(validate, required=True)


@values.described(type="array", items={"type": "string"})
def strings(value: Any) -> list[str]:
    return [values.string(one) for one in values.as_list(value)]


def some_of(choices: Iterable[str]) -> Validator:
    validate = values.one_of(choices)
    return lambda value: [validate(one) for one in values.as_list(value)]


def any_case_of(choices: Iterable[str]) -> Validator:
    validate = values.one_of(choices)
    return values.or_none(lambda value: validate(values.string(value).lower()))


COUNT = values.integer(0)


class Config(dict[str, Any]):
    """Only what was given. Any other key reads as its default, or as None."""

    __slots__ = ()
    defaults: ClassVar[Mapping[str, Any]] = {}

    def __missing__(self, key: str) -> Any:
        return self.defaults.get(key)


def _as_option(declared: Any) -> Option:
    if isinstance(declared, Option):
        return declared
    if callable(declared):
        return Option(declared)
    return Option(values.boolean if isinstance(declared, bool) else values.string, declared)


class Options:
    """Each key is declared by an `Option`, a validator, or a default that is text or a boolean."""

    def __init__(
        self, declared: Mapping[str, Any], check: Callable[[Config], object] | None = None
    ) -> None:
        options = {key: _as_option(one) for key, one in declared.items()}
        self._validators = {key: one.validate for key, one in options.items()}
        self._required = [key for key, one in options.items() if one.required]
        self._check = check
        defaults = {key: one.default for key, one in options.items()}
        self._config = type("Config", (Config,), {"__slots__": (), "defaults": defaults})

    def announced(self, payload: Any) -> Config:
        """Unknown keys are left out. Voluptuous would take most of the time of a discovery."""
        if not isinstance(payload, dict):
            raise vol.Invalid("expected keys with values")
        config: Config = self._config()
        for key, value in payload.items():
            if validate := self._validators.get(key):
                try:
                    config[key] = validate(value)
                except vol.Invalid as error:
                    error.prepend([key])
                    raise
        return self._checked(config)

    def written(self, node: Any) -> Config:
        """An unknown key is a mistake."""
        return self._checked(self._config(self._fields(node)))

    @cached_property
    def _fields(self) -> Fields:
        return Fields(self._validators)

    def _checked(self, config: Config) -> Config:
        for key in self._required:
            if key not in config:
                raise vol.Invalid("required key not provided", [key])
        if self._check:
            self._check(config)
        return config


def needs(config: Config, key: str, other: str) -> None:
    if key in config and other not in config:
        raise vol.Invalid(f"needs '{other}' beside it", [key])


def together(config: Config, key: str, other: str) -> None:
    needs(config, key, other)
    needs(config, other, key)


def apart(config: Config, key: str, *others: str) -> None:
    for other in others:
        if key in config and other in config:
            raise vol.Invalid(f"cannot stand beside '{other}'", [key])


def ordered(config: Config, low: str, high: str, may_equal: bool = False) -> None:
    if config[low] > config[high] or (config[low] == config[high] and not may_equal):
        raise vol.Invalid(f"must be above '{low}'", [high])
