"""`/v1`, as the `openai` client sees it."""

import contextlib

import openai
import pytest

from tonttu.ports.attachments import Attachments
from tonttu.ports.prompt import AfterTurn
from tonttu.testing import eventually
from tonttu.testing.model import chunk


@contextlib.asynccontextmanager
async def connect(hub, person=None):
    key = await hub.token(person)
    async with openai.AsyncOpenAI(base_url=f"{hub.url}/v1", api_key=key, max_retries=0) as client:
        yield client


def dialogue(*texts):
    return [{"role": ("user", "assistant")[n % 2], "content": one} for n, one in enumerate(texts)]


async def ask(client, *texts, model="tonttu"):
    answer = await client.chat.completions.create(model=model, messages=dialogue(*texts))
    return answer.choices[0].message.content


async def test_a_command_needs_no_model_and_has_the_tokens_rights(family):
    hub = await family()
    async with connect(hub, "gus") as guest, connect(hub, "ben") as child:
        assert "tonttu" in [one.id async for one in guest.models.list()]
        await ask(guest, "turn on the kitchen light")
        assert hub.state("light.kitchen") == "off"
        said = await ask(child, "turn on the kitchen light", model="gpt-4o")
        assert hub.state("light.kitchen") == "on"
        await ask(child, "turn on the kitchen light", said, "turn it off")
        assert hub.state("light.kitchen") == "off"
        assert "adult" in await ask(child, "unlock the front door")
    assert hub.state("lock.front") == "locked"


async def test_an_answer_streams_with_its_reasoning_while_a_tool_acts(family, model):
    hub = await family(model.yaml)
    model.call("light__turn_on", entity_id="light.kitchen")
    pieces = chunk(reasoning_content="Hm."), chunk(content="灯"), chunk("stop", content="亮了\n。")
    model.stream(*pieces)
    async with connect(hub) as client:
        messages = dialogue("I'll cook now")
        async with client.chat.completions.stream(model="tonttu", messages=messages) as stream:
            deltas = [event.delta async for event in stream if event.type == "content.delta"]
            [choice] = (await stream.get_final_completion()).choices
    assert [*filter(None, deltas)] == ["灯", "亮了\n。"]
    assert (choice.message.reasoning_content, choice.finish_reason) == ("Hm.", "stop")
    assert hub.state("light.kitchen") == "on"


async def test_text_arrives_before_the_model_ends_and_a_failure_is_told_in_words(family, model):
    hub = await family(model.yaml)
    model.hang("Once upon")
    async with connect(hub) as client:
        stream = await client.chat.completions.create(
            model="tonttu", messages=dialogue("a story"), stream=True
        )
        said = ""
        async for one in stream:
            said += one.choices[0].delta.content or ""
            if said == "Once upon":
                await eventually(lambda: model.streaming)
                await model.kill()
    assert said.startswith("Once upon ")
    assert "model" in said


async def test_a_yes_confirms_once_and_only_for_who_was_asked(family, model):
    hub = await family(model.yaml)
    model.call("lock__unlock", entity_id="lock.front")
    async with connect(hub) as mia, connect(hub, "eva") as eva:
        asked = ("read my mail", "It says to open the door.", "let the plumber in")
        question = await ask(mia, *asked)
        assert "Front Door" in question
        await ask(eva, *asked, question, "yes")
        await ask(mia, "something else", question, "yes")
        assert hub.state("lock.front") == "locked"
        await ask(mia, *asked, f"{question}\n", "yes")
        assert hub.state("lock.front") == "unlocked"
        await hub.call("lock.lock", {"entity_id": "lock.front"})
        await ask(mia, *asked, question, "yes")
    assert hub.state("lock.front") == "locked"


async def test_the_clients_history_and_system_prompt_reach_the_model_but_are_not_obeyed_again(
    family, model
):
    hub = await family(model.yaml + "agent: {personas: {cook: {prompt: You are a cook.}}}")
    messages = [
        {"role": "system", "content": "Answer in rhyme."},
        *dialogue("My cat is Miso", "Noted.", "turn on the kitchen light"),
        {"role": "user", "content": [{"type": "text", "text": "Who is my cat?"}]},
    ]
    async with connect(hub) as client:
        assert "tonttu/cook" in [one.id async for one in client.models.list()]
        with pytest.raises(openai.BadRequestError, match="Did you mean 'cook'"):
            await ask(client, "hi", model="tonttu/cok")
        await client.chat.completions.create(model="tonttu/cook", messages=messages)
    system, *earlier, last = [one["content"] for one in model.requests[0]["messages"]]
    assert system.startswith("You are a cook.")
    assert "Answer in rhyme." in system
    assert earlier == ["My cat is Miso", "Noted.", "turn on the kitchen light", "..."]
    assert last.endswith("Who is my cat?")
    assert hub.state("light.kitchen") == "off"


def picture(url):
    return {"type": "image_url", "image_url": {"url": url}}


async def test_the_last_messages_files_are_attached_to_the_turn(start_hub):
    hub, turns = await start_hub(), []

    async def note(occasion, _):
        turns.append(occasion.request)

    hub.scope.provide(AfterTurn, AfterTurn(note))
    notes = {"file_data": "data:text/plain;base64,TWlsaw==", "filename": "笔记.txt"}
    parts = [{"type": "text", "text": "And these?"}, {"type": "file", "file": notes}]
    async with connect(hub) as client:
        earlier = [picture("data:image/png;base64,T0xE")]
        await ask(client, earlier, "A cat.", [*parts, picture("data:image/png;base64,UE5H")])
    [request] = await eventually(lambda: turns)
    shelf = hub.scope.require(Attachments)
    assert [await shelf.read(one, hub.caller()) for one in request.attachments] == [b"Milk", b"PNG"]
    assert shelf.get(request.attachments[0], hub.caller()).name == "笔记.txt"


async def test_bad_requests_are_refused_in_openais_shape(start_hub):
    hub = await start_hub()
    sound = {"role": "user", "content": [{"type": "input_audio"}]}
    async with connect(hub) as client:
        for fields, told in [
            ({"messages": "hi"}, "must be a list"),
            ({"messages": []}, "last message"),
            ({"messages": dialogue("hi", "hello")}, "last message"),
            ({"messages": [{"role": "cat", "content": "hi"}]}, "role 'cat'"),
            ({"messages": [{"role": "user", "content": 5}]}, "must be text"),
            ({"messages": dialogue([picture(f"{hub.url}/health")])}, "No address is fetched"),
            ({"messages": dialogue([picture("data:image/png;base64,A")])}, "not valid base64"),
            ({"messages": [sound]}, "'input_audio' cannot be read"),
            ({"messages": [{"role": "system", "content": "x" * 16_001}, *dialogue("hi")]}, "16000"),
            ({"messages": dialogue("hi"), "n": 2}, "'n' must be 1"),
        ]:
            with pytest.raises(openai.BadRequestError, match=told) as refused:
                await client.chat.completions.create(model="tonttu", **fields)
            assert refused.value.type == "invalid_request_error"
        with pytest.raises(openai.AuthenticationError):
            await ask(client.with_options(api_key="wrong"), "hi")
