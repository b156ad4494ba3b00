"""The queue that every surface has, and announcements."""

import asyncio

import pytest

from tonttu.integration import ActionError, InvalidCall, Role
from tonttu.ports.surface import MAX_QUEUED, Ability, Cue
from tonttu.testing import RecordingSurface

ANNOUNCE = "assist_satellite.announce"


@pytest.fixture
async def hub(start_hub):
    return await start_hub()


@pytest.fixture
async def desk(hub):
    return RecordingSurface(hub.scope, "desk", area="Study")


async def held_until(released):
    yield "Wait"
    await released.wait()
    yield " for it"


async def test_an_announcement_reaches_the_satellites_of_its_target(hub, desk):
    hall = RecordingSurface(hub.scope, "hall")
    await hub.call(ANNOUNCE, {"area_id": "study", "message": "Tea"}, by=Role.CHILD)
    await hub.call(ANNOUNCE, {"entity_id": "all", "message": 5, "preannounce": False})
    assert (desk.said, hall.said) == (["Tea", "5"], ["5"])


async def test_an_announcement_that_nobody_can_hear_is_an_error(hub, desk):
    desk.available = False
    with pytest.raises(ActionError, match=r"no satellite is connected as assist_satellite\.desk"):
        await hub.call(ANNOUNCE, {"entity_id": desk.entity_id, "message": "Tea"})


@pytest.mark.parametrize("message", [" ", "a" * 5001], ids=["empty", "long"])
async def test_a_message_has_limits(hub, desk, message):
    with pytest.raises(InvalidCall, match="1 to 5000 characters"):
        await hub.call(ANNOUNCE, {"entity_id": desk.entity_id, "message": message})


async def test_cues_keep_their_order_and_one_too_many_is_refused(hub, desk):
    released = asyncio.Event()
    texts = [held_until(released), *map(str, range(MAX_QUEUED - 1))]
    cues = asyncio.gather(*(desk.perform(Cue(text)) for text in texts))
    await hub.settle()
    with pytest.raises(ActionError, match="already has 20 things to say"):
        await desk.perform(Cue("More"))
    released.set()
    assert all(await cues)
    assert desk.said == ["Wait for it", *texts[1:]]


async def test_an_interruption_ends_every_cue_but_not_its_caller(hub, desk):
    cues = asyncio.gather(desk.perform(Cue(held_until(asyncio.Event()))), desk.perform(Cue("Two")))
    await hub.settle()
    desk.interrupt()
    assert await desk.perform(Cue("Three"))
    assert await cues == [False, False]
    assert desk.said == ["Three"]


async def test_a_surface_that_cannot_speak_shows_the_words(hub):
    shown = []

    class Display(RecordingSurface):
        abilities = Ability.SHOW

        async def render(self, cue):
            shown.append(cue)

    Display(hub.scope, "door")
    await hub.call(ANNOUNCE, {"entity_id": "assist_satellite.door", "message": "Tea"})
    assert shown == [Cue("Tea", Ability.SHOW)]
