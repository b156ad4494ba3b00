"""The real process, killed at random points of runs that wait."""

import asyncio
import itertools
import random
import sys
from collections import Counter, defaultdict

import aiohttp
import pytest

from support.mosquitto import is_listening
from support.things import local_integration
from tonttu.testing.harness import Harness, eventually, free_port

RUNS = 8
DELAY = 0.3

WITNESS = """
import time

async def setup(scope, _):
    def note(call):
        with open(scope.home.config_dir / "steps.txt", "a") as file:
            file.write(f"{call.data['run']} {call.data['step']} {time.time()}\\n")

    scope.add_action(Action("witness.note", note, dict))
"""
YAML = """
http: {server_host: 127.0.0.1, server_port: PORT}
witness:
script:
  inner:
    mode: parallel
    sequence:
      - delay: DELAY
      - {action: witness.note, data: {run: "{{ run }}", step: "{{ step }}"}}
  outer:
    mode: parallel
    sequence:
      - delay: "{{ DELAY + run / 30 }}"
      - repeat:
          count: ROUNDS
          sequence:
            - variables: {step: "{{ repeat.index * 3 }}"}
            - {action: witness.note, data: {run: "{{ run }}", step: "{{ step }}"}}
            - {wait_template: "{{ false }}", timeout: DELAY}
            - {action: witness.note, data: {run: "{{ run }}", step: "{{ step + 1 }}"}}
            - parallel:
                - {action: script.inner, data: {run: "{{ run }}", step: "{{ step + 2 }}"}}
                - delay: DELAY
            - delay: DELAY
"""


class Daemon:
    def __init__(self, folder, port):
        self.folder, self.port = folder, port
        self.log = ""

    async def __aenter__(self):
        command = [sys.executable, "-m", "tonttu.cli", "run", "--config", self.folder]
        self.process = await asyncio.create_subprocess_exec(*command, stdout=-1, stderr=-2)
        try:
            await eventually(lambda: is_listening(self.port), 100)
        except BaseException:
            await self.__aexit__()
            raise

    async def __aexit__(self, *_):
        self.process.kill()
        self.log += (await self.process.communicate())[0].decode()


@pytest.mark.timeout(900)
@pytest.mark.parametrize("kills", [3, pytest.param(30, marks=pytest.mark.long)])
async def test_no_step_repeats_and_no_wait_is_lost(tmp_path, kills):
    hub, port, dice, rounds = Harness(tmp_path), free_port(), random.Random(kills), kills + 1
    yaml = YAML.replace("PORT", str(port)).replace("DELAY", str(DELAY))
    files = {"configuration.yaml": yaml.replace("ROUNDS", str(rounds))}
    for name, text in (files | local_integration("witness", WITNESS)).items():
        hub.write(name, text)
    await hub.start()
    headers = {"Authorization": f"Bearer {await hub.token()}"}
    await hub.stop()
    daemon, witnessed = Daemon(tmp_path, port), tmp_path / "steps.txt"
    witnessed.touch()

    def steps():
        return [line.split() for line in witnessed.read_text().splitlines()]

    async with aiohttp.ClientSession(f"http://127.0.0.1:{port}", headers=headers) as http:

        async def ask(path):
            return await (await http.get(path)).json()

        async def is_running():
            """False once all have ended."""
            while (await ask("/api/config"))["state"] != "RUNNING":
                await asyncio.sleep(0.05)
            return (await ask("/api/states/script.outer"))["state"] == "on"

        for number in range(kills):
            async with daemon:
                await is_running()
                for run in range(0 if number else RUNS):
                    data = {"entity_id": "script.outer", "variables": {"run": run}}
                    assert (await http.post("/api/services/script/turn_on", json=data)).ok
                await asyncio.sleep(dice.uniform(0, 3 * DELAY))
        async with daemon:
            while await is_running():
                await asyncio.sleep(0.2)

    by_run = defaultdict(list)
    for run, step, time in steps():
        by_run[int(run)].append((int(step), float(time)))
    assert max(Counter((run, step) for run, step, _ in steps()).values()) == 1
    for run in range(RUNS):
        taken = by_run[run]
        for (before, then), (step, now) in itertools.pairwise(taken):
            assert step > before
            assert now - then > (step - before) * DELAY - 0.02
        # Only a step that a kill caught between its checkpoint and its effect may be missing.
        if missing := 3 * rounds - len(taken):
            assert missing <= kills
            assert "may not have been done" in daemon.log
    assert len(steps()) > RUNS * (3 * rounds - kills)
    assert "Traceback" not in daemon.log
