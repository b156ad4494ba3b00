"""The real process, killed at random points of runs that wait."""

import asyncio
import itertools
import random
from collections import Counter, defaultdict
from datetime import datetime

import aiohttp
import pytest

from support.daemon import daemon
from support.things import local_integration
from tonttu.kernel.clock import ManualClock
from tonttu.testing.harness import Harness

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
http: {server_host: 127.0.0.1, server_port: 0}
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


FOR = """
http: {server_host: 127.0.0.1, server_port: 0}
input_boolean: {door: }
automation:
  triggers: {trigger: state, entity_id: input_boolean.door, to: "on", for: 3600}
  actions: {event: left_open, event_data: {was: "{{ trigger.from_state.state }}"}}
"""


async def signed_in(folder, files):
    """Write a configuration, and give the headers of its owner's requests."""
    hub = Harness(folder)
    for name, text in files.items():
        hub.write(name, text)
    await hub.start()
    try:
        return {"Authorization": f"Bearer {await hub.token()}"}
    finally:
        await hub.stop()


async def test_a_pending_for_fires_once_at_its_first_deadline(tmp_path):
    headers = await signed_in(tmp_path, {"configuration.yaml": FOR})
    async with daemon(tmp_path) as running, aiohttp.ClientSession(headers=headers) as http:
        url, data = f"{running.url}/api/services/input_boolean/turn_on", {"entity_id": "all"}
        [opened] = await (await http.post(url, json=data)).json()
    since = datetime.fromisoformat(opened["last_changed"]).timestamp()
    hub = Harness(tmp_path, ManualClock(since + 1800))
    await hub.start()
    try:
        fired = hub.record_events("left_open")
        await hub.clock.advance(7200)
        assert [(one.time, one.data) for one in fired] == [
            (pytest.approx(since + 3600, abs=60), {"was": "off"})
        ]
    finally:
        await hub.stop()


@pytest.mark.timeout(900)
@pytest.mark.parametrize("kills", [3, pytest.param(30, marks=pytest.mark.long)])
async def test_no_step_repeats_and_no_wait_is_lost(tmp_path, kills):
    dice, rounds = random.Random(kills), kills + 1
    yaml = YAML.replace("DELAY", str(DELAY)).replace("ROUNDS", str(rounds))
    files = {"configuration.yaml": yaml} | local_integration("witness", WITNESS)
    headers = await signed_in(tmp_path, files)
    witnessed, log = tmp_path / "steps.txt", tmp_path / "log.txt"

    def steps():
        return [line.split() for line in witnessed.read_text().splitlines()]

    with log.open("w") as errors:
        async with aiohttp.ClientSession(headers=headers) as http:
            for number in range(kills):
                async with daemon(tmp_path, stderr=errors) as running:
                    for run in range(0 if number else RUNS):
                        data = {"entity_id": "script.outer", "variables": {"run": run}}
                        url = f"{running.url}/api/services/script/turn_on"
                        assert (await http.post(url, json=data)).ok
                    await asyncio.sleep(dice.uniform(0, 3 * DELAY))
            async with daemon(tmp_path, stderr=errors) as running:
                url = f"{running.url}/api/states/script.outer"
                while (await (await http.get(url)).json())["state"] == "on":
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
            assert "may not have been done" in log.read_text()
    assert len(steps()) > RUNS * (3 * rounds - kills)
    assert "Traceback" not in log.read_text()
