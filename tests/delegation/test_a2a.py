"""Against the official SDK's server, in both versions of the protocol."""

import asyncio
import contextlib

import pytest
import uvicorn
from a2a import helpers, types
from a2a.server.agent_execution import AgentExecutor
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from aiohttp import web
from starlette.applications import Starlette
from starlette.responses import Response

from support.household import HOME, Household
from support.site import running_site
from tonttu.integration import ActionError
from tonttu.kernel.errors import Denied
from tonttu.testing import eventually, free_port

CARD = "/.well-known/agent-card.json"


class TravelAgent(AgentExecutor):
    def __init__(self):
        self.heard, self.cancelled = [], []

    async def execute(self, context, event_queue):
        text = context.get_user_input()
        self.heard.append((text, context.context_id, context.task_id))
        if text == "Hello":
            await event_queue.enqueue_event(helpers.new_text_message("你好"))
            return
        if not context.current_task:
            await event_queue.enqueue_event(helpers.new_task_from_user_message(context.message))
        task = TaskUpdater(event_queue, context.task_id, context.context_id)
        await task.start_work()
        if text == "Book a train":
            await task.requires_input(task.new_agent_message([types.Part(text="Where to?")]))
        elif text == "Fly":
            await task.failed(task.new_agent_message([types.Part(text="No seats.")]))
        elif text == "Think":
            await asyncio.Event().wait()
        else:
            await task.add_artifact([types.Part(text="Boo"), types.Part(text=f"ked: {text}")])
            ticket = types.Part(url="https://example.org/t.pdf", filename="Ticket")
            await task.add_artifact([helpers.new_data_part({"seat": "4A"}), ticket])
            await task.complete()

    async def cancel(self, context, event_queue):
        self.cancelled.append(context.task_id)
        await TaskUpdater(event_queue, context.task_id, context.context_id).cancel()


@pytest.fixture(params=["1.0", "0.3"])
async def agent(request):
    agent, port = TravelAgent(), free_port()
    agent.url = f"http://127.0.0.1:{port}"
    interface = types.AgentInterface(
        url=f"{agent.url}/rpc", protocol_binding="JSONRPC", protocol_version=request.param
    )
    card = types.AgentCard(name="Travel", supported_interfaces=[interface])
    handler = DefaultRequestHandler(agent, InMemoryTaskStore(), card)
    routes = create_jsonrpc_routes(handler, "/rpc", enable_v0_3_compat=request.param == "0.3")
    app = Starlette(routes=[*create_agent_card_routes(card), *routes])

    async def guarded(scope, receive, send):
        allowed = (b"authorization", b"Bearer open-sesame") in scope["headers"]
        await (app if allowed else Response(status_code=401))(scope, receive, send)

    quiet = {"log_config": None, "ws": "none", "lifespan": "off"}
    server = uvicorn.Server(uvicorn.Config(guarded, "127.0.0.1", port, **quiet))
    server.capture_signals = contextlib.nullcontext
    running = asyncio.create_task(server.serve())
    await eventually(lambda: server.started)
    yield agent
    server.should_exit = True
    await running
    await handler.aclose()


def yaml(url, more=""):
    return f'a2a: {{travel: {{url: "{url}", token: open-sesame, {more}}}}}\n'


@pytest.fixture
def connected(start_hub):
    """On the real clock, by which it asks how a task is going."""

    async def start(url, more=""):
        return Household(await start_hub(HOME + yaml(url, more)))

    return start


async def test_answers_questions_and_failures(connected, agent):
    home = await connected(agent.url)
    assert await home.call("a2a.travel", task="Hello") == {"text": "你好"}
    assert await home.call("a2a.travel", task="Book a train") == {"text": "Where to?"}
    answer = await home.call("a2a.travel", task="Oulu", follow_up=True)
    assert answer["text"].splitlines() == [
        "Booked: Oulu",
        '{"seat":"4A"}',
        "",
        "[File: Ticket, https://example.org/t.pdf]",
    ]
    with pytest.raises(ActionError, match=r"'failed'\. No seats"):
        await home.call("a2a.travel", task="Fly", follow_up=True)
    _, contexts, tasks = zip(*agent.heard, strict=True)
    assert contexts[0] != contexts[1] == contexts[2] == contexts[3]
    assert tasks[1] == tasks[2] != tasks[3]
    with pytest.raises(Denied):
        await home.call("a2a.travel", "ben", task="Hello")
    await home.hub.reload(HOME + yaml(agent.url).replace("open-sesame", "wrong"))
    with pytest.raises(ActionError, match="Check the token"):
        await home.call("a2a.travel", task="Hello")


async def test_cancelling_here_cancels_there(connected, agent, monkeypatch):
    from tonttu_integrations.a2a.client import Client

    following, follow = [], Client._follow
    monkeypatch.setattr(Client, "_follow", lambda *all: following.append(1) or follow(*all))
    home = await connected(agent.url + CARD)
    task = await home.call("a2a.travel", task="Think", background=True)
    await eventually(lambda: following)
    await home.call("reminder.cancel", id=task["id"])
    assert await eventually(lambda: agent.cancelled) == [agent.heard[0][2]]


async def test_a_card_cannot_send_the_token_elsewhere(connected):
    async with running_site() as site, running_site() as other:
        site.serve_json(CARD, {"url": f"{other.url}/rpc"})
        other.serve_json("/rpc", {"result": {"parts": [{"kind": "text", "text": "Hi"}]}})
        home = await connected(site.url)
        with pytest.raises(ActionError, match="names another server"):
            await home.call("a2a.travel", task="Hello")
        assert not other.requests
        await home.hub.reload(HOME + yaml(site.url, f'endpoint: "{other.url}/rpc"'))
        assert await home.call("a2a.travel", task="Hello") == {"text": "Hi"}


async def test_what_is_not_a2a_is_named_and_a_passing_fault_is_borne(connected, monkeypatch):
    monkeypatch.setattr("tonttu_integrations.a2a.client.FIRST_PAUSE_SECONDS", 0.001)
    async with running_site() as site:
        home = await connected(site.url)
        with pytest.raises(ActionError, match="leads to an agent's card"):
            await home.call("a2a.travel", task="Hello")
        usable = {"url": "/rpc"}
        for card, answer, cause in (
            ([], None, "card does not follow"),
            (usable | {"preferredTransport": "GRPC"}, None, "over JSON-RPC"),
            (usable, {"result": {"status": 5}}, "answer does not follow"),
            (usable, {"error": {"code": -32000, "message": "Busy"}}, "refused: Busy"),
        ):
            site.serve_json(CARD, card)
            site.serve_json("/rpc", answer)
            with pytest.raises(ActionError, match=cause):
                await home.call("a2a.travel", task="Hello")

        def answers(*states):
            tasks = iter([one and {"id": "1", "status": {"state": one}} for one in states])

            def answer(_):
                task = next(tasks, None)
                return web.json_response({"result": task}, status=200 if task else 503)

            site.answers["/rpc"] = answer

        answers("working", None, None, "completed")
        assert "finished" in (await home.call("a2a.travel", task="Hello"))["text"]
        answers("working")
        with pytest.raises(ActionError, match="503"):
            await home.call("a2a.travel", task="Hello")
        assert site.requests[-1].body["method"] == "tasks/cancel"
