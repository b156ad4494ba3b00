"""LED strips that run WLED."""

import aiohttp

from tonttu.integration import Scope, values
from tonttu.ports.discovery import Announcement, Suggestion
from tonttu.ports.link import Link, link_fields, stay_connected, suggest

from .catalog import Catalog
from .strip import Strip

DEFAULT_PORT = 80

SCHEMA = values.into(Link, link_fields(DEFAULT_PORT))


def discover(announcement: Announcement) -> Suggestion:
    return suggest(announcement, announcement.label, DEFAULT_PORT)


async def _refuse_redirects(
    request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    """Whatever answers at a strip's address must not send the hub anywhere else."""
    response = await send(request)
    if 300 <= response.status < 400:
        response.close()
        raise aiohttp.ClientConnectionError
    return response


async def setup(scope: Scope, link: Link) -> None:
    # The device closes each connection after its answer, and does not always say so.
    connector = aiohttp.TCPConnector(force_close=True)
    session = aiohttp.ClientSession(connector=connector, middlewares=(_refuse_redirects,))
    strip = Strip(scope, link, await scope.enter(session))
    Catalog(scope, strip, link.area)
    scope.spawn(stay_connected(scope, link, strip.attend))
