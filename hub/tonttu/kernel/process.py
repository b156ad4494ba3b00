"""Child processes, for work whose crash or appetite must not touch the hub."""

from __future__ import annotations

import asyncio
import contextlib
import logging
import os
import signal
import sys
import threading
from collections import deque
from typing import Any

import orjson

from tonttu.kernel.codec import encode
from tonttu.kernel.errors import NotReady

STOP_SECONDS = 3.0
_MAX_LINE = 1 << 20


class ChildProcess:
    """Runs `python -m MODULE`, which calls `join_parent()` and may then `tell_parent()`.

    child = await scope.enter(ChildProcess("The broker", __package__ + ".server", settings))
    scope.spawn(child.watch())
    """

    def __init__(self, title: str, module: str, settings: Any) -> None:
        self._title = title
        self._module = module
        self._settings = settings
        self._last_words: deque[str] = deque(maxlen=1)

    async def __aenter__(self) -> ChildProcess:
        pipe = asyncio.subprocess.PIPE
        # Its own session keeps a Ctrl-C for the hub, which then stops its children in order.
        self.process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", self._module),
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            limit=_MAX_LINE,
            start_new_session=True,
        )
        assert self.process.stdin
        # Not on the command line, where any user of the machine could read a password.
        self.process.stdin.write(encode(self._settings) + b"\n")
        self._logging = asyncio.create_task(self._relay_log())
        return self

    async def __aexit__(self, *_: object) -> None:
        with contextlib.suppress(ProcessLookupError):
            self.process.terminate()
            try:
                await asyncio.wait_for(self.process.wait(), STOP_SECONDS)
            except TimeoutError:
                self.process.kill()
        await self.process.wait()
        assert self.process.stdin
        self.process.stdin.close()
        await self._logging

    async def receive(self) -> Any:
        """The next thing that the child tells. Raises `NotReady` once it has ended."""
        assert self.process.stdout
        if line := await self.process.stdout.readline():
            return orjson.loads(line)
        code = await self.process.wait()
        await asyncio.shield(self._logging)
        if code < 0:
            raise NotReady(f"{self._title} was ended by {signal.Signals(-code).name}.")
        raise NotReady(f"{self._title} stopped: {''.join(self._last_words) or f'status {code}'}.")

    async def watch(self) -> None:
        """Raise when the child ends, so that the supervisor starts it again."""
        while True:
            await self.receive()

    async def _relay_log(self) -> None:
        assert self.process.stderr
        log = logging.getLogger(self._module)
        async for line in self.process.stderr:
            if text := line.decode(errors="replace").strip():
                self._last_words.append(text.rstrip("."))
                log.info("%s", text)


def signal_group(process: asyncio.subprocess.Process, number: int) -> None:
    """Signal what is left of a program that was started in a new session, and of its children."""
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, number)


def join_parent() -> Any:
    """In the child: return the settings, and end with the hub even if that is killed."""
    settings = orjson.loads(sys.stdin.buffer.readline())
    sys.stdout = sys.stderr  # a library's prints must not pass for messages

    def end_with_parent() -> None:
        while os.read(0, 4096):
            pass
        os.kill(os.getpid(), signal.SIGTERM)
        threading.Event().wait(STOP_SECONDS)
        os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()
    return settings


def tell_parent(message: Any) -> None:
    """In the child: send one JSON value to `ChildProcess.receive`."""
    os.write(1, encode(message) + b"\n")
