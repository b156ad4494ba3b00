"""The parts of the language that need a home: devices, areas, a broker, sentences and tags."""

from dataclasses import replace

import pytest

from support.things import Plug
from tonttu.automation.loops import MAX_TURNS
from tonttu.automation.mentions import SETTLE_SECONDS
from tonttu.automation.purposes.following import GATHER_SECONDS
from tonttu.config.configuration import read_configuration
from tonttu.domains.binary_sensor import BinarySensor
from tonttu.integration import DeviceInfo
from tonttu.testing import eventually

AREAS = "areas: {hall: {name: Hall, floor: Ground}, attic: {name: Attic, floor: Top}}\n"


def seen_by(trigger, data="{}"):
    return f"""
automation:
  mode: queued
  triggers: {trigger}
  actions: {{event: seen, event_data: {data}}}
"""


async def test_targets_by_device_area_floor_and_label(start_hub, clock):
    script = "script: {go: {sequence: {action: switch.toggle, target: '{{ aim }}'}}}"
    hub = await start_hub(AREAS + script, clock=clock)
    device = DeviceInfo(identifiers=(("test", "1"),))
    plugs = [Plug("a", area="hall"), Plug("b", area="attic"), Plug("c", device=device), Plug("d")]
    for plug in plugs:
        hub.scope.add_entity(plug)
    registry = hub.kernel.registry
    label = registry.labels.ensure("Night").id
    registry.entities.put(replace(registry.entity("switch.d"), labels=(label,)))
    for plug, aim in zip(
        plugs,
        (
            {"area_id": "hall"},
            {"floor_id": ["top"]},
            {"device_id": registry.entity("switch.c").device_id},
            {"label_id": "night", "area_id": "hall", "exclude": {"entity_id": "switch.a"}},
        ),
        strict=True,
    ):
        await hub.call("script.go", {"aim": aim})
        assert [one for one in plugs if one.is_on] == plugs[: plugs.index(plug) + 1]


async def test_what_the_editor_writes_for_devices(start_hub, clock):
    hub = await start_hub(clock=clock)
    for name in "abc":
        hub.scope.add_entity(Plug(name, unique_id=name))
    a, b = (hub.kernel.registry.entity(f"switch.{name}").id for name in "ab")
    device = "device_id: d, domain: switch"
    await hub.reload(f"""
        automation:
          triggers:
            - {{trigger: device, {device}, entity_id: {a}, type: turned_on, for: {{seconds: 5}}}}
            - {{trigger: device, {device}, entity_id: {"f" * 32}, type: turned_on}}
          conditions: {{condition: device, {device}, entity_id: switch.c, type: is_off}}
          actions: {{{device}, entity_id: {b}, type: toggle, metadata: {{}}}}
        """)
    await hub.call("switch.turn_on", {"entity_id": "switch.a"})
    await clock.advance(SETTLE_SECONDS)
    assert hub.state("switch.b") == "off"
    await clock.advance(2)
    assert hub.state("switch.b") == "on"
    assert [f"no entity {'f' * 32}" in notice for notice in hub.notices] == [True]


async def test_a_purpose_follows_its_area_and_reaches_batteries(start_hub, clock):
    trigger = "{trigger: battery.became_low, target: {area_id: hall}}"
    hub = await start_hub(AREAS + seen_by(trigger, "{id: '{{ trigger.entity_id }}'}"), clock=clock)
    seen, sensors = hub.record_events("seen"), [BinarySensor(), BinarySensor()]
    for sensor, area in zip(sensors, ("hall", "attic"), strict=True):
        vars(sensor).update(name=area, area=area, is_on=False)
        sensor.device_class, sensor.category = "battery", "diagnostic"
        hub.scope.add_entity(sensor)
    await clock.advance(GATHER_SECONDS)
    for sensor in sensors:
        sensor.is_on = True
        sensor.write()
    await hub.settle()
    assert [event.data["id"] for event in seen] == ["binary_sensor.hall"]


async def test_items_of_a_list_and_tags(start_hub, clock):
    kinds = ("added", "completed", "removed")
    todo = [f"{{trigger: todo.item_{one}, target: {{entity_id: todo.chores}}}}" for one in kinds]
    triggers = f"[{', '.join(todo)}, {{trigger: tag, tag_id: key}}]"
    rule = seen_by(triggers, "{by: '{{ trigger.platform }}'}")
    hub = await start_hub("local_todo: {chores: }" + rule, clock=clock)
    seen, item = hub.record_events("seen"), {"entity_id": "todo.chores", "item": "Dust"}
    await hub.call("todo.add_item", item)
    await hub.call("todo.update_item", item | {"status": "completed"})
    await hub.call("todo.update_item", item | {"description": "Done twice?"})
    await hub.call("todo.remove_item", item)
    await hub.fire("tag_scanned", tag_id="other")
    await hub.fire("tag_scanned", tag_id="key")
    assert [event.data["by"] for event in seen] == [*(f"todo.item_{one}" for one in kinds), "tag"]


async def test_entering_and_leaving_a_zone(start_hub, clock):
    trigger = "{trigger: zone, entity_id: device_tracker.bike, zone: zone.park, event: leave}"
    zone = "zone: {name: Park, latitude: 60, longitude: 25, radius: 100}"
    hub = await start_hub(zone + seen_by(trigger), clock=clock)
    seen = hub.record_events("seen")
    for latitude, total in ((61, 0), (60, 0), (60.0005, 0), (60.01, 1), (61, 1)):
        await hub.set("device_tracker.bike", "x", latitude=latitude, longitude=25)
        assert len(seen) == total


async def test_a_sentence_gets_the_rules_reply(start_hub):
    hub = await start_hub("""
        automation:
          triggers: {trigger: conversation, command: ["feed [the] {pet}"]}
          actions: {set_conversation_response: "Fed the {{ trigger.slots.pet }}."}
        """)
    answer = await hub.call("conversation.process", {"text": "Feed the cat"})
    assert answer["response"]["speech"]["plain"]["speech"] == "Fed the cat."


async def test_mqtt_messages_set_rules_off_but_not_without_end(start_hub, mosquitto):
    hub = await start_hub(f"""
        mqtt: {{broker: 127.0.0.1, port: {mosquitto.port}}}
        automation:
          - alias: Ping
            triggers:
              {{trigger: mqtt, topic: 门/+, payload: go, value_template: "{{{{ value_json.do }}}}"}}
            actions: {{action: mqtt.publish, data: {{topic: pong}}}}
          - alias: Pong
            triggers: {{trigger: mqtt, topic: pong}}
            actions: {{action: mqtt.publish, data: {{topic: 门/a, payload: '{{"do": "go"}}'}}}}
        """)
    runs = hub.record_events("automation_triggered")
    for payload in ("{", '{"do": "stay"}', '{"do": "go"}'):
        await hub.call("mqtt.publish", {"topic": "门/b", "payload": payload})
    [notice] = await eventually(lambda: hub.notices)
    assert "automation.ping → automation.pong → automation.ping" in notice
    assert len(runs) == 2 * (MAX_TURNS + 1)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("triggers: {trigger: door.opend}", "Did you mean 'door.opened'?"),
        ("triggers: {trigger: time_pattern, minutes: /0}", "a step such as '/5'"),
        ("triggers: {trigger: numeric_state, entity_id: a.b, above: 5, below: 1}", "no value is"),
        ("triggers: {trigger: time, at: 7：00}", "full-width colon"),
        ("triggers: {trigger: conversation, command: (a}", "do not match"),
        ("conditions: {condition: state, entity_id: a.b}", "The key 'state' is missing."),
        ("actions: [{dealy: 5}]", "Did you mean 'delay'?"),
        ("actions: {repeat: {count: 1, until: [], sequence: []}}", "cannot stand beside"),
        ("mode: paralel", "Did you mean 'parallel'?"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, line, message):
    rest = [f"{key}: []" for key in ("triggers", "actions") if not line.startswith(key)]
    text = "\n  ".join(["automation:", "alias: A", line, *rest])
    (tmp_path / "configuration.yaml").write_text(text, "utf-8")
    [problem] = read_configuration(tmp_path).problems
    assert (problem.origin.line, message in problem.message) == (3, True), problem
