"""The broker's process. It first tells the hub whether it listens, and then of each problem."""

import asyncio
import contextlib
import signal
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import uvloop

from tonttu.kernel.process import join_parent, tell_parent

from .exchange import Exchange
from .retained import Retained
from .visit import Visit

SWEEP_SECONDS = 0.5
QUIET_SECONDS = 60.0
"""A kind of problem is told no more often, for a device may try ten times a second."""


Tell = Callable[[dict[str, Any]], object]


@dataclass(frozen=True, slots=True)
class ServerSettings:
    host: str
    port: int
    file: str
    """For the retained messages."""
    logins: list[dict[str, Any]]


class Warnings:
    def __init__(self, tell: Tell) -> None:
        self._tell = tell
        self._quiet_until: dict[str, float] = {}

    def __call__(self, kind: str, message: str, cure: str) -> None:
        if (now := time.monotonic()) >= self._quiet_until.get(kind, 0):
            self._quiet_until[kind] = now + QUIET_SECONDS
            self._tell({"kind": kind, "message": message, "cure": cure})


async def serve(settings: ServerSettings, tell: Tell, stopping: asyncio.Event) -> None:
    warn, stopped = Warnings(tell), asyncio.Event()
    retained = Retained(Path(settings.file), warn)
    exchange = Exchange(retained, warn)
    exchange.use_logins(settings.logins)
    visits: set[Visit] = set()
    try:
        server = await asyncio.get_running_loop().create_server(
            lambda: Visit(exchange, visits), settings.host, settings.port, backlog=1024
        )
    except OSError as error:
        tell({"errno": error.errno})
        return
    tell({"errno": 0})
    saving = asyncio.create_task(retained.save_until(stopped))
    while not stopping.is_set():
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(stopping.wait(), SWEEP_SECONDS)
        now = time.monotonic()
        for visit in [one for one in visits if one.deadline < now]:
            visit.discard()
        exchange.drop_abandoned()
    server.close()
    for visit in list(visits):  # their wills are retained, so they are offline until they are back
        visit.discard()
    stopped.set()
    await saving


async def main() -> None:
    stopping = asyncio.Event()
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stopping.set)
    await serve(ServerSettings(**join_parent()), tell_parent, stopping)


if __name__ == "__main__":
    uvloop.run(main())
