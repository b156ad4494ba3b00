"""The older spelling, `sensor: [{platform: template, sensors: {...}}]`, put into the newer."""

from typing import Any

import voluptuous as vol

from tonttu.config.nodes import Map

CONTAINERS = {
    "alarm_control_panel": "panels",
    "binary_sensor": "sensors",
    "cover": "covers",
    "fan": "fans",
    "light": "lights",
    "lock": None,
    "sensor": "sensors",
    "switch": "switches",
    "vacuum": "vacuums",
}
"""The key under which each domain lists its entities by id. A lock stands by itself."""

_RENAMED = {
    "value_template": "state",
    "friendly_name": "name",
    "friendly_name_template": "name",
    "entity_picture_template": "picture",
    "attribute_templates": "attributes",
    "color_template": "hs",
    "set_color": "set_hs",
}


def modernised(node: Any) -> Map:
    if not isinstance(node, Map):
        raise vol.Invalid("expected a dictionary")
    entity = Map.at(node.origin)
    for key, value in node.items():
        outdone = key == "friendly_name" and "friendly_name_template" in node
        if not outdone and key != "entity_id":  # which has long had no effect
            name = _RENAMED.get(key, str(key).removesuffix("_template"))
            entity.put(name, value, node.origins[key])
    return entity


def listed(domain: str, by_id: Any) -> list[Map]:
    if not isinstance(by_id, Map):
        raise vol.Invalid("expected ids, each with a colon and its settings below it")
    entities = []
    for object_id, node in by_id.items():
        entities.append(entity := modernised(node))
        for key, value in (("name", object_id), ("default_entity_id", f"{domain}.{object_id}")):
            if key not in entity:
                entity.put(key, value, by_id.origins[object_id])
    return entities
