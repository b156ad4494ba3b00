"""Tools for a model without function calling."""

import pytest

from tonttu.testing.model import chunk
from tonttu_integrations.llm.text_mode import Fences

ON = '{"name": "on", "arguments": {"id": 1}}'
CALL = ("on", {"id": 1})


@pytest.mark.parametrize(
    ("text", "shown", "calls"),
    [
        (f"Yes.\n```tool\n{ON}\n```\nIt is on.", "Yes.\n", [CALL]),
        (f"```tool\r\n{ON}\r\n```\r\n```tool_call\n{ON}", "", [CALL, CALL]),
        (f"```tool {ON}```", "", [CALL]),
        (f"```tool\n{ON}\n{ON}\n```", "", [CALL, CALL]),
        (f"```tool\n[{ON},\n{ON}]\n```", "", [CALL, CALL]),
        (
            '```tool\n{"name": "a", "b": [\n{"name": 1},\n{"name": 2}]}\n```',
            "",
            [("a", {"b": [{"name": 1}, {"name": 2}]})],
        ),
        ("```tool\n{name: 'on', parameters: {id: 1,},}\n```", "", [CALL]),
        ('```tool\n{"tool": "on", "id": 1}\n```', "", [CALL]),
        ('```tool\n{"name": "on", "arguments": "{\\"id\\": 1}"}\n```', "", [CALL]),
        ("```tool\n｛“name”：“a”，“args”：｛“b”：“米，面”｝｝\n```", "", [("a", {"b": "米，面"})]),
        ('```tool\n{"name": "a", "b": "x\\n```\\n"}\n```', "", [("a", {"b": "x\n```\n"})]),
        ('```tool\n{"name": "dim", "arguments": {"level": 10', "", [("dim", None)]),
        ("```tool\nthe light, please\n```", "", [("unknown", None)]),
        ("```toml\na = 1\n``` ```tools `` ```to", None, []),
        (f"```json\n{ON}\n```", None, []),
    ],
)
def test_blocks_are_read_however_they_are_cut(text, shown, calls):
    for size in (1, 2, 5, 1000):
        fences = Fences()
        said = "".join(fences.add(text[at : at + size]) for at in range(0, len(text), size))
        assert said + fences.flush() == (text if shown is None else shown)
        assert fences.calls == calls


async def test_a_light_is_switched_and_no_block_is_spoken(home, model):
    hub = await home(model.yaml.replace("model:", "tool_calls: text, model:"))
    block = '```tool\n{"name": "light__turn_on", "arguments": {"entity_id": "light.%s"}}\n```'
    model.say('```tool\n{"name": "light__turn_on", "argu')
    model.stream(chunk("stop", content=f"<think>{block % 'bed'}</think>{block % 'kitchen'}"))
    model.say("Enjoy.")
    assert (await hub.say("I'll cook now")).text == "Enjoy."
    assert hub.state("light.kitchen") == "on"
    last = model.requests[-1]
    assert "tools" not in last
    system, *rest = last["messages"]
    assert '"name":"search_home"' in system["content"]
    assert [one["role"] for one in rest] == ["user", "assistant"] * 2 + ["user"]
    assert all(one.keys() == {"role", "content"} for one in rest)
    assert "not a whole JSON object" in rest[2]["content"]
    assert "light.bed" not in rest[3]["content"]
    assert rest[3]["content"].startswith("```tool\n")
    assert rest[4]["content"].startswith("Result of light__turn_on")


async def test_a_server_that_refuses_tools_names_the_setting(home, model):
    hub = await home(model.yaml)
    model.fail(400, "gemma does not support tools")
    assert "tool_calls: text" in (await hub.say("Tell me a story")).text
