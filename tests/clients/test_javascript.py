"""home-assistant-js-websocket, which Home Assistant's own frontend is built on."""

import asyncio
from pathlib import Path

from tonttu.testing import free_port

HERE = Path(__file__).parent

HOME = """
tonttu: {name: 我的家}
people: {mia: {role: owner}}
areas: {study: {name: Study}}
input_boolean: {lamp: }
input_number: {level: {min: 0, max: 10}}
timer: {tea: }
script:
  add:
    sequence:
      - variables: {result: {sum: "{{ a + 1 }}"}}
      - {stop: done, response_variable: result}
  ticks:
    sequence:
      repeat: {count: 3, sequence: {event: tick, event_data: {n: "{{ repeat.index }}"}}}
"""


async def test_a_whole_session_with_a_restart_in_it(start_hub):
    assert (HERE / "node_modules").is_dir(), "run 'npm ci' in tests/clients, as scripts/test does"
    yaml = f"{HOME}http: {{server_host: 127.0.0.1, server_port: {free_port()}}}\n"
    hub = await start_hub(yaml)
    await (await hub.connect()).request(
        "config/entity_registry/update", entity_id="input_boolean.lamp", area_id="study"
    )
    node = await asyncio.create_subprocess_exec(
        "node", HERE / "session.js", hub.url, await hub.token(), stdout=asyncio.subprocess.PIPE
    )
    try:
        assert await node.stdout.readline() == b"restart\n"
        hub.write("configuration.yaml", yaml + "counter: {added_meanwhile: }")
        await hub.restart()
        assert (await node.stdout.read(), await node.wait()) == (b"done\n", 0)
    finally:
        if node.returncode is None:
            node.kill()
            await node.wait()
    assert hub.state("input_number.level") == "7.0"
