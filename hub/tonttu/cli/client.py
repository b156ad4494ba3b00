"""How a command reaches the running hub. Whoever can read the data folder may act as anyone."""

import contextlib
import time
from collections.abc import AsyncIterator
from pathlib import Path

import aiohttp

from tonttu.api import credentials
from tonttu.api.address import ADDRESS_FILE
from tonttu.api.client import Client, connect
from tonttu.api.credentials import Kind
from tonttu.cli.folder import Folder
from tonttu.kernel.errors import NotReady
from tonttu.kernel.home import DATA_FOLDER

_TOKEN_SECONDS = 6 * 3600


class NotRunning(NotReady):
    def __init__(self, config_dir: Path) -> None:
        super().__init__(
            f"No hub is running on {config_dir}.",
            "Start it with 'tonttu run', or name its folder with --config.",
        )


@contextlib.asynccontextmanager
async def running_hub(config_dir: Path, person: str | None = None) -> AsyncIterator[Client]:
    """A client that is signed in as `person`, or as the owner. Raises `NotRunning`."""
    try:
        url = (config_dir / DATA_FOLDER / ADDRESS_FILE).read_text()
    except FileNotFoundError:
        raise NotRunning(config_dir) from None
    with Folder(config_dir) as folder:
        token = folder.issue(Kind.TOKEN, folder.person(person), "command line", _TOKEN_SECONDS)
        try:
            async with connect(url, token) as client:
                yield client
        except aiohttp.ClientConnectorError:
            raise NotRunning(config_dir) from None
        finally:
            if used := folder.database.read_now(
                lambda db: credentials.find(db, token, time.time())
            ):
                folder.database.write_now(lambda db: credentials.revoke(db, used.id))
