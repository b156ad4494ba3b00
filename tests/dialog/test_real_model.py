"""A real model behind llama.cpp. It proves the protocol, and nothing of the quality of answers."""

import asyncio
import contextlib
import os
import signal
import sys
from pathlib import Path

import pytest

from tonttu.evaluation.dataset import Layout
from tonttu.evaluation.furnish import furnish
from tonttu.testing import free_port

SERVER = Path(__file__).with_name("local_model.py")
LIGHT = {"id": "light.kitchen", "name": "Kitchen Light", "aliases": [], "attributes": {}}


@contextlib.asynccontextmanager
async def serving(port):
    command = ("-m", "uv", "run", "--script", SERVER, str(port))
    process = await asyncio.create_subprocess_exec(
        sys.executable, *command, stdout=asyncio.subprocess.PIPE, start_new_session=True
    )
    try:
        while not (line := await process.stdout.readline()).startswith(b"ready"):
            assert line, "the server ended"
        yield
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        await process.wait()


@pytest.mark.long
@pytest.mark.timeout(1800)
async def test_it_switches_a_light_also_after_it_was_killed_in_mid_turn(start_hub):
    port = free_port()
    hub = await start_hub(f"""
        llm:
          main:
            base_url: http://127.0.0.1:{port}/v1
            model: smollm2
            timeout: 600
            extra_body: {{temperature: 0, max_tokens: 100}}
    """)
    furnish(hub.scope, Layout([], [], [LIGHT]))
    client = await hub.connect()
    async with serving(port):
        story = await client.subscribe("conversation/turn", text="Tell me a long story.")
        await story.next()
    while (done := await story.next())["type"] != "done":
        pass
    assert "broke off" in done["text"]
    async with serving(port):
        await hub.call("agent.prompt", {"prompt": "Turn on the kitchen light."})
    assert hub.state("light.kitchen") == "on"
