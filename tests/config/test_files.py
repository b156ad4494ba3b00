"""Files as people save and type them."""

import codecs

import pytest

from tonttu.config.configuration import read_configuration
from tonttu.config.parser import MAX_FILE_BYTES

CLEAN = (
    "tonttu:\n  name: 小屋\nareas:\n  study: {name: 书房}\ninput_boolean:\n  a:\n    name: 客人\n"
)
BOMB = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(30)
)


@pytest.fixture
def read(tmp_path):
    def read(main, files=None):
        for name, text in {"configuration.yaml": main, **(files or {})}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_configuration(tmp_path)

    return read


def problems(configuration):
    return [f"{p.origin.file.name}:{p.origin.line}: {p.message}" for p in configuration.problems]


def helpers(configuration):
    plans = (one.plan for one in configuration.instances)
    return sorted(plan.id for plan in plans if plan.domain == "input_boolean" and plan.id)


@pytest.mark.parametrize(
    "saved",
    [
        codecs.BOM_UTF8 + CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        f"---\n{CLEAN}...\n".encode(),
        CLEAN.rstrip().encode(),
    ],
    ids=["bom", "crlf", "utf-16", "markers", "no last newline"],
)
def test_a_file_as_editors_save_it_reads_like_a_clean_one(read, saved):
    def meaning(found):
        return found.home, found.areas, [one.plan.settings for one in found.instances]

    clean, other = read(CLEAN), read(saved)
    assert (clean.home.name, problems(other)) == ("小屋", [])
    assert meaning(other) == meaning(clean)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("input_boolean:\n\ta: {}\n", 2, "tab"),
        ("input_boolean:\n  a:\n    name： 客人\n    icon: mdi:x\n", 3, "full-width colon"),
        ("input_boolean:\n  a:\n    name：客人\n", 3, "full-width colon"),
        ("tonttu:\n  name: A\nmqtt：\n", 3, "full-width colon"),
        ("input_boolean:\n\u3000a: {}\n", 2, "full-width space"),
        ("\ntonttu: {name: 小屋}".encode("gbk"), 2, "UTF-8"),
        ("tonttu:\n  name: 'open\n", 3, "quotes"),
        ("tonttu:\n  name: >-\n    注意：你好\n   再见\n", 4, "indentation"),
        ("MQTT:\n", 1, "Did you mean 'mqtt'?"),
        ("ｍｑｔｔ:\n", 1, "Did you mean 'mqtt'?"),
        ("\nhistroy:\n", 2, "Did you mean 'history'?"),
        ("input_boolean:\n  a:\n    nmae: A\n", 3, "Did you mean 'name'?"),
        ("tonttu:\n  time_zone: Asia/Shangai\n", 2, "Asia/Shanghai"),
        ("people:\n  ben: {role: kid}\n", 2, "child"),
        ("tonttu:\n  name: !secert a\n", 2, "Did you mean '!secret'?"),
        ("tonttu:\n  name: !secret a\n", 2, "'a' is not in secrets.yaml"),
        ("tonttu:\n  name: !env_var TONTTU_UNSET\n", 2, "TONTTU_UNSET is not set"),
        ("\nscript: !include gone.yaml\n", 2, "gone.yaml"),
        ("script: !include configuration.yaml\n", 1, "include each other"),
        ("tonttu: {name: A}\ntonttu: {name: B}\n", 2, "also on line 1"),
        ("tonttu: !!python/object/apply:os.getcwd []\n", 1, ""),
        pytest.param(BOMB, 7, "over 1,000,000 values", id="alias bomb"),
        pytest.param("a: " + "[" * 200 + "]" * 200, 1, "nested more than", id="deep"),
        pytest.param("a: " + "[" * 100_000, 1, "nest", id="bottomless"),
        pytest.param("#" * (MAX_FILE_BYTES + 1), 1, "over 4 MiB", id="huge"),
    ],
)
def test_a_problem_is_named_with_its_line(read, text, line, cause):
    first = problems(read(text))[0]
    assert first.startswith(f"configuration.yaml:{line}: ")
    assert cause in first


def test_includes_that_multiply_are_refused(read):
    files = {f"{n}.yaml": f"- !include {n + 1}.yaml\n" * 10 for n in range(12)} | {"12.yaml": "x"}
    assert "over 1,000,000 values" in problems(read("script: !include 0.yaml", files))[0]


def test_includes_packages_secrets_and_variables_come_together(read, monkeypatch):
    monkeypatch.setenv("TONTTU_TEST_ZONE", "Asia/Shanghai")
    configuration = read(
        "homeassistant:\n"
        "  name: !secret home\n"
        "  time_zone: !env_var TONTTU_TEST_ZONE\n"
        "  language: !env_var TONTTU_UNSET zh-CN\n"
        "  packages: !include_dir_named 包\n"
        "input_boolean: !include_dir_merge_named flags\n"
        "input_boolean more: !include more.yaml\n"
        "scene: !include_dir_list one\n"
        "automation: !include_dir_merge_list many\n",
        {
            "secrets.yaml": "home: Cottage",
            "包/客厅.yaml": "input_boolean: {packaged: }",
            "flags/deep/a.yaml": "a:\nb:",
            "flags/.hidden.yaml": "hidden:",
            "more.yaml": "more:",
            "one/night.yaml": "{name: Night, entities: {light.a: off}}",
            "many/a.yaml": "- {triggers: [], actions: []}\n- {id: b, triggers: [], actions: []}",
        },
    )
    home = configuration.home
    assert problems(configuration) == []
    assert (home.name, home.time_zone.key, home.language) == ("Cottage", "Asia/Shanghai", "zh-CN")
    assert helpers(configuration) == ["a", "b", "more", "packaged"]
    domains = [one.plan.domain for one in configuration.instances if one.plan.id]
    assert (domains.count("scene"), domains.count("automation")) == (1, 2)


def test_a_problem_turns_off_only_its_own_item(read):
    configuration = read(
        "tonttu: {name: Cottage, latitude: north, packages: {p: {input_boolean: {a: }}}}\n"
        "input_boolean:\n  a:\n  b: {nmae: B}\n  c: {name: !secret gone}\n  d:\n"
    )
    assert (configuration.home.name, helpers(configuration)) == ("Cottage", ["a", "d"])
    assert len(problems(configuration)) == 4


async def test_a_file_that_no_longer_parses_stays_in_force_even_over_a_restart(start_hub):
    hub = await start_hub("input_boolean: !include flags.yaml", {"flags.yaml": "a:\n  name: A\n"})
    hub.write("flags.yaml", "a:\n  name: A\n b:\n")
    [problem] = await hub.reload()
    assert problem.startswith("flags.yaml:3: ")
    assert "last good version" in problem
    await hub.restart()
    assert hub.state("input_boolean.a") == "off"
    assert any("flags.yaml:3" in notice for notice in hub.notices)

    hub.write("flags.yaml", "b:\n")
    assert await hub.reload() == hub.notices == []
    assert (hub.state("input_boolean.a"), hub.state("input_boolean.b")) == (None, "off")


async def test_a_secret_stays_out_of_notices(start_hub):
    hub = await start_hub(
        "counter: {a: {step: !secret key}}", {"secrets.yaml": "key: hunter22"}, expect_problems=True
    )
    assert hub.notices
    assert "hunter22" not in str(list(hub.kernel.notices))
