"""Timers and reminders by voice, with no model."""

from pathlib import Path

import yaml

from tonttu.ports.dialog import Completeness, Dialog, Request

SAID = yaml.safe_load(Path(__file__).with_name("said.yaml").read_text("utf-8"))


async def outcomes(home, sentences, describe):
    found = {}
    for sentence in sentences:
        await home.say("never mind")
        await home.say(sentence)
        made = await home.listed()
        found[sentence] = describe(*made) if made else None
        await home.call("reminder.cancel", id=[one.id for one in made])
    return found


async def test_what_each_sentence_sets(household):
    home = await household()
    for group, describe in {
        "timers": lambda one: [one.seconds_left, one.text],
        "reminders": lambda one: [one.at[5:16], one.text],
        "repeating": lambda one: getattr(one, "cron", None) or one.every,
    }.items():
        assert await outcomes(home, SAID[group], describe) == SAID[group]
    assert await outcomes(home, SAID["left alone"], vars) == dict.fromkeys(SAID["left alone"])


async def test_timers_in_english(household, clock):
    home = await household()
    assert await home.say("cancel the timer") == "No timer is running."
    assert await home.say("set a timer") == "For how long?"
    assert await home.say("ten minutes") == "Timer set for 10 minutes."
    assert await home.say("set a pasta timer for 8 minutes") == "Pasta timer set for 8 minutes."
    await clock.advance(90)
    assert await home.say("How long is left?", room="study") == (
        "The pasta timer has 6 minutes 30 seconds left."
        " The 10 minute timer has 8 minutes 30 seconds left."
    )
    assert "8 minutes 30" in await home.say("how much time is left on the ten minute timer")
    assert await home.say("cancel the egg timer") == "No such timer is running."
    assert await home.say("stop the timer") == "Which one: the pasta timer or the 10 minute timer?"
    assert await home.say("the pasta one") == "Cancelled the pasta timer."
    await clock.advance(3600)
    assert (home.kitchen, home.study) == (["The 10 minute timer is done."], [])


async def test_timers_and_reminders_in_chinese(household, clock):
    home = await household()
    assert await home.say("十分钟后提醒我关火") == "好的，10分钟后提醒你：关火。"
    assert await home.say("明天提醒我交作业") == "几点？"
    assert await home.say("早上八点") == "好的，明天8点00分提醒你：交作业。"
    assert await home.say("计时五分钟") == "好的，计时5分钟。"
    await home.say("计时三分钟")
    assert await home.say("取消计时器") == "哪一个：3分钟的计时器还是5分钟的计时器？"
    assert await home.say("三分钟的") == "已取消3分钟的计时器。"
    assert await home.say("计时器还剩多久？") == "5分钟的计时器还剩5分钟。"
    assert await home.say("我有哪些提醒") == "你有今天13点10分的“关火”和明天8点00分的“交作业”。"
    assert await home.say("把交作业的提醒删掉") == "已取消明天8点00分的“交作业”。"
    await clock.advance(86_400)
    assert home.kitchen == ["5分钟的计时器时间到了。", "提醒你：关火。"]
    await home.say("七点提醒我跑步")
    await home.say("八点提醒我洗澡")
    assert await home.say("取消所有提醒") == "2个都取消了。"


async def test_reminders_in_english(household):
    home = await household()
    assert await home.say("remind me to buy milk") == "When shall I remind you?"
    assert await home.say("tomorrow") == "At what time?"
    assert await home.say("nine") == "I will remind you tomorrow at 09:00: buy milk."
    assert await home.say("remind me today at 8 am to go") == "That time has passed."
    await home.say("remind me to sing")
    assert await home.say("never mind") == "All right."
    await home.say("remind me every Friday at 5 to swim")
    await home.say("remind me at seven to call mum")
    assert await home.say("what are my reminders?") == (
        'You have "call mum" today at 19:00, "buy milk" tomorrow at 09:00'
        ' and "swim" every Friday at 17:00.'
    )
    assert "call mum" in await home.say("cancel my seven o'clock reminder")
    assert "buy milk" in await home.say("delete the reminder to buy milk")
    assert [one.text for one in await home.listed()] == ["swim"]


async def test_a_device_that_is_called_a_timer_is_still_a_device(household):
    home = await household("input_boolean: {pump: {name: Pump timer, initial: true}}")
    await home.say("set a timer for 5 minutes")
    await home.say("turn off the pump timer")
    assert home.hub.state("input_boolean.pump") == "off"
    assert len(await home.listed()) == 1


async def test_a_model_gets_only_what_is_not_understood(household, model):
    home = await household(model.yaml)
    await home.say("set a timer for 5 minutes")
    assert not model.requests
    model.call("reminder__create", text="Eat", at="2027-03-01T18:00:00")
    await home.say("remind me to eat at dinner time", room="study")
    assert "reminder__create" in [tool["function"]["name"] for tool in model.requests[0]["tools"]]
    await home.hub.clock.advance(5 * 3600)
    assert home.study == ["Reminder: Eat."]


async def test_half_a_sentence_sets_nothing(household):
    home = await household()
    request = Request("set a timer for one hour", home.who(None))
    assert await home.hub.scope.require(Dialog).completeness(request) is Completeness.EXTENSIBLE
    assert await home.listed() == []
