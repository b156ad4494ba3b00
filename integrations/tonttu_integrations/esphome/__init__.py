"""ESPHome devices. The protocol's library is large, so a mere find does not import it."""

import asyncio
import importlib

from tonttu.integration import Scope
from tonttu.ports.discovery import Announcement, Need, Suggestion
from tonttu.ports.link import suggest

from .settings import DEFAULT_PORT, SCHEMA, Settings

__all__ = ["SCHEMA", "discover", "setup"]

_KEY = Need("encryption_key", "The key under 'api: encryption:' in its ESPHome file", secret=True)


def discover(announcement: Announcement) -> Suggestion:
    said = announcement.properties
    needs = (_KEY,) if said.get("api_encryption") else ()
    return suggest(
        announcement, said.get("friendly_name") or announcement.label, DEFAULT_PORT, needs
    )


async def setup(scope: Scope, settings: Settings) -> None:
    if settings.encryption_key:
        scope.spans.keep_secret(settings.encryption_key)
    node = await asyncio.to_thread(importlib.import_module, f"{__name__}.node")
    scope.spawn(node.Node(scope, settings).run())
