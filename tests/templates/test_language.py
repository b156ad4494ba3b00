"""Functions, filters, tests and native results."""

import json
from pathlib import Path

import pytest
import yaml

from tonttu.automation.templates import Template, TemplateError, data_template
from tonttu.domains.sensor import Sensor
from tonttu.integration import DeviceInfo

RECORDED = yaml.safe_load((Path(__file__).parent / "recorded.yaml").read_bytes())


async def test_results_are_those_of_home_assistant(start_hub):
    hub = await start_hub("tonttu: {time_zone: Asia/Shanghai}")
    for entity_id, one in RECORDED["states"].items():
        await hub.set(entity_id, one["state"], **one["attributes"])
    http, client = await hub.http(), await hub.connect()
    assert len(RECORDED["cases"]) > 150
    for source, *expected in RECORDED["cases"]:
        reply = await http.post("/api/template", json={"template": source})
        assert reply.status == (200 if expected else 400), (source, await reply.text())
        if expected:
            assert await reply.text() == expected[0], source
            results = await client.subscribe("render_template", template=source)
            native = (await results.next())["result"]
            assert json.dumps(native) == json.dumps(expected[-1]), source


async def test_the_registry(start_hub):
    hub = await start_hub("areas: {study: {name: 书房, floor: Upstairs, aliases: [office]}}")
    sensor = Sensor()
    sensor.unique_id, sensor.name, sensor.suggested_id = "t", "Heat", "heat"
    sensor.value, sensor.unit, sensor.display_precision = 20.126, "W", 1
    sensor.device = DeviceInfo((("test", "1"),), name="Probe", model="P1", suggested_area="书房")
    hub.scope.add_entity(sensor)
    for source, expected in {
        "area_id('sensor.heat')": "study",
        "area_id('office')": "study",
        "area_name(device_id('Probe'))": "书房",
        "area_entities('书房')": ["sensor.heat"],
        "area_devices('study') | map('device_name') | list": ["Probe"],
        "floor_name('sensor.heat')": "Upstairs",
        "floors() | map('floor_areas') | list": [["study"]],
        "floor_entities('Upstairs')": ["sensor.heat"],
        "device_entities(device_id('sensor.heat'))": ["sensor.heat"],
        "device_attr('sensor.heat', 'model')": "P1",
        "'sensor.heat' is is_device_attr('model', 'P2')": False,
        "integration_entities('test')": ["sensor.heat"],
        "is_hidden_entity(none)": False,
        "distance(91, 0)": None,
        "entity_name('sensor.heat')": "Heat",
        "states('sensor.heat', with_unit=true)": "20.1 W",
    }.items():
        assert Template(f"{{{{ {source} }}}}").render(hub.scope) == expected, source


async def test_time_is_the_hubs_own(start_hub, clock):
    hub = await start_hub("tonttu: {time_zone: Europe/Helsinki}", clock=clock)
    source = "{{ now() }}|{{ today_at('07:30').utcoffset() }}|{{ 0 | timestamp_local }}"
    expected = "2027-03-01 14:00:00+02:00|2:00:00|1970-01-01T02:00:00+02:00"
    assert Template(source).text(hub.scope) == expected


async def test_macros_are_imported_from_custom_templates(start_hub):
    macro = "\ufeff{%% macro hello(who) %%}%s {{ who }} {{ states('a.b') }}{%% endmacro %%}\r\n"
    hub = await start_hub(files={"custom_templates/words.jinja": macro % "你好"})
    template = Template("{% from 'words.jinja' import hello %}{{ hello('Mia') }}")
    assert template.text(hub.scope) == "你好 Mia unknown"
    for name in ("nothing.jinja", "../configuration.yaml", "/configuration.yaml"):
        with pytest.raises(TemplateError):
            Template("{% include name %}").text(hub.scope, {"name": name})


async def test_a_value_is_never_rendered_again(start_hub):
    hub = await start_hub()
    data = data_template({"say": ["{{ heard }}", "{{ [heard] }}"]})
    assert data.render(hub.scope, {"heard": "{{ 6 * 7 }}"}) == {
        "say": ["{{ 6 * 7 }}", ["{{ 6 * 7 }}"]]
    }


def test_a_misspelt_name_is_named():
    with pytest.raises(TemplateError, match=r"unknown filter 'rund'.*round"):
        Template("{{ 1 | rund }}")
    assert "unknown function 'is_stat'" in Template("{{ is_stat('a.b', 'on') }}").doubt
    assert "unknown test 'mach'" in Template("{{ [] | select('mach', 'a') }}").doubt
    assert "It is a function" in Template("{{ 1 | now if x }}").doubt
    assert Template("{% macro f() %}{% endmacro %}{{ f() | int(0) }}").doubt is None
