"""Lists, mappings, and functions as values."""

import operator
import random
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import jinja2
from jinja2.filters import make_attrgetter, sync_do_sum
from jinja2.runtime import Macro

from tonttu.automation.templates.library.defaults import NO_DEFAULT
from tonttu.automation.templates.limits import joined, ticking


def _is_collection(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


def _expect(kind: str, fits: bool, value: Any) -> Any:
    if not fits:
        raise TypeError(f"expected a {kind}, got {type(value).__name__}")
    return value


def _listed(value: Any) -> Any:
    return _expect("list", _is_collection(value), value)


def _mapping(value: Any) -> Any:
    return _expect("dictionary", isinstance(value, dict), value)


def _flat(items: Iterable[Any], levels: float) -> Iterator[Any]:
    for item in ticking(items):
        if levels >= 1 and _is_collection(item):
            yield from _flat(item, levels - 1)
        else:
            yield item


def flatten(value: Any, levels: int | None = None) -> list[Any]:
    return list(_flat(_listed(value), float("inf") if levels is None else levels))


def shuffle(first: Any, *rest: Any, seed: Any = None) -> list[Any]:
    """Several values, or a list that a seed may follow."""
    if rest and not _is_collection(first):
        items = [first, *rest]
    else:
        items, seed = list(_listed(first)), rest[0] if rest else seed
    random.Random(seed).shuffle(items)
    return items


def _of_sets(compute: Callable[[set[Any], set[Any]], set[Any]]) -> Callable[..., list[Any]]:
    return lambda value, other: list(compute(set(_listed(value)), set(_listed(other))))


def combine(first: Any, *rest: Any, recursive: bool = False) -> dict[Any, Any]:
    result = dict(_mapping(first))
    for key, value in (item for other in rest for item in _mapping(other).items()):
        nested = recursive and isinstance(value, dict) and isinstance(result.get(key), dict)
        result[key] = combine(result[key], value, recursive=True) if nested else value
    return result


def merge_response(value: Any) -> list[Any]:
    """One list from an action's response by entity. Each item says which entity it came from."""

    def marked(item: Any, **marks: Any) -> Any:
        if isinstance(item, dict) and "entity_id" in item:
            raise ValueError("the response already has the key 'entity_id'")
        return item | marks if isinstance(item, dict) else item

    merged = []
    for entity_id, response in _mapping(value).items():
        match list(_mapping(response).items()):
            case [(key, list(items))]:
                merged += [marked(item, entity_id=entity_id, value_key=key) for item in items]
            case _:
                merged.append(marked(response, entity_id=entity_id))
    return merged


def iif(value: Any, if_true: Any = True, if_false: Any = False, if_none: Any = NO_DEFAULT) -> Any:
    if value is None and if_none is not NO_DEFAULT:
        return if_none
    return if_true if value else if_false


@jinja2.pass_context
def apply(context: Any, value: Any, fn: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    return context.environment.call(context, fn, value, *args, **kwargs)


def as_function(macro: Macro) -> Callable[..., Any]:
    """A macro gives text, so one that is to give a value passes it to its argument `returns`."""

    def function(*args: Any, **kwargs: Any) -> Any:
        given = [None]

        def returns(value: Any) -> Any:
            given[0] = value
            return value

        macro(*args, **kwargs, returns=returns)
        return given[0]

    return function


def is_defined(value: Any) -> Any:
    return value() if isinstance(value, jinja2.Undefined) else value


@jinja2.pass_environment
def join(environment: jinja2.Environment, value: Any, d: Any = "", attribute: Any = None) -> str:
    """Jinja's own, within the limits."""
    return joined(ticking(map(make_attrgetter(environment, attribute), value)), str(d))


@jinja2.pass_environment
def total(environment: jinja2.Environment, value: Any, *args: Any, **kwargs: Any) -> Any:
    """Jinja's `sum`, which can be stopped: adding up lists takes quadratic time."""
    return sync_do_sum(environment, ticking(value), *args, **kwargs)


def _is_a(*kinds: type) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, kinds)


BOTH = {
    "flatten": flatten,
    "shuffle": shuffle,
    "intersect": _of_sets(operator.and_),
    "difference": _of_sets(operator.sub),
    "union": _of_sets(operator.or_),
    "symmetric_difference": _of_sets(operator.xor),
    "combine": combine,
    "iif": iif,
    "apply": apply,
    "as_function": as_function,
    "typeof": lambda value: "str" if isinstance(value, str) else type(value).__name__,
}
FUNCTIONS = {"set": set, "tuple": tuple, "zip": zip, "merge_response": merge_response}
FILTERS = {
    "contains": operator.contains,
    "is_defined": is_defined,
    "random": random.choice,
    "join": join,
    "sum": total,
}
TESTS = {
    "apply": apply,
    "contains": operator.contains,
    "list": _is_a(list),
    "set": _is_a(set),
    "tuple": _is_a(tuple),
    "string_like": _is_a(str, bytes, bytearray),
}
