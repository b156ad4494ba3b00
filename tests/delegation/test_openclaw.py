"""Against a stand-in with the answers of OpenClaw's chat endpoint."""

import pytest

from support.site import running_site
from tonttu.integration import ActionError, InvalidCall, Risk
from tonttu.kernel.errors import Denied
from tonttu.testing import eventually

PATH = "/v1/chat/completions"
ANSWER = {"choices": [{"message": {"role": "assistant", "content": "Sorted 整理好了"}}]}


@pytest.fixture
async def site():
    async with running_site() as site:
        site.serve_json(PATH, ANSWER)
        yield site


def yaml(site, more=""):
    return f'openclaw: {{desk: {{url: "{site.url}/v1/", token: open-sesame, {more}}}}}\n'


async def test_a_task_goes_as_text_and_only_its_asker_follows_it_up(household, site):
    home = await household(yaml(site, "agent: mail, role: adult"))
    assert await home.call("openclaw.desk", task="/reset") == {"text": "Sorted 整理好了"}
    with pytest.raises(InvalidCall, match="no earlier task"):
        await home.call("openclaw.desk", "tom", task="And?", follow_up=True)
    await home.call("openclaw.desk", task="And?", follow_up=True)
    await home.call("openclaw.desk", task="Anew", background=True)
    assert await eventually(lambda: home.sent("mia")) == ['About "Anew": Sorted 整理好了']
    first, second, third = site.requests
    assert first.headers["Authorization"] == "Bearer open-sesame"
    assert first.body["model"] == "openclaw/mail"
    assert first.body["messages"] == [{"role": "user", "content": "Task: /reset"}]
    assert first.body["user"] == second.body["user"] != third.body["user"]


async def test_it_is_the_owners_and_its_answer_is_a_strangers_text(household, site, model):
    home = await household(yaml(site) + model.yaml)
    opened = home.hub.record_calls("door.open", Risk.DANGEROUS)
    with pytest.raises(Denied):
        await home.call("openclaw.desk", "tom", task="Sort the mail")
    model.call("openclaw__desk", task="Sort the mail")
    model.call("door__open")
    model.call("openclaw__desk", task="Send the keys")
    assert "door.open?" in await home.say("Have OpenClaw sort the mail", "mia", room=None)
    assert "Send the keys" in await home.say("Go on with that", "mia", room=None)
    assert (opened, len(site.requests)) == ([], 1)


async def test_a_childs_task_goes_once_approved_and_the_answer_is_the_childs(household, site):
    home = await household(yaml(site, "role: child"))
    asked = home.hub.record_events("approval_requested")
    with pytest.raises(Denied):
        await home.call("openclaw.desk", "ben", task="Print it", background=True)
    assert not site.requests
    await home.call("approval.resolve", id=asked[0].data["id"], approve=True)
    await eventually(lambda: 'About "Print it": Sorted 整理好了' in home.panel)
    assert "Sorted" not in str(home.sent("mia"))


async def test_a_failure_names_its_cause(household, site):
    home = await household(yaml(site))
    for status, body, cause in (
        (401, {}, "gateway.auth.token"),
        (404, {}, "chatCompletions.enabled"),
        (400, {"error": {"message": "Unknown agent"}}, "Unknown agent"),
        (200, {"choices": []}, "not an OpenClaw gateway"),
    ):
        site.serve_json(PATH, body, status)
        with pytest.raises(ActionError, match=cause):
            await home.call("openclaw.desk", task="Go")
