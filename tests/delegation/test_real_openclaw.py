"""A real OpenClaw gateway, with a scripted model behind it."""

import asyncio
import json
import os
import shutil

import pytest

from support.household import HOME, Household
from tonttu.integration import ActionError
from tonttu.testing import eventually, free_port


def configuration(port, model):
    provider = {
        "baseUrl": f"http://127.0.0.1:{model.port}/v1",
        "apiKey": model.API_KEY,
        "api": "openai-completions",
        "models": [{"id": "scripted", "name": "Scripted", "contextWindow": 120_000}],
    }
    return {
        "gateway": {
            "mode": "local",
            "bind": "loopback",
            "port": port,
            "auth": {"mode": "token", "token": "open-sesame"},
            "http": {"endpoints": {"chatCompletions": {"enabled": True}}},
        },
        "update": {"checkOnStart": False},
        "models": {"providers": {"local": provider}},
        "agents": {"defaults": {"model": {"primary": "local/scripted"}}},
        "channels": {"a2a": {"enabled": True, "peers": {"tonttu": {"token": "peer-sesame"}}}},
    }


@pytest.fixture
async def gateway(tmp_path, model):
    port, folder = free_port(), tmp_path / "openclaw"
    (folder / ".openclaw").mkdir(parents=True)
    (folder / ".openclaw/openclaw.json").write_text(json.dumps(configuration(port, model)))
    alone = {"OPENCLAW_DISABLE_BONJOUR": "1", "OPENCLAW_NO_RESPAWN": "1"}
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder), **alone}
    output = {"stdout": asyncio.subprocess.PIPE, "stderr": asyncio.subprocess.STDOUT}
    process = await asyncio.create_subprocess_exec("openclaw", "gateway", env=environment, **output)
    try:
        while b"ready" not in (line := await process.stdout.readline()).split()[-1:]:
            print(line)
            assert line, "the gateway has ended"
        yield f"http://127.0.0.1:{port}"
    finally:
        if process.returncode is None:
            process.terminate()
        print((await process.communicate())[0].decode())


@pytest.mark.long
@pytest.mark.netns
@pytest.mark.timeout(600)
@pytest.mark.skipif(not shutil.which("openclaw"), reason="needs `npm install -g openclaw`")
async def test_it_takes_tasks_at_its_chat_endpoint_and_by_a2a(start_hub, gateway, model):
    agents = f"""
openclaw:
  desk: {{url: "{gateway}", token: open-sesame}}
  locked: {{url: "{gateway}", token: wrong}}
a2a:
  desk: {{url: "{gateway}", token: peer-sesame}}
"""
    home = Household(await start_hub(HOME + agents))
    model.default = "Sorted 整理好了"
    for action in ("openclaw.desk", "a2a.desk"):
        assert await home.call(action, task="Sort the plums") == {"text": model.default}
        await home.call(action, task="And the pears", follow_up=True)
        last = next(str(one) for one in reversed(model.requests) if "pears" in str(one))
        assert "plums" in last
        await home.call(action, task="Count the figs")
        assert "plums" not in str(model.requests[-1]["messages"])
    with pytest.raises(ActionError, match=r"gateway\.auth\.token"):
        await home.call("openclaw.locked", task="Hello")
    model.hang()
    task = await home.call("openclaw.desk", task="Think", background=True)
    await eventually(lambda: model.streaming)
    await home.call("reminder.cancel", id=task["id"])
    await eventually(lambda: not model.streaming)
