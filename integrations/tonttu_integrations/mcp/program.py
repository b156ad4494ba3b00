"""A server as a child process.

The SDK's own transport tells neither that the program ended nor why, reads lines of any length,
and leaves the program's children behind.
"""

import asyncio
import contextlib
import os
import shutil
import signal
import sysconfig
from collections import deque
from collections.abc import AsyncIterator
from pathlib import Path

import anyio
from anyio.streams.memory import MemoryObjectReceiveStream, MemoryObjectSendStream
from mcp.client.stdio import get_default_environment
from mcp.shared.message import SessionMessage
from mcp.types import jsonrpc_message_adapter

from tonttu.integration import BadSetting, NotReady, Scope
from tonttu.kernel.names import slug
from tonttu.kernel.process import signal_group

from .settings import Settings

MAX_MESSAGE_BYTES = 16 << 20
GRACE_SECONDS = 1.0
"""For a program to end by itself, and again after SIGTERM."""

_MAX_LOGGED = 500
_PROXIES = ("HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "NPM_CONFIG_REGISTRY", "UV_DEFAULT_INDEX")
_PASSED_ON = ("LANG", "LC_ALL", "TMPDIR", "TZ", *_PROXIES)

Incoming = SessionMessage | Exception
Streams = tuple[MemoryObjectReceiveStream[Incoming], MemoryObjectSendStream[SessionMessage]]


class Program:
    def __init__(self, scope: Scope, settings: Settings) -> None:
        self._scope = scope
        self._settings = settings
        self._last_words: deque[str] = deque(maxlen=3)

    @contextlib.asynccontextmanager
    async def transport(self) -> AsyncIterator[Streams]:
        """Ends with `NotReady` when the program does."""
        process = await self._start()
        assert process.stdin
        assert process.stdout
        assert process.stderr
        logging = asyncio.create_task(self._relay_log(process.stderr))
        deliver, incoming = anyio.create_memory_object_stream[Incoming]()
        outgoing, to_write = anyio.create_memory_object_stream[SessionMessage]()

        async def read(stdout: asyncio.StreamReader) -> None:
            await self._read(stdout, deliver)
            await asyncio.wait([logging], timeout=GRACE_SECONDS)
            await _ended(process)
            raise NotReady(self._obituary(process.returncode))

        try:
            async with deliver, incoming, outgoing, to_write, anyio.create_task_group() as tasks:
                tasks.start_soon(read, process.stdout)
                tasks.start_soon(_write, to_write, process.stdin)
                yield incoming, outgoing
                tasks.cancel_scope.cancel()
        finally:
            try:
                await _stop(process)
            finally:
                signal_group(process, signal.SIGKILL)
                logging.cancel()

    async def _start(self) -> asyncio.subprocess.Process:
        settings, pipe = self._settings, asyncio.subprocess.PIPE
        inherited = {key: value for key, value in os.environ.items() if key.upper() in _PASSED_ON}
        env = {**get_default_environment(), **inherited, **settings.env}
        try:
            program, folder = await asyncio.to_thread(self._locate, env.get("PATH", os.defpath))
            # A session of its own spares it a Ctrl-C, and lets us end its children with it.
            return await asyncio.create_subprocess_exec(
                *(program, *settings.args),
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                cwd=folder,
                env=env,
                limit=MAX_MESSAGE_BYTES,
                start_new_session=True,
            )
        except OSError as error:
            raise NotReady(f"{settings.command} cannot be started: {error.strerror}.") from None

    def _locate(self, path: str) -> tuple[str, Path]:
        """Many servers offer the folder that they run in, so that is not where the secrets are."""
        home, command, cwd = self._scope.home, self._settings.command, self._settings.cwd
        if cwd is None:
            folder = home.data_dir / "mcp" / slug(self._scope.id)
            folder.mkdir(parents=True, exist_ok=True)
        elif not (folder := home.config_dir / Path(cwd).expanduser()).is_dir():
            raise NotReady(f"There is no folder {folder}.", "Check 'cwd'.")
        wanted = str(home.config_dir / Path(command).expanduser()) if "/" in command else command
        if program := shutil.which(wanted, path=f"{path}:{sysconfig.get_path('scripts')}"):
            return program, folder
        cure = "Put its arguments under 'args'" if " " in command else "Install it"
        raise BadSetting(
            f"There is no program '{command}' that can be run.", f"{cure}, and reload."
        )

    async def _read(
        self, stdout: asyncio.StreamReader, deliver: MemoryObjectSendStream[Incoming]
    ) -> None:
        while line := await _next_line(stdout):
            try:
                message = jsonrpc_message_adapter.validate_json(line, by_name=False)
            except ValueError:
                self._log(line)  # many servers print a banner
            else:
                with contextlib.suppress(anyio.BrokenResourceError):  # the session has ended
                    await deliver.send(SessionMessage(message))

    async def _relay_log(self, stderr: asyncio.StreamReader) -> None:
        while not stderr.at_eof():
            with contextlib.suppress(ValueError):  # an overlong line is dropped
                self._log(await stderr.readline())

    def _log(self, line: bytes) -> None:
        if text := self._scope.spans.redact(line.decode(errors="replace").strip())[:_MAX_LOGGED]:
            self._last_words.append(text)
            self._scope.log.info("%s", text)

    def _obituary(self, code: int | None) -> str:
        command = self._settings.command
        if code is None:
            return f"{command} closed its output."
        if code < 0:
            return f"{command} was ended by signal {-code} ({signal.strsignal(-code)})."
        said = f" It said: {' '.join(self._last_words).rstrip('.')}." if self._last_words else ""
        return f"{command} stopped with status {code}.{said}"


async def _next_line(stdout: asyncio.StreamReader) -> bytes:
    try:
        return await stdout.readline()
    except ValueError:
        raise NotReady(
            f"The server sent a message of over {MAX_MESSAGE_BYTES >> 20} MiB."
        ) from None


async def _write(
    messages: MemoryObjectReceiveStream[SessionMessage], stdin: asyncio.StreamWriter
) -> None:
    async for one in messages:
        line = one.message.model_dump_json(by_alias=True, exclude_unset=True)
        if not stdin.is_closing():
            with contextlib.suppress(ConnectionError):  # the reader tells how the program ended
                stdin.write(f"{line}\n".encode())
                await stdin.drain()


async def _stop(process: asyncio.subprocess.Process) -> None:
    assert process.stdin
    process.stdin.close()
    for number in (signal.SIGTERM, signal.SIGKILL):
        await _ended(process)
        signal_group(process, number)
    await _ended(process)


async def _ended(process: asyncio.subprocess.Process) -> None:
    with contextlib.suppress(TimeoutError):
        await asyncio.wait_for(process.wait(), GRACE_SECONDS)
