"""What the domains share: attributes declared in tables, and actions that check before they ask."""

import inspect
from collections.abc import Callable, Collection, Mapping
from typing import Any, ClassVar

import voluptuous as vol

from tonttu.config import values
from tonttu.kernel.actions import Action, Call, Risk, entity_action
from tonttu.kernel.entity import Entity
from tonttu.kernel.errors import InvalidCall
from tonttu.kernel.names import did_you_mean

Data = dict[str, Any]
Check = Callable[[Any, Data], object]
"""Looks at a call's data for one entity. It raises `InvalidCall`, or amends the data in place."""

ALWAYS = 0
IF_SET = -1

PERCENT = values.integer(0, 100)
PATTERN_SECONDS = 0.1

ENTRANCES = ("door", "garage", "gate")
"""The device classes of what lets people in."""


class Declared(Entity):
    """An entity whose attributes are its fields of the same names.

    The tables say when each shows: `ALWAYS`, `IF_SET`, or with one of the given features.
    """

    FIXED: ClassVar[Mapping[str, int]] = {}
    CHANGING: ClassVar[Mapping[str, int]] = {}

    def supports(self, features: int) -> bool:
        """Whether it has any of them."""
        return bool(int(self.features or 0) & int(features))

    def capabilities(self) -> Data:
        return self._read(self.FIXED)

    def attributes(self) -> Data:
        return self._read(self.CHANGING)

    def _read(self, table: Mapping[str, int]) -> Data:
        shown = {}
        for name, when in table.items():
            value = getattr(self, name)
            if value is not None if when == IF_SET else when == ALWAYS or self.supports(when):
                shown[name] = value
        return shown


class Adjustable(Entity):
    """Something that devices use both for ordinary control and for their own settings."""

    def risk(self, action: str, declared: Risk) -> Risk:
        # A child lock, a calibration and a factory reset all come as `config` entities.
        # Nothing tells which way a relay or a button moves the door that it is wired to.
        guarded = self.category == "config" or shown_class(self) in ENTRANCES
        return Risk.DANGEROUS if guarded and action.startswith(f"{self.domain}.") else declared


def shown_class(entity: Entity) -> str | None:
    """The device class, which the user may have changed under `customize`."""
    return entity._fixed.get("device_class")


async def tell(entity: Entity, method: str, /, **data: Any) -> Any:
    """Call one of the methods that a subclass supplies, be it plain or `async`."""
    bound = getattr(entity, method, None)
    if bound is None:
        raise InvalidCall(f"{entity.entity_id} does not support {entity.domain}.{method}.")
    result = bound(**data)
    return await result if inspect.isawaitable(result) else result


def command(
    name: str,
    description: str,
    fields: Mapping[Any, Any] | Callable[[Any], Any] | None = None,
    *,
    features: int = 0,
    risk: Risk | Callable[[Call], Risk] = Risk.WRITE,
    check: Check | None = None,
    run: Callable[..., Any] | None = None,
    **options: Any,
) -> Action:
    """An action that ends in the entity's method of the same name, or in `run(entity, **data)`."""
    verb = name.partition(".")[2]

    def method(entity: Entity, call: Call) -> Any:
        data = dict(call.data)
        if check:
            check(entity, data)
        return run(entity, **data) if run else tell(entity, verb, **data)

    return entity_action(
        name, fields, risk, description, method=method, features=int(features), **options
    )


def choice(name: str, description: str, field: str, choices: str, features: int = 0) -> Action:
    """An action whose one field takes an item of the entity's list named `choices`."""

    def check(entity: Entity, data: Data) -> None:
        check_choice(entity, field, data[field], getattr(entity, choices))

    fields = {vol.Required(field): values.state}
    return command(name, description, fields, features=features, check=check)


def check_choice(entity: Entity, field: str, value: Any, choices: Collection[Any] | None) -> None:
    if value not in (choices or ()):
        known = [str(one) for one in choices or ()]
        hint = did_you_mean(str(value), known) or f" It has: {', '.join(known) or 'none'}."
        noun = field.replace("_", " ")
        raise InvalidCall(f"{entity.entity_id} has no {noun} '{str(value)[:80]}'.{hint}")


def check_range(entity: Entity, field: str, value: float, low: float, high: float) -> None:
    if not low <= value <= high:
        raise InvalidCall(
            f"The {field} of {entity.entity_id} must be from {low:g} to {high:g}, not {value:g}."
        )


def check_feature(entity: Declared, feature: int, what: str) -> None:
    if not entity.supports(feature):
        raise InvalidCall(f"{entity.entity_id} does not support {what}.")


def needs_all(features: int, what: str) -> Check:
    """For an action that goes either way, where one of its features is not enough."""

    def check(entity: Declared, _: Data) -> None:
        if int(entity.features or 0) & features != features:
            raise InvalidCall(f"{entity.entity_id} does not support {what}.")

    return check


def clamped(validator: Callable[[Any], float], low: float, high: float) -> Callable[[Any], float]:
    """For fields that templates compute, where a value past the end means the end."""

    @values.described(**vars(validator)["json_schema"], minimum=low, maximum=high)
    def validate(value: Any) -> float:
        result = validator(value)
        return type(result)(min(max(result, low), high))

    return validate


TRANSITION = clamped(values.number(), 0, 6553)


def fits(pattern: str, text: str) -> bool:
    """Whether the text starts with the pattern. That comes from a device, so it gets a deadline."""
    import regex

    try:
        return regex.match(pattern, text, timeout=PATTERN_SECONDS) is not None
    except (regex.error, TimeoutError) as error:
        raise InvalidCall(f"The pattern '{pattern[:80]}' cannot be used: {error}.") from None
