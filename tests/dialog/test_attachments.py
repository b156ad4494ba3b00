"""Files by hash: whose they are, and when they go."""

import hashlib

import pytest

from tonttu.integration import InvalidCall, Role
from tonttu.kernel.errors import NotFound
from tonttu.ports.attachments import MAX_BYTES, Attachments
from tonttu.testing import eventually
from tonttu_integrations.conversation import attachments

PEOPLE = "people: {mia: {name: Mia, role: owner}, ben: {name: Ben, role: child}}\n"


def stored(hub):
    return sorted(path.read_bytes() for path in hub.kernel.home.data_dir.glob("attachments/*"))


async def test_an_upload_is_stored_once_and_only_its_sender_can_fetch_it(start_hub):
    hub = await start_hub(PEOPLE)
    mia, ben = await hub.http(), await hub.http("ben")
    sent = await (await ben.post("/api/attachments?name=../作业.html", data=b"<p>")).json()
    assert sent["id"] == hashlib.sha256(b"<p>").hexdigest()[:32]
    assert (sent["name"], sent["content_type"], sent["size"]) == ("作业.html", "text/html", 3)
    assert (await mia.get(sent["url"])).status == 404
    await mia.post("/api/attachments?name=mine.txt", data=b"<p>")
    assert stored(hub) == [b"<p>"]
    await hub.restart()
    fetched = await (await hub.http("ben")).get(sent["url"])
    assert (await fetched.read(), fetched.content_disposition.filename) == (b"<p>", "作业.html")
    assert "sandbox" in fetched.headers["Content-Security-Policy"]
    assert (await (await hub.http(signed_in=False)).get(sent["url"])).status == 401


async def test_a_file_of_no_known_person_is_open_to_that_role_and_above(start_hub):
    hub = await start_hub("")
    shelf = hub.scope.require(Attachments)
    made = await shelf.add(b"x", "a.png", "", hub.caller(Role.CHILD))
    assert await shelf.read(made.id, hub.caller()) == b"x"
    with pytest.raises(NotFound):
        shelf.get(made.id, hub.caller(Role.GUEST))


async def test_limits_refuse_a_file_and_age_and_number_remove_it(start_hub, clock, monkeypatch):
    monkeypatch.setattr(attachments, "MAX_FILES", 2)
    hub = await start_hub("", clock=clock)
    shelf = hub.scope.require(Attachments)
    for content in (b"", bytes(MAX_BYTES + 1)):
        with pytest.raises(InvalidCall, match="15 MiB"):
            await shelf.add(content, "a", "", hub.caller())
    await shelf.add(b"kept", "a", "", hub.caller())
    for content in (b"1", b"2", b"3"):
        await shelf.add(content, "a", "", hub.caller(Role.GUEST))
    assert stored(hub) == [b"2", b"3", b"kept"]
    await hub.restart(down_for=31 * 86400)
    await eventually(lambda: not list(hub.kernel.home.data_dir.glob("attachments/*")))
