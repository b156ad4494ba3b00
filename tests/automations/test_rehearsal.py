"""Rehearsals, over the history that a real recorder has kept."""

import random
import textwrap
import time

import pytest

from support.daemon import tonttu
from tonttu.api.client import Refused
from tonttu.automation import rehearsal
from tonttu.kernel.clock import ManualClock

HOME = """
homeassistant: {latitude: 60.2, longitude: 24.9, time_zone: Europe/Helsinki}
recorder: {exclude: {entities: [sensor.private]}}
counter: {visits: }
input_boolean: {lamp: }
script:
  tell:
    mode: queued
    sequence: [delay: 7, {action: test.note, data: {told: "{{ what }}"}}]
"""
RULES = """
automation:
  - alias: Motion
    mode: restart
    triggers: {trigger: state, entity_id: binary_sensor.motion, to: "on"}
    conditions: "{{ states('sensor.' ~ 'lux') | int(0) < 60 }}"
    actions:
      - {action: input_boolean.turn_on, entity_id: input_boolean.lamp}
      - {action: counter.increment, entity_id: counter.visits}
      - if: "{{ states('counter.visits') | int is divisibleby 3 }}"
        then: {action: script.tell, data: {what: "{{ states('counter.visits') }}"}}
      - wait_for_trigger: {trigger: state, entity_id: binary_sensor.motion, to: "off", for: 200}
        timeout: 1500
      - {action: input_boolean.turn_off, entity_id: input_boolean.lamp}
  - id: dark
    alias: Dark
    triggers:
      - {trigger: numeric_state, entity_id: sensor.lux, below: 40, for: 600}
      - {trigger: sun, event: sunset, offset: "-00:10:00"}
      - {trigger: time, at: "07:30"}
    actions: [{event: dark, event_data: {by: "{{ trigger.platform }}"}}, delay: 1800]
  - alias: Relay
    triggers:
      - {trigger: event, event_type: dark}
      - trigger: template
        value_template: "{{ states.light | selectattr('state', 'eq', 'on') | list | count > 1 }}"
    conditions: {condition: state, entity_id: input_boolean.lamp, state: "off", for: 300}
    actions: {action: test.note, data: {hour: "{{ now().hour }}"}}
"""
LAMP = """
alias: Lamp
triggers: {trigger: state, entity_id: binary_sensor.motion, to: "on"}
actions: {action: input_boolean.turn_on, target: {entity_id: input_boolean.lamp}}
"""


async def rehearse(hub, yaml, **more):
    client = await hub.connect()
    return await client.request("automation/rehearse", yaml=textwrap.dedent(yaml), **more)


async def walked_past(start_hub, clock):
    """After one hour, and after three."""
    hub = await start_hub(HOME, clock=clock)
    hub.record_calls("test.note")
    await hub.set("sensor.private", "1")
    for state in ("off", "on", "off", "on"):
        await hub.set("binary_sensor.motion", state)
        await clock.advance(3600)
    return hub


@pytest.fixture
async def hub(start_hub, clock):
    return await walked_past(start_hub, clock)


@pytest.mark.parametrize(
    "seed", [1, *(pytest.param(n, marks=pytest.mark.long) for n in range(2, 9))]
)
async def test_a_rehearsal_equals_the_live_run_that_recorded_it(start_hub, clock, seed):
    hub, dice = await start_hub(HOME + RULES, clock=clock), random.Random(seed)
    hub.record_calls("test.note")
    runs, calls = hub.record_events("automation_triggered"), hub.record_events("call_service")
    sensors = {"binary_sensor.motion": ("on", "off"), "sensor.lux": range(100)}
    sensors |= dict.fromkeys(("light.a", "light.b", "light.c"), ("on", "off"))
    for _ in range(400):
        await clock.advance(2 + dice.expovariate(1 / 400))
        entity_id = dice.choice([*sensors, "binary_sensor.motion"])
        await hub.set(entity_id, str(dice.choice(sensors[entity_id])))
    await clock.advance(1)
    live_runs = [(round(one.time, 2), one.data["entity_id"]) for one in runs]
    live_calls = [
        (round(one.time, 2), "{domain}.{service}".format(**one.data), one.data["service_data"])
        for one in calls
    ]
    found = await rehearse(hub, RULES)
    rehearsed = [one for run in found["runs"] for one in run["calls"] if "action" in one]
    assert [(round(run["time"], 2), run["entity_id"]) for run in found["runs"]] == live_runs
    assert sorted(
        ((round(one["time"], 2), one["action"], one["data"]) for one in rehearsed), key=str
    ) == sorted(live_calls, key=str)
    assert len({name for _, name in live_runs}) == 3
    assert sum("told" in data for *_, data in live_calls) > 2


async def test_it_lists_runs_and_calls_and_has_no_side_effects(hub, caplog):
    await hub.connect()
    events = hub.record_events("*")
    found = await rehearse(hub, LAMP)
    assert found["text"].splitlines() == [
        "2027-03-01 15:00:00  automation.lamp, set off by state of binary_sensor.motion (off → on)",
        "  15:00:00  input_boolean.turn_on: entity_id input_boolean.lamp",
        "2027-03-01 17:00:00  automation.lamp, set off by state of binary_sensor.motion (off → on)",
        "  17:00:00  input_boolean.turn_on: entity_id input_boolean.lamp",
        "Replayed 3 changes from 2027-03-01 14:00:01 to 2027-03-01 18:00:00. "
        "Nothing was really done.",
        "  automation.lamp: runs: 2",
        "Not replayed:",
        "  The history only begins at 2027-03-01 14:00:01.",
    ]
    assert (events, hub.notices, hub.state("input_boolean.lamp")) == ([], [], "off")
    assert not [one for one in caplog.records if one.levelname != "INFO"]
    assert len((await rehearse(hub, LAMP, days=0.1))["runs"]) == 1


async def test_it_says_what_it_could_not_replay(hub):
    found = await rehearse(
        hub,
        """
        input_number: {unused: {min: 0, max: 1}}
        automation:
          triggers:
            - {trigger: mqtt, topic: bell}
            - {trigger: state, entity_id: [binary_sensor.motion, sensor.gone], to: "on"}
          conditions: "{{ is_state('sensor.private', '1') and is_state('counter.visits', '0') }}"
          actions:
            - {action: counter.increment, entity_id: counter.visits}
            - {action: conversation.process, data: {text: hello}, response_variable: answer}
            - {action: counter.set_value, entity_id: counter.visits, data: {value: many}}
        """,
        days=0.1,
        file="/new.yaml",
    )
    assert found["not_replayed"] == [
        "The trigger mqtt (/new.yaml:5) heard nothing from the home: "
        "the history keeps states, and no events or messages.",
        "counter.visits was read as recorded, and not as these calls would have left it.",
        "sensor.gone has no history in this time.",
        "sensor.private is not recorded, so it kept its present state throughout.",
        "conversation.process was not called, so its response was empty.",
        "These sections of the file were left out: input_number.",
    ]
    assert "expected a number" in found["runs"][0]["error"]
    assert "/new.yaml:11" in found["notices"][0]


async def test_a_rule_that_never_rests_is_cut_short(hub, monkeypatch):
    monkeypatch.setattr(rehearsal, "MAX_SECONDS", 1.0)
    endless = LAMP.replace("actions:", "actions:\n- repeat:\n    count: 1.0e+12\n    sequence:")
    found = await rehearse(hub, endless)
    assert "ran out of time" in found["not_replayed"][1]


@pytest.mark.parametrize(
    ("yaml", "message"),
    [
        (LAMP.replace("state,", "stat,"), r"rehearsal\.yaml:3: .*Did you mean 'state'"),
        ("alias： Lamp", "full-width colon"),
        ("a: [", r"rehearsal\.yaml:\d"),
        ("", "no automation in this file"),
    ],
)
async def test_a_faulty_file_is_refused_with_its_line(hub, yaml, message):
    response = await (await hub.http()).post("/api/rehearse", json={"yaml": yaml})
    assert response.status == 400
    with pytest.raises(Refused, match=message):
        await rehearse(hub, yaml)


async def test_the_command_line_takes_a_file_as_notepad_saves_it(start_hub, tmp_path):
    hub = await walked_past(start_hub, ManualClock(time.time() - 4 * 3600))
    file = tmp_path / "走廊.yaml"
    file.write_text(LAMP.replace("Lamp", "走廊灯"), "utf-8-sig", newline="\r\n")
    result = await tonttu("rehearse", file, "--days", "7", "--config", hub.config_dir)
    assert "automation.zou_lang_deng: runs: 2" in result.out
