"""A broker that dies under load, while one device flaps a hundred times a second."""

import asyncio
import itertools
import json

import pytest

from tonttu.integration import ActionError
from tonttu.testing import eventually

SENSORS = 100


async def announce(peer):
    def config(domain, key, **settings):
        payload = json.dumps({"name": key, "unique_id": key, **settings})
        peer.client.publish(f"homeassistant/{domain}/{key}/config", payload, retain=True)

    for number in range(SENSORS):
        config("sensor", f"s{number}", state_topic=f"s/{number}", value_template="{{value_json.n}}")
    config("switch", "flap", state_topic="flap", command_topic="flap/set", availability_topic="up")


class Traffic:
    """A thousand readings a second. What is sent while the broker is down is lost."""

    def __init__(self, peer):
        self.peer = peer
        self.tick = 0

    def send(self, topic, payload):
        if self.peer.client:
            self.peer.client.publish(topic, payload, retain=True)

    async def run(self):
        for self.tick in itertools.count(1):
            self.send("flap", "ON" if self.tick % 2 else "OFF")
            self.send("up", "online" if self.tick % 3 else "offline")
            for number in range(self.tick % 10, SENSORS, 10):
                self.send(f"s/{number}", f'{{"n": {self.tick}}}')
            await asyncio.sleep(0.01)


@pytest.mark.parametrize("rounds", [1, pytest.param(8, marks=pytest.mark.long)])
@pytest.mark.parametrize("kind", ["mosquitto", "embedded"])
async def test_states_end_right_and_the_api_answers(start_hub, mosquitto, embedded, kind, rounds):
    broker = embedded if kind == "embedded" else mosquitto
    hub = await start_hub(broker.yaml)
    if broker is embedded:
        await embedded.join(hub)
    await announce(broker)
    await broker.sync(hub)
    client, traffic = await hub.connect(), Traffic(broker)

    async def is_answered_for(ticks):
        """The load never lets up, so an API that waited for a lull would hang here."""
        until = traffic.tick + ticks
        while traffic.tick < until:
            assert len(await client.request("get_states")) > SENSORS
            await asyncio.sleep(0.05)

    lost = asyncio.Event()
    hub.scope.watch(["sensor.s0"], lambda _: hub.state("sensor.s0") == "unavailable" and lost.set())
    sending = asyncio.create_task(traffic.run())
    try:
        for _ in range(rounds):
            await is_answered_for(50)
            lost.clear()
            broker.kill()
            await lost.wait()
            with pytest.raises(ActionError, match=r"switch\.flap cannot be reached.*MQTT broker"):
                await hub.call("switch.turn_on", {"entity_id": "switch.flap"})
            if broker is mosquitto:
                await mosquitto.start()
            await eventually(lambda: hub.state("sensor.s0") != "unavailable")
            if broker is embedded:
                await embedded.connect(*embedded.login)
        await is_answered_for(50)
    finally:
        sending.cancel()

    traffic.send("flap", "OFF")
    traffic.send("up", "online")
    await broker.send(hub, "after/all", "")
    last_ticks = [traffic.tick - (traffic.tick - number) % 10 for number in range(SENSORS)]
    assert [int(hub.state(f"sensor.s{number}")) for number in range(SENSORS)] == last_ticks
    assert (hub.state("switch.flap"), hub.notices) == ("off", [])
    await hub.call("switch.turn_on", {"entity_id": "switch.flap"})
    assert await broker.sent(hub, "flap/set") == ["ON"]
