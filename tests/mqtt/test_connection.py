"""The connection, the `Broker` port and `mqtt.publish`, against a real Mosquitto."""

import pytest

from tonttu.integration import ActionError, InvalidCall, Role
from tonttu.kernel.errors import NeedsApproval
from tonttu.ports.broker import Broker
from tonttu.testing import eventually


@pytest.fixture(params=["3.1.1", "5"])
async def hub(request, start_hub, mosquitto):
    return await start_hub(
        f"mqtt: {{broker: 127.0.0.1, port: {mosquitto.port}, protocol: {request.param}}}"
    )


def listen(hub, topic, qos=0):
    heard = []
    undo = hub.scope.require(Broker).subscribe(topic, heard.append, qos)
    hub.scope.defer(undo)
    return heard


@pytest.mark.parametrize("qos", [0, 1, 2])
async def test_a_message_goes_out_and_comes_back(hub, mosquitto, qos):
    heard = listen(hub, "客厅/+", qos)
    await hub.call("mqtt.publish", {"topic": "客厅/灯", "payload": "开", "qos": qos})
    await eventually(lambda: heard)
    assert [(one.topic, one.payload.decode(), one.qos) for one in heard] == [("客厅/灯", "开", qos)]
    await eventually(lambda: mosquitto.payloads("客厅/灯") == ["开"])


async def test_payloads_of_each_kind(hub, mosquitto):
    heard = listen(hub, "t")
    for payload in (21.5, {"a": [1]}, None):
        await hub.call("mqtt.publish", {"topic": "t", "payload": payload})
    await hub.call("mqtt.publish", {"topic": "t", "payload": r"b'\xff'", "evaluate_payload": True})
    await mosquitto.sync(hub)
    assert [one.payload for one in heard] == [b"21.5", b'{"a":[1]}', b"", b"\xff"]


async def test_overlapping_subscriptions_each_hear_a_message_once(hub, mosquitto):
    lists = [listen(hub, topic) for topic in ("a/b", "a/+", "a/#", "+/b", "a/b")]
    other = listen(hub, "a/c")
    await mosquitto.sync(hub)
    await mosquitto.send(hub, "a/b", "1")
    assert [len(heard) for heard in (*lists, other)] == [1, 1, 1, 1, 1, 0]


@pytest.mark.parametrize("topic", ["door", "+"])
async def test_a_late_subscriber_gets_the_retained_message_and_the_first_only_once(
    hub, mosquitto, topic
):
    await mosquitto.publish("door", "open", retain=True)
    first = listen(hub, topic)
    await mosquitto.sync(hub)
    second = listen(hub, topic)
    await mosquitto.sync(hub)
    for heard in (first, second):
        assert [(one.payload, one.retained) for one in heard] == [(b"open", True)]


async def test_an_ended_subscription_hears_nothing(hub, mosquitto):
    heard = []
    undo = hub.scope.require(Broker).subscribe("a/#", heard.append)
    await mosquitto.sync(hub)
    undo()
    undo()
    await mosquitto.send(hub, "a/b", "1")
    assert heard == []


async def test_an_outage_is_named_and_subscriptions_outlast_it(hub, mosquitto):
    heard = listen(hub, "a")
    mosquitto.kill()
    await eventually(lambda: any("connection refused" in one for one in hub.notices))
    with pytest.raises(ActionError, match=f"Nothing was sent to a.*127.0.0.1:{mosquitto.port}"):
        await hub.call("mqtt.publish", {"topic": "a", "payload": "lost"})
    await mosquitto.start()
    await mosquitto.sync(hub)
    await mosquitto.send(hub, "a", "back")
    assert [one.payload for one in heard] == [b"back"]
    assert hub.notices == []


async def test_a_bad_topic_never_reaches_the_broker(hub, mosquitto):
    for topic in ("", "a/+", "a/#", "a\n", "\uffff", "a" * 600, "/" * 100):
        with pytest.raises(InvalidCall, match="topic"):
            await hub.call("mqtt.publish", {"topic": topic})
    for topic in ("a#", "a/#/b", "+a", "\x00"):
        with pytest.raises(InvalidCall, match="not a valid topic"):
            listen(hub, topic)
    await mosquitto.sync(hub)
    assert hub.notices == []


async def test_a_child_cannot_publish(hub):
    with pytest.raises(NeedsApproval):
        await hub.call("mqtt.publish", {"topic": "lock/set", "payload": "UNLOCK"}, by=Role.CHILD)
