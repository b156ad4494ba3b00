"""Each domain's template entity does what Home Assistant's does."""

import json
from pathlib import Path

import pytest
import yaml
from aiohttp import web
from aiohttp.test_utils import TestServer

from tonttu.integration import InvalidCall
from tonttu_integrations.template.kinds import DOMAINS

CASES = yaml.safe_load(Path(__file__).with_name("kinds.yaml").read_text("utf-8"))
VARIABLES = (
    "code value option position tilt percentage preset_mode oscillating direction brightness "
    "color_temp color_temp_kelvin hs h s rgb r g b effect transition fan_speed hvac_mode "
    "temperature fan_mode operation_mode volume_level source specific_version backup"
)


def section(entity_id, case):
    """Each script fires an event with the variables that it was given."""
    domain, name = entity_id.split(".")
    given = {name: f"{{{{ {name} | default('-') }}}}" for name in VARIABLES.split()}
    scripts = {
        script: {"event": "ran", "event_data": {"script": script, **given}}
        for script in case.get("scripts", ())
    }
    return {domain: {"name": name, **case["settings"], **scripts}}


def shown(hub, entity_id):
    state = json.loads(hub.get(entity_id).json)
    del state["attributes"]["friendly_name"]
    is_now = state["state"].startswith("2027-03-01T12:00")
    return {"state": "NOW" if is_now else state["state"], **state["attributes"]}


async def outcome(hub, entity_id, verb, data):
    before, events = shown(hub, entity_id), hub.record_events("ran")
    action = f"{entity_id.split('.')[0]}.{verb}"
    try:
        response = await hub.call(action, {"entity_id": entity_id, **data})
    except InvalidCall:
        return {"refused": True}
    if response:
        return {"response": response}
    now = shown(hub, entity_id)
    ran = [{key: value for key, value in one.data.items() if value != "-"} for one in events]
    return {
        "ran": json.loads(json.dumps(ran)),
        "changes": {key: now.get(key) for key in before | now if now.get(key) != before.get(key)},
    }


def test_every_domain_has_a_case():
    assert {one.split(".")[0] for one in CASES} | {"image"} == set(DOMAINS)


@pytest.mark.parametrize("triggers", [{}, {"triggers": {"trigger": "event", "event_type": "go"}}])
async def test_kinds_do_as_recorded_and_keep_it_over_a_restart(start_hub, clock, triggers):
    sections = [section(*case) | triggers for case in CASES.items()]
    hub = await start_hub(yaml.safe_dump({"template": sections}), clock=clock)
    await hub.fire("go")
    for entity_id, case in CASES.items():
        assert shown(hub, entity_id) == case["shows"], entity_id
        for call in case.get("calls", ()):
            seen = await outcome(hub, entity_id, call["verb"], call.get("data", {}))
            assert seen == {key: call[key] for key in call.keys() - {"verb", "data"}}, entity_id
    before = {entity_id: shown(hub, entity_id) for entity_id in CASES}
    await hub.restart()
    assert {entity_id: shown(hub, entity_id) for entity_id in CASES} == before


async def test_an_image_is_fetched_once_for_each_address(start_hub):
    asked = []

    async def serve(request):
        asked.append(name := request.match_info["name"])
        kind = "text/html" if name == "page" else "image/png"
        return web.Response(body=name.encode(), content_type=kind)

    app = web.Application()
    app.router.add_get("/{name}", serve)
    async with TestServer(app) as server:
        hub = await start_hub(f"""
            template:
              image:
                name: Map
                url: "{server.make_url("/")}{{{{ states('sensor.which') }}}}"
        """)
        http, bodies = await hub.http(), []
        for name in ("one", "one", "two", "page"):
            await hub.set("sensor.which", name)
            response = await http.get(hub.get("image.map").attributes["entity_picture"])
            bodies.append(await response.text())
    assert asked == ["one", "two", "page"]
    assert bodies[:3] == ["one", "one", "two"]
    assert "text/html, not a picture" in bodies[3]
