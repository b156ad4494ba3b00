"""Home Assistant's MQTT broker, which Tonttu joins unless it has devices on its own."""

from collections.abc import Iterator
from typing import Any

from tonttu.config.nodes import walk
from tonttu.config.sections import Sections
from tonttu.ha_import.source import Reference, Source
from tonttu.kernel.registry import Registry

# Without the client id, birth and will: with those, each hub would upset the other.
_SETTINGS = ("broker", "port", "username", "keepalive", "tls_insecure", "discovery_prefix")
_ONLY_THERE = ("localhost", "127.0.0.1", "::1", "core-mosquitto")


def connection(entry: dict[str, Any]) -> dict[str, Any]:
    given = entry["data"] | entry["options"]
    settings = {key: given.get(key) for key in _SETTINGS}
    if password := given.get("password"):
        settings["password"] = Reference("!secret", "mqtt_password", password)
    if given.get("certificate"):  # never fall back to plain text; its own CA is in no file
        settings["certificate"] = "auto"
    return settings


def our_broker(ours: Sections) -> Any:
    """None for the embedded one."""
    nodes = (node for part in ours.get("mqtt", ()) for node in walk(part.node))
    return next((one["broker"] for one in nodes if isinstance(one, dict) and "broker" in one), None)


def can_join(source: Source, ours: Sections, registry: Registry) -> bool:
    """Not if that would cut off what is on the embedded broker."""
    if "mqtt" not in ours or our_broker(ours) or not source.entries_of("mqtt"):
        return True
    has_devices = any(one.integration == "mqtt" for one in registry.entities)
    return not has_devices and not any(part.node for part in ours["mqtt"])


def cautions(source: Source) -> Iterator[str]:
    """What may keep the copied connection from working."""
    for entry in source.entries_of("mqtt"):
        given = entry["data"]
        if given.get("broker") in _ONLY_THERE:
            yield (
                f"mqtt: '{given['broker']}' means the broker only where Home Assistant runs. "
                "From elsewhere, give its address, and a login of Tonttu's own."
            )
        if given.get("certificate") not in (None, "", "auto") or given.get("client_cert"):
            yield (
                "mqtt: Uploaded certificates stay behind. "
                "Name their files under 'certificate', 'client_cert' and 'client_key'."
            )
        if given.get("transport") == "websockets":
            yield "mqtt: Tonttu does not use websockets. Give the broker's plain or TLS port."
