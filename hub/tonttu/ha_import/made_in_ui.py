"""What was made in Home Assistant's UI, as the YAML that would say the same."""

from collections.abc import Callable, Iterator
from typing import Any

from tonttu.config.sections import Item
from tonttu.ha_import.broker import connection
from tonttu.ha_import.source import Source, rebuilt

Data = dict[str, Any]

_KEYED = (
    "counter",
    "input_boolean",
    "input_button",
    "input_datetime",
    "input_number",
    "input_select",
    "input_text",
    "schedule",
    "timer",
)
# A user id is a login over there, and a picture is a path on that server.
_LISTED = {"zone": (), "person": ("user_id", "picture")}
_HOME = ("latitude", "longitude", "elevation", "radius", "time_zone", "country", "currency")


def made_in_ui(source: Source) -> Iterator[tuple[str, Item]]:
    """Each with the name of its section."""

    def part(file: str, data: Any) -> Item:
        return Item(rebuilt(data, source.origin(file)), source.origin(file))

    if home := source.stored("core.config"):
        yield "tonttu", part("core.config", _home(home))
    for section in _KEYED:
        if items := source.records(section):
            yield section, part(section, {one["id"]: _without(one, "id") for one in items})
    for section, unused in _LISTED.items():
        if items := source.records(section):
            yield section, part(section, [_without(one, *unused) for one in items])
    for entry in source.entries:
        if convert := CONVERTERS.get(entry["domain"]):
            section, data = convert(entry)
            yield section, part("core.config_entries", data)


def _without(data: Data, *keys: str) -> Data:
    return {key: one for key, one in data.items() if key not in keys and one not in (None, [])}


def _home(stored: Data) -> Data:
    home = {
        "name": stored.get("location_name"),
        "language": stored.get("language"),
        "unit_system": stored.get("unit_system_v2", stored.get("unit_system")),
    }
    return _without(home | {key: stored.get(key) for key in _HOME})


def _template(entry: Data) -> tuple[str, Any]:
    options = entry["options"]
    sections = ("additional_options", "advanced_options")
    settings = _without(options, "template_type", "device_id", *sections)
    for section in sections:
        settings |= options.get(section) or {}
    if "value_template" in settings:
        settings["state"] = settings.pop("value_template")
    entity = {"name": entry["title"], "unique_id": entry["entry_id"], **settings}
    return "template", [{options["template_type"]: [entity]}]


def _group(entry: Data) -> tuple[str, Any]:
    options = entry["options"]
    head = {"platform": "group", "name": entry["title"], "unique_id": entry["entry_id"]}
    return options["group_type"], [head | _without(options, "group_type", "hide_members", "name")]


CONVERTERS: dict[str, Callable[[Data], tuple[str, Any]]] = {
    "group": _group,
    "mqtt": lambda entry: ("mqtt", _without(connection(entry))),
    "shopping_list": lambda _: ("shopping_list", {}),
    "template": _template,
}
