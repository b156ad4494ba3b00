"""The ways into the router, and the order in which it tries things."""

import pytest

from tonttu.integration import ActionError
from tonttu.ports.dialog import SentenceTrigger
from tonttu.testing import RecordingSurface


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
