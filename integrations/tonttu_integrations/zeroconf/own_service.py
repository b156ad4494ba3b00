"""Tonttu's own announcement."""

import asyncio
import ipaddress
import secrets

from zeroconf import ServiceInfo
from zeroconf.asyncio import AsyncZeroconf

from tonttu import __version__
from tonttu.integration import Scope
from tonttu.kernel.names import slug
from tonttu.ports.web import WebServer

SERVICE_TYPE = "_tonttu._tcp.local."


async def announce(
    scope: Scope, zeroconf: AsyncZeroconf, addresses: list[str], web: WebServer
) -> None:
    """Until it is cancelled."""
    store = scope.store()
    hub_id = store.get("id") or secrets.token_hex(4)
    store.put("id", hub_id)
    outward = [one for one in addresses if not ipaddress.ip_address(one).is_loopback]
    # DNS allows 63 bytes in a label, and 255 in a TXT entry.
    info = ServiceInfo(
        SERVICE_TYPE,
        f"{slug(scope.home.name)[:40]}-{hub_id}.{SERVICE_TYPE}",
        web.port,
        properties={"name": scope.home.name[:60], "url": web.url[:200], "version": __version__},
        parsed_addresses=outward or addresses,
        server=f"tonttu-{hub_id}.local.",
    )
    # Nobody else has that random name, so there is no need to probe for it.
    repeats = await zeroconf.async_register_service(info, cooperating_responders=True)
    try:
        await repeats
        await asyncio.Event().wait()
    finally:
        await (await zeroconf.async_unregister_service(info))
