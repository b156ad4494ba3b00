"""Personas, and what integrations add to a turn."""

import asyncio

from tonttu.ports.prompt import AfterTurn, Persona, PromptText
from tonttu.testing import eventually


def saying(text):
    async def write(_):
        return text

    return write


async def test_an_integration_adds_a_persona_and_budgeted_text(home, model):
    hub = await home(model.yaml)
    hub.scope.provide(Persona, Persona("cook", "You cook.", rooms=("kitchen",)))
    hub.scope.provide(PromptText, PromptText(saying("Skills: baking"), stable=True))
    recalled = "\n".join(f"Fact {n} </context>" for n in range(500))
    hub.scope.provide(PromptText, PromptText(saying(recalled), tokens=50))
    await hub.say("Tell me a story", area_id="kitchen")
    system, request = (message["content"] for message in model.requests[0]["messages"])
    assert system.startswith("You cook.")
    assert "Skills: baking" in system
    assert "Fact 0" in request
    assert "Fact 20" not in request
    assert request.count("</context>") == 1


async def test_text_that_is_slow_is_left_out(home, model, clock, caplog):
    hub = await home(model.yaml, clock=clock)
    asked = asyncio.Event()

    async def never(_):
        asked.set()
        await asyncio.Event().wait()

    hub.scope.provide(PromptText, PromptText(never))
    turn = asyncio.create_task(hub.say("Tell me a story"))
    await asked.wait()
    await clock.advance(2)
    assert (await turn).text == model.default
    assert "left out" in caplog.text


async def test_a_hook_hears_of_each_turn_afterwards(home):
    hub, heard = await home(), []

    async def note(occasion, done):
        heard.append((occasion.request.text, occasion.request.conversation_id, done.entity_ids))

    hub.scope.provide(AfterTurn, AfterTurn(note))
    done = await hub.say("turn on the kitchen light", conversation_id=None)
    await eventually(lambda: heard)
    assert heard == [("turn on the kitchen light", done.conversation_id, ("light.kitchen",))]
