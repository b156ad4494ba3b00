"""Validators that turn settings into templates: one value, or nested data with templates in it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import voluptuous as vol

from tonttu.automation.templates.rendering import TemplateError
from tonttu.automation.templates.source import Template, Variables, is_template
from tonttu.config.nodes import Text, plain
from tonttu.config.validation import warn
from tonttu.config.values import described
from tonttu.kernel.scope import Scope


@described(type="string")
def template(value: Any) -> Template:
    if isinstance(value, Template):
        return value
    if value is None or isinstance(value, dict | list):
        raise vol.Invalid("expected a template; one that begins with {{ needs quotes around it")
    try:
        made = Template(value if isinstance(value, str) else str(value))
    except TemplateError as error:
        raise vol.Invalid(str(error)) from None
    if made.doubt:
        warn(value, made.doubt)
    return made


@dataclass(frozen=True, slots=True)
class DataTemplate:
    """The parts with no template in them are shared between results: do not change a result."""

    value: Any
    """The data, with a `Template` or a `DataTemplate` for each part that has to be rendered."""
    is_static: bool

    def render(self, scope: Scope, variables: Variables | None = None) -> Any:
        if self.is_static:
            return self.value

        def fill(part: Any) -> Any:
            return part.render(scope, variables) if type(part) in _RENDERED else part

        if isinstance(self.value, list):
            return [fill(item) for item in self.value]
        if not isinstance(self.value, dict):
            return fill(self.value)
        try:
            return {fill(key): fill(item) for key, item in self.value.items()}
        except TypeError:
            raise TemplateError("A template for a key must give a word, not a list.") from None


_RENDERED = (Template, DataTemplate)


def data_template(node: Any) -> DataTemplate:
    """For an action's data. An unquoted `on` or `007` stays text, for its schema to judge."""
    return _whole(_part(node, lambda text: text, []))


def value_template_data(node: Any) -> DataTemplate:
    """For data that no schema describes, such as variables. An unquoted `on` is true."""
    return _whole(_part(node, plain, []))


def _whole(part: Any) -> DataTemplate:
    if isinstance(part, DataTemplate):
        return part
    return DataTemplate(part, is_static=not isinstance(part, Template))


def _part(node: Any, read_text: Callable[[Text], Any], path: list[Any]) -> Any:
    if is_template(node):
        try:
            return template(node)
        except vol.Invalid as error:
            raise vol.Invalid(error.msg, path) from None
    value: Any
    if isinstance(node, dict):
        value = {
            _part(key, read_text, [*path, key]): _part(item, read_text, [*path, key])
            for key, item in node.items()
        }
        parts = [*value, *value.values()]
    elif isinstance(node, list):
        parts = value = [_part(item, read_text, [*path, n]) for n, item in enumerate(node)]
    else:
        return read_text(node) if isinstance(node, Text) else node
    return DataTemplate(value, False) if any(type(one) in _RENDERED for one in parts) else value
