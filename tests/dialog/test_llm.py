"""What "compatible" servers really send, and how they fail."""

import asyncio
import socket

import pytest

from tonttu.ports.chat import Message, ModelError, Models
from tonttu.ports.dialog import Outcome, Reasoning, Text
from tonttu.testing import eventually, free_port
from tonttu.testing.model import chunk
from tonttu_integrations.llm.repair import read_arguments


def piece(name=None, arguments=None, **more):
    return chunk(tool_calls=[{"function": {"name": name, "arguments": arguments}, **more}])


async def complete(hub, *messages):
    parts = []

    async def emit(part):
        parts.append(part)

    asked = [Message("user", "Hi"), *messages]
    return await hub.scope.require(Models).complete(asked, hub.caller(), emit=emit), parts


async def test_tool_calls_are_put_together_however_they_are_sent(start_hub, model):
    hub = await start_hub(model.yaml)
    streams = {
        "no index and no id": (piece("a", '{"x"', id=""), piece(None, ":1}"), piece("b", "{}")),
        "one index for all": (piece("a", '{"x":1}', index=0, id="1"), piece("b", index=0, id="2")),
        "interleaved": (
            piece("a", "{", index=0),
            piece("b", index=1),
            piece("", '"x":1}', index=0),
        ),
        "the name repeated": (piece("a", '{"x"', index=0), piece("a", ":1}", index=0), piece("b")),
        "an object, and no choices": (piece("a", {"x": 1}), {"choices": []}, piece("b", "")),
    }
    for quirk, chunks in streams.items():
        model.stream(*chunks, chunk("stop"))
        calls = (await complete(hub))[0].tool_calls
        assert [(one.name, one.arguments) for one in calls] == [("a", {"x": 1}), ("b", {})], quirk
        assert len({one.id for one in calls} - {""}) == 2, quirk


async def test_a_signature_goes_back_with_its_call(start_hub, model):
    hub = await start_hub(model.yaml)
    extra = {"google": {"thought_signature": "abc"}}
    model.stream(piece("a", "{}", id="1", extra_content=extra), chunk("stop"))
    reply, _ = await complete(hub)
    await complete(hub, reply, Message("tool", "{}", tool_call_id="1"))
    assert model.requests[1]["messages"][1]["tool_calls"][0]["extra_content"] == extra


async def test_what_must_come_back_is_stored_with_the_conversation(home, model):
    hub = await home(model.yaml)
    extra = {"google": {"thought_signature": "abc"}}
    call = piece("search_home", '{"query": "cat"}', id="1", extra_content=extra)
    model.stream(chunk(reasoning_content="Hm."), call, chunk("stop"))
    await hub.say("Tell me about the cat", conversation_id="c")
    await hub.restart()
    await hub.say("And the dog?", conversation_id="c")
    (sent,) = (one for one in model.requests[-1]["messages"] if "tool_calls" in one)
    assert (sent["reasoning_content"], sent["tool_calls"][0]["extra_content"]) == ("Hm.", extra)


@pytest.mark.parametrize("size", [1, 4, 100])
async def test_thinking_is_never_part_of_the_answer(start_hub, model, size):
    hub = await start_hub(model.yaml)
    text = "<think>想一想</think>\n\n1 < 2 <th"
    model.stream(*(chunk(content=text[at : at + size]) for at in range(0, len(text), size)))
    reply, parts = await complete(hub)
    assert "".join(one.text for one in parts if isinstance(one, Reasoning)) == "想一想"
    assert "".join(one.text for one in parts if isinstance(one, Text)) == "1 < 2 <th"
    assert reply.content == "1 < 2 <th"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{'level': 5,}", {"level": 5}),
        ('```json\n{"level": 5}\n```', {"level": 5}),
        ('｛"item"："米，面"｝', {"item": "米，面"}),
        ('"{\\"level\\": 5}"', {"level": 5}),
        ("｛“item”：“米，面”，'or'：'油，盐'｝", {"item": "米，面", "or": "油，盐"}),
        ('{"level": 10', None),
        ("[1]", None),
    ],
)
def test_loose_json_is_mended_but_a_cut_one_is_not_guessed(text, expected):
    assert read_arguments(text) == expected


async def test_a_server_killed_in_mid_turn_is_named_and_works_once_it_is_back(home, model):
    hub = await home(model.yaml)
    model.call("light__turn_on", entity_id="light.kitchen")
    model.hang("I have")
    client = await hub.connect()
    turn = await client.subscribe("conversation/turn", text="I'll cook", conversation_id="c")
    while (await turn.next()).get("text") != " have":
        pass
    await model.kill()
    while (done := await turn.next())["type"] != "done":
        pass
    assert done["outcome"] == "error"
    assert f"127.0.0.1:{model.port} broke off its answer" in done["text"]
    assert "cannot be reached" in (await hub.say("Hello?")).text
    assert any("cannot be reached" in notice for notice in hub.notices)
    assert (await hub.say("Turn on the coffee maker")).outcome is Outcome.ACTION_DONE

    await model.start()
    model.say("Here again.")
    result = await client.request("conversation/process", text="Well?", conversation_id="c")
    assert result["response"]["speech"]["plain"]["speech"] == "Here again."
    roles = [one["role"] for one in model.requests[-1]["messages"]]
    assert roles == ["system", "user", "assistant", "tool", "assistant", "user"]
    assert not any("model server" in notice for notice in hub.notices)


async def test_each_failure_names_its_cause(start_hub, model):
    hub = await start_hub(model.yaml)
    model.fail(404, "no")
    model.fail(400, f"Too long for key {model.API_KEY}")
    model.stream({"error": {"message": "out of memory"}})
    model.stream({"choices": 5})
    for cause in ("no model 'scripted'", "400: Too long", "out of memory", "no chat chunk"):
        with pytest.raises(ModelError, match=cause) as raised:
            await complete(hub)
        assert model.API_KEY not in str(raised.value)
    await hub.reload(model.yaml.replace(model.API_KEY, "mistaken"))
    with pytest.raises(ModelError, match=r"refused the key\. Check its api_key"):
        await complete(hub)


async def test_a_name_that_is_not_known_is_the_cause(start_hub, monkeypatch):
    def unknown(*_, **__):
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")

    hub = await start_hub(
        f"llm: {{main: {{base_url: 'http://localhost:{free_port()}', model: m}}}}"
    )
    monkeypatch.setattr(socket, "getaddrinfo", unknown)
    with pytest.raises(ModelError, match="its name is not known"):
        await complete(hub)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("model: m", "base_url and model, or else gguf"),
        ("gguf: a.gguf, base_url: 'http://localhost'", "not both"),
        ("gguf: 'hf://owner/a.gguf'", "OWNER/REPOSITORY"),
        ("gguf: a.gguf, purposes: [chat, embedding]", "no other purpose"),
        ("gguf: a.gguf, purposes: vison", "vision"),
    ],
)
async def test_settings_that_cannot_work_are_named(start_hub, settings, cause):
    (problem,) = (await start_hub(f"llm: {{main: {{{settings}}}}}", expect_problems=True)).problems
    assert cause in problem


async def test_a_silent_server_is_given_up_on(home, model):
    hub = await home(model.yaml.replace("model:", "timeout: 0.2, model:"))
    model.hang()
    assert "was silent for 0.2 s" in (await hub.say("Hello")).text


async def test_a_reload_in_mid_turn_ends_the_turn_with_a_reason(home, model):
    hub = await home(model.yaml)
    model.hang("Well")
    turn = asyncio.create_task(hub.say("Hello"))
    await eventually(lambda: model.streaming)
    await hub.reload(model.yaml.replace("model: scripted", "model: other"))
    assert "Ask again" in (await turn).text
    await hub.say("Hello")
    assert model.requests[-1]["model"] == "other"


async def test_an_address_with_a_wide_colon_is_named(start_hub):
    yaml = "llm: {main: {base_url: 'http://127.0.0.1：8080/v1', model: m}}"
    (problem,) = (await start_hub(yaml, expect_problems=True)).problems
    assert "full-width colon" in problem
