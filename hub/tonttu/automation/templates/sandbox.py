"""The Jinja environment: what a template can reach, and that it can change none of it."""

from collections.abc import Callable, Iterator
from datetime import tzinfo
from functools import lru_cache
from typing import Any

import jinja2
from jinja2.runtime import Context, Macro
from jinja2.sandbox import ImmutableSandboxedEnvironment, SandboxedFormatter
from jinja2.utils import Namespace, missing

from tonttu.automation.templates import limits
from tonttu.automation.templates.library import library
from tonttu.automation.templates.rendering import current
from tonttu.automation.templates.views import VIEWS, present

_OPEN_PACKAGES = frozenset(
    ("builtins", "datetime", "time", "jinja2", "markupsafe", "awesomeversion")
)
_OF_CLASSES = ("fromkeys", "min", "max", "resolution")
_DICT_METHODS = frozenset(dir(dict))
_JINJAS_OWN = ("_loop_vars", "_block_vars")
_OPERATORS = {"+": limits.add, "*": limits.multiply, "**": limits.power, "%": limits.modulo}


@lru_cache(maxsize=256)
def _open_base(kind: type) -> type:
    """The nearest class whose attributes are harmless: YAML's text shows only those of `str`."""
    return next(one for one in kind.__mro__ if one.__module__.partition(".")[0] in _OPEN_PACKAGES)


class _Undefined(jinja2.Undefined):
    """Empty and false as in Jinja, but never silently."""

    __slots__ = ()

    def __str__(self) -> str:
        current.get().warn(self._undefined_message)
        return ""

    def __iter__(self) -> Iterator[Any]:
        return iter(str(self))

    def __bool__(self) -> bool:
        return bool(str(self))


class _Namespace(Namespace):
    def __repr__(self) -> str:
        return "<Namespace>"  # its content is not weighed, so it is never spelt out


class _Context(Context):
    """Looks past the variables to the functions, so no rendering has to merge the two."""

    def resolve_or_missing(self, key: str) -> Any:
        if key in self.vars:
            return self.vars[key]
        if key in self.parent:
            return self.parent[key]
        return self.environment.globals.get(key, missing)


class _Formatter(SandboxedFormatter):
    def format_field(self, value: Any, format_spec: str) -> Any:
        limits.check_widths(format_spec)
        return limits.made(super().format_field(value, format_spec))


@jinja2.pass_context  # which also keeps Jinja from computing output while it compiles
def _finalize(_: Context, value: Any) -> Any:
    return value if isinstance(value, str) else limits.made(str(present(value)))


class Sandbox(ImmutableSandboxedEnvironment):
    context_class = _Context
    intercepted_binops = frozenset(_OPERATORS)
    concat = staticmethod(limits.joined)

    def __init__(self, loader: jinja2.BaseLoader) -> None:
        super().__init__(
            extensions=["jinja2.ext.loopcontrols", "jinja2.ext.do"],
            undefined=_Undefined,
            finalize=_finalize,
            optimized=False,
            loader=loader,
        )
        self.binop_table.update(_OPERATORS)
        del self.globals["lipsum"]
        functions, filters, tests = library(self)
        self.globals.update(functions, namespace=_Namespace)
        self.filters = {
            name: limits.guarded(one, limits.BEFORE_FILTER.get(name))
            for name, one in (self.filters | filters).items()
        }
        tests = self.tests | tests
        self.tests = {name: limits.guarded(one, None) for name, one in tests.items()}

    def getattr(self, obj: Any, attribute: str) -> Any:
        if isinstance(obj, dict) and attribute not in _DICT_METHODS:
            return obj[attribute] if attribute in obj else self.undefined(obj=obj, name=attribute)
        if type(obj) in VIEWS:
            return self.getitem(obj, attribute)
        return super().getattr(obj, attribute)

    def getitem(self, obj: Any, argument: Any) -> Any:
        view = VIEWS.get(type(obj))
        if view is None:
            return super().getitem(obj, argument)
        get = view.get(argument)
        return get(obj) if get else self.undefined(obj=obj, name=argument)

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        if isinstance(obj, Namespace):
            return not attr.startswith(("__", "_Namespace"))
        if isinstance(obj, type):  # `dict.clear(x)` would get round the ban on `x.clear()`
            return attr in _OF_CLASSES
        kind: type = type(obj)
        base = _open_base(kind)
        return (
            (base is kind or hasattr(base, attr) or (base is tzinfo and attr == "key"))
            and attr != "intersection_update"  # missing from Jinja's list of what changes a set
            and super().is_safe_attribute(obj, attr, value)
        )

    def wrap_str_format(self, value: Any) -> Callable[..., str] | None:
        if super().wrap_str_format(value) is None:
            return None
        fill, text = _Formatter(self).vformat, value.__self__
        if value.__name__ == "format_map":
            return lambda fields: fill(text, (), fields)
        return lambda *args, **fields: fill(text, args, fields)

    def call(self, context: Context, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        current.get().tick()
        owner = getattr(function, "__self__", None)
        if isinstance(owner, str | bytes | int) and (
            before := limits.BEFORE_METHOD.get(function.__name__)
        ):
            args = tuple(list(one) if isinstance(one, Iterator) else one for one in args)
            before(owner, *args, **{k: v for k, v in kwargs.items() if k not in _JINJAS_OWN})
        elif isinstance(function, Macro) and (function.catch_varargs or function.catch_kwargs):
            limits.made((args, {k: v for k, v in kwargs.items() if k not in _JINJAS_OWN}))
        return limits.made(context.call(function, *args, **kwargs))
