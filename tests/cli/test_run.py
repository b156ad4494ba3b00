import re
import socket
import subprocess

import aiohttp
import pytest

from support.daemon import daemon, tonttu
from tonttu.api.client import connect
from tonttu.cli.first_run import prepare_folder
from tonttu.config.configuration import read_configuration
from tonttu.testing import Harness


def folder(path, yaml=""):
    Harness(path).write("configuration.yaml", yaml)
    return path


@pytest.mark.netns
async def test_a_first_run_invites_another_machine_into_the_demo(tmp_path, monkeypatch):
    subprocess.run(["ip", "address", "add", "192.168.7.2/24", "dev", "lo"], check=True)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "no models yet"))
    config = tmp_path / "我的 home"
    async with daemon(config) as hub:
        assert hub.url == "http://192.168.7.2:8124"
        page, _, code = hub.invitation.removeprefix("Sign in, once: ").partition("#")
        assert page == f"{hub.url}/login"
        async with aiohttp.ClientSession(hub.url, cookie_jar=aiohttp.CookieJar(unsafe=True)) as web:
            assert (await web.post("/auth/link", json={"code": code})).status == 200
            assert "/panel/main.js" in await (await web.get("/")).text()
            said = await tonttu("say", "turn on the kitchen light", "--config", config)
            assert (said.code, said.err) == (0, "")
            light = await (await web.get("/api/states/light.demo_kitchen")).json()
            assert light["state"] == "on"
        assert await hub.stop() == 0
    assert (config / "secrets.yaml").stat().st_mode & 0o077 == 0


def test_the_starting_configuration_is_valid_with_its_examples_too(tmp_path):
    (tmp_path / "scenes.yaml").write_text("# mine\n")
    prepare_folder(tmp_path)
    assert (tmp_path / "scenes.yaml").read_text() == "# mine\n"
    assert read_configuration(tmp_path).problems == []

    prepare_folder(full := tmp_path / "full")
    for file in full.glob("*.yaml"):
        lines = file.read_text().splitlines()
        examples = [re.sub(r"^( *)# (?= *-? ?\w+:)", r"\1", line) for line in lines]
        assert examples != lines
        file.write_text("\n".join(examples))
    configuration = read_configuration(full)
    assert configuration.problems == []
    assert {"llm", "agent"} <= {one.integration.domain for one in configuration.instances}


async def test_a_taken_port_is_named_with_its_cure(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        folder(tmp_path, f"http: {{server_host: 127.0.0.1, server_port: {port}}}")
        result = await tonttu("run", "--config", tmp_path)
    assert result.code == 1
    assert f"Port {port} is already taken" in result.err
    assert "server_port" in result.err
    assert "Traceback" not in result.err


async def test_commands_work_on_a_running_hub(tmp_path):
    async def run(*words):
        return await tonttu(*words, "--config", tmp_path)

    folder(tmp_path, "people: {mia: {role: owner}, ben: {role: child}}")
    async with daemon(tmp_path) as hub:
        second = await run("run")
        assert (second.code, "already running" in second.err) == (1, True)

        token = (await run("token", "create", "tablet", "--person", "ben")).out.strip()
        async with connect(hub.url, token) as client:
            assert (await client.request("auth/current_user"))["id"] == "ben"
            assert (await run("token", "revoke", "tablet")).code == 0
            assert (await client.http.get("/api/")).status == 401

        page, _, code = (await run("login-link")).out.strip().partition("#")
        assert page == f"{hub.url}/login"
        async with aiohttp.ClientSession(hub.url) as web:
            signed_in = await web.post("/auth/link", json={"code": code})
            assert await signed_in.json() == {"person": "mia"}
    async with daemon(tmp_path) as hub:
        assert "#" not in hub.invitation


async def test_check_prints_each_problem_and_starts_nothing(tmp_path):
    folder(tmp_path, "histroy:\ninput_boolean:\n  a: {nmae: A}")
    result = await tonttu("check", "--config", tmp_path)
    assert result.code == 1
    places = [line.partition(": ")[0] for line in result.out.splitlines()]
    assert places == [f"{tmp_path}/configuration.yaml:{line}" for line in (1, 3)]
    assert [path.name for path in tmp_path.iterdir()] == ["configuration.yaml"]
    assert (await tonttu("check", "--config", folder(tmp_path))).code == 0
