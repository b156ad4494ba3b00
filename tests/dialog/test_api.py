"""The ways into the router, and the order in which it tries things."""

import pytest

from tonttu.integration import ActionError, Role
from tonttu.ports.dialog import SentenceTrigger
from tonttu.testing import RecordingSurface, eventually


def speech(result):
    return result["response"]["speech"]["plain"]["speech"]


@pytest.mark.parametrize("text", ["Why is the sky blue?", "天空为什么是蓝色的？"])
async def test_with_no_model_an_open_question_is_told_how_to_add_one(start_hub, text):
    hub = await start_hub()
    result = await hub.call("conversation.process", {"text": text})
    assert "llm" in speech(result)
    assert speech(result).isascii() == text.isascii()
    assert result["response"]["response_type"] == "error"
    assert result["response"]["data"] == {"code": "no_intent_match"}
    with pytest.raises(ActionError, match="llm"):
        await hub.call("agent.prompt", {"prompt": text})


async def test_the_route_answers_in_home_assistants_shape(start_hub, model):
    hub = await start_hub(model.yaml)
    model.say("Because of the air.")
    http = await hub.http()
    body = {"text": "Why is the sky blue?", "conversation_id": "c1", "agent_id": "any"}
    assert await (await http.post("/api/conversation/process", json=body)).json() == {
        "response": {
            "speech": {"plain": {"speech": "Because of the air.", "extra_data": None}},
            "card": {},
            "language": "en",
            "response_type": "action_done",
            "data": {"success": [], "failed": []},
        },
        "conversation_id": "c1",
        "continue_conversation": False,
    }
    assert (await http.post("/api/conversation/process", json={})).status == 400
    stranger = await hub.http(signed_in=False)
    assert (await stranger.post("/api/conversation/process", json=body)).status == 401


@pytest.mark.parametrize(
    ("sentence", "text", "slots"),
    [
        (
            "play {album} by {artist}",
            "Play Abbey Road by the Beatles.",
            ["Abbey Road", "the Beatles"],
        ),
        ("[it's ]party time", "It's party time!", []),
        ("播放{album}", "播放青花瓷。", ["青花瓷"]),
        ("我出门了", "我出門了！", []),
    ],
)
async def test_a_sentence_trigger_comes_before_the_model(start_hub, model, sentence, text, slots):
    hub = await start_hub(model.yaml)

    async def answer(heard):
        return f"Heard {list(heard.slots.values())}"

    hub.scope.provide(SentenceTrigger, SentenceTrigger(("(broken", "<no_rule>", sentence), answer))
    assert speech(await hub.call("conversation.process", {"text": text})) == f"Heard {slots}"
    assert not model.requests


async def test_a_prompts_answer_is_announced(start_hub, model):
    hub = await start_hub(model.yaml)
    desk = RecordingSurface(hub.scope, "desk")
    model.say("Take an umbrella.")
    data = {"prompt": "What time is it?", "deliver_to": "assist_satellite.desk"}
    assert await hub.call("agent.prompt", data) == {"text": "Take an umbrella."}
    assert desk.said == ["Take an umbrella."]
    with pytest.raises(ActionError, match=r"no satellite or notify target assist_satellite\.dusk"):
        await hub.call("agent.prompt", data | {"deliver_to": "assist_satellite.dusk"})
    assert len(model.requests) == 1


RULES = """
automation:
  - triggers: {trigger: conversation, command: ["turn on the kitchen light", "echo {words}"]}
    actions:
      - set_conversation_response: "{{ trigger.slots.words | default('Not today.') }}"
  - triggers: {trigger: conversation, command: open sesame}
    actions: {action: lock.unlock, target: {entity_id: lock.front}}
  - triggers: {trigger: conversation, command: again}
    mode: parallel
    actions:
      - {action: conversation.process, data: {text: again}, response_variable: inner}
      - set_conversation_response: "{{ inner.response.speech.plain.speech }}"
  - triggers: {trigger: event, event_type: doorbell}
    actions:
      action: agent.prompt
      data: {prompt: "{{ trigger.event.data.who }} rang", deliver_to: assist_satellite.desk}
"""


async def test_a_rules_sentence_comes_before_the_local_commands(home):
    hub = await home(RULES)
    assert (await hub.say("Turn on the kitchen light.")).text == "Not today."
    assert hub.state("light.kitchen") == "off"
    assert (await hub.say("Echo Good Morning")).text == "Good Morning"
    assert "circle" in (await hub.say("Again")).text


@pytest.mark.parametrize(
    ("role", "state"), [(Role.GUEST, "locked"), (Role.CHILD, "locked"), (Role.ADULT, "unlocked")]
)
async def test_a_rules_sentence_lends_nobody_a_dangerous_step(home, role, state):
    hub = await home(RULES)
    done = await hub.say("Open sesame", role)
    assert hub.state("lock.front") == state
    assert (done.text == "Done.") == (state == "unlocked")


async def test_a_rule_prompts_the_agent_and_the_room_hears_it(home, model):
    hub = await home(model.yaml + RULES)
    desk = RecordingSurface(hub.scope, "desk")
    model.say("The postman is here.")
    await hub.fire("doorbell", who="The postman")
    assert await eventually(lambda: desk.said) == ["The postman is here."]
    assert model.requests[0]["messages"][-1]["content"].endswith("The postman rang")


async def test_a_guest_has_nothing_announced(start_hub, model):
    hub = await start_hub(model.yaml)
    RecordingSurface(hub.scope, "desk")
    data = {"prompt": "Shout", "deliver_to": "assist_satellite.desk"}
    with pytest.raises(ActionError, match="guest"):
        await hub.call("agent.prompt", data, Role.GUEST)
    assert not model.requests


async def test_a_mistake_in_its_settings_does_not_deafen_the_house(home, model):
    mistakes = "conversation: {intents: {Foo: [bar]}}\nagent: {personas: {default: {promt: Hi}}}"
    hub = await home(model.yaml + mistakes, expect_problems=True)
    assert len(hub.problems) == 2
    assert (await hub.say("Turn on the kitchen light")).text == "Turned on Kitchen Light."
    assert (await hub.say("Hello")).text == model.default
