"""Plays `tests/mqtt/platforms.yaml` to a hub, and notes what it shows and sends at each step.

To record `platforms.json` from a fresh Home Assistant, metric and in English, with a broker of
its own on this machine:

    PYTHONPATH=tests HUB_URL=... HUB_TOKEN=... HUB_MQTT=127.0.0.1:1883 python -m support.mqtt_cases
"""

import asyncio
import contextlib
import itertools
import json
import os
import time
from datetime import datetime
from pathlib import Path

import yaml

from support.mosquitto import Peer
from tonttu.api.client import Refused, connect

FOLDER = Path(__file__).parent.parent / "mqtt"
CASES = yaml.load((FOLDER / "platforms.yaml").read_text("utf-8"), yaml.CSafeLoader)
RECORDING = FOLDER / "platforms.json"


def _plain(value):
    """A time of just now, and JSON in any spelling, compare equal."""
    if not isinstance(value, str):
        return value
    with contextlib.suppress(ValueError):
        if value.startswith("{"):
            return json.loads(value)
        if abs(datetime.fromisoformat(value).timestamp() - time.time()) < 600:
            return "now"
    return value


async def _shown(client):
    secret = ("access_token", "entity_picture")
    return {
        one["entity_id"]: {
            key: _plain(value)
            for key, value in {**one["attributes"], "state": one["state"]}.items()
            if value is not None and key not in secret
        }
        for one in await client.request("get_states")
    }


async def _take_step(client, peer, entity_id, what, data):
    """Whether the hub refused it."""
    if isinstance(data, str):
        peer.client.publish(f"{entity_id}/{what}", data)
        return False
    try:
        await client.call(f"{entity_id.split('.')[0]}.{what}", {"entity_id": entity_id, **data})
    except Refused:
        return True
    return False


async def play(client, peer, settle):
    """For each case, what its announcement and then each step changed."""
    for entity_id, case in CASES.items():
        domain, key = entity_id.split(".")
        named = {"~": entity_id, "uniq_id": key, "def_ent_id": entity_id}
        peer.client.publish(
            f"homeassistant/{domain}/{key}/config", json.dumps(named | case["config"])
        )
    await settle()
    before = await _shown(client)
    notes = {one: [before.get(one, "not created")] for one in CASES}
    for number in range(max(len(case["steps"]) for case in CASES.values())):
        steps = {k: v["steps"][number] for k, v in CASES.items() if number < len(v["steps"])}
        peer.heard.clear()
        refused = {one: await _take_step(client, peer, one, *step) for one, step in steps.items()}
        await settle()
        now = await _shown(client)
        for one, (_, data) in steps.items():
            old, new = before.get(one, {}), now.get(one, {})
            note = {
                key: new.get(key) for key in sorted({*old, *new}) if old.get(key) != new.get(key)
            }
            if isinstance(data, dict):
                own = [pair for pair in peer.heard if pair[0].startswith(f"{one}/")]
                sent = [[topic.partition("/")[2], _plain(text)] for topic, text in own]
                note["sent"] = "refused" if refused[one] else sent
            notes[one].append(note)
        before = now
    return notes


async def record():
    await asyncio.sleep(30)  # for it to start, and join the broker
    peer = await Peer(int(os.environ["HUB_MQTT"].rpartition(":")[2])).connect()
    pauses = itertools.chain([15], itertools.repeat(1))
    async with connect(os.environ["HUB_URL"], os.environ["HUB_TOKEN"]) as client:
        notes = await play(client, peer, lambda: asyncio.sleep(next(pauses)))
    lines = [
        f"{json.dumps(key)}: {json.dumps(one, ensure_ascii=False)}" for key, one in notes.items()
    ]
    RECORDING.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


if __name__ == "__main__":
    asyncio.run(record())
