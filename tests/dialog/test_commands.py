"""The commands that need no model."""

from dataclasses import replace
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from support.things import Plug
from tonttu.dialog.words import plain, read
from tonttu.evaluation.devices import Simulated
from tonttu.evaluation.trial import converse, snapshot
from tonttu.kernel.caller import Role
from tonttu.ports.dialog import Outcome

HERE = Path(__file__).parent
DERIVED = ("is_closed", "hs_color", "xy_color", "color_mode")


def changes(before, after):
    found = {}
    for (entity_id, name), value in after.items():
        if before.get((entity_id, name)) != value and name not in DERIVED and value is not None:
            found.setdefault(entity_id, []).append(value if name == "state" else f"{name}={value}")
    return "; ".join(" ".join((entity_id, *parts)) for entity_id, parts in found.items())


@pytest.mark.parametrize("name", ["flat_en", "flat_zh", "house_en", "house_zh"])
async def test_each_sentence_does_what_it_says_and_no_more(home, clock, name):
    hub = await home(name=name, clock=clock)
    table = yaml.safe_load((HERE / "said" / f"{name}.yaml").read_bytes())
    expected = {said: row["does"] for row in table for said in row["said"]}
    before = snapshot(hub.scope)
    devices = [(one, dict(vars(one))) for one in hub.kernel.entities if isinstance(one, Simulated)]
    actual = {}
    for said in expected:
        text, _, room = said.partition(" @")
        answer = await converse(hub.scope, text, f"{room}_ear")
        otherwise = "passed on" if "llm" in answer else f"[{answer}]"
        actual[said] = changes(before, snapshot(hub.scope)) or otherwise
        for device, fields in devices:
            vars(device).clear()
            device.change(**fields)
    assert actual == expected


@pytest.mark.parametrize(
    ("name", "text", "item"),
    [
        ("flat_en", "Add 2% Milk & Brie to the shopping list.", "2% Milk & Brie"),
        ("flat_en", "Put go to the store on my shopping list", "go to the store"),
        ("flat_en", "Add a task to call Åsa to the shopping list", "call Åsa"),
        ("flat_zh", "往购物清单里加两斤蘋果", "两斤蘋果"),
        ("flat_zh", "帮我在购物清单上记一下买酱油。", "买酱油"),
    ],
)
async def test_an_item_is_kept_as_it_was_written(home, name, text, item):
    hub = await home(name=name)
    await hub.say(text)
    listed = await hub.call("todo.get_items", {"entity_id": "todo.shopping"})
    assert listed["todo.shopping"]["items"][-1]["summary"] == item


async def test_a_doubt_is_asked_about_and_the_thing_is_then_it(home, clock):
    hub = await home(clock=clock)
    assert (await hub.say("Turn on the ceiling light")).expects_reply
    assert hub.state("light.master") == "off"
    await hub.say("The one in the master bedroom")
    assert hub.state("light.master") == "on"
    await hub.say("Set it to 100%")
    assert hub.get("light.master").attributes["brightness"] == 255
    await clock.advance(121)
    assert (await hub.say("Turn it off")).outcome is Outcome.ERROR
    assert hub.state("light.master") == "on"


async def test_a_dangerous_thing_is_confirmed_unless_called_by_its_name(home):
    hub = await home()
    assert (await hub.say("Unlock the hall door")).text == "Shall I unlock Front Door Lock?"
    assert (await hub.say("No, thanks")).text == "All right."
    await hub.say("Yes")
    assert hub.state("lock.front") == "locked"
    await hub.say("Unlock the front door lock")
    assert hub.state("lock.front") == "unlocked"


async def test_a_child_has_ordinary_control_and_gets_no_half_of_a_dangerous_request(home):
    hub = await home()
    await hub.say("Turn on the kitchen light", Role.CHILD)
    assert hub.state("light.kitchen") == "on"
    for text in (
        "Turn off the kitchen light and unlock the front door lock",
        "Open the garage door",
        "Turn on the garage door",
        "Toggle the garage door",
    ):
        assert "adult" in (await hub.say(text, Role.CHILD)).text
        await hub.say("Yes", Role.CHILD)
    states = map(hub.state, ("light.kitchen", "lock.front", "cover.garage"))
    assert list(states) == ["on", "locked", "closed"]


async def test_a_guest_can_neither_switch_nor_ask(home, clock):
    hub = await home(clock=clock)
    before = snapshot(hub.scope)
    for text in ("Turn on the kitchen light", "Is the back door locked?", "Which lights are on?"):
        assert (await hub.say(text, Role.GUEST)).error_code == "no_intent_match"
    assert snapshot(hub.scope) == before


async def test_what_is_hidden_or_unreachable_is_not_called_done(home):
    hub = await home()
    hub.scope.add_entity(Plug("Kettle", available=False))
    assert (await hub.say("Turn on the kettle")).text == "I cannot reach Kettle."
    client = await hub.connect()
    await client.request(
        "homeassistant/expose_entity",
        assistants=["conversation"],
        entity_ids=["switch.coffee"],
        should_expose=False,
    )
    assert (await hub.say("Turn on the coffee maker")).error_code == "no_intent_match"
    assert hub.state("switch.coffee") == "off"


async def test_the_time_is_the_homes(home, clock):
    hub = await home("tonttu: {time_zone: Asia/Shanghai}", clock=clock)
    assert (await hub.say("What time is it?")).text == "It is 20:00."
    assert (await hub.say("今天星期几？")).text == "今天是3月1日，星期一。"


async def test_too_long_or_empty_a_text_is_refused(home):
    hub = await home()
    assert "16000" in (await hub.say("on " * 6000)).text
    assert (await hub.say(" \n")).error_code == "no_intent_match"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("twenty-one point five degrees", ("21.5", "°")),
        ("a hundred per cent", ("100", "%")),
        ("one hundred and five", ("100", "and", "5")),
        ("５０％", ("50", "%")),
        ("百分之二十五", ("25", "%")),
        ("亮一點", ("亮", "一", "点")),
        ("\ufeffCafé’s\r\n", ("cafes",)),
    ],
)
def test_words_are_the_same_however_they_were_written(text, words):
    assert plain(text) == words


@settings(max_examples=200)
@given(st.text("\u0301\ufeff²½٣İß\n一二十百千点分之两 -.,5５%°onetwhudr"))
def test_any_text_can_be_read(text):
    assert all(word.text and 0 <= word.start <= word.end <= len(text) for word in read(text))


async def test_helpers_scenes_and_scripts(home):
    hub = await home("""
        input_select:
          mode: {name: House mode, options: [Home, Away]}
          chinese: {name: 家庭模式, options: [在家, 离家]}
        input_number: {alarm: {name: Alarm volume, min: 0, max: 10}}
        input_button: {bell: {name: Doorbell}}
        scene: [{name: 观影模式, entities: {light.floor: "off"}}]
        script:
          night:
            alias: Good night
            sequence: {action: lock.lock, target: {entity_id: lock.back}}
    """)
    for text, entity_id, state in (
        ("Set the house mode to away", "input_select.mode", "Away"),
        ("把家庭模式切换到离家", "input_select.chinese", "离家"),
        ("Set the alarm volume to 4", "input_number.alarm", "4.0"),
        ("启动观影模式", "light.floor", "off"),
        ("Run good night", "lock.back", "locked"),
        ("Toggle the coffee maker", "switch.coffee", "on"),
    ):
        await hub.say(text)
        await hub.settle()
        assert hub.state(entity_id) == state, text
    await hub.say("Press the doorbell")
    assert hub.state("input_button.bell") != "unknown"


@pytest.mark.parametrize(
    ("texts", "named"),
    [
        (["把落地灯调到百分之三十"], "把落地灯"),
        (["打開立燈"], "立灯"),
        (["立灯开着吗"], "立灯"),
        (["Turn off the floor lamp", "打开它"], "落地灯"),
        (["Turn off the floor lamp"], "off Floor Lamp."),
        (["Is the tall lamp on?"], "tall lamp"),
        (["Turn off the mood lamp"], "Counter Strip or Floor Lamp"),
    ],
)
async def test_a_reply_uses_the_name_that_was_said(home, texts, named):
    hub = await home()
    registry = hub.scope.registry
    aliases = {"light.floor": ("落地灯", "立灯", "tall lamp"), "light.counter": ()}
    for entity_id, own in aliases.items():
        registry.entities.put(replace(registry.entity(entity_id), aliases=(*own, "mood lamp")))
    await hub.settle()
    answers = [await hub.say(text) for text in texts]
    assert named in answers[-1].text
