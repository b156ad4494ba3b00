"""Home Assistant's templates, in a sandbox. Jinja is imported only once a template needs it."""

from tonttu.automation.templates.data import (
    DataTemplate,
    data_template,
    template,
    value_template_data,
)
from tonttu.automation.templates.rendering import LiveState, TemplateError
from tonttu.automation.templates.results import as_boolean, native
from tonttu.automation.templates.source import Template, is_template
from tonttu.automation.templates.tracking import Tracker, track

__all__ = [
    "DataTemplate",
    "LiveState",
    "Template",
    "TemplateError",
    "Tracker",
    "as_boolean",
    "data_template",
    "is_template",
    "native",
    "template",
    "track",
    "value_template_data",
]
