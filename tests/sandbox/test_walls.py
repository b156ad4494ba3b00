"""What code cannot read, write or reach. Each refusal has a twin that shows the probe to work."""

import asyncio
import json
import os
import socket
import tempfile
import uuid
from pathlib import Path

import pytest

from support.daemon import daemon, tonttu
from tonttu.cli.client import running_hub
from tonttu.integration import ActionError, Caller, Role
from tonttu.kernel.errors import Denied, NeedsApproval
from tonttu_integrations.sandbox.settings import Settings
from tonttu_integrations.sandbox.walls import Mount, Walls

LEVELS = ["strict", "standard", "permissive"]
PROBE = """
import json, socket
def read(path): open(path, "rb").read()
def write(path): open(path, "a").write("!")
def tcp(port): socket.create_connection(("127.0.0.1", port), 5)
def unix(name): socket.socket(socket.AF_UNIX).connect(name)
done = []
for verb, what in %r:
    try:
        globals()[verb](what)
        done.append([verb, what])
    except OSError:
        pass
print(json.dumps(done))
"""


async def possible(hub, **tries):
    """Those of the tries that succeed."""
    pairs = [(verb, one if verb == "tcp" else str(one)) for verb in tries for one in tries[verb]]
    result = await hub.py(PROBE % pairs)
    assert result["stderr"] == ""
    return {tuple(pair) for pair in json.loads(result["stdout"])}


@pytest.mark.parametrize("level", LEVELS)
async def test_only_the_workspace_and_scratch_can_be_read_and_written(boxed, level, photos):
    hub = await boxed(f"level: {level}", files={"secrets.yaml": "wifi: correct-horse"})
    hub.config_dir.chmod(0o777)
    private = [path for path in hub.config_dir.rglob("*") if path.is_file()]
    assert {"secrets.yaml", "configuration.yaml"} < {path.name for path in private}
    await hub.sh(f"echo mine > mine; ln -s {hub.config_dir}/secrets.yaml link")
    outside = [*private, photos / "list.txt", "link", "../../../secrets.yaml"]
    new = f"tonttu-test-{uuid.uuid4().hex}"
    places = [hub.config_dir, photos, "/", "/usr", "/etc", "/dev", "/job", "/workspace", "/tmp"]

    assert await possible(
        hub, read=[*outside, "mine"], write=[*outside, *(Path(one, new) for one in places)]
    ) == {("read", "mine"), ("write", f"/workspace/{new}"), ("write", f"/tmp/{new}")}
    assert (hub.workspace / new).exists()
    assert not Path("/tmp", new).exists()
    assert (hub.config_dir / "secrets.yaml").read_text() == "wifi: correct-horse"


@pytest.mark.usefixtures("bubblewrap")
async def test_a_configuration_within_a_system_folder_is_hidden():
    """As in /usr/local/etc. A folder that is there already stands in for it."""

    async def listing(config_dir):
        with tempfile.TemporaryDirectory() as workspace, tempfile.TemporaryFile() as status:
            Path(workspace).chmod(0o755)
            mounts = [Mount(Path(workspace), "/workspace")]
            line = Walls(Settings(), Path(config_dir), mounts, network=False).around(
                ["ls", "/usr/share"], {}, status.fileno()
            )
            result = await tonttu(program=line, pass_fds=[status.fileno()])
        assert result.code == 0, result.err
        return result.out

    assert await listing("/elsewhere") != ""
    assert await listing("/usr/share") == ""


@pytest.mark.parametrize("level", LEVELS)
async def test_only_permissive_code_reaches_the_network(boxed, level, photos):
    hub = await boxed(f"level: {level}")
    abstract, file = f"\0tonttu-test-{uuid.uuid4().hex}", photos / "socket"
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        socket.create_server(abstract, family=socket.AF_UNIX),
        socket.create_server(str(file), family=socket.AF_UNIX),
    ):
        file.chmod(0o777)
        ports = [server.getsockname()[1], int(hub.url.rpartition(":")[2])]
        reached = await possible(hub, tcp=ports, unix=[abstract, file])
    on_the_network = {("tcp", ports[0]), ("tcp", ports[1]), ("unix", abstract)}
    assert reached == (on_the_network if level == "permissive" else set())


@pytest.mark.usefixtures("bubblewrap")
async def test_the_daemon_passes_on_no_variable_descriptor_or_process(tmp_path):
    """On the real event loop, which starts processes in a way of its own."""
    (tmp_path / "configuration.yaml").write_text(
        "http: {server_host: 127.0.0.1, server_port: 0}\nsandbox:\npython: {hub_access: true}"
    )
    code = """
import glob, os
print(sorted(os.environ), os.getuid() != 0, len(glob.glob("/proc/[0-9]*")))
print([one for one in glob.glob("/proc/*/environ") if b"horse" in open(one, "rb").read()])
print([one for one in glob.glob("/proc/*/fd/*") if "inherited" in os.path.realpath(one)])
print([line.split()[1] for line in open("/proc/self/status") if line.startswith("CapEff")])
print(os.system("unshare --user true") != 0, hub.state("integration.sandbox")["state"])
"""
    with (tmp_path / "inherited").open("w") as file:
        options = {"env": os.environ | {"API_KEY": "correct-horse"}, "pass_fds": [file.fileno()]}
        async with daemon(tmp_path, **options), running_hub(tmp_path) as client:
            answer = await client.request(
                "call_service",
                domain="python",
                service="run_with_hub",
                service_data={"source": code},
                return_response=True,
            )
    assert answer["response"]["stdout"].splitlines() == [
        "['HOME', 'LANG', 'PATH', 'PWD'] True 2",
        "[]",
        "[]",
        "['0000000000000000']",
        "True running",
    ], answer


@pytest.mark.parametrize(("level", "writable"), [("standard", False), ("permissive", True)])
async def test_shared_folders(boxed, photos, level, writable):
    hub = await boxed(f"level: {level}, folders: {{照片: {photos}}}")
    path = "/shared/照片/list.txt"
    found = await possible(hub, read=[path], write=[path])
    assert found == {("read", path)} | ({("write", path)} if writable else set())
    assert (photos / "list.txt").read_text() == "sauna" + "!" * writable
    assert "/shared/照片" in hub.kernel.actions.get("shell.run").description

    photos.rename(photos.with_name("gone"))
    with pytest.raises(ActionError, match=r"photos is missing\. Is it mounted"):
        await hub.sh("true")


async def test_no_shared_folder_gives_the_configuration_away(start_hub, photos):
    hub = await start_hub()
    (photos / "link").symlink_to(hub.config_dir)
    (photos / "secrets").write_text("wifi: correct-horse")
    (hub.config_dir / "secrets.yaml").symlink_to(photos / "secrets")
    for folder in (hub.config_dir.parent, hub.config_dir / ".tonttu", photos / "link", photos):
        await hub.reload(f"sandbox: {{level: standard, folders: {{a: {folder}}}}}\nshell:")
        assert "overlaps the configuration folder" in " ".join(hub.notices)
        assert "shell.run" not in hub.kernel.actions

    await hub.reload(f"sandbox: {{level: standard, folders: {{a: {photos}/a, b: {photos}/a/b}}}}")
    assert "'b' is within 'a'" in " ".join(hub.notices)
    [problem] = await hub.reload(f"sandbox: {{folders: {{a: {photos}}}}}")
    assert "shares no folders" in problem


async def test_each_person_has_a_workspace_of_their_own(boxed):
    hub = await boxed("role: child")
    await hub.sh("echo ring > present")
    for other in (Caller(Role.ADULT, "test", "sam"), Caller(Role.CHILD, "voice")):
        assert (await hub.sh("ls; touch theirs", by=other))["stdout"] == ""
    await hub.restart()
    assert (await hub.sh("cat *"))["stdout"] == "ring\n"


async def test_who_may_run_code(with_tools):
    hub = await with_tools()
    for action, data in [("shell.run", {"command": "true"}), ("files.list", {})]:
        with pytest.raises(Denied, match="may not use"):
            await hub.call(action, data, by=Role.CHILD)
    hub = await with_tools("level: permissive, role: child")
    for run in (hub.sh, hub.py):
        with pytest.raises(NeedsApproval):
            await run("1", by=Role.CHILD)


@pytest.mark.parametrize(
    ("stand_in", "cause"),
    [
        (None, "bubblewrap is not installed"),
        ("echo 'bwrap: No permissions to create new namespace' >&2; exit 1", "No permissions"),
    ],
)
async def test_nothing_runs_without_bubblewrap(with_tools, monkeypatch, photos, stand_in, cause):
    monkeypatch.setenv("PATH", str(photos))
    if stand_in:
        (photos / "bwrap").write_text(f"#!/bin/sh\n{stand_in}")
        (photos / "bwrap").chmod(0o755)
    hub = await with_tools()
    assert any("apt install bubblewrap" in one for one in hub.notices) == (not stand_in)
    mark = photos / "ran"
    results = await asyncio.gather(
        hub.sh(f"touch {mark}"),
        hub.py(f"open('{mark}', 'w')"),
        hub.call("python.run_with_hub", {"source": f"open('{mark}', 'w')"}),
        hub.call("files.write", {"path": str(mark), "text": ""}),
        return_exceptions=True,
    )
    for error in results:
        assert isinstance(error, ActionError)
        assert cause in error.message
        assert "apt install bubblewrap" in error.cure
    assert not mark.exists()
