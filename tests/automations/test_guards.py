"""Loops, data that looks like a template, unknown names, and who may set off what."""

import pytest

from tonttu.automation.loops import MAX_TURNS
from tonttu.automation.mentions import SETTLE_SECONDS
from tonttu.automation.runner import MAX_DEPTH
from tonttu.integration import Caller, Risk, Role
from tonttu.kernel.errors import Denied


def ping_pong(mode, pause="[]"):
    rule = """
      - alias: {}
        mode: {}
        triggers: {{trigger: state, entity_id: input_boolean.{}}}
        actions:
          - sequence: {}
          - {{action: input_boolean.toggle, entity_id: input_boolean.{}}}"""
    both = rule.format("Ping", mode, "a", pause, "b") + rule.format("Pong", mode, "b", pause, "a")
    return f"\n    input_boolean: {{a: , b: }}\n    automation:{both}"


@pytest.mark.parametrize("mode", ["single", "restart", "queued", "parallel"])
async def test_two_automations_that_set_each_other_off_are_stopped_and_named(
    start_hub, clock, mode
):
    hub = await start_hub(ping_pong(mode), clock=clock)
    runs = hub.record_events("automation_triggered")
    await hub.call("input_boolean.toggle", {"entity_id": "input_boolean.a"})
    for _ in range(20):
        await hub.settle()
    assert len(runs) == 2 * (MAX_TURNS + 1)
    [notice] = hub.notices
    assert "automation.ping → automation.pong → automation.ping" in notice
    assert hub.state("automation.ping") == hub.state("automation.pong") == "on"


async def test_rules_that_take_turns_with_a_wait_go_on(start_hub, clock):
    hub = await start_hub(ping_pong("single", "{delay: 60}"), clock=clock)
    runs = hub.record_events("automation_triggered")
    await hub.call("input_boolean.toggle", {"entity_id": "input_boolean.a"})
    await clock.advance(60 * 3 * MAX_TURNS)
    assert len(runs) == 3 * MAX_TURNS + 1
    assert not hub.notices


async def test_a_loop_that_fans_out_ends_too(start_hub, clock):
    hub = await start_hub(
        """
        automation:
          alias: Echo
          mode: parallel
          triggers: {trigger: event, event_type: shout}
          actions: [event: shout, event: shout, event: shout]
        """,
        clock=clock,
    )
    runs = hub.record_events("automation_triggered")
    await hub.fire("shout")
    assert len(runs) == MAX_TURNS + 1
    assert "automation.echo → automation.echo" in hub.notices[0]


@pytest.mark.parametrize("pause", [0, 1])
async def test_a_script_that_calls_itself_ends(start_hub, clock, pause):
    hub = await start_hub(
        f"""
        script:
          again: {{mode: parallel, max: 9999, sequence: [delay: {pause}, action: script.again]}}
        """,
        clock=clock,
    )
    runs = hub.record_events("script_started")
    await hub.call("script.turn_on", {"entity_id": "script.again"})
    await clock.advance(100)
    assert (len(runs), hub.state("script.again")) == (MAX_DEPTH, "off")


async def test_event_data_is_never_rendered_again(start_hub, clock):
    hub = await start_hub(
        """
        script:
          pass_on:
            variables: {copy: "{{ text }}"}
            sequence:
              - delay: 5
              - repeat:
                  for_each: "{{ [copy] }}"
                  sequence: {action: test.out, data: "{{ {'text': repeat.item} }}"}
        automation:
          triggers: {trigger: event, event_type: note, variables: {a: "{{ trigger.event.data }}"}}
          variables: {b: "{{ a.text }}"}
          actions:
            - variables: {c: "{{ b }}"}
            - {event: out, event_data: {text: "{{ c }}"}}
            - {action: script.pass_on, data: {text: "{{ c }}"}}
        """,
        clock=clock,
    )
    events = hub.record_events("out")
    await hub.fire("note", text="{{ 6 * 7 }}")
    await hub.restart()
    calls = hub.record_calls("test.out")
    await clock.advance(5)
    assert [one.data for one in (*events, *calls)] == [{"text": "{{ 6 * 7 }}"}] * 2


NAMES = """
input_boolean: {lamp: }
automation:
  alias: Late
  triggers: {trigger: state, entity_id: [binary_sensor.door], to: "on"}
  conditions: "{{ not is_state('input_boolean.lanp', 'on') or states('sensor.' ~ 'x') }}"
  actions:
    - action: notify.phone
      data: {data: {action: not.one, entity_id: not.one}}
    - {action: input_boolean.trun_on, entity_id: input_boolean.lamp, enabled: false}
    - {event: done, event_data: {action: not.one}}
    - action: input_boolean.togle
      target: {entity_id: input_boolean.lamp}
"""


def warnings(hub):
    cut = (one.removeprefix(f"{hub.config_dir}/").partition(" The rule")[0] for one in hub.notices)
    return sorted(one for one in cut if one.startswith("configuration.yaml"))


async def test_unknown_names_are_warnings_that_clear_and_disable_nothing(start_hub, clock):
    hub = await start_hub(NAMES, clock=clock)
    await clock.advance(SETTLE_SECONDS)
    misspelt = [
        "configuration.yaml:11: There is no action input_boolean.togle. "
        "Did you mean 'input_boolean.toggle'?",
        "configuration.yaml:5: There is no entity input_boolean.lanp. "
        "Did you mean 'input_boolean.lamp'?",
    ]
    late = [
        "configuration.yaml:4: There is no entity binary_sensor.door.",
        "configuration.yaml:7: There is no action notify.phone.",
    ]
    assert warnings(hub) == sorted(misspelt + late)
    calls = hub.record_calls("notify.phone")
    await hub.set("binary_sensor.door", "on")
    assert (warnings(hub), len(calls)) == (misspelt, 1)
    await hub.reload("")
    assert not hub.notices


DOOR = """
input_boolean: {let_in: }
input_datetime: {open_at: {has_time: true}}
script:
  open: {sequence: {action: test.unlock}}
  vouched: {skip_approval: true, sequence: {action: test.unlock}}
automation:
  - alias: Door
    skip_approval: SKIP
    triggers:
      - {trigger: state, entity_id: input_boolean.let_in, to: "on", for: 5}
      - {trigger: time, at: input_datetime.open_at}
      - {trigger: event, event_type: relayed}
    actions: [delay: 1, action: script.open]
  - triggers: {trigger: event, event_type: knock}
    actions: {event: relayed}
  - triggers: {trigger: event, event_type: expect}
    actions: [wait_for_trigger: {trigger: event, event_type: come}, event: relayed]
"""


async def by_helper(hub, role):
    await hub.call("input_boolean.turn_on", {"entity_id": "input_boolean.let_in"}, role)


async def by_setting_a_time(hub, role):
    data = {"entity_id": "input_datetime.open_at", "time": "12:00:05"}
    await hub.call("input_datetime.set_datetime", data, role)


async def by_another_rule(hub, role, event_type="knock"):
    with hub.kernel.spans.open("event", event_type, Caller(role, "test")):
        await hub.fire(event_type)


async def by_ending_a_wait(hub, role):
    await hub.fire("expect")
    await by_another_rule(hub, role, "come")


async def across_a_restart(hub, role):
    await by_helper(hub, role)
    await hub.restart()


@pytest.mark.parametrize(
    "set_off", [by_helper, by_setting_a_time, by_another_rule, by_ending_a_wait, across_a_restart]
)
@pytest.mark.parametrize(
    ("role", "skip", "opens"),
    [(Role.ADULT, "false", True), (Role.CHILD, "false", False), (Role.CHILD, "true", True)],
)
async def test_a_dangerous_step_depends_on_who_set_the_rule_off(
    start_hub, clock, set_off, role, skip, opens
):
    hub = await start_hub(DOOR.replace("SKIP", skip), clock=clock)
    await set_off(hub, role)
    unlocked = hub.record_calls("test.unlock", Risk.DANGEROUS)
    await clock.advance(10)
    assert [call.caller.role for call in unlocked] == [Role.OWNER] * opens
    assert any("skip_approval: true" in notice for notice in hub.notices) != opens


async def test_a_child_cannot_reach_a_dangerous_step_by_calling_a_rule(start_hub, clock):
    hub = await start_hub(DOOR.replace("SKIP", "true"), clock=clock)
    unlocked = hub.record_calls("test.unlock", Risk.DANGEROUS)
    for action, entity_id in (
        ("script.open", None),
        ("script.turn_on", "script.open"),
        ("homeassistant.toggle", "script.open"),
        ("automation.trigger", "automation.door"),
        ("automation.turn_off", "automation.door"),
    ):
        with pytest.raises(Denied):
            await hub.call(action, entity_id and {"entity_id": entity_id}, Role.CHILD)
    assert not unlocked
    await hub.call("script.vouched", by=Role.CHILD)
    assert len(unlocked) == 1
