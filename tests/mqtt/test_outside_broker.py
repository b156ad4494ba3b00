"""A broker of the user's own: TLS, passwords, MQTT 5, and sharing it with Home Assistant."""

import asyncio
import subprocess

import pytest

from support.mosquitto import program
from tonttu.integration import ActionError
from tonttu.testing import eventually, free_port


def certify(folder, name, *more):
    key = ("-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-keyout", f"{name}.key")
    request = ("req", "-x509", "-nodes", "-subj", f"/CN={name}", "-out", f"{name}.pem", *key)
    subprocess.run(
        [program("openssl"), *request, *more], cwd=folder, check=True, capture_output=True
    )


async def listener(mosquitto, settings):
    """Restart it with a second port, which has these settings."""
    port = free_port()
    mosquitto.kill()
    await mosquitto.start(f"listener {port} 127.0.0.1\n{settings}")
    return port


async def test_tls_with_a_client_certificate(hub, mosquitto):
    folder, signed = hub.config_dir, ("-CA", "ca.pem", "-CAkey", "ca.key")
    certify(folder, "ca")
    certify(folder, "server", *signed, "-addext", "subjectAltName=DNS:localhost")
    certify(folder, "client", *signed)
    port = await listener(
        mosquitto,
        f"allow_anonymous true\nrequire_certificate true\ncafile {folder}/ca.pem\n"
        f"certfile {folder}/server.pem\nkeyfile {folder}/server.key\n",
    )
    own = "client_cert: client.pem, client_key: client.key"
    for settings, cause in [
        (f"broker: localhost, certificate: auto, {own}", "certificate is not trusted"),
        (f"broker: 127.0.0.1, certificate: ca.pem, {own}", "mismatch"),
        ("broker: localhost, certificate: gone.pem", "gone.pem cannot be read"),
        ("broker: localhost, certificate: ca.pem", "No connection"),
        ("broker: localhost", "whether it needs TLS"),
        (f"broker: localhost, certificate: ca.pem, {own}", None),
        (f"broker: 127.0.0.1, certificate: ca.pem, tls_insecure: true, {own}", None),
    ]:
        assert await hub.reload(f"mqtt: {{port: {port}, {settings}}}") == []
        if cause:
            assert cause in (await eventually(lambda: hub.notices))[0]
        else:
            await mosquitto.sync(hub)
            assert hub.notices == []


async def test_a_password_and_a_refused_message(hub, mosquitto):
    passwords, rights = mosquitto.folder / "passwords", mosquitto.folder / "rights"
    subprocess.run([program("mosquitto_passwd"), "-c", "-b", passwords, "家", "密码"], check=True)
    rights.write_text("user 家\ntopic readwrite #\ntopic deny secret\n", "utf-8")
    port = await listener(mosquitto, f"password_file {passwords}\nacl_file {rights}\n")
    await hub.reload(f"mqtt: {{broker: 127.0.0.1, port: {port}, username: 家, password: wrong}}")
    assert "Check `username` and `password`" in (await eventually(lambda: hub.notices))[0]
    await hub.reload(f"mqtt: {{broker: 127.0.0.1, port: {port}, username: 家, password: 密码}}")
    await mosquitto.sync(hub)
    with pytest.raises(ActionError, match="did not take the message to secret: not authorized"):
        await hub.call("mqtt.publish", {"topic": "secret", "qos": 1})


async def test_beside_another_hub_it_says_only_hello(start_hub, hub, mosquitto):
    await mosquitto.discover(hub, "switch", "fan", command_topic="fan/set")
    await mosquitto.publish("homeassistant/sensor/broken/config", "{", retain=True)
    await mosquitto.sync(hub)
    mosquitto.heard.clear()
    changes = hub.record_events("state_changed")

    second = await start_hub(mosquitto.yaml)
    await eventually(lambda: second.state("switch.fan") and mosquitto.heard)
    await second.stop()
    await mosquitto.sync(hub)
    assert mosquitto.heard == [("homeassistant/status", "online")]
    assert [one for one in changes if one.data["entity_id"] == "switch.fan"] == []
    mosquitto.heard.clear()
    await mosquitto.connect()
    assert await mosquitto.sent(hub, "homeassistant/status") == []


async def test_a_broker_that_refuses_mqtt_5_is_tried_with_3_1_1(start_hub):
    versions = []

    async def refuse(reader, writer):
        versions.append((await reader.read(1000)).partition(b"MQTT")[2][0])
        writer.write(b"\x20\2\0\1")
        writer.close()

    async with await asyncio.start_server(refuse, "127.0.0.1", 0) as server:
        port = server.sockets[0].getsockname()[1]
        hub = await start_hub(f"mqtt: {{broker: 127.0.0.1, port: {port}}}")
        assert "`protocol`" in (await eventually(lambda: hub.notices))[0]
    assert versions[:2] == [5, 4]
