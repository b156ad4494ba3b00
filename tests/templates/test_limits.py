"""Runaway templates are stopped, and the sandbox holds."""

import asyncio

import pytest

from tonttu.automation.templates import Template, TemplateError, rendering
from tonttu.automation.templates.rendering import Runaway

FOREVER = "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}"


def doubled(start, step):
    return (
        f"{{% set ns = namespace(x={start}) %}}{{% for _ in range(99) %}}"
        f"{{% set ns.x = {step} %}}{{% endfor %}}{{{{ ns.x }}}}"
    )


RUNAWAYS = [
    FOREVER,
    "{% for a in range(99999) if range(99999) | sum < 0 %}{% endfor %}",
    "{{ range(99999) | select('in', range(99999) | list) | list | count }}",
    "{{ range(99999) | batch(1) | sum(start=[]) | count }}",
    "{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}",
    "{% macro f(n) %}{% if n %}{{ f(n - 1) }}{{ f(n - 1) }}{% endif %}{% endmacro %}{{ f(60) }}",
    "{% for a in [1] recursive %}{{ loop([1]) }}{% endfor %}",
    "{% include 'again.jinja' %}",
    "{% import 'slow.jinja' as slow %}",
    "{{ 9 ** (9 ** 9) }}",
    "{{ 1 | round(10 ** 9) }}",
    "{{ 'a' * 10 ** 10 }}",
    "{{ 10 ** 10 * [0] }}",
    "{{ [[0] * 99999] * 99999 }}",
    "{{ 'a' * 300000 }}",
    "{% for a in range(99999) %}{{ 'a' * 99999 }}{% endfor %}",
    "{% for a in range(99999) %}" + "a" * 50_000 + "{% endfor %}",
    doubled("3", "ns.x * ns.x"),
    doubled("'ab'", "ns.x ~ ns.x"),
    doubled("'ab'", "ns.x + ns.x"),
    doubled("[1]", "ns.x + ns.x"),
    doubled("[1]", "[ns.x, ns.x]"),
    doubled("1", "dict(a=ns.x, b=ns.x)"),
    doubled("'ab'", "[ns.x, ns.x] | join"),
    doubled("'aa'", "ns.x | replace('a', ns.x)"),
    doubled("'aa'", "ns.x.replace('a', ns.x)"),
    doubled("'aa'", "ns.x | regex_replace('a', ns.x)"),
    doubled("'aa'", "ns.x.join(ns.x)"),
    doubled("'aa'", "'{0}{0}'.format(ns.x)"),
    doubled("'\"'", "ns.x | to_json"),
    "{{ 'a'.ljust(10 ** 10) }}",
    "{{ 'a' | center(10 ** 10) }}",
    "{{ (10 ** 10) | apply('a'.zfill) }}",
    "{{ '\t'.expandtabs(10 ** 9) }}",
    "{{ 'a\nb' | indent(10 ** 10) }}",
    "{{ '%9999999999d' % 1 }}",
    "{{ '%*d' | format(10 ** 10, 1) }}",
    "{{ '{:{}}'.format(1, 10 ** 10) }}",
    "{{ 1 | pack('9999999999xB') }}",
    "{{ (1).to_bytes(10 ** 10, 'big') }}",
    "{{ [1] | batch(10 ** 10, 0) | list }}",
    "{{ [1] | slice(10 ** 10) | list }}",
    "{{ [[1]] | tojson(10 ** 10) }}",
    "{{ ('a' * 60 ~ '!') is match('(a|aa)+$') }}",
    "{{ 'a' is match('((a{999}){999}){999}') }}",
]


async def test_each_kind_of_runaway_is_stopped(start_hub, monkeypatch):
    monkeypatch.setattr(rendering, "MAX_CPU_SECONDS", 0.05)
    macros = {"again.jinja": "{% include 'again.jinja' %}", "slow.jinja": FOREVER}
    hub = await start_hub(files={f"custom_templates/{k}": v for k, v in macros.items()})
    for source in RUNAWAYS:
        with pytest.raises(TemplateError) as caught:
            Template(source).text(hub.scope)
        assert caught.type is Runaway, (source[:80], caught.value)


async def test_what_is_too_large_to_begin_is_refused(start_hub):
    hub = await start_hub()
    for source, cause in {
        "{{ range(10 ** 10) | list }}": "Range too big",
        "{{ " + "(" * 5000 + "1" + ")" * 5000 + " }}": "nested too deeply",
        "{{ 1 }}" + "x" * 200_000: "at most 131,072 characters",
    }.items():
        with pytest.raises(TemplateError, match=cause):
            Template(source).text(hub.scope)


async def test_a_large_homes_honest_work_is_within_the_limits(start_hub, monkeypatch):
    monkeypatch.setattr(rendering, "MAX_CPU_SECONDS", 60)
    hub = await start_hub()
    for number in range(3000):
        hub.kernel.states.set(f"sensor.a_rather_long_name_{number}", str(number))
    source = """
        {% set ns = namespace(all=[], text='') %}
        {% for one in states.sensor if one.object_id is match 'a_rather' %}
          {% set ns.all = ns.all + [{'id': one.entity_id, 'level': one.state | int}] %}
          {% set ns.text = ns.text ~ one.name ~ ': ' ~ one.state ~ '\n' %}
        {% endfor %}{{ ns.all | count }}"""
    assert Template(source).render(hub.scope) == 3000


async def test_the_hub_answers_during_a_flood_of_runaways(start_hub, monkeypatch):
    monkeypatch.setattr(rendering, "MAX_CPU_SECONDS", 0.03)
    hub = await start_hub()
    flooder, other = await hub.connect(), await hub.connect()
    ask = {"template": FOREVER, "report_errors": True}
    flood = [asyncio.create_task(flooder.subscribe("render_template", **ask)) for _ in range(20)]
    await flood[0]
    await other.request("ping")
    assert not flood[-1].done()
    for results in await asyncio.gather(*flood):
        assert "stopped" in (await results.next())["error"]


async def test_nothing_of_the_hub_can_be_reached_or_changed(start_hub):
    hub = await start_hub()
    await hub.set("light.desk", "on", colours=[1], modes={"a"})
    event = hub.kernel.events.fire("knock", {"who": "a"})
    for expression in (
        "''.__class__.__mro__",
        "('' | attr('__class__')).mro()",
        "now.__globals__.keys()",
        "'{0.__globals__.keys}'.format(now)",
        "('{0.__globals__.keys}' | attr('format'))(now)",
        "([now] | map(attribute='__globals__') | first).keys()",
        "([1] | map('int')).gi_frame.f_globals",
        "states.light.desk.cause.caller",
        "(states.light.desk | attr('cause')).caller",
        "event.topics.count(1)",
        "now().tzinfo.clear_cache()",
        "now().tzinfo.no_cache('UTC')",
        "states.light.desk.attributes.clear()",
        "state_attr('light.desk', 'colours').append(2)",
        "state_attr('light.desk', 'modes').intersection_update([])",
        "dict.clear(states.light.desk.attributes)",
        "dict.update(event.data, who='b')",
        "set.clear(state_attr('light.desk', 'modes'))",
    ):
        try:
            Template(f"{{{{ {expression} }}}}").text(hub.scope, {"event": event})
        except TemplateError:
            continue
        pytest.fail(expression)
    assert hub.get("light.desk").attributes == {"colours": [1], "modes": {"a"}}
