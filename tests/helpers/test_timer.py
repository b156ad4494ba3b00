"""Timers, also across a stop, a kill and a long outage."""

import aiohttp
import pytest

from support.daemon import daemon
from tonttu.automation.grace import GRACE_SECONDS
from tonttu.integration import InvalidCall, Role
from tonttu.kernel.events import ALL
from tonttu.testing.harness import Harness, free_port

YAML = """
timer:
  tea: {duration: "00:03:00"}
  forgetful: {duration: 60, restore: false}
"""


@pytest.fixture
async def hub(start_hub, clock):
    return await start_hub(YAML, clock=clock)


async def act(hub, verb, by=Role.OWNER, **data):
    await hub.call(f"timer.{verb}", {"entity_id": "timer.tea", **data}, by)


def heard(events):
    return [one.type.removeprefix("timer.") for one in events if one.type.startswith("timer.")]


async def test_it_counts_down_pauses_and_finishes(hub):
    events = hub.record_events(ALL)
    idle = {"duration": "0:03:00", "editable": False, "last_transition": None}
    assert hub.get("timer.tea").attributes == idle
    await act(hub, "start")
    assert hub.get("timer.tea").attributes["finishes_at"] == "2027-03-01T12:03:00+00:00"
    await hub.clock.advance(100)
    await act(hub, "pause")
    await hub.clock.advance(1000)
    paused = idle | {"last_transition": "paused", "remaining": "0:01:20"}
    assert (hub.state("timer.tea"), hub.get("timer.tea").attributes) == ("paused", paused)
    await act(hub, "start")
    await act(hub, "change", duration=-20)
    await hub.clock.advance(59)
    assert hub.state("timer.tea") == "active"
    await hub.clock.advance(1)
    assert heard(events) == ["started", "paused", "restarted", "changed", "finished"]
    assert events[-1].data == {"entity_id": "timer.tea", "finished_at": "2027-03-01T12:19:20+00:00"}


async def test_a_given_duration_holds_for_one_run(hub):
    events = hub.record_events(ALL)
    await act(hub, "start", duration="25:00:00")
    assert hub.get("timer.tea").attributes["duration"] == "25:00:00"
    for verb in ("cancel", "cancel", "finish", "pause"):
        await act(hub, verb)
    await hub.clock.advance(26 * 3600)
    assert heard(events) == ["started", "cancelled"]
    assert hub.get("timer.tea").attributes["duration"] == "0:03:00"


async def test_wrong_requests_are_refused(hub):
    with pytest.raises(InvalidCall, match="is not running"):
        await act(hub, "change", duration=5)
    await act(hub, "start")
    for verb, duration, cause in (
        ("change", -181, "less time left"),
        ("start", -1, "cannot be negative"),
        ("start", 1e12, "ten years"),
        ("change", {"days": 3650}, "ten years"),
    ):
        with pytest.raises(InvalidCall, match=cause):
            await act(hub, verb, duration=duration)
    assert hub.get("timer.tea").attributes["remaining"] == "0:03:00"


async def test_it_goes_on_after_a_restart_and_a_change_of_its_yaml(hub):
    await hub.call("timer.start", {"entity_id": "all"})
    await hub.restart(down_for=30)
    assert (hub.state("timer.tea"), hub.state("timer.forgetful")) == ("active", "idle")
    await hub.reload(YAML.replace("00:03:00", "00:10:00"))
    finished = hub.record_events("timer.finished")
    await hub.clock.advance(149)
    assert not finished
    await hub.clock.advance(1)
    assert len(finished) == 1


@pytest.mark.parametrize(("late", "outcome"), [(0, "finished"), (1, "cancelled")])
async def test_a_missed_deadline_fires_once_within_the_grace_time(hub, late, outcome):
    await act(hub, "start")
    await hub.restart(down_for=180 + GRACE_SECONDS + late)
    events = hub.record_events(ALL)
    await hub.clock.advance(0)
    assert heard(events) == [outcome]
    assert ["timer.tea ran out 15 minutes before" in one for one in hub.notices] == [True] * late
    await hub.restart()
    events = hub.record_events(ALL)
    await hub.clock.advance(3600)
    assert (heard(events), hub.state("timer.tea")) == ([], "idle")


@pytest.mark.parametrize(
    ("starter", "changer", "trusted"),
    [
        (Role.ADULT, Role.ADULT, True),
        (Role.CHILD, Role.ADULT, False),
        (Role.ADULT, Role.CHILD, False),
    ],
)
async def test_its_end_is_the_doing_of_whoever_set_it(hub, starter, changer, trusted):
    await act(hub, "start", starter)
    await act(hub, "change", changer, duration=-1)
    await hub.restart()
    finished = hub.record_events("timer.finished")
    await hub.clock.advance(180)
    assert finished[0].cause.caller.may_endanger is trusted


async def test_it_survives_kill_9(tmp_path):
    hub, port = Harness(tmp_path), free_port()
    hub.write("configuration.yaml", f"{YAML}http: {{server_host: 127.0.0.1, server_port: {port}}}")
    await hub.start()
    token = await hub.token()
    await hub.stop()
    async with (
        daemon(tmp_path) as running,
        aiohttp.ClientSession(headers={"Authorization": f"Bearer {token}"}) as http,
    ):
        data = {"entity_id": "timer.tea", "duration": 3600}
        async with http.post(f"{running.url}/api/services/timer/start", json=data) as response:
            [started] = await response.json()
    await hub.start()
    try:
        assert hub.state("timer.tea") == "active"
        assert hub.get("timer.tea").attributes == started["attributes"]
    finally:
        await hub.stop()
