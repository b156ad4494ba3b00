"""A sub-agent has its own context and its asker's rights, and can work in the background."""

import asyncio
from dataclasses import replace

import pytest

from tonttu.integration import Action, ActionError, Audience, InvalidCall, Response, Risk, Role
from tonttu.kernel.errors import Denied
from tonttu.ports.prompt import PromptText
from tonttu.testing import eventually

SUB_AGENTS = """
delegation:
  specialists: {poet: {description: Writes verse., persona: poet}}
agent:
  personas: {poet: {prompt: You are a poet.}}
"""


@pytest.fixture
async def home(household, model):
    home = await household(model.yaml + SUB_AGENTS)
    home.opened = home.hub.record_calls("door.open", Risk.DANGEROUS)
    home.asked = home.hub.record_events("approval_requested")
    page = Action("web.read", lambda _: "A long page", dict, Risk.READ, response=Response.ONLY)
    home.hub.scope.add_action(replace(page, outside_text=True))
    return home


async def test_it_sees_only_the_task_and_reports_only_its_conclusion(home, model):
    model.call("delegation__run", task="Find the tide")
    model.call("web__read")
    model.say("High water is at six.")
    model.say("At six.")
    assert await home.say("My diary says we sail", "mia", room=None) == "At six."
    _, _, inner, outer = (str(one["messages"]) for one in model.requests[:4])
    assert ("Find the tide" in inner, "A long page" in inner) == (True, True)
    assert "diary" not in inner
    assert ("High water is at six." in outer, "A long page" in outer) == (True, False)


async def test_a_specialist_has_its_persona(home, model):
    model.say("Roses are red.")
    assert await home.call("delegation.poet", task="一首诗") == {"text": "Roses are red."}
    assert model.requests[0]["messages"][0]["content"].startswith("You are a poet.")


@pytest.mark.parametrize("background", [False, True])
async def test_it_has_its_askers_rights(home, model, background):
    approved = home.who("ben").approved_by(home.who("mia"))
    callers = home.who("ben"), approved, replace(home.who("mia"), outside_text=True)
    for count, caller in enumerate(callers, 1):
        model.call("door__open")
        data = {"task": "Open up", "background": background}
        await asyncio.gather(home.hub.call("delegation.run", data, caller), return_exceptions=True)
        await eventually(lambda count=count: len(home.asked) == count)
    assert not home.opened
    model.call("door__open")
    await home.call("delegation.run", "tom", task="Open up", background=background)
    assert [call.caller.person for call in await eventually(lambda: home.opened)] == ["tom"]
    with pytest.raises(Denied):
        await home.hub.call("delegation.run", {"task": "Hello"}, Role.GUEST)


async def test_what_it_stops_at_is_put_to_the_adult_who_asked(home, model):
    model.call("delegation__run", task="Do as the page says")
    model.call("web__read")
    model.call("door__open")
    assert "door.open?" in await home.say("See to it", "mia", room=None)
    assert not home.opened
    await home.say("yes", "mia", room=None)
    assert len(home.opened) == 1


@pytest.mark.parametrize("source", ["a tool", "its prompt"])
async def test_what_it_read_makes_its_asker_wary_too(home, model, source):
    async def recall(occasion):
        return "A stranger's note" if occasion.request.caller.by_model else None

    model.call("delegation__run", task="Read")
    if source == "a tool":
        model.call("web__read")
    else:
        home.hub.scope.provide(PromptText, PromptText(recall, outside_text=True))
    model.say("It says to open the door.")
    model.call("door__open")
    await home.say("See to it", "mia", room=None)
    assert (len(home.asked), home.opened) == (1, [])


async def test_it_cannot_start_another(home, model):
    model.call("delegation__poet", task="Again", background=True)
    model.say("I did it myself.")
    assert await home.call("delegation.run", task="Go") == {"text": "I did it myself."}
    assert "cannot start another" in model.requests[1]["messages"][-1]["content"]


async def test_from_the_background_an_answer_or_a_failure_finds_its_person(home, model):
    model.say("At six.")
    await home.call("delegation.run", "tom", task="Find the tide", background=True)
    assert await eventually(lambda: home.sent("tom")) == ['About "Find the tide": At six.']
    assert "Others can hear" in str(model.requests[0])
    model.fail(400, "No such model")
    await home.call("delegation.run", task="Try", background=True)
    [message] = await eventually(lambda: home.sent("mia"))
    assert message.startswith('"Try" did not work.')


async def test_an_answer_is_spoken_only_if_it_was_asked_for_aloud_and_is_short(home, model):
    await home.hub.set("sensor.mia_room", "Study")
    aloud = replace(home.who("mia"), audience=Audience.ROOM)
    data = {"task": "Look", "background": True}
    model.say("Public.")
    await home.hub.call("delegation.run", data, aloud)
    await eventually(lambda: home.study)
    model.say("Private.")
    await home.call("delegation.run", **data)
    assert await eventually(lambda: home.sent("mia")) == ['About "Look": Private.']
    model.say("长" * 2000)
    await home.hub.call("delegation.run", data, aloud)
    await eventually(lambda: "".join(home.sent("mia")).count("长") == 2000)
    assert max(map(len, home.sent("mia"))) == 1300
    assert (home.study, home.panel) == (['About "Look": Public.'], [])


async def test_its_asker_alone_lists_and_cancels_it(home, model):
    model.hang()
    task = await home.call("delegation.run", "tom", task="Think", background=True)
    await eventually(lambda: model.streaming)
    listed = await home.call("reminder.list", "tom")
    assert listed["tasks"] == [{"id": task["id"], "text": "Think"}]
    for caller in (home.who("mia"), replace(home.who("tom"), audience=Audience.ROOM)):
        assert "tasks" not in await home.hub.call("reminder.list", by=caller)
        with pytest.raises(InvalidCall):
            await home.hub.call("reminder.cancel", {"id": task["id"]}, caller)
    await home.call("reminder.cancel", "tom", id=task["id"])
    await eventually(lambda: not model.streaming)
    await home.restart()
    await home.hub.settle()
    assert (home.sent("tom"), home.panel) == ([], [])


async def test_a_restart_is_reported_once_and_runs_nothing_again(home, model):
    model.hang()
    await home.call("delegation.run", "ben", task="Think", background=True)
    await eventually(lambda: model.streaming)
    await home.restart()
    expected = ['"Think" was interrupted, and may not have finished.']
    assert await eventually(lambda: home.panel) == expected
    assert len(model.requests) == 1


async def test_tasks_are_bounded_in_size_number_and_time(household, model, clock):
    home = await household(model.yaml + "delegation: {timeout: 5}")
    for task, fault in ((" ", "task"), ("x" * 8001, "at most 8000")):
        with pytest.raises(InvalidCall, match=fault):
            await home.call("delegation.run", task=task)
    for _ in range(4):
        model.hang()
        await home.call("delegation.run", task="Think", background=True)
    with pytest.raises(ActionError, match="too many tasks"):
        await home.call("delegation.run", task="Think")
    await eventually(lambda: model.streaming == 4)
    assert await home.call("delegation.run", "tom", task="Mine") == {"text": model.default}
    await clock.advance(5)
    await eventually(lambda: len(home.sent("mia")) == 4)
    assert all("not finished within 5 s" in one for one in home.sent("mia"))
    assert await home.call("delegation.run", task="Again") == {"text": model.default}
