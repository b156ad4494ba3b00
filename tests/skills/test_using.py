"""Skills in a running hub."""

import json

import pytest

from tonttu.dialog.turn import finish
from tonttu.integration import ActionError, Role
from tonttu.kernel.errors import Denied, NeedsApproval
from tonttu.ports.dialog import Dialog, Request


async def say(hub, text, by=Role.OWNER):
    return await finish(hub.scope.require(Dialog), Request(text, hub.caller(by), f"talk-{by}"))


async def test_a_prompt_names_the_skills_that_suit_and_the_model_reads_one(start_hub, model, make):
    files = {
        f"skills/chore-{n}/SKILL.md": make.main(f"chore-{n}", "Use when the user asks for a chore.")
        for n in range(30)
    }
    hub = await start_hub(f"skills:\n{model.yaml}", files)
    hub.write("skills/steam/SKILL.md", make.main("steam", "Prepare a sauna. 准备桑拿。"))
    model.call("skills__read", name="steam")
    await say(hub, "I fancy a sauna, prepare the thing")
    first, second = (json.dumps(one["messages"]) for one in model.requests)
    assert "of 31 in all:\\n- steam: Prepare a sauna." in first
    assert 0 < first.count("- chore-") < 10
    assert "skills__read" in [one["function"]["name"] for one in model.requests[0]["tools"]]
    assert "Light the stove" not in first
    assert "Light the stove" in second

    await say(hub, "I fancy a sauna", Role.GUEST)
    assert "steam" not in json.dumps(model.requests[-1])
    found = await hub.call("skills.search", {"query": "我想蒸桑拿"})
    assert next(iter(found["skills"])) == "steam"


async def test_a_skills_files_are_read_by_pages_and_no_others(start_hub, make):
    files = {"skills/sauna/SKILL.md": make.main(), "skills/sauna/notes/long.md": "热" * 3001}
    hub = await start_hub("skills:", files | {"secrets.yaml": "wifi: correct-horse"})
    secrets = hub.config_dir / "secrets.yaml"

    async def read(**data):
        return await hub.call("skills.read", {"name": "sauna", **data}, by=Role.CHILD)

    assert await read() == {"files": ["notes/long.md"], "text": "Light the stove."}
    assert await read(file="notes/long.md") == {"next_offset": 3000, "text": "热" * 3000}
    assert await read(file="notes/long.md", offset=3000) == {"text": "热"}
    (hub.config_dir / "skills/sauna/link").symlink_to(secrets)
    for file in ("../../secrets.yaml", str(secrets), "link", "notes"):
        with pytest.raises(ActionError, match="has no file"):
            await read(file=file)
    with pytest.raises(ActionError, match="There is no skill"):
        await read(name="..", file="secrets.yaml")


async def test_a_broken_skill_is_a_notice_until_it_is_mended(start_hub, make):
    hub = await start_hub("skills:", {"skills/tea/SKILL.md": make.main("coffee")})
    assert hub.notices == [
        "The skill tea cannot be used. Its folder must have the skill's name, coffee."
    ]
    hub.write("skills/tea/SKILL.md", make.main("tea"))
    assert (await hub.call("skills.search"))["total"] == 1
    assert hub.notices == []


@pytest.mark.usefixtures("bubblewrap")
async def test_a_skills_script_runs_in_the_sandbox_and_cannot_change_it(start_hub, make):
    files = {"skills/sauna/SKILL.md": make.main(), "skills/sauna/heat.sh": "echo hot; echo > $0"}
    hub = await start_hub("skills:\nsandbox:\nshell:", files)
    (hub.config_dir / "skills/sauna/heat.sh").chmod(0o666)
    folder = (await hub.call("skills.read", {"name": "sauna"}))["folder_in_sandbox"]
    result = await hub.call("shell.run", {"command": f"sh {folder}/heat.sh"})
    assert result["stdout"] == "hot\n"
    assert "Read-only" in result["stderr"]


async def test_the_owner_installs_by_asking(start_hub, model, make, site):
    site.publish("sauna", make.zip({"SKILL.md": make.main(more="allowed-tools: Bash")}))
    hub = await start_hub(site.yaml + model.yaml)
    [found] = (await hub.call("skills.browse", {"query": "sauna"}))["skills"]
    wanted = {"name": "sauna", "digest": found["digest"]}
    with pytest.raises(Denied, match="may not use"):
        await hub.call("skills.install", wanted, by=Role.ADULT)
    with pytest.raises(NeedsApproval):
        await hub.call("skills.install", wanted, by=hub.caller().through_model())

    model.call("skills__install", **wanted)
    assert "Asks for the tools: Bash" in (await say(hub, "get me that skill")).text
    assert not (hub.config_dir / "skills").exists()
    await say(hub, "yes")
    assert (await hub.call("skills.read", {"name": "sauna"}))["text"] == "Light the stove."

    await hub.call("skills.remove", {"name": "sauna"})
    site.publish("sauna", make.zip({"SKILL.md": make.main(body="Changed since.")}))
    with pytest.raises(ActionError, match="another digest"):
        await hub.call("skills.install", wanted)
    assert (await hub.call("skills.search"))["total"] == 0
