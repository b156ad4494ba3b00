"""Runs and `for:` across a restart, an outage and a reload."""

import asyncio
import datetime as dt
from zoneinfo import ZoneInfo

import orjson
import pytest

from support.things import Plug
from tonttu.automation.grace import GRACE_SECONDS, RETURN_SECONDS
from tonttu.automation.snapshot import freeze, thaw
from tonttu.integration import Action, Risk
from tonttu.kernel.codec import encode
from tonttu.ports.history import History

NOTE = """
input_text: {log: {max: 255}}
input_boolean: {flag: }
script:
  note:
    mode: parallel
    sequence:
      action: input_text.set_value
      entity_id: input_text.log
      data: {value: "{{ states('input_text.log') | replace('unknown', '') }}<{{ n }}>"}
"""
FLAG = "{{ states.input_boolean.flag.state }}"
GO = "{trigger: event, event_type: go}"


def note(text):
    return f'{{action: script.note, data: {{n: "{text}"}}}}'


def rule(*actions, trigger=GO):
    steps = ", ".join(actions)
    return f"{NOTE}automation: {{id: a, mode: queued, triggers: {trigger}, actions: [{steps}]}}"


def log(hub):
    return hub.state("input_text.log").replace("unknown", "").strip("<>").replace("><", " ")


def reported(hub, words):
    return any(words in notice for notice in hub.notices)


async def flag(hub, state):
    await hub.call(f"input_boolean.turn_{state}", {"entity_id": "input_boolean.flag"})


async def test_a_delay_keeps_its_deadline_and_its_variables(start_hub, clock):
    steps = (
        note("a"),
        "{variables: {v: [1, 2]}}",
        "delay: 100",
        note("{{ v[1] + trigger.event.data.n }}"),
    )
    hub = await start_hub(rule(*steps), clock=clock)
    await hub.fire("go", n=5)
    for _ in range(3):
        await clock.advance(13)
        await hub.restart(down_for=20)
    assert log(hub) == "a"
    await clock.advance(1)
    assert log(hub) == "a 7"
    await hub.restart()
    await clock.advance(200)
    assert (log(hub), hub.notices) == ("a 7", [])


NESTED = """
  slow:
    sequence: [delay: 7, variables: {out: {n: "{{ n }}"}}, {stop: , response_variable: out}]
automation:
  mode: queued
  triggers: {trigger: event, event_type: go}
  actions:
    repeat:
      for_each: [x, y]
      sequence:
        parallel:
          - sequence:
              - {action: script.slow, data: {n: "{{ repeat.item }}"}, response_variable: got}
              - {action: script.note, data: {n: "{{ got.n }}{{ trigger.event.data.n }}"}}
          - if: "{{ now().second < 5 }}"
            then: [delay: 10, {action: script.note, data: {n: early}}]
            else: {delay: 10}
"""


async def test_loops_branches_called_scripts_and_the_queue_go_on(start_hub, clock):
    hub = await start_hub(NOTE + NESTED, clock=clock)
    await hub.fire("go", n=1)
    await hub.fire("go", n=2)
    for _ in range(7):
        await clock.advance(6)
        await hub.restart()
    assert (log(hub), hub.notices) == ("x1 early y1 x2 y2", [])


WAITS = {
    "delay": rule("delay: 60", note("done")),
    "timeout": rule("{wait_template: '{{ false }}', timeout: 60}", note("done")),
    "time": rule("wait_for_trigger: {trigger: time, at: '12:01'}", note("done")),
    "for": rule(
        note("done"), trigger="{trigger: state, entity_id: input_boolean.flag, to: 'on', for: 60}"
    ),
    "template": rule(
        note("done"),
        trigger=f"{{trigger: template, value_template: '{FLAG}', for: 60}}",
    ),
    "purpose": rule(
        note("done"),
        trigger="{trigger: switch.turned_on, target: {entity_id: input_boolean.flag}, for: 60}",
    ),
}


@pytest.mark.parametrize("wait", WAITS)
@pytest.mark.parametrize("late", [GRACE_SECONDS - 1, GRACE_SECONDS + 1])
async def test_a_missed_deadline_fires_once_within_the_grace_and_is_else_reported(
    start_hub, clock, wait, late
):
    hub = await start_hub(WAITS[wait], clock=clock)
    await hub.fire("go")
    await flag(hub, "on")
    await hub.restart(down_for=60 + late)
    await clock.advance(0)
    in_time = late < GRACE_SECONDS
    assert (log(hub), reported(hub, "15 minutes")) == ("done" * in_time, not in_time)
    await hub.restart()
    await clock.advance(100)
    assert log(hub) == "done" * in_time


@pytest.mark.parametrize(("back_as", "fires"), [("30", True), ("10", False), (None, False)])
async def test_a_for_waits_until_its_device_has_reported_again(start_hub, clock, back_as, fires):
    hot = "{trigger: numeric_state, entity_id: sensor.t, above: 25, for: 60}"
    hub = await start_hub(rule(note("hot"), trigger=hot), clock=clock)
    await hub.set("sensor.t", "20")
    await hub.set("sensor.t", "28")
    await hub.restart(down_for=70)
    await hub.set("sensor.t", "unavailable")
    await clock.advance(10)
    assert not log(hub)
    if back_as:
        await hub.set("sensor.t", back_as)
    await clock.advance(RETURN_SECONDS)
    assert log(hub) == "hot" * fires
    assert reported(hub, "did not report after the restart") == (back_as is None)


@pytest.mark.parametrize(
    "wait",
    [
        "wait_for_trigger: {trigger: state, entity_id: sensor.door, from: open, to: shut}",
        "wait_template: \"{{ not is_state('sensor.door', 'open') }}\"",
    ],
)
async def test_a_wait_sees_a_change_made_while_the_hub_was_down(start_hub, clock, wait):
    hub = await start_hub(rule(wait, note("shut")), clock=clock)
    await hub.set("sensor.door", "open")
    await hub.fire("go")
    for back_as, logged in (("open", ""), ("shut", "shut")):
        await hub.restart()
        await hub.set("sensor.door", "unknown")
        assert not log(hub)
        await hub.set("sensor.door", back_as)
        await clock.advance(0)
        assert log(hub) == logged


async def test_a_resumed_step_waits_for_its_device_to_be_discovered(start_hub, clock):
    yaml = rule("delay: 5", "{action: switch.turn_on, entity_id: switch.pump}")
    hub = await start_hub(yaml, clock=clock)
    hub.scope.add_entity(Plug("Pump", unique_id="p"))
    await hub.fire("go")
    await hub.restart(down_for=10)
    await clock.advance(30)
    hub.scope.add_entity(Plug("Pump", unique_id="p"))
    await clock.advance(0)
    assert hub.state("switch.pump") == "on"


@pytest.mark.parametrize(
    "steps", [("delay: 1", "action: test.slow"), ("action: test.slow", "delay: 1")]
)
async def test_a_step_in_flight_is_reported_and_not_repeated(start_hub, clock, steps):
    hub = await start_hub(rule(*steps, note("after")), clock=clock)
    hub.scope.add_action(Action("test.slow", lambda _: asyncio.Event().wait(), risk=Risk.WRITE))
    await hub.fire("go")
    await clock.advance(2)
    await hub.restart()
    await clock.advance(1)
    assert log(hub) == "after"
    assert reported(hub, "may not have been done, and was not repeated")


@pytest.mark.parametrize(
    ("new_yaml", "logged", "notice"),
    [
        (WAITS["delay"] + "\ncounter: {other: }", "done", None),
        (WAITS["delay"] + "\nhomeassistant: {time_zone: Asia/Shanghai}", "done", None),
        (rule("delay: 61", note("done")), "", "has been changed"),
        (NOTE, "", "The automation 'a' is gone"),
    ],
    ids=["other", "zone", "changed", "gone"],
)
async def test_a_reload_drops_only_the_runs_of_changed_yaml(
    start_hub, clock, new_yaml, logged, notice
):
    hub = await start_hub(WAITS["delay"], clock=clock)
    await hub.fire("go")
    await hub.reload(new_yaml)
    await clock.advance(100)
    assert log(hub) == logged
    assert reported(hub, notice) if notice else not hub.notices
    assert not hub.kernel.stores.open("automation.waiting").count


async def test_turning_off_ends_a_wait_for_good(start_hub, clock):
    hub = await start_hub(WAITS["delay"], clock=clock)
    await hub.fire("go")
    await hub.call("automation.turn_off", {"entity_id": "all"})
    await hub.restart()
    await clock.advance(100)
    assert (log(hub), hub.state("automation.automation_a")) == ("", "off")


async def test_a_plain_rule_touches_no_disk(start_hub, clock):
    hub = await start_hub(rule("{if: '{{ true }}', then: {action: test.do}}"), clock=clock)
    calls, disk = hub.record_calls("test.do"), hub.kernel.stores._disk
    await clock.advance(1)
    before, start = disk.writes, clock.now()
    for _ in range(20):
        await hub.fire("go")
    assert (len(calls), disk.writes) == (20, before)
    assert not [one async for one in hub.scope.require(History).changes(start, start + 1)]


async def test_the_hubs_start_and_stop_are_triggers(start_hub, clock):
    both = "[{trigger: homeassistant, event: start}, {trigger: homeassistant, event: shutdown}]"
    hub = await start_hub(rule(note("{{ trigger.event }}"), trigger=both), clock=clock)
    await hub.reload()
    await hub.restart()
    assert log(hub) == "start shutdown start"


def test_variables_keep_their_types():
    zoned = dt.datetime(2027, 10, 31, 3, 30, fold=1, tzinfo=ZoneInfo("Europe/Helsinki"))
    odd = [1.0, float("inf"), 2**70, b"\xff", (1,), {2}, {1: None, "float": "灯"}]
    value = [*odd, zoned, zoned.date(), dt.time(7), dt.timedelta(seconds=-1.5)]
    assert repr(thaw(orjson.loads(encode(freeze(value))))) == repr(value)
