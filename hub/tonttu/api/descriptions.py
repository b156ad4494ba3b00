"""The hub's settings and actions, in the shapes that Home Assistant's clients read."""

from typing import Any

from tonttu import HA_VERSION, __version__
from tonttu.config.describe import json_schema
from tonttu.kernel.actions import ANY_DOMAIN, Action, Response, Risk
from tonttu.kernel.caller import Caller
from tonttu.kernel.scope import Scope
from tonttu.ports.control import Control

_QUANTITIES = (
    "length",
    "accumulated_precipitation",
    "area",
    "mass",
    "pressure",
    "temperature",
    "volume",
    "wind_speed",
)
_UNITS = {
    "metric": ("km", "mm", "m²", "g", "Pa", "°C", "L", "m/s"),
    "us_customary": ("mi", "in", "ft²", "lb", "psi", "°F", "gal", "mph"),
}


def describe_home(scope: Scope, control: Control) -> dict[str, Any]:
    home = scope.home
    components = set(control.components)
    for integration in control.loader.built_in:
        if integration.domain in components:
            components.update(integration.manifest.aliases)
    return {
        "state": scope.phase,
        "version": HA_VERSION,
        "tonttu_version": __version__,
        "location_name": home.name,
        "language": home.language,
        "time_zone": home.time_zone.key,
        "latitude": home.latitude,
        "longitude": home.longitude,
        "elevation": round(home.elevation),
        "radius": round(home.radius),
        "country": home.country,
        "currency": home.currency,
        "unit_system": dict(zip(_QUANTITIES, _UNITS[home.unit_system], strict=True)),
        "internal_url": home.internal_url,
        "external_url": home.external_url,
        "components": sorted(components),
        "config_dir": home.config_dir,
        "config_source": "yaml",
        "allowlist_external_dirs": [],
        "allowlist_external_urls": [],
        "whitelist_external_dirs": [],
        "debug": False,
        "recovery_mode": False,
        "safe_mode": False,
    }


def describe_actions(scope: Scope, caller: Caller) -> dict[str, dict[str, Any]]:
    """Those that the caller may use, or ask for."""
    domains: dict[str, dict[str, Any]] = {}
    for action in scope.actions:
        if caller.role >= action.role:
            domain, _, verb = action.name.partition(".")
            domains.setdefault(domain, {})[verb] = _describe_action(action, verb)
    return domains


def _describe_action(action: Action, verb: str) -> dict[str, Any]:
    schema = json_schema(action.schema)
    described: dict[str, Any] = {
        "name": verb.replace("_", " ").capitalize(),
        "description": action.description,
        "fields": {
            name: {
                "description": field.get("description", ""),
                "required": name in schema.get("required", ()),
                "selector": _selector(field),
            }
            for name, field in schema.get("properties", {}).items()
        },
    }
    if isinstance(action.risk, Risk):
        described["risk"] = str(action.risk)
    if action.targets:
        entity = {} if action.targets == ANY_DOMAIN else {"domain": [action.targets]}
        described["target"] = {"entity": [entity]}
    if action.response is not Response.NONE:
        described["response"] = {"optional": action.response is Response.OPTIONAL}
    return described


def _selector(field: dict[str, Any]) -> dict[str, Any]:
    if "enum" in field:
        return {"select": {"options": [str(option) for option in field["enum"]]}}
    if field.get("type") in ("number", "integer"):
        ends = (("min", "minimum"), ("max", "maximum"))
        return {"number": {ours: field[theirs] for ours, theirs in ends if theirs in field}}
    return {{"string": "text", "boolean": "boolean"}.get(field.get("type", ""), "object"): {}}
