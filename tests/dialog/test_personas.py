"""Personas, and what integrations add to a turn."""

import asyncio

from tonttu.integration import Caller, Role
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


BOUND = """
people: {mia: {name: Mia, role: owner}, ben: {name: Ben, role: child}}
agent:
  personas:
    default: {prompt: Plain}
    cook: {prompt: Cook, rooms: kitchen}
    tutor: {prompt: Tutor, people: [ben]}
    host: {prompt: Host, chats: [party]}
"""


async def test_the_named_persona_beats_the_chats_the_persons_and_the_rooms(home, model):
    hub = await home(model.yaml + BOUND)
    ben = Caller(Role.CHILD, "test", "ben")
    await hub.say("Hello")
    await hub.say("Hello", area_id="kitchen")
    await hub.say("Hello", ben, area_id="kitchen")
    await hub.say("Hello", ben, area_id="kitchen", conversation_id="party")
    await hub.say("Hello", ben, conversation_id="party", persona="default")
    prompts = [one["messages"][0]["content"].split()[0] for one in model.requests]
    assert prompts == ["Plain", "Cook", "Tutor", "Host", "Plain"]
    assert hub.notices == []


async def test_a_persona_has_its_own_opening_model_and_tools(home, model):
    url = f"http://127.0.0.1:{model.port}/v1"
    big = f'big: {{base_url: "{url}", api_key: {model.API_KEY}, model: large}}'
    personas = """
agent:
  personas:
    default:
      opening: [{user: Who are you?, assistant: A gnome.}]
      model: big
      tools: [light.*]
    bard: {tools: [], people: [nobody]}
"""
    hub = await home(model.yaml.replace("{main:", f"{{{big}, main:") + personas)
    model.call("switch__turn_on", entity_id="switch.coffee")
    await hub.say("Some light and coffee would be nice")
    first, second = model.requests
    assert [one["content"] for one in first["messages"][1:3]] == ["Who are you?", "A gnome."]
    assert first["model"] == "large"
    offered = {one["function"]["name"].partition("_")[0] for one in first["tools"]}
    assert offered == {"search", "light"}
    assert "There is no tool" in second["messages"][-1]["content"]
    await hub.say("Sing of the kitchen", persona="bard", conversation_id=None)
    assert not model.requests[2].get("tools")
    assert "light.kitchen" not in str(model.requests[2])
    assert "'bard' names the unknown person 'nobody'" in hub.notices[0]
