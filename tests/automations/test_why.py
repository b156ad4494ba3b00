"""`tonttu why`, and the API behind it."""

import pytest

from support.daemon import tonttu
from tonttu.kernel.spans import RING_SIZE

YAML = """
people:
  mia: {name: Mia, role: owner}
input_boolean: {guests: , lamp: }
script:
  light_up:
    sequence:
      - {action: input_boolean.turn_on, target: {entity_id: input_boolean.lamp}}
automation:
  - alias: Welcome
    triggers: {trigger: state, entity_id: input_boolean.guests, to: "on"}
    conditions: {condition: numeric_state, entity_id: sensor.lux, below: 20}
    actions:
      - choose:
          - {conditions: "{{ is_state('sensor.lux', '0') }}", sequence: []}
          - {conditions: [], sequence: {action: script.light_up}}
  - alias: Goodbye
    triggers: {trigger: state, entity_id: input_boolean.guests, to: "off"}
    conditions: {condition: state, entity_id: sensor.lux, state: "0"}
    actions: {action: input_boolean.turn_off, entity_id: input_boolean.lamp}
"""


@pytest.fixture
async def hub(start_hub, clock):
    hub = await start_hub(YAML, clock=clock)
    await hub.set("sensor.lux", "12")
    await (await hub.connect()).call("input_boolean.turn_on", {"entity_id": "input_boolean.guests"})
    await hub.clock.advance(60)
    return hub


async def why(hub, entity_id):
    answer = await (await hub.connect()).request("automation/why", entity_id=entity_id)
    return answer["text"].replace(f"{hub.config_dir}/configuration.yaml", "").splitlines()


async def test_the_chain_leads_through_a_script_and_an_automation_to_a_person(hub):
    assert await why(hub, "input_boolean.lamp") == [
        "input_boolean.lamp is on, since 2027-03-01 12:00:00.",
        "  because input_boolean.turn_on was called: entity_id input_boolean.lamp",
        "  because script.light_up ran",
        "  because script.light_up was called",
        "  because automation.welcome ran, set off by state of input_boolean.guests (off → on)",
        "      numeric_state (:11) was true: entity_id sensor.lux; state 12; wanted_below 20.0",
        "      choose (:13) took option 2",
        "      template (:14) was false: rendered False; states sensor.lux=12",
        "  because input_boolean.turn_on was called: entity_id input_boolean.guests",
        "  because Mia (owner) asked, by api",
    ]


async def test_it_names_the_condition_that_stopped_an_automation(hub):
    await hub.call("input_boolean.turn_off", {"entity_id": "input_boolean.guests"})
    stopped = [
        "  At 2027-03-01 12:01:00 automation.goodbye was stopped by a condition, "
        "set off by state of input_boolean.guests (on → off)",
        "      state (:18) was false: entity_id sensor.lux; state 12; wanted 0",
    ]
    assert (await why(hub, "automation.goodbye"))[-3:] == ["Its latest runs:", *stopped]
    assert (await why(hub, "input_boolean.lamp"))[-3:] == ["Since then:", *stopped]


async def test_the_cause_outlasts_new_attributes_and_a_busy_hour(hub):
    await hub.set("input_boolean.lamp", "on", link_quality=80)
    for _ in range(RING_SIZE):
        hub.kernel.spans.open("request", "noise", hub.caller())
    lines = await why(hub, "input_boolean.lamp")
    assert lines[2] == "  because script.light_up ran"
    assert lines[-1] == "  What came before that is no longer remembered."


async def test_a_devices_text_cannot_pass_for_a_line_of_the_answer(hub):
    await hub.set("sensor.note", "a\n  because \x1b[2J")
    assert await why(hub, "sensor.note") == [
        "sensor.note is a   because  [2J, since 2027-03-01 12:01:00.",
        "  Nothing in the hub set it: it reported so itself, or was so at the start.",
    ]


async def test_rest_gives_the_spans_and_names_a_misspelling(hub):
    http = await hub.http()
    answer = await (await http.get("/api/why/input_boolean.lamp")).json()
    kinds = ["action", "script", "action", "automation", "action", "request"]
    assert [span["kind"] for span in answer["causes"]] == kinds
    wrong = await http.get("/api/why/input_boolean.lanp")
    assert wrong.status == 404
    assert "Did you mean 'input_boolean.lamp'?" in await wrong.text()


async def test_the_command_line(start_hub):
    hub = await start_hub(YAML)
    await hub.call("script.light_up")
    result = await tonttu("why", "input_boolean.lamp", "--config", hub.config_dir)
    assert "because script.light_up ran" in result.out
