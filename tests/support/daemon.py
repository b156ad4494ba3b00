"""The `tonttu` command as a real process, for tests that kill it or read what it prints."""

import asyncio
import contextlib
import re
import sys
from dataclasses import dataclass

TONTTU = (sys.executable, "-m", "tonttu.cli")


@dataclass
class Result:
    code: int
    out: str
    err: str


async def tonttu(*words, program=TONTTU, **options):
    """Run one command to its end."""
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        *program, *words, stdout=pipe, stderr=pipe, **options
    )
    try:
        out, err = await process.communicate()
    finally:
        await end(process)
    return Result(process.returncode, out.decode(), err.decode())


async def end(process):
    with contextlib.suppress(ProcessLookupError):
        process.kill()
    await process.wait()


@dataclass
class Daemon:
    process: asyncio.subprocess.Process
    url: str
    invitation: str
    """The line that says how to sign in."""

    async def stop(self):
        """Ask it to stop, and return its exit code."""
        self.process.terminate()
        return await self.process.wait()


@contextlib.asynccontextmanager
async def daemon(config_dir, program=TONTTU, **options):
    """`tonttu run`, once it says that it is running. At the end it gets `kill -9`."""
    process = await asyncio.create_subprocess_exec(
        *program, "run", "--config", config_dir, stdout=asyncio.subprocess.PIPE, **options
    )
    try:
        welcome, invitation = [(await process.stdout.readline()).decode() for _ in range(2)]
        running = re.match(r"Tonttu is running at (\S+),", welcome)
        assert running, f"it printed {welcome!r}"
        yield Daemon(process, running[1], invitation.strip())
    finally:
        await end(process)
