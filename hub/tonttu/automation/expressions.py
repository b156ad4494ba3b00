"""Settings that may hold a template: `enabled`, durations and `variables`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import voluptuous as vol

from tonttu.automation.templates import (
    DataTemplate,
    Template,
    TemplateError,
    data_template,
    is_template,
    template,
    value_template_data,
)
from tonttu.config import values
from tonttu.kernel.explain import Fields, explain_all
from tonttu.kernel.scope import Scope

Enabled = bool | Template
Period = float | DataTemplate


def enabled(value: Any) -> Enabled:
    return template(value) if is_template(value) else values.boolean(value)


def is_enabled(setting: Enabled, scope: Scope, variables: Mapping[str, Any]) -> bool:
    return setting if isinstance(setting, bool) else bool(setting.render(scope, variables))


COMMON_FIELDS = {"alias": values.string, "note": values.string, "enabled": enabled}


def period(value: Any) -> Period:
    written = data_template(value)
    if written.is_static:
        return values.positive_duration(value).total_seconds()
    if isinstance(value, dict):
        values.positive_duration(dict.fromkeys(value, 0))  # a misspelt unit shows at load
    return written


def seconds_of(setting: Period, scope: Scope, variables: Mapping[str, Any]) -> float:
    if isinstance(setting, float):
        return setting
    rendered = setting.render(scope, variables)
    try:
        return values.positive_duration(rendered).total_seconds()
    except vol.Invalid as error:
        raise TemplateError(f"It gives '{str(rendered)[:80]}'. {explain_all(error)}") from None


@dataclass(frozen=True, slots=True)
class Assignments:
    """`variables:`. Each sees those before it."""

    items: tuple[tuple[str, DataTemplate], ...] = ()

    def fill(self, scope: Scope, variables: dict[str, Any]) -> dict[str, Any]:
        """Add them to `variables` as defaults: what is there already stays."""
        for name, value in self.items:
            if name not in variables:
                variables[name] = value.render(scope, variables)
        return variables

    def render(self, scope: Scope, variables: Mapping[str, Any]) -> dict[str, Any]:
        seen = dict(variables)
        for name, value in self.items:
            seen[name] = value.render(scope, seen)
        return {name: seen[name] for name, _ in self.items}


_VARIABLES = Fields({values.string: value_template_data})


def assignments(node: Any) -> Assignments:
    return Assignments(tuple(_VARIABLES(node).items()))
