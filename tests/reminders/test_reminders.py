"""When reminders come, whom they find, and with whose rights a schedule runs."""

import asyncio
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from support.daemon import daemon
from tonttu.api.client import connect
from tonttu.domains.assist_satellite import AssistSatellite
from tonttu.integration import Action, ActionError, Audience, InvalidCall, Risk, Role
from tonttu.kernel.errors import Denied, StorageError
from tonttu.ports.surface import Surface
from tonttu.storage import documents
from tonttu.testing import eventually

DAY = 86_400


class Stuck(AssistSatellite):
    """A satellite that never finishes speaking."""

    name = "stuck"
    speaking = False

    def __init__(self, scope):
        super().__init__()
        scope.add_entity(self)
        scope.provide(Surface, self)

    async def render(self, cue):
        self.speaking = True
        await asyncio.Event().wait()


def times(home):
    return [f"{home.hub.kernel.home.local(event.time):%d %H:%M%z}" for event in home.due]


async def test_a_reminder_fires_its_event_once(household, clock):
    home = await household()
    made = await home.call("reminder.create", text="Tea 茶", at="2027-03-01T12:10:00Z")
    assert made.keys() == {"id"}
    await clock.advance(599)
    assert not home.due
    await clock.advance(DAY)
    assert [event.data for event in home.due] == [{"id": made["id"], "text": "Tea 茶"}]
    await home.restart()
    await clock.advance(DAY)
    assert (home.due, home.sent("mia"), await home.listed()) == ([], [], [])


@pytest.mark.parametrize(
    ("start", "timing", "expected"),
    [
        ("03-27", {"cron": "30 2 * * *"}, ["28 03:00+0200", "29 02:30+0200"]),
        ("10-30", {"cron": "30 2 * * *"}, ["31 02:30+0200", "01 02:30+0100"]),
        ("03-27", {"at": "2027-03-27 18:00", "every": DAY}, ["27 18:00+0100", "28 18:00+0200"]),
        ("03-27", {"every": "20:00:00"}, ["28 10:00+0200", "29 06:00+0200"]),
    ],
)
async def test_repeats_are_right_when_the_clocks_change(household, clock, start, timing, expected):
    await clock.jump(datetime.fromisoformat(f"2027-{start}T12:00Z").timestamp() - clock.now())
    home = await household()
    await home.call("reminder.create", text="Go", **timing)
    await clock.advance(2 * DAY)
    assert times(home) == expected


async def test_a_start_in_the_hour_that_comes_twice_repeats_nothing(household, clock):
    await clock.jump(datetime(2027, 10, 31, tzinfo=UTC).timestamp() - clock.now())
    home = await household()
    await home.call("reminder.create", text="Go", cron="30 2 * * *")
    await clock.advance(70 * 60)
    assert times(home) == ["31 02:30+0200"]
    await home.restart()
    await clock.advance(3600)
    assert not home.due


async def test_after_downtime_each_comes_once_and_says_that_it_is_late(household, clock):
    home = await household()
    await home.call("reminder.create", text="Once", after=600)
    await home.call("reminder.create", text="Hourly", every=3600)
    await home.restart(down_for=5.5 * 3600)
    await clock.advance(10)
    assert home.sent("mia") == [
        "Reminder: Once. It was due today at 13:10.",
        "Reminder: Hourly. It was due today at 14:00.",
    ]
    assert [one.at for one in await home.listed()] == ["2027-03-01T19:00:00+01:00"]


async def test_after_a_start_a_timer_waits_for_its_satellite(household, clock):
    home = await household()
    await home.say("set a timer for a minute")
    await home.hub.restart(down_for=60)
    await clock.advance(20)
    await home.restart()
    await clock.advance(2)
    assert (home.kitchen, home.panel, home.due) == (["The 1 minute timer is done."], [], [])


async def test_it_finds_its_person(household, clock):
    home = await household()
    hub = home.hub

    async def remind(text, meanwhile=None):
        await home.say(f"remind me in a minute to {text}", "mia")
        await clock.advance(10)
        await (meanwhile or hub.settle())
        await clock.advance(60)

    await remind("stay")
    await remind("move", home.say("what time is it", "mia", room="study"))
    await remind("be sensed", hub.set("sensor.mia_room", "Study"))
    await remind("leave", hub.set("device_tracker.mia", "not_home"))
    assert home.kitchen == ["Reminder: stay."]
    assert home.study == ["Reminder: move.", "Reminder: be sensed."]
    assert (home.sent("mia"), home.sent("tom"), home.panel) == (["Reminder: leave."], [], [])


async def test_it_tries_each_phone_and_then_the_panel(household, clock):
    home = await household()
    await home.hub.restart()
    chat = home.hub.record_calls("notify.chat")

    def refuse(_):
        raise ActionError("No network.")

    home.hub.scope.add_action(Action("notify.mia", refuse, dict, Risk.WRITE))
    for person in ("mia", "tom", "ben"):
        await home.call("reminder.create", person, text=person, after=60)
    await clock.advance(60)
    assert [call.data for call in chat] == [{"message": "Reminder: mia."}]
    await home.restart()
    assert sorted(home.panel) == ["Reminder: ben.", "Reminder: tom."]


@pytest.mark.parametrize("by", ["a wake word", "a restart"])
async def test_what_is_cut_off_in_mid_word_goes_to_the_panel(household, clock, by):
    home = await household()
    stuck = Stuck(home.hub.scope)
    await home.say("remind me in a minute to go", room="stuck")
    await clock.advance(60)
    assert stuck.speaking
    if by == "a restart":
        await home.restart()
        assert not home.due
    else:
        stuck.interrupt()
    assert await eventually(lambda: home.panel) == ["Reminder: go."]


async def test_each_person_has_their_own(household):
    home = await household()
    mias = await home.call("reminder.create", text="Mia's", after=60)
    await home.call("reminder.create", "ben", text="Ben's", after=70)
    await home.say("remind me in an hour to bake")
    for person, seen in {
        "mia": ["Mia's", "bake"],
        "ben": ["Ben's", "bake"],
        None: ["bake"],
    }.items():
        assert [one.text for one in await home.listed(person)] == seen
    for person in ("ben", "tom", None):
        with pytest.raises(InvalidCall, match="no reminder with the id"):
            await home.call("reminder.cancel", person, **mias)
    in_a_group = replace(home.who("mia"), audience=Audience.GROUP)
    assert "Mia's" not in str(await home.hub.call("reminder.list", by=in_a_group))
    with pytest.raises(Denied):
        await home.hub.call("reminder.list", by=Role.GUEST)
    await home.call("reminder.cancel", **mias)
    await home.restart()
    assert [one.text for one in await home.listed()] == ["bake"]


async def test_a_schedule_has_its_creators_rights_and_no_more(household, clock):
    home = await household()
    opened = home.hub.record_calls("door.open", Risk.DANGEROUS)
    approved = home.who("ben").approved_by(home.who("mia"))
    data = {"action": "door.open", "data": {"wide": True}, "every": 600}
    assert "needs_approval" not in await home.call("reminder.schedule", "tom", **data)
    for caller in (home.who("ben"), approved, replace(home.who("mia"), outside_text=True)):
        assert (await home.hub.call("reminder.schedule", data, caller))["needs_approval"]
    await clock.advance(600)
    assert [(call.caller.person, call.data) for call in opened] == [("tom", {"wide": True})]
    assert home.sent("tom") == []
    await eventually(lambda: '"door.open" waits for approval.' in home.panel)

    await home.hub.reload(home.yaml.replace("role: adult", "role: child"))
    await clock.advance(600)
    await eventually(lambda: '"door.open" waits for approval.' in home.sent("tom"))
    assert len(opened) == 1


async def test_what_a_childs_reminder_sets_off_is_the_childs_doing(household, clock):
    home = await household("""
automation:
  - triggers: {trigger: event, event_type: reminder_due}
    actions: {action: door.open}
    mode: queued
""")
    opened = home.hub.record_calls("door.open", Risk.DANGEROUS)
    await home.call("reminder.create", "ben", text="Open", after=60)
    await home.call("reminder.create", "tom", text="Open", after=120)
    await clock.advance(120)
    await eventually(lambda: opened)
    assert [call.caller.instigator.person for call in opened] == ["tom"]


async def test_a_schedule_that_is_long_overdue_is_reported_and_not_run(household, clock):
    home = await household("counter: {runs: }")
    data = {"action": "counter.increment", "data": {"entity_id": "counter.runs"}}
    await home.call("reminder.schedule", text="Old", after=60, **data)
    await home.call("reminder.schedule", text="Recent", after=3500, **data)
    await home.restart(down_for=3600)
    await clock.advance(10)
    assert home.hub.state("counter.runs") == "1"
    assert home.sent("mia") == [
        'I did not run "Old". It was due today at 13:01, and it is too late now.'
    ]


async def test_a_scheduled_prompt_delivers_its_answer(household, clock, model):
    home = await household(model.yaml)
    opened = home.hub.record_calls("door.open", Risk.DANGEROUS)
    await home.call("reminder.schedule", "tom", prompt="A poem", after=60)
    await home.call("reminder.schedule", "ben", prompt="Open up", after=120)
    model.say("Roses are red.")
    await clock.advance(60)
    assert await eventually(lambda: home.sent("tom")) == ["Roses are red."]
    model.call("door__open")
    await clock.advance(60)
    await eventually(lambda: '"Open up" waits for approval.' in home.panel)
    assert not opened


async def test_a_model_schedules_only_what_it_could_do_now(household, clock, model):
    home = await household(f"""{model.yaml}
input_boolean: {{lamp: , secret: }}
""")
    client = await home.hub.connect()
    hidden = {"entity_ids": ["input_boolean.secret"], "should_expose": False}
    await client.request("homeassistant/expose_entity", assistants=["conversation"], **hidden)
    for action, name in (("turn_on", "secret"), ("turn_on", "lamp")):
        data = {"entity_id": f"input_boolean.{name}"}
        model.call("reminder__schedule", action=f"input_boolean__{action}", data=data, after=60)
    await home.say("Light up soon", "mia")
    assert [(one.action, one.data) for one in await home.listed()] == [
        ("input_boolean.turn_on", {"entity_id": ["input_boolean.lamp"]})
    ]
    await clock.advance(60)
    assert home.hub.state("input_boolean.lamp") == "on"


async def test_what_is_left_to_the_model_comes_with_the_tool_for_it(household, model):
    home = await household(model.yaml)
    for said, wanted in {
        "Remind me before the shops close": ["reminder__create"],
        "商店关门之前提醒我": ["reminder__cancel", "reminder__create", "reminder__list"],
        "每天早上给我讲个笑话": ["reminder__schedule"],
        "我醒了，提个问题": [],
    }.items():
        await home.call("agent.prompt", prompt=said)
        offered = [one["function"]["name"] for one in model.requests[-1]["tools"]]
        assert [one for one in offered if one.startswith("reminder")] == wanted


async def test_bad_requests_name_their_fault(household, monkeypatch):
    home = await household()
    for data, fault in (
        ({}, "needs one of"),
        ({"at": "soon"}, "expected a date and time"),
        ({"at": "2026-03-01T12:00"}, "has passed. It is 2027-03-01 13:00"),
        ({"at": "0001-01-01T00:00+14:00"}, "has passed"),
        ({"at": "9999-12-31T23:59"}, "ten years"),
        ({"after": -5}, "from a second"),
        ({"every": 1}, "from a minute"),
        ({"cron": "* * * * * *"}, "five fields"),
        ({"cron": "61 * * * *"}, "bad minute"),
        ({"cron": "0 0 1-5 2 *", "after": 5}, "only one"),
        ({"after": 5, "text": " "}, "cannot be empty"),
        ({"after": 5, "text": "x" * 1001}, "at most 1000"),
    ):
        with pytest.raises(InvalidCall, match=f"(?i){fault}"):
            await home.call("reminder.create", **{"text": "Go", **data})
    for data, fault in (
        ({}, "either an action"),
        ({"action": "light.fly"}, "no action light.fly"),
        ({"action": "reminder.cancel"}, "id"),
        ({"action": "reminder.schedule", "data": {"prompt": "x", "after": 5}}, "cannot be sched"),
        ({"action": "homeassistant.reload_all"}, "may not use"),
    ):
        with pytest.raises(ActionError, match=f"(?i){fault}"):
            await home.call("reminder.schedule", "ben", after=60, **data)
    assert await home.listed() == await home.listed("ben") == []
    monkeypatch.setattr("tonttu_integrations.reminder.book.MAX_PER_PERSON", 1)
    await home.call("reminder.create", "ben", text="Go", after=5)
    await home.call("reminder.create", text="Go", after=5)
    with pytest.raises(InvalidCall, match="Cancel some"):
        await home.call("reminder.create", text="Go", after=5)


async def test_a_failing_disk_refuses_new_ones_and_still_rings(household, clock, monkeypatch):
    def fail(*_):
        raise StorageError("The disk is full.")

    home = await household()
    await home.call("reminder.create", text="Kept", after=60)
    with monkeypatch.context() as patch:
        patch.setattr(documents, "_commit", fail)
        with pytest.raises(StorageError):
            await home.call("reminder.create", text="Refused", after=60)
        await clock.advance(60)
    assert home.sent("mia") == ["Reminder: Kept."]


async def test_it_comes_once_through_kill_9(start_hub):
    hub = await start_hub()
    token = await hub.token()
    await hub.stop()

    async def call(client, service, **data):
        about = {"domain": "reminder", "service": service, "return_response": True}
        return (await client.request("call_service", service_data=data, **about))["response"]

    async def notifications(client):
        return [one["message"] for one in await client.request("persistent_notification/get")]

    async with daemon(hub.config_dir) as first, connect(first.url, token) as client:
        at = datetime.now(UTC) + timedelta(seconds=2)
        await call(client, "create", text="Tea", at=at.isoformat())
        first.process.kill()
    async with daemon(hub.config_dir) as second, connect(second.url, token) as client:
        while not await notifications(client):
            await asyncio.sleep(0.1)
        second.process.kill()
    await hub.start()
    due = hub.record_events("reminder_due")
    assert await hub.call("reminder.list") == {"reminders": []}
    [message] = await eventually(lambda: hub.notices)
    assert message.startswith("Reminder: Tea.")
    assert not due
