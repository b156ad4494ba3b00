"""A client that stops reading costs a bounded amount of memory, and the others nothing."""

import asyncio
import contextlib
import tracemalloc

import pytest

from tonttu.api import outbox
from tonttu.kernel.store import Store
from tonttu.testing import eventually

FILLER = 200_000
BOUND = 2 * outbox.MAX_BYTES


@pytest.fixture
async def hub(start_hub, monkeypatch):
    # The states that wait for the recorder's next commit are no client's doing.
    monkeypatch.setattr("tonttu_integrations.recorder.writer.MAX_QUEUED", 1)
    return await start_hub("recorder: {exclude: {entities: [sensor.big]}}")


async def stalled_socket(hub, *commands):
    """It has sent these in one frame. It is not read until the test does so."""
    socket = await (await hub.http()).ws_connect("/api/websocket", max_msg_size=0)
    await socket.receive_json()
    await socket.send_json({"type": "auth", "access_token": await hub.token()})
    await socket.receive_json()
    await socket.send_json([{"id": number, **one} for number, one in enumerate(commands, 1)])
    return socket


async def answered(socket, count):
    return {(await socket.receive_json())["id"] for _ in range(count)}


@contextlib.contextmanager
def memory_stays_under(limit):
    tracemalloc.start()
    try:
        yield
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < limit


@pytest.mark.parametrize(
    "command",
    [
        {"type": "subscribe_entities"},
        {"type": "subscribe_events"},
        {"type": "subscribe_trigger", "trigger": {"trigger": "state", "entity_id": "sensor.big"}},
        {"type": "render_template", "template": "{{ state_attr('sensor.big', 'filler') }}."},
    ],
    ids=lambda command: command["type"],
)
async def test_another_client_gets_every_change_while_one_is_stalled(hub, command):
    healthy = await hub.connect()
    feed = await healthy.subscribe("subscribe_entities", entity_ids=["sensor.big"])
    await feed.next()
    await hub.set("sensor.big", "first")
    await feed.next()
    stalled = await stalled_socket(hub, command)
    assert (await stalled.receive_json())["success"]
    with memory_stays_under(BOUND):
        for n in range(3 * BOUND // FILLER):
            hub.kernel.states.set("sensor.big", str(n), {"filler": f"x{n:{FILLER}}"})
            assert (await feed.next())["c"]["sensor.big"]["+"]["s"] == str(n)


async def test_a_client_that_asks_faster_than_it_reads_is_answered_at_its_own_pace(hub):
    await hub.set("sensor.big", "on", filler="x" * FILLER)
    count, healthy = 3 * BOUND // FILLER, await hub.connect()
    with memory_stays_under(BOUND):
        stalled = await stalled_socket(hub, *[{"type": "get_states"}] * count)
        for _ in range(count):
            await healthy.request("ping")
    assert await answered(stalled, count) == set(range(1, count + 1))


async def test_answers_that_wait_for_a_slow_disk_do_not_pile_up(hub, monkeypatch):
    await hub.set("sensor.big", "on", filler="x" * FILLER)
    count, waiting, written = 3 * BOUND // FILLER, [], asyncio.Event()

    def flush(_):
        waiting.append(True)
        return written.wait()

    socket = await stalled_socket(hub)
    with memory_stays_under(BOUND), monkeypatch.context() as patch:
        patch.setattr(Store, "flush", flush)
        await socket.send_json([{"id": n + 1, "type": "get_states"} for n in range(count)])
        await eventually(lambda: waiting)
        for _ in range(3 * count):
            await asyncio.sleep(0)
    written.set()
    assert await answered(socket, count) == set(range(1, count + 1))


async def test_coalesced_frames_are_bounded_and_keep_the_order(hub):
    features = {"type": "supported_features", "features": {"coalesce_messages": 1}}
    socket = await stalled_socket(hub, features, {"type": "subscribe_events", "event_type": "n"})
    await eventually(lambda: hub.kernel.events.listener_counts().get("n"))
    for n in range(1000):
        hub.kernel.events.fire("n", {"n": n, "filler": "x" * 1000})
    heard, sizes = [], []
    while len(heard) < 1000:
        frame = await socket.receive()
        messages = frame.json() if frame.data.startswith("[") else [frame.json()]
        heard += [one["event"]["data"]["n"] for one in messages if "event" in one]
        sizes.append(len(frame.data))
    assert heard == list(range(1000))
    assert len(sizes) < 20
    assert max(sizes) < 300_000
