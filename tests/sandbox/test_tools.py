"""Files, Python with the hub, and the launcher, as people and models use them."""

import asyncio
import json

import pytest

from tonttu.dialog.turn import finish
from tonttu.integration import ActionError, Role
from tonttu.kernel.errors import Denied, InvalidCall, NeedsApproval
from tonttu.ports.dialog import Dialog, Request
from tonttu.testing import eventually


async def say(hub, text, by=Role.OWNER):
    return await finish(hub.scope.require(Dialog), Request(text, hub.caller(by), "talk"))


async def test_files_are_written_edited_read_listed_and_deleted(boxed):
    hub = await boxed()
    note = {"path": "笔记/a b.txt"}
    await hub.call("files.write", note | {"text": "\ufeff牛奶\r\neggs\r\n"})
    await hub.call("files.write", note | {"text": "x" * 3000, "append": True})
    await hub.call("files.edit", note | {"old": "牛奶\neggs", "new": "$(tea)\njam"})
    first = await hub.call("files.read", note)
    rest = await hub.call("files.read", note | {"offset": first["next_offset"]})
    assert first["text"] + rest.pop("text") == "$(tea)\r\njam\r\n" + "x" * 3000
    assert rest == {}
    assert await hub.call("files.list", {"path": "笔记"}) == {"entries": ["a b.txt (3016 bytes)"]}
    await hub.call("files.delete", note)
    assert await hub.call("files.list") == {"entries": ["笔记/"]}


async def test_a_file_that_cannot_be_used_is_explained(boxed):
    hub = await boxed(files={"secrets.yaml": "wifi: correct-horse"})
    secrets = hub.config_dir / "secrets.yaml"
    await hub.sh(f"ln -s {secrets} link; mkfifo pipe; printf '\\377' > binary; echo aa > text")
    for verb, data, cause in [
        ("read", {"path": "link"}, "No such file"),
        ("read", {"path": "pipe"}, "not a file"),
        ("read", {"path": "binary"}, "not UTF-8"),
        ("read", {"path": "a\0b"}, "null byte"),
        ("write", {"path": "/usr/tonttu-test", "text": ""}, "Read-only|Permission"),
        ("edit", {"path": "text", "old": "a", "new": "b"}, "there 2 times"),
        ("delete", {"path": ".", "recursive": True}, "only what is in it"),
    ]:
        with pytest.raises(ActionError, match=f"Cannot {verb} .*({cause})"):
            await hub.call(f"files.{verb}", data)
    assert (hub.workspace / "text").read_text() == "aa\n"


async def test_changing_a_shared_file_is_dangerous_and_no_link_gets_around_it(boxed, photos):
    hub = await boxed(f"level: permissive, role: child, folders: {{photos: {photos}}}")
    shared = {"path": "../shared/photos/list.txt"}
    await hub.call("files.write", {"path": "own", "text": ""}, by=Role.CHILD)
    assert (await hub.call("files.read", shared, by=Role.CHILD))["text"] == "sauna"
    with pytest.raises(NeedsApproval):
        await hub.call("files.delete", shared, by=Role.CHILD)
    (hub.workspace.with_name("any-child") / "link").symlink_to("/shared/photos")
    with pytest.raises(ActionError, match="Read-only"):
        await hub.call("files.delete", {"path": "link/list.txt"}, by=Role.CHILD)
    await hub.call("files.write", shared | {"text": "lake"})
    assert (photos / "list.txt").read_text() == "lake"


async def test_a_model_calculates(boxed, model):
    hub = await boxed(more=model.yaml)
    model.call("python__run", source="print(6 * 7)")
    await say(hub, "calculate six times seven in python")
    assert "python__run" in [one["function"]["name"] for one in model.requests[0]["tools"]]
    assert '"stdout":"42\\n"' in model.requests[1]["messages"][-1]["content"]


async def test_after_one_permissive_job_a_models_next_waits_for_approval(boxed, model):
    hub = await boxed("level: permissive", more=model.yaml)
    model.call("shell__run", command="touch first")
    model.call("shell__run", command="touch second")
    assert "touch second" in (await say(hub, "please see to it in a shell")).text
    assert [one.name for one in hub.workspace.iterdir()] == ["first"]
    await say(hub, "yes")
    assert (hub.workspace / "second").exists()


async def test_python_with_the_hub(boxed):
    hub = await boxed(more="counter: {cups: {}}")
    await hub.sh("echo 'print(\"planted\")' | tee json.py > sitecustomize.py")
    code = """
hub.call("counter.set_value", entity_id="counter.cups", value=3)
print(hub.state("counter.cups")["state"], "counter.cups" in [s["entity_id"] for s in hub.states()])
for ask, what in [(hub.call, "no.such"), (hub.state, "no.such"), (hub.state, "x" * 2**21)]:
    try:
        ask(what)
    except HubError as error:
        print(error)
"""
    result = await hub.call("python.run_with_hub", {"source": code})
    assert result["stdout"].splitlines() == [
        "3 True",
        "There is no action no.such.",
        "There is no no.such.",
        "A request is at most 1 MB.",
    ], result
    assert "NameError" in (await hub.py("hub.states()"))["stderr"]
    with pytest.raises(Denied, match="may not use"):
        await hub.call("python.run_with_hub", {"source": code}, by=Role.ADULT)
    with pytest.raises(NeedsApproval):
        await hub.call("python.run_with_hub", {"source": code}, by=hub.caller().through_model())
    await hub.reload("sandbox:\npython:")
    assert "python.run_with_hub" not in hub.kernel.actions


async def test_the_owner_confirms_a_models_python_each_time(boxed, model):
    hub = await boxed(more=f"counter: {{cups: {{}}}}\n{model.yaml}")
    code = "hub.call('counter.increment', entity_id='counter.cups')"
    for answer, before, after in [("yes", "0", "1"), ("no", "1", "1"), ("yes", "1", "2")]:
        model.call("python__run_with_hub", source=code)
        assert code in (await say(hub, "please see to it with a program")).text
        assert hub.state("counter.cups") == before
        await say(hub, answer)
        assert hub.state("counter.cups") == after


async def test_an_application_is_started_once_and_closed(start_hub, tmp_path):
    log = tmp_path / "log"
    script = f"trap 'echo closed >> {log}; exit' TERM; echo $SCREEN $0 >> {log}; sleep 600 & wait"
    command = json.dumps(["sh", "-c", script, "$HOME"])
    hub = await start_hub(
        f"launcher: {{kodi: {{command: {command}, environment: {{SCREEN: 1}}, risk: write}}}}"
    )
    kodi = {"entity_id": "switch.kodi"}
    await asyncio.gather(say(hub, "turn on kodi", Role.CHILD), hub.call("switch.turn_on", kodi))
    assert hub.state("switch.kodi") == "on"
    await eventually(lambda: log.exists() and log.read_text())
    with pytest.raises(InvalidCall):
        await hub.call("switch.turn_on", kodi | {"command": "true"})
    await hub.call("switch.turn_off", kodi)
    assert (hub.state("switch.kodi"), log.read_text()) == ("off", "1 $HOME\nclosed\n")

    await say(hub, "turn on kodi", Role.CHILD)
    await eventually(lambda: log.read_text().count("HOME") == 2)
    await hub.stop()
    assert log.read_text().count("closed") == 2


async def test_an_application_that_will_not_close_is_ended(start_hub, clock, tmp_path):
    command = f"""sh -c 'trap "" TERM; touch {tmp_path}/up; sleep 600'"""
    hub = await start_hub(f"launcher: {{stuck: {json.dumps(command)}}}", clock=clock)
    await hub.call("switch.turn_on", {"entity_id": "switch.stuck"})
    await eventually((tmp_path / "up").exists)
    closing = asyncio.create_task(hub.call("switch.turn_off", {"entity_id": "switch.stuck"}))
    await hub.settle()
    await clock.advance(5)
    await closing
    assert hub.state("switch.stuck") == "off"


async def test_an_application_that_fails_is_explained(start_hub, tmp_path):
    hub = await start_hub(f"launcher: {{gone: {tmp_path}/gone, broken: sh -c 'exit 4'}}")
    for action in ("switch.turn_on", "homeassistant.toggle"):
        with pytest.raises(NeedsApproval):
            await hub.call(action, {"entity_id": "switch.broken"}, by=Role.CHILD)
    with pytest.raises(ActionError, match="gone cannot be started: No such file"):
        await hub.call("switch.turn_on", {"entity_id": "switch.gone"})
    await hub.call("switch.turn_on", {"entity_id": "switch.broken"})
    await eventually(lambda: "broken ended with status 4" in " ".join(hub.notices))
    assert hub.state("switch.broken") == "off"
