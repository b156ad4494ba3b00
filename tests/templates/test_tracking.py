"""A template is rendered again when what it read changes, and only then."""

import pytest

from tonttu.api.client import Refused
from tonttu.automation.templates import Template, TemplateError, track


def tracked(hub, source):
    results = []
    return results, track(hub.scope, Template(source), None, lambda one, _: results.append(one))


async def test_it_follows_the_branch_that_was_taken(start_hub, clock):
    hub = await start_hub(clock=clock)
    before = hub.footprint()["listeners"]
    results, stop = tracked(hub, "{{ states('a.x') if is_state('a.use', 'x') else states('a.y') }}")
    await hub.set("a.x", "1")
    assert ("a.x",) not in hub.footprint()["listeners"]
    await hub.set("a.y", "2")
    await hub.set("a.use", "x")
    await hub.set("a.y", "3")
    await hub.set("a.x", "1", more=True)
    assert results == ["unknown", 2, 1]
    stop()
    assert hub.footprint()["listeners"] == before


async def test_it_recovers_from_an_error(start_hub):
    hub = await start_hub()
    results, _ = tracked(hub, "{{ states('a.x') | int }}")
    await hub.set("a.x", "4")
    assert isinstance(results[0], TemplateError)
    assert results[1:] == [4]


async def test_a_group_is_followed_to_its_members(start_hub):
    hub = await start_hub()
    await hub.set("group.g", "on", entity_id=["a.x"])
    results, _ = tracked(hub, "{{ expand('group.g') | map(attribute='state') | list }}")
    await hub.set("a.x", "on")
    await hub.set("group.g", "on", entity_id=[])
    assert results == [[], ["on"], []]


@pytest.mark.parametrize(("states", "pause"), [("states.fan", 1), ("states", 60)])
async def test_reading_many_is_rate_limited(start_hub, clock, states, pause):
    hub = await start_hub(clock=clock)
    await hub.set("fan.a", "off")
    results, _ = tracked(hub, f"{{{{ {states} | selectattr('state', 'eq', 'x') | list | count }}}}")
    await hub.set("fan.a", "x")
    await hub.set("fan.b", "x")
    await clock.advance(pause - 0.1)
    assert results == [0]
    await clock.advance(0.1)
    assert results == [0, 2]


async def test_the_time_and_the_registry_are_followed(start_hub, clock):
    hub = await start_hub("tonttu: {time_zone: UTC}", clock=clock)
    minutes, _ = tracked(hub, "{{ now().minute }}")
    areas, _ = tracked(hub, "{{ areas() }}")
    hub.kernel.registry.areas.ensure("Hall")
    await clock.advance(150)
    assert minutes == [0, 1, 2]
    assert areas == [[], ["hall"]]


async def test_a_runaway_is_tried_once_a_minute(start_hub, clock):
    hub = await start_hub(clock=clock)
    results, _ = tracked(hub, "{{ 'a' * states('a.n') | int(10 ** 9) }}")
    await hub.set("a.n", "2")
    assert len(results) == 1
    await clock.advance(60)
    assert results[1:] == ["aa"]


async def test_a_client_hears_each_result_until_it_unsubscribes(start_hub):
    hub = await start_hub()
    client = await hub.connect()
    source = "{{ states('a.x') | int + step }}{{ nothing }}"
    results = await client.subscribe(
        "render_template", template=source, variables={"step": 1}, report_errors=True
    )
    assert (await results.next())["level"] == "ERROR"
    await hub.set("a.x", "4")
    assert await results.next() == {"error": "'nothing' is undefined", "level": "WARNING"}
    listeners = {"all": False, "entities": ["a.x"], "domains": [], "time": False}
    assert await results.next() == {"result": 5, "listeners": listeners}
    await client.request("unsubscribe_events", subscription=results.id)
    assert ("a.x",) not in hub.footprint()["listeners"]


async def test_odd_results_reach_a_client(start_hub):
    client = await (await start_hub()).connect()
    for source, expected in {
        "{{ 2 ** 70 }}": str(2**70),
        "{{ {(1, 2): 3} }}": "{(1, 2): 3}",
    }.items():
        results = await client.subscribe("render_template", template=source)
        assert (await results.next())["result"] == expected


async def test_a_client_is_told_what_is_wrong(start_hub):
    hub = await start_hub("people: {mia: {name: Mia, role: owner}, ben: {name: Ben, role: child}}")
    client, http = await hub.connect(), await hub.http()
    with pytest.raises(Refused, match="not valid") as refusal:
        await client.subscribe("render_template", template="{% if %}")
    assert refusal.value.code == "template_error"
    strict = {"strict": True, "report_errors": True}
    results = await client.subscribe("render_template", template="{{ nothing }}", **strict)
    assert await results.next() == {"error": "'nothing' is undefined", "level": "ERROR"}
    for body in ({}, {"template": 1}, {"template": "a", "variables": []}):
        assert (await http.post("/api/template", json=body)).status == 400
    childs = await hub.http("ben")
    assert (await childs.post("/api/template", json={"template": "a"})).status == 403
