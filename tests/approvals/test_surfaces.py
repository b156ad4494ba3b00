"""Where an adult is asked: a phone, and a satellite that takes a PIN."""

import json

import aiohttp
import pytest

from support.daemon import tonttu
from support.ntfy import TOKEN, received
from support.wyoming_peers import FakeSatellite, FakeSpeechServer, wyoming
from tonttu.api.credentials import set_pin_hash
from tonttu.api.passwords import hash_pin
from tonttu.integration import Audience, Caller, Role
from tonttu.kernel.errors import NeedsApproval
from tonttu.storage.database import Database
from tonttu.testing import RecordingSurface, eventually
from tonttu_integrations.approval.pins import MAX_GUESSES, WINDOW_SECONDS

PIN = "493817"
ROOM = Caller(Role.CHILD, "voice", audience=Audience.ROOM)


async def ben_asks(hub):
    with pytest.raises(NeedsApproval):
        await hub.call("lock.unlock", {"entity_id": "lock.front"}, hub.person("ben"))


async def give_eva_a_pin(hub):
    digest = hash_pin(PIN)
    await hub.scope.require(Database).write(lambda db: set_pin_hash(db, "eva", digest, 0))


def traces(hub):
    return json.dumps([*map(hub.kernel.spans.export, hub.kernel.spans)], default=str)


async def press(button, **changes):
    button = {**button, **changes}
    async with aiohttp.request("POST", button["url"], headers=button["headers"]) as response:
        return response.status


async def test_a_phone_gets_buttons_that_work_once_and_for_that_request(family, ntfy):
    hub = await family(
        f"ntfy: {{eva: {{url: '{ntfy}', topic: eva, token: {TOKEN}}}}}\n"
        "approval: {phones: {eva: notify.eva, ben: notify.eva, mia: notify.lost}}",
        clock=None,
    )

    async def buttons():
        before = hub.state("notify.eva")
        await ben_asks(hub)
        await eventually(lambda: hub.state("notify.eva") != before)
        message = (await received(ntfy, "eva"))[-1]
        assert message["message"] == "Ben asks to unlock Front."
        assert [one["label"] for one in message["actions"]] == ["Approve", "Refuse"]
        return message["actions"]

    first, refuse = await buttons()
    assert await press(first, headers={}) == 403
    assert [await press(refuse), await press(first)] == [200, 403]
    second, _ = await buttons()
    assert await press(second, headers=first["headers"]) == 403
    assert hub.door.openings == []
    assert [await press(second), await press(second)] == [200, 403]
    assert hub.door.openings == [None]

    assert second["headers"]["Authorization"].split()[1] not in traces(hub)
    assert len(await received(ntfy, "eva")) == 2
    assert any("'ben' under 'phones' is not an adult" in one for one in hub.notices)
    assert any("did not reach notify.lost" in one for one in hub.notices)


async def test_a_pin_said_to_a_satellite_opens_the_door_and_is_kept_nowhere(family, model):
    async with FakeSatellite() as satellite, FakeSpeechServer() as speech:
        hub = await family(wyoming(desk=satellite, speech=speech) + model.yaml, clock=None)
        await give_eva_a_pin(hub)
        await satellite.connected()

        async def say(words):
            speech.hears(words)
            await satellite.turn()
            await eventually(lambda: hub.state("assist_satellite.desk") == "idle")
            return satellite.said

        assert (await say("Unlock the front")).endswith("saying their PIN.")
        assert hub.door.openings == []
        assert (await say("Four nine three, eight one seven.")).endswith("Unlocking Front.")
        assert hub.door.openings == [None]
        await say("What did I just say?")
    approved = [
        one["by"]["person"]
        for one in await (await hub.connect()).request("audit/list")
        if one["event"] == "approved"
    ]
    assert approved == ["eva"]
    kept = traces(hub) + json.dumps(model.requests)
    assert model.requests
    assert PIN not in kept
    assert "nine three" not in kept


async def test_a_satellite_announces_a_request_and_a_yes_is_not_enough(family):
    hub = await family("approval: {satellites: assist_satellite.hall}")
    hall = RecordingSurface(hub.scope, "hall")
    await give_eva_a_pin(hub)
    await ben_asks(hub)
    assert await eventually(lambda: hall.said) == [
        'Ben asks to unlock Front. To answer, say "approve".'
    ]
    assert "did not use that PIN" in await hub.say(PIN, ROOM)
    assert (await hub.say("Approve", ROOM)).startswith("Ben asks to unlock Front.")
    await hub.say("Yes", ROOM)
    assert hub.door.openings == []
    await hub.say("批准", ROOM)
    await hub.say("口令是四九三八幺七", ROOM)
    assert hub.door.openings == [None]


async def test_guessing_a_pin_is_stopped_also_across_a_restart(family):
    hub = await family()
    await give_eva_a_pin(hub)
    await hub.say("Unlock the front", ROOM)
    for guess in range(MAX_GUESSES):
        assert await hub.say(f"00000{guess}", ROOM) == "That is not the right PIN."
    assert any("wrong PINs" in one for one in hub.notices)
    for down_for, openings in ((0, 0), (WINDOW_SECONDS, 1)):
        await hub.restart(down_for)
        door = hub.add_door()
        await hub.say("Unlock the front", ROOM)
        await hub.say(PIN, ROOM)
        assert len(door.openings) == openings


@pytest.mark.long
async def test_the_command_sets_a_pin_for_adults_only(family, tmp_path):
    hub = await family()

    async def set_pin(person, pin):
        (typed := tmp_path / "typed").write_text(f"{pin}\n{pin}\n")
        words = "pin", "--config", hub.config_dir, "--person", person
        with typed.open() as stdin:
            return (await tonttu(*words, stdin=stdin, start_new_session=True)).err

    assert "only adults" in await set_pin("ben", PIN)
    assert "6 to 12 digits" in await set_pin("eva", "1234")
    await set_pin("eva", PIN)
    await hub.say("Unlock the front", ROOM)
    await hub.say(PIN, ROOM)
    assert hub.door.openings == [None]
