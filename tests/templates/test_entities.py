"""How template entities follow states and triggers, whatever their domain."""

import asyncio

import pytest

from tonttu.integration import ActionError, Risk, Role
from tonttu.kernel.errors import NeedsApproval
from tonttu.testing import eventually


async def test_state_and_attributes_change_in_one_write(start_hub):
    hub = await start_hub("""
        template:
          - variables: {factor: 2}
            sensor:
              - name: 两倍 power
                unit_of_measurement: W
                variables: {offset: "{{ factor + 1 }}"}
                state: "{{ states('sensor.a') | float * factor + offset }}"
                availability: "{{ has_value('sensor.a') }}"
                icon: "{{ 'mdi:up' if states('sensor.a') | float(0) > 5 else 'mdi:down' }}"
                attributes: {seen: "{{ [states('sensor.a')] }}"}
    """)
    assert hub.state("sensor.liang_bei_power") == "unavailable"
    await hub.set("sensor.a", "1")
    changes = []
    hub.scope.watch(["sensor.liang_bei_power"], changes.append)
    await hub.set("sensor.a", "10")
    [change] = changes
    assert (change.old.state, change.new.state) == ("5.0", "23.0")
    assert change.new.attributes == {
        "friendly_name": "两倍 power",
        "unit_of_measurement": "W",
        "icon": "mdi:up",
        "seen": ["10"],
    }


async def test_a_failing_or_unfit_state_is_named_once(start_hub, caplog):
    hub = await start_hub("""
        template:
          sensor:
            - {name: Fails, state: "{{ states('sensor.a') | float }}"}
            - {name: Unfit, state: "{{ states('sensor.a') }}", unit_of_measurement: W}
    """)
    for value in ("1", "two", "three"):
        await hub.set("sensor.a", value)
    assert (hub.state("sensor.fails"), hub.state("sensor.unfit")) == ("unavailable", "unknown")
    assert caplog.text.count("of sensor.fails (") == caplog.text.count("of sensor.unfit (") == 1
    await hub.set("sensor.a", "4")
    assert (hub.state("sensor.fails"), hub.state("sensor.unfit")) == ("4.0", "4")


async def test_the_time_is_followed_by_the_minute(start_hub, clock):
    hub = await start_hub(
        """
        template:
          sensor:
            name: Minute
            state: "{{ now().minute }}"
            attributes: {next: "{{ now().minute + 1 }}"}
        """,
        clock=clock,
    )
    changes = hub.record_events("state_changed")
    await clock.advance(60)
    mine = [one.new for one in changes if one.entity_id == "sensor.minute"]
    assert [(one.state, one.attributes["next"]) for one in mine] == [("1", 2)]


async def test_update_entity_renders_again(start_hub, clock):
    hub = await start_hub("template: {sensor: {name: S, state: '{{ now().second }}'}}", clock=clock)
    await clock.advance(7)
    await hub.call("homeassistant.update_entity", {"entity_id": "sensor.s"})
    assert hub.state("sensor.s") == "7"


async def test_a_template_may_rest_on_this(start_hub):
    hub = await start_hub("""
        template:
          switch:
            name: Lamp
            icon: "mdi:{{ this.state }}"
    """)
    for verb in ("on", "off") * 4:
        await hub.call(f"switch.turn_{verb}", {"entity_id": "switch.lamp"})
        assert hub.get("switch.lamp").attributes["icon"] == f"mdi:{verb}"
    assert hub.notices == []


@pytest.mark.parametrize("reads", [["a"], ["b", "a"], ["b", "c", "a"]])
async def test_entities_that_feed_themselves_are_stopped(start_hub, reads):
    total = " + ".join(f"states('sensor.{one}') | int(0)" for one in reads)
    sensors = "".join(f'    - {{name: {one}, state: "{{{{ {total} + 1 }}}}"}}\n' for one in reads)
    hub = await start_hub(f"template:\n  sensor:\n{sensors}")
    assert any("sensor.a" in one and "without end" in one for one in hub.notices)


async def test_a_section_that_triggers_itself_is_stopped(start_hub):
    hub = await start_hub("""
        template:
          triggers: [{trigger: state, entity_id: [sensor.a, sensor.loop]}]
          sensor: {name: Loop, state: "{{ this.state | int(0) + 1 }}"}
    """)
    await hub.set("sensor.a", "1")
    await eventually(lambda: hub.notices)
    assert "set each other off" in hub.notices[0]
    assert int(hub.state("sensor.loop")) < 60


async def test_a_wrong_entity_turns_off_only_itself(start_hub):
    hub = await start_hub(
        """
        template:
          - sensor:
              - {name: One, state: "1", unique_id: x}
              - {name: Two, stat: "2"}
              - {name: Three, state: "3", unique_id: x}
              - {name: Four, state: "4"}
        """,
        expect_problems=True,
    )
    assert hub.problems == ["configuration.yaml:4: Unknown key 'stat'. Did you mean 'state'?"]
    assert [hub.state(f"sensor.{one}") for one in ("one", "two", "three", "four")] == [
        *("1", None, None, "4")
    ]
    assert any("already belongs to sensor.one" in one for one in hub.notices)


COUNTER = """
    template:
      - unique_id: rings
        trigger_variables: {bell: front}
        triggers:
          - {trigger: event, event_type: ring, event_data: {bell: "{{ bell }}"}}
        conditions: "{{ trigger.event.data.loud }}"
        variables: {who: "{{ trigger.event.data.who }}"}
        actions:
          - variables: {greeting: "Hello {{ who }}"}
        sensor:
          - name: Rings
            unique_id: count
            state: "{{ this.state | int(0) + 1 }}"
            attributes:
              said: "{{ greeting }}"
              length: "{{ said | length }}"
          - name: Known
            conditions: "{{ who == 'Mia' }}"
            state: "{{ who }}, {{ who }}"
"""


async def test_triggers_conditions_and_actions_feed_the_entities(start_hub):
    hub = await start_hub(COUNTER)
    assert hub.state("sensor.rings") == "unknown"
    await hub.fire("ring", bell="front", loud=True, who="Mia")
    await hub.fire("ring", bell="back", loud=True, who="Ann")
    await hub.fire("ring", bell="front", loud=False, who="Bo")
    await hub.fire("ring", bell="front", loud=True, who="{{ 7 * 7 }}")
    for _ in ("now", "after a restart"):
        rings = hub.get("sensor.rings")
        assert rings.state == "2"
        assert (rings.attributes["said"], rings.attributes["length"]) == ("Hello {{ 7 * 7 }}", 17)
        assert hub.state("sensor.known") == "Mia, Mia"
        await hub.restart()
    assert hub.kernel.registry.entity("sensor.rings").unique_id == "rings-count"


async def test_no_firing_of_a_burst_is_lost(start_hub):
    hub = await start_hub(COUNTER)
    for _ in range(100):
        hub.kernel.events.fire("ring", {"bell": "front", "loud": True, "who": "Mia"})
    await hub.settle()
    assert hub.state("sensor.rings") == "100"


async def test_delays_and_holds_go_on_after_a_restart(start_hub, clock):
    hub = await start_hub(
        """
        input_boolean: {door: }
        template:
          - binary_sensor:
              name: Slow
              state: "{{ states('input_boolean.door') }}"
              delay_on: {minutes: 5}
          - triggers: {trigger: state, entity_id: input_boolean.door, to: "on", for: 300}
            binary_sensor: {name: Pulse, state: "{{ true }}", auto_off: {seconds: "{{ 99 + 1 }}"}}
        """,
        clock=clock,
    )

    def seen():
        return hub.state("binary_sensor.slow"), hub.state("binary_sensor.pulse")

    await clock.advance(1)
    await hub.call("input_boolean.turn_on", {"entity_id": "input_boolean.door"})
    await hub.restart(down_for=200)
    await clock.advance(99)
    assert seen() == ("off", "unknown")
    await clock.advance(2)
    assert seen() == ("on", "on")
    await hub.restart(down_for=50)
    assert seen() == ("on", "on")
    await clock.advance(50)
    assert seen() == ("on", "off")


BLIND = """
    input_boolean: {motor: }
    template:
      cover:
        name: Blind
        open_cover:
          - {action: input_boolean.turn_on, entity_id: input_boolean.motor}
          - delay: 60
          - {action: input_boolean.turn_off, entity_id: input_boolean.motor}
        close_cover: {action: motor.jam}
"""


@pytest.mark.parametrize("restart", [False, True])
async def test_long_steps_outlast_the_command(start_hub, clock, restart):
    hub = await start_hub(BLIND, clock=clock)
    command = asyncio.create_task(hub.call("cover.open_cover", {"entity_id": "cover.blind"}))
    await eventually(lambda: hub.state("input_boolean.motor") == "on")
    await clock.advance(40)
    await command
    if restart:
        await hub.restart(down_for=5)
    assert (hub.state("cover.blind"), hub.state("input_boolean.motor")) == ("open", "on")
    await clock.advance(21)
    assert hub.state("input_boolean.motor") == "off"


async def test_a_failed_command_is_not_believed(start_hub):
    hub = await start_hub(BLIND)
    with pytest.raises(ActionError, match=r"There is no action motor\.jam"):
        await hub.call("cover.close_cover", {"entity_id": "cover.blind"})
    assert hub.state("cover.blind") == "unknown"


async def test_a_child_reaches_no_more_through_a_template(start_hub):
    hub = await start_hub("""
        template:
          - switch: {name: Gate, turn_on: {action: gate.open}, turn_off: []}
            light: {name: Sly, turn_on: [], turn_off: [], set_level: {action: gate.open}}
          - triggers: {trigger: state, entity_id: switch.gate, to: "off"}
            actions: {action: gate.open}
            sensor: {name: Opened, state: "yes"}
    """)
    opened = hub.record_calls("gate.open", Risk.DANGEROUS)
    for action in ("switch.turn_on", "switch.toggle", "homeassistant.turn_on"):
        with pytest.raises(NeedsApproval):
            await hub.call(action, {"entity_id": "switch.gate"}, by=Role.CHILD)
    with pytest.raises(ActionError, match="needs an adult's approval"):
        await hub.call("light.turn_on", {"entity_id": "light.sly", "brightness": 9}, by=Role.CHILD)
    await hub.call("switch.turn_off", {"entity_id": "switch.gate"}, by=Role.CHILD)
    assert (opened, hub.state("sensor.opened")) == ([], "unknown")
    await hub.call("switch.turn_on", {"entity_id": "switch.gate"}, by=Role.ADULT)
    assert len(opened) == 1


async def test_the_older_spellings(start_hub):
    hub = await start_hub("""
        sensor:
          - platform: template
            sensors:
              twice:
                friendly_name: Doubled
                entity_id: sensor.a
                value_template: "{{ states('sensor.a') | int(0) * 2 }}"
                icon_template: mdi:plus
                attribute_templates: {half: "{{ states('sensor.a') }}"}
        switch:
          - platform: template
            switches:
              big:
                value_template: "{{ states('sensor.a') | int(0) > 3 }}"
                turn_on: {service: test.do, data_template: {was: "{{ this.state }}"}}
        lock:
          - {platform: template, name: Door, value_template: "{{ true }}", lock: [], unlock: []}
        template:
          - trigger: {platform: state, entity_id: sensor.a}
            binary_sensors:
              moved: {value_template: "{{ trigger.to_state.state == '4' }}"}
    """)
    calls = hub.record_calls("test.do")
    await hub.set("sensor.a", "4")
    await hub.call("switch.turn_on", {"entity_id": "switch.big"})
    twice = hub.get("sensor.twice")
    assert twice.state == "8"
    assert twice.attributes == {"friendly_name": "Doubled", "icon": "mdi:plus", "half": 4}
    assert [hub.state(one) for one in ("lock.door", "binary_sensor.moved")] == ["locked", "on"]
    assert [call.data for call in calls] == [{"was": "on"}]


async def test_a_blueprint_takes_the_name_and_id_beside_it(start_hub):
    blueprint = """
        blueprint:
          name: Opposite
          domain: template
          input: {source: {selector: {entity: }}}
        variables: {source: !input source}
        binary_sensor:
          state: "{{ is_state(source, 'off') }}"
    """
    hub = await start_hub(
        """
        template:
          - use_blueprint: {path: opposite.yaml, input: {source: light.a}}
            name: Dark A
            unique_id: a
          - use_blueprint: {path: opposite.yaml, input: {source: light.b}}
            name: Dark B
        """,
        {"blueprints/template/opposite.yaml": blueprint},
    )
    await hub.set("light.a", "off")
    assert [hub.state(f"binary_sensor.dark_{one}") for one in "ab"] == ["on", "off"]
    assert hub.kernel.registry.entity("binary_sensor.dark_a").unique_id == "a"
