"""Choosing among several models, bearing their failures, and counting what they cost."""

import asyncio
from email.utils import formatdate

import pytest

from support.daemon import tonttu
from tonttu.integration import Caller, Role
from tonttu.kernel.errors import Denied
from tonttu.ports.chat import Embedder, Image, Message, ModelError, Models, Purpose
from tonttu.testing import eventually, free_port
from tonttu.testing.model import ScriptedModel, chunk

PICTURE = Message("user", "Who?", images=(Image(b"123", "image/png"),))
PEOPLE = "people: {ann: {role: owner}, mia: {role: child}, tom: {role: child}}\n"
MIA, TOM = (Caller(Role.CHILD, "test", name) for name in ("mia", "tom"))


def llm(server, **models):
    """Each is named as its key is, on one server."""
    common = f"base_url: 'http://127.0.0.1:{server.port}/v1', api_key: {server.API_KEY}"
    lines = (f"  {key}: {{{common}, model: {key}, {more}}}\n" for key, more in models.items())
    return "llm:\n" + "".join(lines)


async def ask(hub, *messages, by=None, **options):
    messages = messages or [Message("user", "Hi")]
    return await hub.scope.require(Models).complete(messages, by or hub.caller(), **options)


def asked(server):
    return [one["model"] for one in server.requests]


def use(server, read, written, **more):
    usage = {"prompt_tokens": read, "completion_tokens": written, **more}
    server.stream(chunk("stop", content="Yes."), {"choices": [], "usage": usage})


async def failed(hub, count=1):
    await eventually(lambda: sum(bool(one.error) for one in hub.kernel.spans) == count)
    await hub.settle()


async def test_a_model_is_chosen_by_name_then_purpose_then_order(start_hub, model):
    models = {"b": "", "a": "", "eye": "purposes: vision", "spare": "purposes: []"}
    hub = await start_hub(llm(model, **models))
    await hub.reload(llm(model, **models | {"b": "retries: 2"}))  # now it is the last to start
    await ask(hub, PICTURE, purpose=Purpose.VISION)
    await ask(hub, purpose=Purpose.FAST)
    await ask(hub, model="spare")
    await ask(hub, model="spar")
    assert "'spar' was asked for" in hub.notices[0]
    await hub.reload(llm(model, **models, main=""))
    await ask(hub)
    assert asked(model) == ["eye", "b", "spare", "b", "main"]
    picture = model.requests[0]["messages"][0]["content"][1]
    assert picture["image_url"]["url"] == "data:image/png;base64,MTIz"
    with pytest.raises(ModelError, match="no model for embedding"):
        await ask(hub, purpose=Purpose.EMBEDDING)


async def test_extra_body_adds_and_takes_out(start_hub, model):
    hub = await start_hub(llm(model, a="", b="extra_body: {top_k: 3, stream_options: null}"))
    await ask(hub)
    await ask(hub, model="b")
    assert model.requests[0]["stream_options"] == {"include_usage": True}
    assert model.requests[1].keys() == {"model", "messages", "stream", "top_k"}


async def test_the_next_model_answers_and_the_failed_one_waits_its_turn(start_hub, model, clock):
    hub = await start_hub(llm(model, a="", b=""), clock=clock)
    model.stream(chunk("stop", reasoning_content="Hm.", content="Yes."))
    first = await ask(hub)
    model.fail(503, "Overloaded")
    await ask(hub, first)
    await ask(hub)
    assert "503: Overloaded" in hub.notices[0]
    await clock.advance(60)
    await ask(hub)
    assert asked(model) == ["a", "a", "b", "b", "a"]
    assert not hub.notices
    echoed = ["reasoning_content" in one["messages"][0] for one in model.requests[1:3]]
    assert echoed == [True, False]


async def test_when_all_fail_each_cause_is_named(start_hub, model):
    hub = await start_hub(llm(model, a="retries: 0", b=""))
    model.fail(500, "Broken")
    model.fail(402, "Pay")
    with pytest.raises(ModelError, match=r"500: Broken.*no credit left"):
        await ask(hub)
    assert asked(model) == ["a", "b"]


async def test_an_answer_that_was_begun_aloud_is_not_begun_again(start_hub, model):
    hub = await start_hub(llm(model, a="", b=""))
    model.stream(chunk(content="Well"), {"error": "out of memory"})
    with pytest.raises(ModelError, match="out of memory"):
        await ask(hub, emit=lambda _: asyncio.sleep(0))
    assert asked(model) == ["a"]


@pytest.mark.parametrize(("header", "seconds"), [("7", 7), ("date", 7), ("soon", 0.5), (None, 0.5)])
async def test_a_retry_waits_as_long_as_it_was_told(start_hub, model, clock, header, seconds):
    hub = await start_hub(model.yaml, clock=clock)
    model.fail(429, "Slow down", formatdate(clock.now() + 7) if header == "date" else header)
    asking = asyncio.create_task(ask(hub))
    await failed(hub)
    await clock.advance(seconds - 0.25)
    assert sum(one.kind == "model" for one in hub.kernel.spans) == 1
    await clock.advance(0.25)
    assert (await asking).content == model.default


async def test_a_long_wait_is_kept_to_but_nobody_sits_through_it(start_hub, model, clock):
    hub = await start_hub(model.yaml, clock=clock)
    model.fail(429, "Slow down", "300")
    for left in (300, 150):
        with pytest.raises(ModelError, match=rf"429: Slow down\. Ask again in {left} s"):
            await ask(hub)
        await clock.advance(150)
    assert len(model.requests) == 1
    assert (await ask(hub)).content == model.default


async def test_retries_end(start_hub, model):
    hub = await start_hub(llm(model, a="retries: 2"))
    for _ in range(4):
        model.fail(500, "Broken", "0")
    with pytest.raises(ModelError, match="Broken"):
        await ask(hub)
    assert len(model.requests) == 3


async def test_refused_images_give_way_to_a_note_except_for_vision(start_hub, model):
    hub = await start_hub(llm(model, a="", blind="images: false, purposes: vision"))
    for status, words in ((400, "content must be a string"), (500, "image input is unsupported")):
        model.fail(status, words)
        await ask(hub, PICTURE)
    await ask(hub, PICTURE, model="blind")
    assert asked(model) == ["a", "a", "a", "a", "blind"]
    for index in (1, 3, 4):
        assert model.requests[index]["messages"][0]["content"].startswith("Who?\n[An image was")
    model.fail(400, "Not for me")
    with pytest.raises(ModelError, match=r"take no images.*Not for me"):
        await ask(hub, PICTURE, purpose=Purpose.VISION)
    assert not hub.notices


async def test_vectors_come_from_one_model_alone(start_hub, model):
    hub = await start_hub(model.yaml)
    assert hub.scope.find(Embedder) is None
    dead = f"base_url: 'http://127.0.0.1:{free_port()}', model: letters, purposes: embedding"
    yaml = llm(model, other="purposes: embedding", letters="purposes: embedding")
    await hub.reload(yaml.replace("llm:\n", f"llm:\n  dead: {{{dead}}}\n"))
    embedder = hub.scope.require(Embedder)
    vectors = await embedder.embed(["a" * count for count in range(12)], MIA)
    assert (embedder.name, [one[0] for one in vectors]) == ("letters", list(range(12)))
    assert asked(model) == ["letters", "letters"]
    (row,) = (await hub.call("models.usage"))["usage"]
    assert (row["person"], row["purpose"], row["requests"]) == ("mia", "embedding", 2)


async def test_the_first_embedder_stays_the_first_when_it_starts_anew(start_hub, model):
    embedding = "purposes: embedding"
    hub = await start_hub(llm(model, a=embedding, b=embedding))
    await hub.reload(llm(model, a=f"{embedding}, retries: 2", b=embedding))
    assert [one.name for one in hub.scope.find_all(Embedder)] == ["a", "b"]
    await hub.reload(llm(model, b=embedding))
    assert [one.name for one in hub.scope.find_all(Embedder)] == ["b"]


async def test_use_is_counted_by_person_purpose_and_local_day(start_hub, model, clock):
    price = "price: {input: 2, output: 10, cached_input: 1}"
    yaml = f"homeassistant: {{time_zone: Asia/Shanghai}}\n{PEOPLE}{llm(model, a=price)}"
    hub = await start_hub(yaml, clock=clock)
    use(model, 1000, 100)
    use(model, 1000, 50, total_tokens=1100, prompt_tokens_details={"cached_tokens": 500})
    use(model, 10, 1)
    await ask(hub, by=MIA)
    await ask(hub, by=MIA)
    await ask(hub, purpose=Purpose.FAST)
    await hub.restart()
    used = await hub.call("models.usage")
    assert [tuple(row.values()) for row in used["usage"]] == [
        ("mia", "child", "chat", "a", 2, 2000, 200, 0.0055),
        ("ann", "owner", "fast", "a", 1, 10, 1, 0.00003),
    ]
    assert (used["tokens"], used["cost"]) == (2211, 0.00553)
    with pytest.raises(Denied):
        await hub.call("models.usage", by=MIA)
    await clock.advance(4 * 3600)
    assert (await hub.call("models.usage"))["tokens"] == 0
    assert (await hub.call("models.usage", {"days": 2}))["tokens"] == 2211
    await hub.restart(down_for=367 * 86400)
    await ask(hub)
    assert hub.kernel.stores.open("models.usage").count == 1


async def test_a_cancelled_answer_is_counted_by_its_size(start_hub, model):
    hub = await start_hub(model.yaml)
    model.hang("x" * 300)
    heard = asyncio.Queue()
    asking = asyncio.create_task(ask(hub, Message("user", "y" * 3000), emit=heard.put))
    await heard.get()
    asking.cancel()
    await asyncio.wait([asking])
    (row,) = (await hub.call("models.usage"))["usage"]
    assert (row["input_tokens"] // 100, row["output_tokens"]) == (10, 100)


async def test_a_spent_budget_stops_those_it_covers_until_midnight(home, model, clock):
    budgets = "[{person: mia, tokens: 100}, {role: child, tokens: 200}, {purpose: fast, tokens: 0}]"
    hub = await home(f"{PEOPLE}{model.yaml}models: {{daily_budgets: {budgets}}}", clock=clock)
    for child, whose in ((MIA, "mia"), (TOM, "child")):
        use(model, 90, 10)
        await ask(hub, by=child)
        assert f"budget for {whose} is spent" in (await hub.say("Tell me a story", child)).text
    await hub.say("Turn on the kitchen light", MIA)
    assert hub.state("light.kitchen") == "on"
    with pytest.raises(ModelError, match="budget for fast"):
        await ask(hub, purpose=Purpose.FAST)
    await ask(hub)
    await clock.advance(12 * 3600)
    await ask(hub, by=MIA)
    assert len(model.requests) == 4


async def test_a_runaway_background_job_is_stopped_and_chat_goes_on(start_hub, model):
    hub = await start_hub(
        f"{model.yaml}models: {{daily_budgets: [{{purpose: fast, tokens: 500}}]}}"
    )
    for _ in range(3):
        use(model, 150, 50)
        await ask(hub, purpose=Purpose.FAST)
    with pytest.raises(ModelError, match="budget for fast is spent"):
        await ask(hub, purpose=Purpose.FAST)
    assert len(model.requests) == 3
    assert (await ask(hub)).content == model.default


async def test_when_the_money_is_gone_a_free_model_answers(start_hub, model):
    yaml = llm(model, dear="price: {output: 1000}", free="")
    hub = await start_hub(f"{yaml}models: {{daily_budgets: [{{cost: 1}}]}}")
    use(model, 1, 1000)
    await ask(hub)
    await ask(hub)
    assert asked(model) == ["dear", "free"]


async def test_a_mistaken_budget_is_named_and_the_others_hold(start_hub, model):
    budgets = "[{person: mai, tokens: 1}, {person: tom}, {role: child, tokens: 0}]"
    yaml = f"{PEOPLE}{model.yaml}models: {{daily_budgets: {budgets}}}"
    hub = await start_hub(yaml, expect_problems=True)
    assert "tokens, cost" in hub.problems[0]
    assert any("'mai', who is not under people" in notice for notice in hub.notices)
    with pytest.raises(ModelError, match="budget for child"):
        await ask(hub, by=TOM)


async def test_the_check_names_each_cause(start_hub, model):
    here, key = f"127.0.0.1:{model.port}", f"api_key: {ScriptedModel.API_KEY}"
    cases = {
        "down": (f"http://127.0.0.1:{free_port()}/v1", key, "See that it is running"),
        "tls": (f"https://{here}/v1", key, "does not speak HTTPS"),
        "path": (f"http://{here}", key, "often ends in /v1"),
        "key": (f"http://{here}/v1", "api_key: mistaken", "refused the key"),
        "chatty": (f"http://{here}/v1", key, "did not call a tool"),
        "good": (f"http://{here}/v1", f"{key}, purposes: [vision, embedding]", "works"),
    }
    lines = (f"  {k}: {{base_url: '{url}', model: m, {s}}}" for k, (url, s, _) in cases.items())
    hub = await start_hub("\n".join(["llm:", *lines]))
    result = await tonttu("models", "check", "--config", hub.config_dir)
    assert result.code == 1
    for line, (name, (*_, cause)) in zip(result.out.splitlines(), cases.items(), strict=True):
        assert line.startswith(name)
        assert cause in line

    await hub.reload(model.yaml)
    model.call("ring_bell")
    answer = await (await hub.http()).post("/api/services/models/check?return_response")
    assert (await answer.json())["service_response"]["models"]["main"]["ok"]
    table = (await tonttu("models", "usage", "--config", hub.config_dir)).out.splitlines()
    assert table[-2].split()[:4] == ["owner", "chat", "main", "1"]
