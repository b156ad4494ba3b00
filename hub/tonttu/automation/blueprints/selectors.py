"""Selectors say what an input takes. For each kind there is a value to stand in for one."""

from collections.abc import Callable
from typing import Any

import voluptuous as vol

from tonttu.config import values

Options = dict[str, Any]


def _entity(options: Options) -> str:
    filters = [options, *values.as_list(options.get("filter"))]
    named = (values.as_list(one.get("domain")) for one in filters if isinstance(one, dict))
    return f"{next((domains[0] for domains in named if domains), 'sensor')}.example"


def _value(option: Any) -> Any:
    return option.get("value") if isinstance(option, dict) else option


_NAMES = (
    "addon app area assist_pipeline attribute backup_location config_entry country device "
    "device_class file floor label qr_code serial_port state state_class text theme "
    "unit_of_measurement"
)
_EXAMPLES: dict[str, Callable[[Options], Any]] = {
    **dict.fromkeys(_NAMES.split(), lambda _: "example"),
    **dict.fromkeys(("choose", "numeric_threshold", "object"), lambda _: {}),
    "action": lambda _: [],
    "automation_behavior": lambda _: "any",
    "boolean": lambda _: True,
    "color_rgb": lambda _: [255, 255, 255],
    "color_temp": lambda _: 300,
    "condition": lambda _: [],
    "constant": lambda options: options.get("value"),
    "conversation_agent": lambda _: "conversation.example",
    "date": lambda _: "2027-01-31",
    "datetime": lambda _: "2027-01-31 07:30:00",
    "duration": lambda _: {"minutes": 1},
    "entity": _entity,
    "icon": lambda _: "mdi:home",
    "language": lambda _: "en",
    "location": lambda _: {"latitude": 0, "longitude": 0},
    "media": lambda _: {"media_content_id": "example", "media_content_type": "music"},
    "number": lambda options: options.get("min", 1),
    "select": lambda options: _value([*values.as_list(options.get("options")), "example"][0]),
    "statistic": lambda _: "sensor.example",
    "target": lambda _: {"entity_id": "light.example"},
    "template": lambda _: "{{ true }}",
    "time": lambda _: "07:30:00",
    "trigger": lambda _: [{"trigger": "event", "event_type": "example"}],
}


def selector(value: Any) -> dict[str, Options]:
    """Its options shape only a form, so they are taken as they come."""
    if not isinstance(value, dict) or len(value) != 1:
        raise vol.Invalid("a selector has one kind, such as 'entity:'")
    [(kind, options)] = value.items()
    if not isinstance(options, dict | None):
        raise vol.Invalid("expected keys with values", [kind])
    try:
        return {values.one_of(_EXAMPLES)(kind): options or {}}
    except vol.Invalid as error:
        raise vol.Invalid(error.msg, [kind]) from None


def examples_for(selector: dict[str, Options]) -> list[Any]:
    """The likeliest first."""
    [(kind, options)] = selector.items()
    example = _EXAMPLES[kind](options)
    others = values.as_list(options.get("options"))[1:] if kind == "select" else []
    return [[example] if options.get("multiple") else example, *map(_value, others)]
