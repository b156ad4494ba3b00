"""The YAML writer adds lines, and leaves every other byte alone."""

import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tonttu.config import writer
from tonttu.config.configuration import read_sections
from tonttu.config.sections import keyed_items
from tonttu.kernel.errors import BadSetting

DESK = writer.dump({"desk": {"host": "10.0.0.2"}})


def add(folder, files, entries=DESK, section="wled"):
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    edit = writer.add_to_section(folder, section, entries)
    edit.save()
    return edit.path.name, edit.path.read_bytes().decode()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "wled:\n  desk:\n    host: 10.0.0.2\n"),
        ("# mine", "# mine\nwled:\n  desk:\n    host: 10.0.0.2\n"),
        ("---\n", "---\nwled:\n  desk:\n    host: 10.0.0.2\n"),
        ("a:   on\n...\n", "a:   on\nwled:\n  desk:\n    host: 10.0.0.2\n...\n"),
        ("wled:  # 灯\nb: 007\n", "wled:  # 灯\n  desk:\n    host: 10.0.0.2\nb: 007\n"),
        ("wled: {}  # none\n", "wled:  # none\n  desk:\n    host: 10.0.0.2\n"),
        ("wled: ~\n", "wled:\n  desk:\n    host: 10.0.0.2\n"),
        (
            "wled:\n    a: {host: !env_var X y}\n    # b: off\n\n# Next\nc: 22:00\n",
            "wled:\n    a: {host: !env_var X y}\n    # b: off\n    desk:\n      host: 10.0.0.2\n"
            "\n# Next\nc: 22:00\n",
        ),
        (
            "\ufeffwled:\r\n  a:\r\nb: 'x'",
            "\ufeffwled:\r\n  a:\r\n  desk:\r\n    host: 10.0.0.2\r\nb: 'x'\r\n",
        ),
        ("wled: {a: 1}\n", "wled: {a: 1}\nwled 2:\n  desk:\n    host: 10.0.0.2\n"),
        (
            "wled: &w\n  a: 1\nb: *w\n",
            "wled: &w\n  a: 1\nb: *w\nwled 2:\n  desk:\n    host: 10.0.0.2\n",
        ),
    ],
)
def test_only_lines_are_added(tmp_path, before, after):
    assert add(tmp_path, {"configuration.yaml": before})[1] == after
    items = keyed_items(read_sections(tmp_path)["wled"], pytest.fail)
    assert (items[-1].id, items[-1].node) == ("desk", {"host": "10.0.0.2"})


def test_an_include_is_followed(tmp_path):
    files = {"configuration.yaml": "automation: !include a.yaml\n", "a.yaml": "# Rules\n[]\n"}
    assert add(tmp_path, files, "- id: a\n", "automation") == ("a.yaml", "# Rules\n- id: a\n")
    assert add(tmp_path, {}, "- id: b\n", "automation")[1] == "# Rules\n- id: a\n- id: b\n"


def test_a_section_in_a_package_grows_there(tmp_path):
    files = {
        "configuration.yaml": "tonttu:\n  packages: !include_dir_named packages\n",
        "packages/lights.yaml": "wled:\n  a:\n",
    }
    assert add(tmp_path, files) == ("lights.yaml", "wled:\n  a:\n  desk:\n    host: 10.0.0.2\n")


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"configuration.yaml": "a: 1\n  b: 2\n"}, "configuration.yaml:2: This is not valid YAML"),
        ({"configuration.yaml": "wled: !include w.yaml", "w.yaml": "a: ["}, "w.yaml:1"),
        ({"configuration.yaml": "{a: 1}"}, "one key a line"),
        ({"configuration.yaml": codecs.BOM_UTF16_LE + "a: 1".encode("utf-16-le")}, "UTF-8"),
    ],
)
def test_it_refuses_rather_than_damages(tmp_path, files, cause):
    with pytest.raises(BadSetting, match=cause):
        add(tmp_path, files)


def test_an_edit_made_meanwhile_is_not_lost(tmp_path):
    main = tmp_path / "configuration.yaml"
    main.write_text("a: 1\n")
    edit = writer.add_to_section(tmp_path, "wled", DESK)
    main.write_text("a: 2\n")
    with pytest.raises(BadSetting, match="changed meanwhile"):
        edit.save()
    assert main.read_text() == "a: 2\n"


def test_links_and_modes_stay_and_new_secrets_are_private(tmp_path):
    real = tmp_path / "real.yaml"
    real.touch()
    real.chmod(0o640)
    (tmp_path / "configuration.yaml").symlink_to(real)
    add(tmp_path, {})
    writer.add_secrets(tmp_path, {"key": "007"}).save()
    modes = {path.name: path.stat().st_mode & 0o777 for path in tmp_path.iterdir()}
    assert modes == {"configuration.yaml": 0o640, "real.yaml": 0o640, "secrets.yaml": 0o600}
    assert "desk" in real.read_text()
    assert writer.read_secrets(tmp_path) == {"key": "007"}


@given(st.text() | st.text("!&*{}[]<=:#-'\" \n\r\tona0\u2028\x85\ufeff"))
def test_any_text_stays_text(tmp_path_factory, text):
    folder = tmp_path_factory.mktemp("text")
    add(folder, {"configuration.yaml": "wled:\r\n  a:\r\n"}, writer.dump({"b": {"name": text}}))
    assert read_sections(folder)["wled"][0].node == {"a": None, "b": {"name": text}}
