"""One class for each domain. A module is imported only once the YAML names one of its domains."""

import importlib

from tonttu_integrations.template.entity import Templated

_MODULES = {
    **dict.fromkeys(("sensor", "binary_sensor"), "sensors"),
    **dict.fromkeys(("device_tracker", "event", "image", "update"), "reports"),
    **dict.fromkeys(("alarm_control_panel", "button", "lock", "number", "select"), "controls"),
    **dict.fromkeys(("cover", "fan", "switch", "vacuum"), "machines"),
    **dict.fromkeys(("climate", "water_heater"), "thermal"),
    "light": "light",
    "media_player": "media_player",
    "weather": "weather",
}
DOMAINS = tuple(_MODULES)


def kind_of(domain: str) -> type[Templated]:
    module = importlib.import_module(f"{__name__}.{_MODULES[domain]}")
    kind: type[Templated] = getattr(module, f"Template{domain.title().replace('_', '')}")
    return kind
