"""`tonttu skills`, and the archives and files that it refuses."""

import asyncio
import os
import stat
import subprocess
import tarfile
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from tonttu.cli import app
from tonttu.integration import TonttuError
from tonttu.skills.bundle import from_archive
from tonttu.skills.skill import BadSkill, Skill


@pytest.fixture
def config(tmp_path):
    folder = tmp_path / "config"
    folder.mkdir()
    (folder / "configuration.yaml").write_text("skills:")
    return folder


@pytest.fixture
def skills(config):
    """Runs the command, and gives what it printed, with its error."""

    async def run(*words, answer="y"):
        line = ["skills", *map(str, words), "--config", str(config)]
        result = await asyncio.to_thread(CliRunner().invoke, app, line, f"{answer}\n")
        assert isinstance(result.exception, TonttuError | SystemExit | None), result.exception
        return result.output + str(result.exception or "")

    return run


def tree(folder):
    return {str(one.relative_to(folder)) for one in folder.rglob("*") if not one.is_dir()}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


async def test_a_folder_is_shown_installed_replaced_and_removed(skills, config, make, tmp_path):
    asks = 'allowed-tools: Bash(curl:*) Read\ncompatibility: "The internet\\e[2J"'
    files = {"SKILL.md": make.main(more=asks), "bin/heat": "", "old.txt": "", ".git/HEAD": ""}
    source = write(tmp_path / "download", files)
    (source / "bin/heat").chmod(0o4755)

    shown = await skills("install", source, answer="n")
    assert "Asks for the tools: Bash(curl:*) Read\nNeeds: The internet\ufffd[2J\n" in shown
    assert "Scripts: bin/heat\n" in shown
    assert not (config / "skills").exists()

    assert "Saved" in await skills("install", source)
    assert tree(config / "skills") == {"sauna/SKILL.md", "sauna/bin/heat", "sauna/old.txt"}
    assert stat.S_IMODE((config / "skills/sauna/bin/heat").stat().st_mode) == 0o755
    assert await skills("list") == "sauna: Heat the sauna.\n"

    (source / "old.txt").unlink()
    assert "installed already" in await skills("install", source)
    await skills("install", source, "--replace", "--yes", answer="")
    assert tree(config / "skills") == {"sauna/SKILL.md", "sauna/bin/heat"}

    assert "There is no skill .." in await skills("remove", "..")
    await skills("remove", "sauna")
    assert list((config / "skills").iterdir()) == []

    (source / "link").symlink_to(config / "configuration.yaml")
    assert "link is a link" in await skills("install", source)


async def test_archives_and_addresses(skills, config, make, site, tmp_path):
    wrapped = {"pack-1/SKILL.md": make.main("zipped"), "pack-1\\笔记.md": "", "__MACOSX/x": ""}
    (tmp_path / "a.skill").write_bytes(make.zip(wrapped))
    await skills("install", tmp_path / "a.skill")
    site.files["b.tgz"] = make.tar({f"./{n}/SKILL.md": make.main(n) for n in ("one", "two")})
    assert "2 skills: one, two. Choose" in await skills("install", f"{site.address}/b.tgz")
    await skills("install", f"{site.address}/b.tgz", "--path", "two")
    site.files["SKILL.md"] = make.main("lone").encode()
    await skills("install", f"{site.address}/SKILL.md")
    expected = {"zipped/SKILL.md", "zipped/笔记.md", "two/SKILL.md", "lone/SKILL.md"}
    assert tree(config / "skills") == expected


async def test_a_git_repository(skills, config, make, tmp_path):
    files = {f"skills/{name}/SKILL.md": make.main(name) for name in ("one", "two")}
    repository = write(tmp_path / "repository", files)
    (repository / "skills/two/link").symlink_to("../one/SKILL.md")
    git = "git -c user.name=Test -c user.email=test@example.com"
    script = f"git init -q && git add . && {git} commit -qm first && git tag v1"
    script += f" && git rm -qr skills/one && {git} commit -qm second"
    environment = {"PATH": os.environ["PATH"]}
    subprocess.run(script, shell=True, cwd=repository, env=environment, check=True)
    url = f"git+file://{repository}"
    assert "link is a link" in await skills("install", url)
    assert "skills/one, skills/two" in await skills("install", url, "--ref", "v1")
    await skills("install", url, "--ref", "v1", "--path", "skills/one")
    assert tree(config / "skills") == {"one/SKILL.md"}
    assert "git failed" in await skills("install", f"{url}-missing")

    # Each tree holds the one before ten times: a billion files, in a few kilobytes.
    script = f"""tree=$(git rev-parse HEAD:skills)
    for level in $(seq 9); do
        tree=$(seq -f "040000 tree $tree\t%0200g" 10 | git mktree)
    done
    git tag bomb $({git} commit-tree -m bomb $tree)"""
    subprocess.run(script, shell=True, cwd=repository, env=environment, check=True)
    assert "over 20 MB" in await skills("install", url, "--ref", "bomb")


async def test_a_catalogue(skills, config, make, site):
    assert "No catalogue is configured" in await skills("install", "sauna")
    (config / "configuration.yaml").write_text(site.yaml)
    site.publish("sauna", make.tar({"SKILL.md": make.main()}))
    site.publish("tea", make.main("tea").encode(), "skill-md")
    site.publish("novel", b"", "hologram")
    site.publish("alias", make.tar({"SKILL.md": make.main()}))
    site.publish("swapped", make.tar({"SKILL.md": make.main("swapped")}))
    site.files["swapped"] = make.tar({"SKILL.md": make.main("swapped", body="Other.")})

    assert await skills("search", "TEA") == "tea: All about tea.\n"
    assert "does not match the catalogue's digest" in await skills("install", "swapped")
    assert "alias calls itself sauna" in await skills("install", "alias")
    assert "No catalogue has a skill novel" in await skills("install", "novel")
    await skills("install", "sauna")
    await skills("install", "tea")
    assert tree(config / "skills") == {"sauna/SKILL.md", "tea/SKILL.md"}

    site.files["old.json"] = b'{"skills": []}'
    (config / "configuration.yaml").write_text(f"skills: {{catalogues: '{site.address}/old.json'}}")
    assert "no catalogue of skills in format 0.2.0" in await skills("search")


def zip_link():
    member = zipfile.ZipInfo("link")
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    return member


@pytest.mark.parametrize(
    ("kinds", "files", "cause"),
    [
        ("tar zip", {"../out": ""}, "leads out"),
        ("tar zip", {"a/../../out": ""}, "leads out"),
        ("tar zip", {"..\\out": ""}, "leads out"),
        ("tar zip", {"{tmp}/out": ""}, "leads out"),
        ("tar zip", {"a\x1b[2J": ""}, "odd characters"),
        ("tar zip", {"a/" * 20 + "b": ""}, "too long"),
        ("tar zip", {"./SKILL.md": "Other."}, "twice"),
        ("tar zip", {"a": "", "a/b": ""}, "both a file and a folder"),
        ("tar zip", {"a": 11 << 20, "b": 11 << 20}, "over 20 MB"),
        ("zip", {str(n): "" for n in range(2000)}, "over 2000 files"),
        ("zip", {zip_link(): ".."}, "is a link"),
        ("tar", {"up": {"type": tarfile.SYMTYPE, "linkname": ".."}, "up/out": ""}, "is a link"),
        ("tar", {"hard": {"type": tarfile.LNKTYPE, "linkname": "SKILL.md"}}, "is a link"),
        ("tar", {"pipe": {"type": tarfile.FIFOTYPE}}, "special file"),
    ],
)
async def test_a_bad_archive_is_refused_whole(skills, make, tmp_path, kinds, files, cause):
    contents = {"SKILL.md": make.main()}
    for name, value in files.items():
        key = name.format(tmp=tmp_path) if isinstance(name, str) else name
        contents[key] = "0" * value if isinstance(value, int) else value
    for kind in kinds.split():
        (tmp_path / "archive").write_bytes(getattr(make, kind)(contents))
        assert cause in await skills("install", tmp_path / "archive", "--yes")
        assert tree(tmp_path) == {"archive", "config/configuration.yaml"}


def test_a_damaged_archive_is_explained(make):
    files = {"SKILL.md": make.main()}
    archives = [make.zip(files), make.tar(files), make.tar(files, "w")[:1100]]
    with pytest.raises(BadSkill, match="usual way"):
        from_archive(make.zip(files, zipfile.ZIP_BZIP2))
    with pytest.raises(BadSkill, match="not a readable"):
        from_archive(archives[0][:-30])

    @given(st.sampled_from(archives), st.integers(0, 1100), st.binary(min_size=1, max_size=4))
    def damage(archive, place, noise):
        place %= len(archive)
        try:
            bundle = from_archive(archive[:place] + noise + archive[place + len(noise) :])
        except BadSkill:
            return
        assert [*map(str, bundle.files)] == ["SKILL.md"]

    damage()


def test_a_skill_as_it_is_really_saved(make):
    text = make.main(
        "桑拿", ">\n  加热\n  桑拿", "allowed-tools: [Read, Bash]\nlicense:\nx: {y: 1}"
    )
    skill = Skill.read(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert skill == Skill("桑拿", "加热 桑拿", "", "", "Read Bash", "Light the stove.")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        *(({"name": one}, "'name'") for one in ("A", "-a", "a--b", "../a", "a" * 65, "''")),
        ({"description": ""}, "it is empty"),
        ({"description": "a" * 1025}, "at most 1024"),
        ({"description": "!secret wifi"}, "cannot use !secret"),
        ({"more": "license: [a"}, r"SKILL\.md:\d: This is not valid YAML"),
        ({"body": "a" * 300_000}, "over 256 kB"),
    ],
)
def test_a_bad_main_file_is_explained(make, fields, cause):
    with pytest.raises(BadSkill, match=cause):
        Skill.read(make.main(**fields).encode())
