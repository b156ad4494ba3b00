"""One class for each platform. A module is imported when a home first has such a device."""

import importlib
from functools import cache
from typing import Any

import voluptuous as vol

from tonttu.integration import values

from ..entities.base import MqttEntity

_MODULES = {
    "sensors": "sensor binary_sensor event device_tracker",
    "controls": "switch button scene notify number select text",
    "moments": "date time datetime",
    "security": "lock siren alarm_control_panel",
    "covers": "cover valve",
    "air": "fan humidifier",
    "thermal": "climate water_heater",
    "robots": "vacuum lawn_mower",
    "pictures": "camera image",
    "update": "update",
    "light_topics": "light",
}
PLATFORMS = {domain: module for module, names in _MODULES.items() for domain in names.split()}

_LIGHTS = {"basic": "light_topics", "json": "light_json", "template": "light_template"}
_light_schema = values.one_of(_LIGHTS)


def platform(domain: str, settings: Any) -> type[MqttEntity]:
    """The class for these settings, which are not yet validated."""
    if domain == "light" and isinstance(settings, dict) and "schema" in settings:
        try:
            return _find(_LIGHTS[_light_schema(str(settings["schema"]).lower())], domain)
        except vol.Invalid as error:
            error.prepend(["schema"])
            raise
    return _find(PLATFORMS[domain], domain)


@cache
def _find(module: str, domain: str) -> type[MqttEntity]:
    classes: tuple[type[MqttEntity], ...] = importlib.import_module(f".{module}", __name__).CLASSES
    return next(one for one in classes if one.domain == domain)
