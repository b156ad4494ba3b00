"""Real bubblewrap, around files and servers that the tests make."""

import pytest

TOOLS = "shell:\nfiles:\npython: {hub_access: true}\n"


@pytest.fixture
def with_tools(start_hub):
    """`hub = await with_tools(settings)` has them all, `hub.sh(command)` and `hub.py(code)`."""

    async def start(settings="", more="", **options):
        hub = await start_hub(f"sandbox: {{{settings}}}\n{TOOLS}{more}", **options)
        hub.sh = lambda command, **by: hub.call("shell.run", {"command": command}, **by)
        hub.py = lambda code, **by: hub.call("python.run", {"source": code}, **by)
        hub.workspace = hub.kernel.home.data_dir / "workspaces" / "person-owner"
        return hub

    return start


@pytest.fixture
def boxed(bubblewrap, with_tools):
    """The same, for a test in which code really runs."""
    return with_tools


@pytest.fixture
def photos(tmp_path):
    """A folder that any user can change, so that only the sandbox stands in the way."""
    folder = tmp_path / "photos"
    folder.mkdir()
    folder.chmod(0o777)
    (folder / "list.txt").write_text("sauna")
    (folder / "list.txt").chmod(0o666)
    return folder
