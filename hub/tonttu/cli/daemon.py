"""The hub as a process: logging, signals and restarts."""

import asyncio
import logging
import os
import signal
import sys
from pathlib import Path

import uvloop

from tonttu.hub import Hub
from tonttu.kernel.errors import TonttuError

_LOG = logging.getLogger("tonttu")


def serve(config_dir: Path) -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    _LOG.setLevel(logging.INFO)
    if uvloop.run(_run(config_dir)):
        os.execv(sys.executable, sys.orig_argv)


async def _run(config_dir: Path) -> bool:
    """Returns whether to start again."""
    hub = Hub(config_dir)
    loop = asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        loop.add_signal_handler(number, hub.request_stop)
    async with hub, asyncio.TaskGroup() as reloads:
        loop.add_signal_handler(signal.SIGHUP, lambda: reloads.create_task(_reload(hub)))
        await hub.stop_requested.wait()
    return hub.restart_requested


async def _reload(hub: Hub) -> None:
    try:
        await hub.reload()
    except TonttuError as error:
        _LOG.error("Not reloaded: %s", error)
