"""The embedded broker as a child of the hub: its logins, its memory, and its failures."""

import asyncio
import socket
import sqlite3
from contextlib import closing

import pytest

from support import daemon
from support.mosquitto import Peer, is_listening
from tonttu.integration import ActionError, InvalidCall, Role
from tonttu.kernel.errors import Denied
from tonttu.testing import eventually


@pytest.fixture
async def hub(start_hub, embedded):
    hub = await start_hub(embedded.yaml)
    await embedded.join(hub)
    return hub


@pytest.fixture
def device(embedded):
    peer = Peer(embedded.port)
    yield peer
    peer.disconnect()


def retained_file(hub):
    return hub.kernel.home.data_dir / "mqtt-retained.db"


def saved_topics(hub):
    with closing(sqlite3.connect(retained_file(hub))) as database:
        return [topic for (topic,) in database.execute("SELECT topic FROM retained")]


async def test_only_a_login_gets_in(start_hub, hub, embedded, device):
    for login in ((None, None), ("tests", "wrong"), ("tonttu", ""), ("nobody", embedded.login[1])):
        with pytest.raises(PermissionError):
            await device.connect(*login)
    [notice] = await eventually(lambda: hub.notices)
    assert "at 127.0.0.1 was refused: it gave no login" in notice
    assert "tonttu mqtt create" in notice
    other = await start_hub(f"mqtt: {{broker: 127.0.0.1, port: {embedded.port}, username: tests}}")
    assert "bad user name or password" in (await eventually(lambda: other.notices))[0]
    with pytest.raises(Denied):
        await hub.call("mqtt.create_login", {"name": "mine"}, by=Role.ADULT)
    for name in ("tests", "tonttu", "", "a b"):
        with pytest.raises(InvalidCall):
            await embedded.create_login(hub, name)


async def test_a_login_keeps_to_its_topics_until_it_is_revoked(hub, embedded, device):
    login = await embedded.create_login(hub, "plug", topics="plug/#", read_topics="time")
    for topic in ("lock/state", "plug/old"):
        await embedded.publish(topic, "kept", retain=True)
    await device.connect(*login)
    for topic in ("lock/set", "time", "plugs", "$tonttu/logins", "plug/state"):
        await device.publish(topic, "[]", retain=True)
    for topic in ("lock/state", "time", "plug/set"):
        await embedded.publish(topic, "news")
    await eventually(lambda: device.payloads("plug/set") and embedded.payloads("plug/set"))
    assert [topic for topic, _ in device.heard] == ["plug/old", "plug/state", "time", "plug/set"]
    assert [topic for topic, text in embedded.heard if text == "[]"] == ["plug/state"]
    assert "'plug' published to lock/set" in (await eventually(lambda: hub.notices))[0]

    await hub.call("mqtt.revoke_login", {"name": "plug"})
    await eventually(lambda: not device.client.is_connected())
    with pytest.raises(PermissionError):
        await device.connect(*login)
    assert embedded.client.is_connected()


async def test_devices_and_logins_outlast_a_restart(hub, embedded):
    await embedded.discover(hub, "sensor", "tank", state_topic="水箱")
    await embedded.discover(hub, "sensor", "gone", state_topic="gone")
    await embedded.publish("水箱", "满", retain=True)
    await embedded.publish("homeassistant/sensor/gone/config", "", retain=True)
    await hub.stop()
    assert not is_listening(embedded.port)
    files = [one for one in hub.config_dir.rglob("*") if one.is_file()]
    assert not any(embedded.login[1].encode() in one.read_bytes() for one in files)
    await hub.start()
    assert (hub.state("sensor.tank"), hub.state("sensor.gone")) == ("满", None)
    await embedded.connect(*embedded.login)


async def test_a_killed_broker_fails_a_command_and_is_back_for_the_next(start_hub, embedded, clock):
    hub = await start_hub(embedded.yaml, clock=clock)
    await embedded.join(hub)
    await embedded.discover(hub, "switch", "fan", command_topic="fan/set", state_topic="fan")
    await embedded.send(hub, "fan", "OFF", retain=True)
    await eventually(lambda: "fan" in saved_topics(hub))
    embedded.kill()
    await eventually(lambda: len(hub.notices) == 2)
    assert any("broker was ended by SIGKILL" in notice for notice in hub.notices)
    assert hub.state("switch.fan") == "unavailable"
    with pytest.raises(ActionError, match=r"switch\.fan cannot be reached.*embedded MQTT broker"):
        await hub.call("switch.turn_on", {"entity_id": "switch.fan"})

    while hub.notices:
        await clock.advance(0.5)
        await asyncio.sleep(0.05)
    await embedded.connect(*embedded.login)
    await embedded.sync(hub)
    assert (hub.state("switch.fan"), embedded.payloads("fan")[-1]) == ("off", "OFF")
    await hub.call("switch.turn_on", {"entity_id": "switch.fan"})
    assert await embedded.sent(hub, "fan/set") == ["ON"]


async def test_a_taken_port_is_named_with_its_cure(start_hub, embedded):
    with socket.create_server(("127.0.0.1", embedded.port)):
        hub = await start_hub(embedded.yaml)
        [notice] = await eventually(lambda: hub.notices)
    assert f"port {embedded.port} is taken by another program" in notice
    assert "broker: 127.0.0.1" in notice
    await eventually(lambda: hub.state("integration.mqtt") == "running")


async def test_a_damaged_file_is_set_aside(hub, embedded):
    await hub.stop()
    retained_file(hub).write_bytes(b"not a database" * 1000)
    await hub.start()
    await embedded.connect(*embedded.login)
    await embedded.publish("a", "1", retain=True)
    await eventually(lambda: saved_topics(hub) == ["a"])
    assert "was damaged" in hub.notices[0]
    assert retained_file(hub).with_suffix(".damaged").stat().st_size == 14_000


async def test_the_command_line(hub, device):
    async def tonttu(*arguments):
        done = await daemon.tonttu("mqtt", *arguments, "-c", hub.config_dir)
        return done.out + done.err

    printed = await tonttu("create", "插座", "--topic", "a/#", "--topic", "b", "--read", "c")
    login = dict(line.split(": ") for line in printed.splitlines())
    await device.connect(login["username"], login["password"])
    assert "插座: a/#, b, c (read), homeassistant/status (read)\n" in await tonttu("list")
    assert await tonttu("revoke", "插座") == "Revoked 插座.\n"
    await eventually(lambda: not device.client.is_connected())
    await hub.reload("")
    assert "broker is not running" in await tonttu("list")
