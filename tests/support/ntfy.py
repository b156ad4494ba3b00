"""The real ntfy server on a loopback port. The fixture gives its URL."""

import asyncio
import json
import shutil
import subprocess

import aiohttp
import pytest

from support.mosquitto import is_listening, program
from tonttu.testing import eventually, free_port

TOKEN = "tk_" + "a" * 29
LOGIN = {"Authorization": f"Bearer {TOKEN}"}


@pytest.fixture
async def ntfy(tmp_path):
    if not shutil.which("ntfy"):
        pytest.skip("needs the ntfy server, which scripts/test installs where micromamba is")
    port = free_port()
    (tmp_path / "server.yml").write_text("{}")
    hashing = await asyncio.to_thread(
        subprocess.run,
        [program("ntfy"), "user", "--config", tmp_path / "server.yml", "hash"],
        input="sesame\nsesame\n",
        capture_output=True,
        text=True,
        check=True,
    )
    settings = {
        "listen-http": f"127.0.0.1:{port}",
        "auth-file": str(tmp_path / "users.db"),
        "auth-default-access": "deny-all",
        "auth-users": [f"mia:{hashing.stdout.strip()}:admin"],
        "auth-tokens": [f"mia:{TOKEN}"],
    }
    (tmp_path / "server.yml").write_text(json.dumps(settings))
    command = [program("ntfy"), "serve", "--config", tmp_path / "server.yml"]
    with subprocess.Popen(command) as child:
        try:
            await eventually(lambda: is_listening(port))
            yield f"http://127.0.0.1:{port}"
        finally:
            child.kill()


async def received(server, topic):
    async with aiohttp.request("GET", f"{server}/{topic}/json?poll=1", headers=LOGIN) as response:
        messages = map(json.loads, (await response.text()).splitlines())
    envelope = ("id", "time", "expires", "event", "topic")
    return [{key: one[key] for key in one if key not in envelope} for one in messages]
