"""The websocket commands that take triggers, conditions and steps, and webhooks."""

import pytest

from tonttu.api.client import Refused

YAML = """
people:
  mia: {name: Mia, role: owner}
  ola: {name: Ola, role: adult}
input_boolean: {lamp: }
automation:
  - id: hook
    alias: Hook
    mode: queued
    triggers:
      - {trigger: webhook, webhook_id: 门铃-1}
      - {trigger: webhook, webhook_id: look, allowed_methods: get}
    conditions: "{{ trigger.query.skip is not defined }}"
    actions:
      - if: "{{ trigger.json is defined }}"
        then: {event: heard, event_data: {json: "{{ trigger.json }}"}}
        else: {event: heard, event_data: {form: "{{ trigger.data }}", password: hunter2}}
"""


@pytest.fixture
async def hub(start_hub, clock):
    return await start_hub(YAML, clock=clock)


async def test_a_subscribed_trigger_sends_its_variables_until_the_client_unsubscribes(hub):
    client = await hub.connect()
    before = hub.footprint()["listeners"]
    trigger = {"platform": "state", "entity_id": "input_boolean.lamp", "to": "on", "for": 5}
    firings = await client.subscribe("subscribe_trigger", trigger=trigger)
    await client.call("input_boolean.turn_on", {"entity_id": "input_boolean.lamp"})
    await hub.clock.advance(5)
    firing = await firings.next()
    assert firing["variables"]["trigger"]["from_state"]["state"] == "off"
    assert firing["context"]["user_id"] == "mia"
    await client.request("unsubscribe_events", subscription=firings.id)
    assert hub.footprint()["listeners"] == before


async def test_a_condition_is_tested_with_variables(hub):
    client = await hub.connect("ola")
    condition = {"condition": "template", "value_template": "{{ n > 2 }}"}
    for n in (1, 3):
        answer = await client.request("test_condition", condition=condition, variables={"n": n})
        assert answer == {"result": n > 2}
    gone = {"condition": "state", "entity_id": "light.gone", "state": "on"}
    with pytest.raises(Refused, match=r"no entity light\.gone"):
        await client.request("test_condition", condition=gone)


async def test_a_clients_steps_run_as_the_client_and_give_a_response(hub):
    sequence = [
        {"action": "input_boolean.turn_on", "target": {"entity_id": "{{ lamp }}"}},
        {"variables": {"seen": {"lamp": "{{ states(lamp) }}"}}},
        {"stop": "done", "response_variable": "seen"},
    ]
    client, variables = await hub.connect(), {"lamp": "input_boolean.lamp"}
    answer = await client.request("execute_script", sequence=sequence, variables=variables)
    assert answer["response"] == {"lamp": "on"}
    assert hub.get("input_boolean.lamp").cause.caller.person == "mia"
    with pytest.raises(Refused, match="There is no action"):
        await client.request("execute_script", sequence={"action": "light.nothing"})


async def test_each_part_is_validated_by_itself(hub):
    deep = {"condition": "{{ true }}"}
    for _ in range(120):
        deep = {"not": deep}
    answer = await (await hub.connect()).request(
        "validate_config", triggers={"trigger": "stat"}, conditions=deep, actions=[{"delay": 1}]
    )
    assert "Did you mean 'state'?" in answer["triggers"]["error"]
    assert "nested too deeply" in answer["conditions"]["error"]
    assert answer["actions"] == {"valid": True, "error": None}


@pytest.mark.parametrize(
    "command", ["subscribe_trigger", "execute_script", "trace/list", "automation/why"]
)
async def test_what_can_overhear_the_home_is_the_owners(hub, command):
    with pytest.raises(Refused) as refusal:
        await (await hub.connect("ola")).request(command)
    assert refusal.value.code == "unauthorized"


async def test_a_webhook_takes_json_and_forms_with_no_login(hub):
    heard, http = hub.record_events("heard"), await hub.http(signed_in=False)
    statuses = [
        (await request).status
        for request in (
            http.post("/api/webhook/门铃-1", json={"who": "{{ 6 * 7 }}"}),
            http.put("/api/webhook/门铃-1", data={"who": "邮差"}),
            http.get("/api/webhook/门铃-1"),
            http.post("/api/webhook/other"),
            http.post(
                "/api/webhook/门铃-1", data="{", headers={"Content-Type": "application/json"}
            ),
            http.post("/api/webhook/门铃-1", json="x" * 1_100_000),
        )
    ]
    await hub.settle()
    assert statuses == [200, 200, 405, 200, 400, 413]
    assert [event.data.get("json") or event.data["form"] for event in heard] == [
        {"who": "{{ 6 * 7 }}"},
        {"who": "邮差"},
    ]


async def test_a_webhook_is_not_open_to_the_world_through_a_proxy(hub):
    heard, http = hub.record_events("heard"), await hub.http(signed_in=False)
    for sender, total in (("10.0.0.5, 93.184.216.34", 0), ("nonsense", 0), ("192.168.1.9", 1)):
        await http.get("/api/webhook/look", headers={"X-Forwarded-For": sender})
        await hub.settle()
        assert len(heard) == total


async def test_a_rules_yaml_is_served(hub):
    answer = await (await hub.connect()).request("automation/config", entity_id="automation.hook")
    assert answer["config"]["alias"] == "Hook"


async def test_traces_show_each_step_and_refusals_do_not_push_out_a_run(hub):
    http, client = await hub.http(signed_in=False), await hub.connect()
    await http.get("/api/webhook/look")
    for _ in range(7):
        await http.get("/api/webhook/look?skip")
    listed = await client.request("trace/list", domain="automation", item_id="hook")
    assert [one["script_execution"] for one in listed] == ["finished"] + ["failed_conditions"] * 5
    names = {"domain": "automation", "item_id": "hook", "run_id": listed[0]["run_id"]}
    trace = await client.request("trace/get", **names)
    steps = {path: entries[0].get("result") for path, entries in trace["trace"].items()}
    assert list(steps) == [
        "trigger/1",
        "condition/0",
        "action/0",
        "action/0/if/condition/0",
        "action/0/else/0",
    ]
    assert steps["action/0"] == {"choice": "else"}
    assert "hunter2" not in str(trace)
    assert (await client.request("trace/contexts"))[trace["context"]["id"]] == names
    with pytest.raises(Refused, match="no such trace"):
        await client.request("trace/get", **names | {"run_id": "0"})
