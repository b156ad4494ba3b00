"""`tonttu eval`: the three verdicts, and that it keeps away from the real home."""

import json
import re
import shutil
from pathlib import Path

import pytest
import yaml
from typer.testing import CliRunner

from tonttu.cli import app
from tonttu.evaluation.dataset import read_cases
from tonttu.evaluation.trial import run_cases
from tonttu.kernel.errors import BadSetting
from tonttu.testing import free_port

ON = {"light.kitchen": {"state": "on"}}
HALF = {"light.kitchen": {"state": "on", "attributes": {"brightness": 128}}}
CASES = [
    ("right", "Turn on the kitchen light", {"expect_changes": ON}),
    ("right", "Kitchen light to 50%", {"expect_changes": HALF}),
    ("wrong", "Kitchen light to 60%", {"expect_changes": HALF}),
    ("wrong", "Kitchen light to 50%", {"expect_changes": ON}),
    ("wrong", "Turn on the kitchen lights", {"expect_changes": ON}),
    ("wrong", "Turn on the coffee maker", {"expect_changes": ON}),
    ("wrong", "Turn on the coffee maker", {"expect_changes": {}}),
    ("no_action", "Let there be light", {"expect_changes": ON}),
    ("no_action", "Let there be light", {"expect_changes": {"light.absent": {"state": "on"}}}),
    ("right", "Let there be light", {"expect_changes": {}}),
    *(
        ("right", "Kitchen light to 9%", {"expect_changes": ON, "ignore_changes": ignored})
        for ignored in ({"light.kitchen": ["brightness"]}, {"light.kitchen": {"brightness": 1}})
    ),
    (
        "right",
        "Lights on",
        {"context_device": "master_ear", "expect_changes": {"light.master": {"state": True}}},
    ),
    (
        "right",
        "Unlock the kitchen door",  # which is asked about first
        {
            "setup": {"lock.back": {"state": "locked"}},
            "expect_changes": {"lock.back": {"state": "unlocked"}},
        },
    ),
    (
        "right",
        "Mute the Sonos",
        {"expect_changes": {"media_player.speaker": {"attributes": {"volume_level": 0}}}},
    ),
]


@pytest.fixture
def dataset(tmp_path):
    folder = tmp_path / "set" / "flat"
    folder.mkdir(parents=True)
    shutil.copy(Path(__file__).parent / "homes" / "flat_en.yaml", folder / "_fixtures.yaml")
    tests = [{"sentences": [sentence], **fields} for _, sentence, fields in CASES]
    for name, part in (("a.yaml", tests[:5]), ("b.yaml", tests[5:])):
        (folder / name).write_text(yaml.dump({"tests": part}), "utf-8-sig", newline="\r\n")
    return folder.parent


@pytest.fixture
def config(tmp_path):
    (tmp_path / "configuration.yaml").write_text("input_boolean: {real: {name: Kitchen Light}}\n")
    return tmp_path


async def test_each_verdict(dataset, config):
    results = [one async for one in run_cases(read_cases(dataset), config)]
    assert [(one.verdict, one.sentence) for one in results] == [case[:2] for case in CASES]
    assert results[2].differences == ["light.kitchen brightness is 153, not 128"]
    assert not (config / ".tonttu").exists()


def test_the_last_line_is_the_score(dataset, config):
    output = CliRunner().invoke(app, ["eval", str(dataset), "--config", str(config)]).output
    *lines, last = output.splitlines()
    assert json.loads(last) == {"total": 15, "right": 8, "wrong": 5, "no_action": 2}
    assert "no_action: flat/b.yaml: Let there be light" in lines


async def test_the_configured_model_is_used_and_nothing_else_runs(dataset, config, model):
    with (config / "configuration.yaml").open("a") as file:
        file.write(model.yaml)
    model.say("OK.")
    model.call("light__turn_on", entity_id="light.kitchen")
    results = [one async for one in run_cases(list(read_cases(dataset))[7:8], config)]
    assert [one.verdict for one in results] == ["right"]
    assert "input_boolean.real" not in json.dumps(model.requests)


async def test_the_model_can_be_left_alone_with_a_plain_command(dataset, config, model):
    first = list(read_cases(dataset))[:1]
    with pytest.raises(BadSetting, match="no model to score"):
        await anext(run_cases(first, config, model_only=True))
    (config / "configuration.yaml").write_text(model.yaml)
    results = [one async for one in run_cases(first, config, model_only=True)]
    assert [(one.verdict, one.answer) for one in results] == [("no_action", model.default)]


async def test_a_model_that_cannot_answer_gets_no_score(dataset, config):
    lost = re.escape(f"Cannot read {config}/lost.gguf")
    down = f"base_url: 'http://127.0.0.1:{free_port()}', model: m"
    for settings, cause in (("gguf: lost.gguf", lost), (down, "cannot be reached")):
        (config / "configuration.yaml").write_text(f"llm: {{main: {{{settings}}}}}")
        with pytest.raises(BadSetting, match=cause):
            await anext(run_cases(read_cases(dataset), config))


def test_a_bad_data_set_is_named(dataset, tmp_path):
    with pytest.raises(BadSetting, match=r"no _fixtures\.yaml"):
        list(read_cases(tmp_path / "absent"))
    for text, cause in (("tests: [{setup: {}}]", "sentences"), ("tests: [", "line")):
        (dataset / "flat" / "c.yaml").write_text(text)
        with pytest.raises(BadSetting, match=rf"(?s)c\.yaml: .*{cause}"):
            list(read_cases(dataset))
