"""Web search, against a fake SearXNG."""

import pytest

from tonttu.integration import ActionError, InvalidCall, Role

FOUND = {
    "results": [
        {"url": "https://a.example/", "title": "桑拿", "content": "Hot\n " + "o" * 400},
        {"title": "A table of values, with no address"},
        {"url": "https://b.example/", "title": "B", "publishedDate": "2027-02-01T10:00:00"},
        {"url": "https://c.example/", "title": "C", "content": None, "publishedDate": None},
    ],
    "answers": [{"answer": "80 °C"}],
    "infoboxes": [{"infobox": "Sauna", "content": "A hot room."}],
    "unresponsive_engines": [["bing", "timeout"]],
}


async def test_a_search_gives_short_results_and_is_safe_by_default(start_hub, site):
    site.serve_json("/searx/search", FOUND)
    hub = await start_hub(f'searxng: {{url: "{site.url}/searx/", results: 2}}')
    query = {"query": "!!g 桑拿 &safesearch=0 :fi 10:30", "time_range": "day"}
    assert await hub.call("searxng.search_web", query, Role.CHILD) == {
        "answers": ["80 °C", "A hot room."],
        "results": [
            {"title": "桑拿", "url": "https://a.example/", "text": "Hot " + "o" * 296},
            {"title": "B", "url": "https://b.example/", "date": "2027-02-01", "text": ""},
        ],
    }
    assert site.requests[0].query == {
        "q": "g 桑拿 &safesearch=0 fi 10:30",
        "format": "json",
        "safesearch": "2",
        "time_range": "day",
    }
    assert hub.kernel.actions.get("searxng.search_web").outside_text
    with pytest.raises(InvalidCall, match="nothing to search for"):
        await hub.call("searxng.search_web", {"query": " !! "})


async def test_each_failure_names_its_cause(start_hub, site):
    settings = "username: mia, password: sesame, safe_search: off, role: adult"
    hub = await start_hub(f'searxng: {{url: "{site.url}/search", {settings}}}')
    blocked = '{"results": [], "unresponsive_engines": [["google", "CAPTCHA"]]}'
    for response, cause in (
        ({"status": 403}, "Add json to search.formats"),
        ({"status": 429}, "limiter"),
        ({"text": "<html>"}, "not JSON"),
        ({"text": "[]"}, "not SearXNG"),
        ({"text": blocked}, r"google \(CAPTCHA\)"),
    ):
        site.serve("/search", **response)
        with pytest.raises(ActionError, match=cause):
            await hub.call("searxng.search_web", {"query": "sauna"})
    assert site.requests[0].headers["Authorization"] == "Basic bWlhOnNlc2FtZQ=="
    assert site.requests[0].query["safesearch"] == "0"
    with pytest.raises(ActionError, match="may not use"):
        await hub.call("searxng.search_web", {"query": "sauna"}, Role.CHILD)


async def test_the_agent_finds_the_tool(start_hub, site, model):
    site.serve_json("/search", FOUND)
    hub = await start_hub(f'{model.yaml}agent:\nsearxng: {{url: "{site.url}"}}')
    model.call("searxng__search_web", query="sauna")
    await hub.call("conversation.process", {"text": "Search the web for how hot a sauna is"})
    assert "searxng__search_web" in [one["function"]["name"] for one in model.requests[0]["tools"]]
    assert "80 °C" in model.requests[1]["messages"][-1]["content"]
