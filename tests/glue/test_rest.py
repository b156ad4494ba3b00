"""REST sensors and commands, against a web server on loopback."""

import asyncio
import json

import pytest
from aiohttp import encode_basic_auth, web
from aiohttp.test_utils import RawTestServer

from tonttu.integration import ActionError, Role
from tonttu.kernel.errors import NeedsApproval
from tonttu.testing.harness import eventually, free_port

AWKWARD = 'a&b=c #1 +"quoted" \\ 100%25 C:\\new 你好\nnext {{ 1 + 1 }}'


class Site:
    def __init__(self):
        self.reply = {"text": "ok"}
        self.requests = []
        self.bodies = []
        self.open = asyncio.Event()
        self.open.set()

    async def handle(self, request):
        self.bodies.append(await request.text())
        self.requests.append(request)
        await self.open.wait()
        return web.Response(**self.reply)

    def answer(self, value):
        self.reply = {"text": json.dumps(value), "content_type": "application/json"}


@pytest.fixture
async def site():
    site = Site()
    async with RawTestServer(site.handle, host="127.0.0.1") as server:
        site.url = f"http://127.0.0.1:{server.port}"
        yield site
        site.open.set()


async def update(hub, entity_id):
    await hub.call("homeassistant.update_entity", {"entity_id": entity_id})
    return hub.state(entity_id)


async def test_one_request_feeds_several_entities_and_is_repeated(start_hub, site, clock):
    site.answer(
        {"t": 68, "door": "open", "at": "2027-03-01T20:00:00+08:00", "d": [{"a": 1, "b": 2}]}
    )
    hub = await start_hub(
        f"""
        rest:
          - resource: {site.url}/now?fixed=1
            params: {{city: "{{{{ '上海 & co' }}}}"}}
            headers: {{X-Key: "{{{{ 6 * 7 }}}}"}}
            username: mia
            password: 密码
            scan_interval: 60
            sensor:
              - name: Outside
                value_template: "{{{{ value_json.t }}}}"
                device_class: temperature
                unit_of_measurement: °F
                json_attributes_path: $.d[0]
                json_attributes: a, missing
              - {{name: At, value_template: "{{{{ value_json.at }}}}", device_class: timestamp}}
            binary_sensor:
              - name: Door
                value_template: "{{{{ value_json.door }}}}"
                availability: "{{{{ 'door' in value_json }}}}"
                icon: "mdi:door-{{{{ value_json.door }}}}"
        """,
        clock=clock,
    )
    await eventually(lambda: hub.state("binary_sensor.door") == "on")
    [request] = site.requests
    assert dict(request.query) == {"fixed": "1", "city": "上海 & co"}
    assert request.headers["X-Key"] == "42"
    assert request.headers["Authorization"] == encode_basic_auth("mia", "密码")
    assert hub.state("sensor.outside") == "20.0"
    assert hub.get("sensor.outside").attributes == {
        "a": 1,
        "device_class": "temperature",
        "friendly_name": "Outside",
        "unit_of_measurement": "°C",
    }
    assert hub.state("sensor.at") == "2027-03-01T12:00:00+00:00"
    assert hub.get("binary_sensor.door").attributes["icon"] == "mdi:door-open"

    site.answer({"t": "n/a", "at": None})
    await clock.advance(60)
    await eventually(lambda: hub.state("binary_sensor.door") == "unavailable")
    assert (hub.state("sensor.outside"), hub.state("sensor.at")) == ("unknown", "unknown")
    assert ["'n/a' is not a number" in notice for notice in hub.notices] == [True]
    assert len(site.requests) == 2


async def test_answers_as_servers_really_send_them(start_hub, site):
    hub = await start_hub(
        f"""
        sensor:
          - platform: rest
            resource_template: "{site.url}/{{{{ 'page' }}}}"
            encoding: gb18030
            value_template: "{{{{ value_json.w.sky if value_json is defined else value }}}}"
        """
    )
    await eventually(lambda: hub.state("sensor.rest_sensor") == "ok")
    for reply in (
        {"body": "多云\r\n".encode("gb18030")},
        {
            "body": '\ufeff{"w": {"sky": "多云"}}'.encode(),
            "charset": "utf-8",
            "content_type": "a/b",
        },
        {"text": "<w><sky>多云</sky></w>", "content_type": "application/xml"},
    ):
        site.reply = reply
        assert await update(hub, "sensor.rest_sensor") == "多云"
    for reply, cause in (
        ({"status": 503}, "status 503"),
        ({"body": b"1" * 3_000_000}, "over 2 MiB"),
    ):
        site.reply = reply
        assert await update(hub, "sensor.rest_sensor") == "unavailable"
        assert [cause in notice for notice in hub.notices] == [True]
    site.reply = {"text": "fine"}
    assert (await update(hub, "sensor.rest_sensor"), hub.notices) == ("fine", [])


async def test_a_value_stays_a_value_in_a_query_a_form_and_json(start_hub, site):
    hub = await start_hub(
        """
        rest_command:
          as_json:
            url: URL/{{ path }}?text={{ text }}&again={{ text|urlencode }}&{{ dict(n=1)|urlencode }}
            method: post
            content_type: application/json
            payload: '{"text": "<{{ text }}>", "again": {{ text | to_json }}, "n": {{ 1 }}}'
          as_form:
            url: URL
            method: PUT
            headers: {content-type: application/x-www-form-urlencoded}
            payload: "text={{ text }}&n=1"
          as_header: {url: URL, headers: {X-Text: "{{ text }}"}}
        """.replace("URL", site.url)
    )
    await hub.call("rest_command.as_json", {"path": "a/b#1", "text": AWKWARD})
    assert (site.requests[0].method, site.requests[0].path) == ("POST", "/a/b#1")
    assert dict(site.requests[0].query) == {"text": AWKWARD, "again": AWKWARD, "n": "1"}
    assert json.loads(site.bodies[0]) == {"text": f"<{AWKWARD}>", "again": AWKWARD, "n": 1}
    await hub.call("rest_command.as_form", {"text": AWKWARD})
    assert dict(await site.requests[1].post()) == {"text": AWKWARD, "n": "1"}
    with pytest.raises(ActionError, match=r"request to 127\.0\.0\.1 failed"):
        await hub.call("rest_command.as_header", {"text": "a\r\nX-Other: b"})
    for path in ("../admin", "a/%2E%2e/b"):
        with pytest.raises(ActionError, match="cannot go up"):
            await hub.call("rest_command.as_json", {"path": path, "text": ""})
    assert len(site.requests) == 2


async def test_a_commands_response_risk_and_failures(start_hub, site, clock):
    hub = await start_hub(
        f"""
        rest_command:
          ask: {{url: "{site.url}", risk: read, timeout: 5}}
          dead: {{url: "http://127.0.0.1:{free_port()}/?key=hunter22"}}
          nowhere: {{url: "{{{{ 'no address' }}}}"}}
        """,
        clock=clock,
    )
    site.answer({"error": "no"})
    site.reply["status"] = 404
    result = await hub.kernel.actions.call("rest_command.ask", {}, hub.caller(Role.CHILD), True)
    assert (result["status"], result["content"]) == (404, {"error": "no"})
    assert result["headers"]["Content-Type"].startswith("application/json")
    with pytest.raises(NeedsApproval):
        await hub.call("rest_command.dead", by=Role.CHILD)
    with pytest.raises(ActionError, match="Cannot connect") as refusal:
        await hub.call("rest_command.dead")
    assert "hunter22" not in str(refusal.value)
    with pytest.raises(ActionError, match="not a valid http"):
        await hub.call("rest_command.nowhere")
    site.open.clear()
    slow = asyncio.create_task(hub.call("rest_command.ask"))
    await eventually(lambda: len(site.requests) == 2)
    await clock.advance(5)
    with pytest.raises(ActionError, match="did not answer within 5 s"):
        await slow


async def test_a_wrong_sensor_is_named_and_spares_its_siblings(start_hub, site):
    hub = await start_hub(
        f"""
        rest:
          - resource: {site.url}
            sensor:
              - {{name: Good}}
              - {{name: Bad, json_attributes_path: "$.["}}
          - sensor: {{name: Homeless}}
        """,
        expect_problems=True,
    )
    assert "yaml:5: 'json_attributes_path': expected a JSONPath" in hub.problems[0]
    assert "yaml:6: Needs one of: resource, resource_template" in hub.problems[1]
    await eventually(lambda: hub.state("sensor.good") == "ok")
