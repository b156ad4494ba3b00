"""A voluptuous schema as plain JSON schema, so that a field is declared only once."""

from collections.abc import Iterable
from typing import Any, cast

import voluptuous as vol

_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean", dict: "object"}


def json_schema(schema: Any) -> dict[str, Any]:
    """Never uses `anyOf`, which many model servers refuse: a choice shows its first form."""
    if declared := getattr(schema, "json_schema", None):
        return dict(declared)
    if isinstance(schema, vol.Schema):
        return json_schema(schema.schema)
    if isinstance(schema, vol.All):
        described: dict[str, Any] = {}
        for part in schema.validators:
            described = json_schema(part) | described
        return described
    if isinstance(schema, vol.Any):
        return next(filter(None, map(json_schema, schema.validators)), {})
    if isinstance(schema, dict):
        return _object(schema)
    if isinstance(schema, list):
        return {"type": "array", "items": json_schema(schema[0]) if schema else {}}
    if isinstance(schema, vol.Coerce):
        return json_schema(schema.type)
    if isinstance(schema, vol.In):
        return {"enum": list(cast(Iterable[Any], schema.container))}
    if isinstance(schema, vol.Range | vol.Clamp):
        bounds = (("minimum", schema.min), ("maximum", schema.max))
        return {key: value for key, value in bounds if value is not None}
    if isinstance(schema, type) and schema in _TYPES:
        return {"type": _TYPES[schema]}
    return {}


def _object(fields: dict[Any, Any]) -> dict[str, Any]:
    properties, required = {}, []
    for marker, inner in fields.items():
        key = marker.schema if isinstance(marker, vol.Marker) else marker
        if not isinstance(key, str) or isinstance(marker, vol.Remove):
            continue
        properties[key] = json_schema(inner)
        if description := getattr(marker, "description", None):
            properties[key]["description"] = description
        if isinstance(marker, vol.Required) and marker.default is vol.UNDEFINED:
            required.append(key)
    return {"type": "object", "properties": properties} | (
        {"required": required} if required else {}
    )
