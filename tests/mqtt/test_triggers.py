"""What happens once: button presses, events and tags. None is ever replayed."""

REMOTE = {"identifiers": "remote", "name": "Remote"}


async def announce_button(hub, mosquitto, payload="single"):
    button = {"atype": "trigger", "type": "action", "stype": "single", "t": "remote", "dev": REMOTE}
    config = {**button, "pl": payload, "val_tpl": "{{ value_json.action }}"} if payload else ""
    await mosquitto.send(
        hub, "homeassistant/device_automation/r/single/config", config, retain=True
    )


async def test_a_press_fires_a_rule_once_and_a_retained_one_never(hub, mosquitto):
    await announce_button(hub, mosquitto)
    event = {"event_types": ["single"], "value_template": '{"event_type": "{{value_json.action}}"}'}
    await mosquitto.discover(hub, "event", "remote", state_topic="remote", device=REMOTE, **event)
    [device] = hub.kernel.registry.devices
    await hub.reload(
        mosquitto.yaml
        + f"""\
counter: {{presses: }}
automation:
  - triggers:
      - {{trigger: device, domain: mqtt, device_id: "{device.id}", type: action, subtype: single}}
    actions: {{action: counter.increment, target: {{entity_id: counter.presses}}}}
"""
    )
    await mosquitto.send(hub, "remote", {"action": "double"})
    await mosquitto.send(hub, "remote", {"action": "single"}, retain=True)
    pressed = hub.state("event.remote")
    assert (hub.state("counter.presses"), pressed[:2]) == ("1", "20")

    await hub.restart()
    await mosquitto.sync(hub)
    assert hub.state("counter.presses") == "1"
    assert hub.state("event.remote") in (pressed, "unknown")

    await announce_button(hub, mosquitto, payload="tap")
    for action in ("single", "tap"):
        await mosquitto.send(hub, "remote", {"action": action})
    await announce_button(hub, mosquitto, payload=None)
    await mosquitto.send(hub, "remote", {"action": "tap"})
    assert hub.state("counter.presses") == "2"


async def test_a_tag_is_scanned_once(hub, mosquitto):
    scans = hub.record_events("tag_scanned")
    await mosquitto.publish("reader", {"uid": "old"}, retain=True)
    reader = {"topic": "reader", "value_template": "{{ value_json.uid }}", "device": REMOTE}
    await mosquitto.send(hub, "homeassistant/tag/reader/config", reader)
    for payload in ({"uid": "E9F3"}, {}, "nonsense"):
        await mosquitto.send(hub, "reader", payload)
    [device] = hub.kernel.registry.devices
    assert [(one.data["tag_id"], one.data["device_id"]) for one in scans] == [("E9F3", device.id)]
    await mosquitto.send(hub, "homeassistant/tag/reader/config", "")
    assert list(hub.kernel.registry.devices) == []


async def test_a_rule_on_a_topic_outlasts_a_restart_of_the_broker(start_hub, mosquitto):
    await mosquitto.publish("ask/old", {"a": "replayed"}, retain=True)
    hub = await start_hub(
        mosquitto.yaml
        + """\
automation:
  - triggers: {trigger: mqtt, topic: ask/+}
    actions: {action: mqtt.publish, data: {topic: answer, payload: "{{ trigger.payload_json.a }}"}}
"""
    )
    assert await mosquitto.sent(hub, "answer") == []
    mosquitto.kill()
    await mosquitto.start()
    await mosquitto.sync(hub)
    await mosquitto.send(hub, "ask/me", {"a": "是"})
    assert await mosquitto.sent(hub, "answer") == ["是"]
