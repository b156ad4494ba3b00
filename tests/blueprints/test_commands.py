"""`tonttu blueprint check`, `import` and `list`."""

import asyncio
import html
from pathlib import Path

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from typer.testing import CliRunner

import tonttu_blueprints
from tonttu.automation.blueprints.importing import raw_address
from tonttu.cli import app

SOUND = """\
blueprint:
  name: 夜灯 Night light
  domain: automation
  input:
    sensor: {selector: {entity: {domain: binary_sensor}}}
    extra: {default: none}
    wait: {default: [], selector: {duration: }}
    place:
    kind: {selector: {select: {options: [pick one, single]}}}
mode: !input kind
triggers:
  - trigger: state
    entity_id: !input sensor
  - {trigger: state, entity_id: !input extra}
  - {trigger: zone, entity_id: person.mia, zone: !input place}
actions:
  - delay: !input wait
  - action: light.turn_on
    data:
      brightness: "{{ states('sensor.a') | float(0) | round if 1 < 2 else 0 }}"
"""


def tonttu(*words):
    return CliRunner().invoke(app, ["blueprint", *map(str, words)])


@pytest.fixture
def file(tmp_path):
    def write(text, name="one.yaml"):
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return tmp_path / name

    return write


@pytest.fixture
def config(file):
    return file("", "configuration.yaml").parent


def test_ours_are_accepted_and_need_nothing_more():
    ours = sorted(Path(tonttu_blueprints.__file__).parent.rglob("*.yaml"))
    assert len(ours) >= 8
    assert tonttu("check", *ours).output.splitlines() == [f"ok {one}" for one in ours]


@pytest.mark.parametrize(
    "text",
    [
        SOUND,
        "\ufeff" + SOUND.replace("\n", "\r\n"),
        "- {trigger: {platform: state, entity_id: !secret who}, action: !include steps.yaml}",
        "triggers: []\nactions: {delay: 1}",
        "wake: {sequence: []}\nsleep: {use_blueprint: {path: sleep.yaml}}",
        "automation 2: !include a\ntemplate: {sensor: {state: 1}}\nscript: {a: {sequence: []}}",
    ],
)
def test_sound_files_are_accepted(file, text):
    result = tonttu("check", path := file(text))
    assert (result.exit_code, result.output) == (0, f"ok {path}\n")


@pytest.mark.parametrize(
    ("right", "wrong", "line", "words"),
    [
        ("- trigger: state", "- trigger: stat", 12, "Did you mean 'state'?"),
        ("{trigger: zone", "{trigger: zon", 15, "no trigger 'zon'"),
        ("| round", "| rund", 20, "unknown filter 'rund'"),
        ("| float(0)", "| flot(0)", 20, "unknown filter 'flot'"),
        ("states(", "sates(", 20, "unknown function 'sates'"),
        (' }}"', '"', 20, "not valid"),
        ("!input wait", "!input wiat", 17, "Did you mean 'wait'?"),
        ("!input wait", "!secret wait", 17, "but not !secret"),
        ("- delay", "- dealy", 17, "Did you mean 'delay'?"),
        ("{duration: }", "{duraton: }", 7, "Did you mean 'duration'?"),
        ("mode: ", "mode：", 10, "full-width colon"),
        ("domain: automation", "domain: scene", 3, "'scene' is not known"),
    ],
)
def test_a_mistake_is_refused_with_its_line(file, right, wrong, line, words):
    sound, faulty = file(SOUND, "sound.yaml"), file(SOUND.replace(right, wrong))
    result = tonttu("check", faulty, sound)
    refusal, *_, last = result.stdout.splitlines()
    assert (result.exit_code, last) == (1, f"ok {sound}")
    assert refusal.startswith(f"{faulty}:{line}: ")
    assert words in refusal


@pytest.mark.parametrize(
    "text",
    [b"", b"just words", b"\xff\xfe\x00", b"{}", b"[1]", b"blueprint:", b"script: 5", b"[" * 9999],
)
def test_what_is_no_rule_is_refused(file, text):
    result = tonttu("check", path := file(text))
    assert (result.exit_code, result.stdout.startswith(f"{path}:1: ")) == (1, True)


def test_missing_integrations_are_named(file):
    text = SOUND.replace("domain: binary_sensor", "integration: zha") + (
        "  - action: notify.mobile_app_mia\n"
        "  - {action: tts.speak, data: {action: not.one, voice: '{{ tts_voice() }}'}}\n"
        "  - wait_for_trigger: {trigger: event, event_type: deconz_event}\n"
    )
    result = tonttu("check", path := file(text))
    assert (result.exit_code, result.stdout) == (0, f"ok {path}\n")
    assert result.stderr.endswith("lacks: deconz, mobile_app, tts, zha.\n")


def test_import_from_a_file_overwrites_only_when_told(file, config):
    source, saved = file(SOUND, "夜灯.yml"), config / "blueprints/automation/ye_deng.yaml"
    usage = tonttu("import", source, "-c", config).stdout
    assert "path: ye_deng.yaml\n      input:\n        sensor: ...\n        place: ...\n" in usage
    assert "ye_deng.yaml  " in (listed := tonttu("list", "-c", config).stdout)
    assert "tonttu/doorbell.yaml  " in listed
    file(newer := SOUND + "description: Newer\n", source.name)
    assert "--replace" in str(tonttu("import", source, "-c", config).exception)
    assert saved.read_text("utf-8") == SOUND
    assert tonttu("import", source, "-c", config, "--replace").exit_code == 0
    assert saved.read_text("utf-8") == newer


@pytest.mark.parametrize(
    ("path", "outcome"),
    [
        ("/night.yaml?v=2", "127_0_0_1/night.yaml"),
        ("/t/a-topic/12", "mia/ye_deng_night_light.yaml"),
        ("/t/a-topic/12/2", "That post has no blueprint"),
        ("/faulty.yaml", "Nothing was imported"),
        ("/page", "a web page"),
        ("/huge.yaml", "over 4 MiB"),
        ("/missing.yaml", "Not Found"),
    ],
)
async def test_import_from_an_address(config, path, outcome):
    cooked = f"<code>a</code><pre><code class='lang-yaml'>{html.escape(SOUND)}</code></pre>"
    posts = [
        {"post_number": 1, "username": "Mia", "cooked": cooked},
        {"post_number": 2, "username": "Ben", "cooked": "Thanks!"},
    ]
    answers = {
        "/night.yaml": lambda: web.Response(text=SOUND),
        "/faulty.yaml": lambda: web.Response(text=SOUND.replace("| round", "| rund")),
        "/huge.yaml": lambda: web.Response(text="#" * 5_000_000),
        "/page": lambda: web.Response(text="<p>", content_type="text/html"),
        "/t/a-topic/12.json": lambda: web.json_response({"post_stream": {"posts": posts}}),
    }
    answers["/t/a-topic/12/2.json"] = answers["/t/a-topic/12.json"]

    async def answer(request):
        return answers.get(request.path, lambda: web.Response(status=404))()

    site = web.Application()
    site.router.add_get("/{path:.*}", answer)
    async with TestServer(site) as server:
        address = f"http://127.0.0.1:{server.port}{path}"
        result = await asyncio.to_thread(tonttu, "import", address, "-c", config)
    if outcome.endswith(".yaml"):
        assert (config / "blueprints/automation" / outcome).read_text("utf-8") == SOUND
    else:
        assert outcome in str(result.exception)
        assert not (config / "blueprints").exists()


def test_a_page_that_shows_a_file_leads_to_the_file():
    page = "https://github.com/mia/home/blob/main/a/b.yaml"
    assert raw_address(page) == "https://raw.githubusercontent.com/mia/home/main/a/b.yaml"
    assert raw_address(gist := "https://gist.github.com/mia/0a1b") == f"{gist}/raw"
