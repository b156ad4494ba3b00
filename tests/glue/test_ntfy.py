"""Notifications through the real ntfy server."""

import asyncio
import json
import shutil
import subprocess

import aiohttp
import pytest

from support.mosquitto import is_listening, program
from tonttu.integration import ActionError, Role
from tonttu.kernel.errors import NeedsApproval
from tonttu.testing.harness import eventually, free_port

TOKEN = "tk_" + "a" * 29
LOGIN = {"Authorization": f"Bearer {TOKEN}"}


@pytest.fixture
async def server(tmp_path):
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
    with subprocess.Popen([program("ntfy"), "serve", "--config", tmp_path / "server.yml"]) as ntfy:
        try:
            await eventually(lambda: is_listening(port))
            yield f"http://127.0.0.1:{port}"
        finally:
            ntfy.kill()


async def received(server, topic):
    async with aiohttp.request("GET", f"{server}/{topic}/json?poll=1", headers=LOGIN) as response:
        messages = map(json.loads, (await response.text()).splitlines())
    envelope = ("id", "time", "expires", "event", "topic")
    return [{key: one[key] for key in one if key not in envelope} for one in messages]


async def test_messages_reach_the_server_as_they_were_written(start_hub, server):
    hub = await start_hub(
        f"""
        ntfy:
          mia: {{url: "{server}", topic: mia, token: {TOKEN}}}
          ben: {{url: "{server}/", topic: ben, username: mia, password: sesame}}
          stranger: {{url: "{server}", topic: mia}}
          off_line: {{url: "http://127.0.0.1:{free_port()}", topic: mia}}
        notify:
          - platform: group
            name: Family
            services:
              - {{action: ben, data: {{data: {{tags: [house]}}}}}}
              - service: off_line
        """
    )
    texts = {"title": "门铃\r\nPriority: 5", "message": 'Someone\'s at\nthe "door" 🔔'}
    await hub.call("notify.send_message", {"entity_id": "notify.mia", **texts}, Role.CHILD)
    for_the_app = {"priority": "high", "url": "http://127.0.0.1/a", "image": "/local/a", "ttl": 0}
    await hub.call("notify.mia", {"message": "b", "data": for_the_app})
    rich = {"entity_id": "notify.mia", "message": "c", "priority": 5, "sequence_id": "wash"}
    await hub.call("ntfy.publish", rich, Role.CHILD)
    await hub.call("notify.family", {"message": "d", "data": {"priority": 1}})
    assert hub.state("notify.mia") != "unknown"

    with pytest.raises(NeedsApproval):
        await hub.call("ntfy.publish", {**rich, "email": "a@example.com"}, Role.CHILD)
    for action, message, cause in (
        ("notify.stranger", "e", "403: forbidden. Check the token"),
        ("notify.off_line", "e", "cannot be reached"),
        ("notify.mia", "长" * 1366, "at most 4096 bytes"),
    ):
        with pytest.raises(ActionError, match=cause):
            await hub.call(action, {"message": message})
    await hub.call("notify.ben", {"message": "长" * 1365})

    assert await received(server, "mia") == [
        texts,
        {"message": "b", "priority": 4, "click": "http://127.0.0.1/a"},
        {"message": "c", "priority": 5, "sequence_id": "wash"},
    ]
    assert await received(server, "ben") == [
        {"message": "d", "priority": 1, "tags": ["house"]},
        {"message": "长" * 1365},
    ]
