"""Rules, history and settings, by asking the model."""

import json
import re

import pytest

from support.things import Plug
from tonttu.integration import InvalidCall, Risk, TonttuError
from tonttu.kernel.errors import Denied
from tonttu.ports.approval import Approvals

FILES = {"automations.yaml": "# Our rules\n", "secrets.yaml": "key: hunter2-hunter2\n"}
RULES = "automation: !include automations.yaml\ntonttu: {latitude: 51.5, longitude: 0}\n"
WISH = "Turn the porch light on when the door opens after dark"
PORCH = """\
alias: 门廊 light
triggers: {trigger: state, entity_id: binary_sensor.door, to: "on"}
conditions: {condition: time, after: "18:00"}
actions: {action: switch.turn_on, target: {entity_id: switch.porch_light}}
"""
HOUR = 3600


def told(model):
    return json.loads(model.requests[-1]["messages"][-1]["content"])


def tools(request):
    return {one["function"]["name"] for one in request["tools"]}


@pytest.fixture
async def hub(family, model):
    hub = await family(RULES + model.yaml, files=FILES)
    hub.scope.add_entity(Plug("Porch light"))
    await hub.set("binary_sensor.door", "off")
    return hub


async def open_the_door(hub, after):
    await hub.clock.advance(after - 60)
    await hub.set("binary_sensor.door", "on")
    await hub.clock.advance(60)
    await hub.set("binary_sensor.door", "off")


async def test_a_rule_is_drafted_mended_rehearsed_and_saved_on_a_yes(hub, model):
    for hours in (2, 5, 1):  # at 14, 19 and 20 o'clock
        await open_the_door(hub, hours * HOUR)
    model.call("automation__create", yaml=PORCH.replace("porch_light", "porch_lite"))
    model.call("automation__create", yaml=PORCH)
    asked = await hub.say(WISH, "eva")
    assert "automation__create" in tools(model.requests[0])
    assert "Did you mean 'switch.porch_light'" in told(model)["error"]
    assert "alias: 门廊 light" in asked
    assert "Since March 1 it would have run 2 times." in asked
    assert asked.endswith("Shall I save this rule?")
    saved = hub.config_dir / "automations.yaml"
    assert saved.read_text("utf-8") == FILES["automations.yaml"]
    assert hub.state("switch.porch_light") == "off"

    assert await hub.say("Yes", "eva") == "Done."
    assert saved.read_text("utf-8").startswith("# Our rules\n")
    assert "approved_by: eva" in saved.read_text("utf-8")
    await open_the_door(hub, HOUR)
    assert (hub.state("switch.porch_light"), hub.problems) == ("on", [])

    model.call("automation__why", entity_id="switch.porch_light")
    await hub.say("Why is the porch light on?")
    assert "automation__why" in tools(model.requests[-2])
    assert "automations.yaml:" in told(model)["result"]["switch.porch_light"]


async def test_everyday_words_bring_the_tool_and_are_not_obeyed_as_a_command(hub, model):
    for text, tool in (
        ("When the door opens, turn on the porch light", "automation__create"),
        ("Turn on the porch light every day at sunset", "automation__create"),
        ("天黑以后开门的时候打开porch light", "automation__create"),
        ("灯为什么亮着", "automation__why"),
        ("昨天门开了几次", "recorder__get_history"),
        ("把时区改成上海", "settings__change"),
    ):
        await hub.say(text, conversation_id=text)
        assert tool in tools(model.requests.pop())
    assert hub.state("switch.porch_light") == "off"
    await hub.say(WISH, "ben")
    assert "automation__create" not in json.dumps(model.requests.pop())


async def test_the_example_that_the_model_is_given_runs_after_dark(family, model):
    hub = await family("tonttu: {language: zh-CN, latitude: 51.5, longitude: 0}\n" + model.yaml)
    for entity_id in ("binary_sensor.door", "light.x"):
        await hub.set(entity_id, "off")
    for hours in (2, 7):
        await open_the_door(hub, hours * HOUR)
    await hub.say("天黑以后开门的时候开灯")
    [example] = re.findall(r"\{alias.*", model.requests[0]["messages"][-1]["content"])
    model.call("automation__create", yaml=example.replace("sensor.x", "sensor.door"))
    assert "从3月1日算起，它会运行一次。" in await hub.say("就这样做")
    await hub.say("好的")
    assert hub.state("automation.hall") == "on"


async def test_a_no_saves_nothing_and_a_child_cannot_draft(hub, model):
    for who, answer in (("mia", "No"), ("ben", "Yes")):
        model.call("automation__create", yaml=PORCH)
        await hub.say(WISH, who)
        await hub.say(answer, who)
    assert (hub.config_dir / "automations.yaml").read_text() == FILES["automations.yaml"]
    assert not list(hub.scope.require(Approvals))


async def test_a_bad_draft_is_refused_before_anyone_is_asked(hub):
    laughs = "".join(f"  v{n + 1}: &v{n + 1} [{f'*v{n}, ' * 9}]\n" for n in range(12))
    for draft, cause in (
        ("alias: [", "rule.yaml"),
        ("- {alias: a}\n- {alias: b}", "Give one automation"),
        (PORCH.replace("trigger: state", "trigger: stat"), "stat"),
        (PORCH.replace("turn_on", "turn_up"), "no action switch.turn_up"),
        (f"{PORCH}description: !secret key", "cannot use !secret"),
        (f"{PORCH}variables: !include secrets.yaml", "cannot use !include"),
        (f"{PORCH}skip_approval: true", "cannot have 'skip_approval'"),
        (f"{PORCH}<<: {{approved_by: mia}}", "cannot have 'approved_by'"),
        (f"{PORCH}variables:\n  v0: &v0 ha\n{laughs}", "alias"),
        ("alias: Spy\ntriggers: {trigger: event, event_type: a}\nactions: []", "Only the owner"),
    ):
        with pytest.raises((InvalidCall, Denied), match=cause):
            await hub.call("automation.create", {"yaml": draft}, hub.person("eva").through_model())
    assert not list(hub.scope.require(Approvals))


async def test_a_drafted_rule_has_the_rights_of_whoever_approved_it(hub):
    calls = hub.record_calls("test.open", Risk.DANGEROUS)
    steps = "[action: test.open, {action: settings.change, data: {path: tonttu/name, value: X}}]"
    draft = PORCH.split("conditions")[0] + f"actions: {steps}"
    await hub.call("automation.create", {"yaml": draft}, hub.person("eva"))
    await open_the_door(hub, HOUR)
    assert [call.caller.person for call in calls] == ["eva"]
    assert hub.kernel.home.name != "X"
    main = hub.config_dir / "configuration.yaml"
    await hub.reload(main.read_text().replace("Eva, role: adult", "Eva, role: child"))
    await open_the_door(hub, HOUR)
    assert len(calls) == 1


async def test_the_past_is_summed_up_for_adults(hub, model):
    for reading in ("18", "21"):
        await hub.set("sensor.heat", reading)
        await open_the_door(hub, HOUR)
    model.call("recorder__get_history", entity_id=["binary_sensor.door", "sensor.heat"])
    await hub.say("How often was the door opened yesterday?", "eva")
    assert "recorder__get_history" in tools(model.requests[0])
    door, heat = told(model)["result"].values()
    assert door["times_changed_to"] == {"off": 2, "on": 2}
    assert door["minutes_in"] == {"off": 118, "on": 2}
    assert door["latest"][-2:] == ["Mon 2027-03-01 13:59 on", "Mon 2027-03-01 14:00 off"]
    assert (heat["lowest"], heat["mean"], heat["highest"]) == (18, 19.5, 21)
    asked = {"entity_id": "sensor.heat"}
    with pytest.raises(InvalidCall, match="in the past"):
        await hub.call("recorder.get_history", {**asked, "start": "2030-01-01 00:00"})
    for action, who in (("recorder.get_history", "ben"), ("automation.why", "eva")):
        with pytest.raises(Denied):
            await hub.call(action, asked, hub.person(who))


SETTINGS = """\
tonttu:
  name: Cottage  # by the lake
  packages: {extra: !include extra.yaml}
rest_command:
  ping:
    url: http://me:typed-in-url@127.0.0.1:1/?key=typed-in-query
    password: typed-plainly
    username: me
    payload: !secret key
    headers: {X-Anything: typed-in-header}
"""
EXTRA = "\ufeffcounter:\r\n  cups: {step: 1}\r\n  # 杯子\r\n"


@pytest.fixture
async def cottage(family, model):
    return await family(SETTINGS + model.yaml, files={**FILES, "extra.yaml": EXTRA})


async def test_the_owner_sees_the_difference_and_only_that_changes(cottage, model):
    hub, main = cottage, cottage.config_dir / "configuration.yaml"
    before = main.read_text()
    model.call("settings__change", path="tonttu/name", value="小屋")
    asked = await hub.say("Change the setting for the name of our home")
    assert "settings__change" in tools(model.requests[0])
    assert asked.splitlines()[:3] == [
        *("configuration.yaml", '- tonttu/name: "Cottage"', '+ tonttu/name: "小屋"')
    ]
    assert main.read_text() == before
    await hub.say("Yes")
    assert main.read_text("utf-8") == before.replace("Cottage", "小屋")
    assert hub.kernel.home.name == "小屋"

    for path, value in (("counter/cups/step", 2), ("counter/cups/initial", 5)):
        await hub.call("settings.change", {"path": path, "value": value})
    changed = EXTRA.replace("step: 1", "step: 2, initial: 5")
    assert (hub.config_dir / "extra.yaml").read_bytes() == changed.encode()
    await hub.call("settings.change", {"path": "input_boolean/guests/name", "value": "Guests"})
    assert hub.state("input_boolean.guests") == "off"


async def test_no_secret_is_shown_or_set_and_no_fault_is_saved(cottage, model):
    hub, main = cottage, cottage.config_dir / "configuration.yaml"
    before = main.read_bytes()
    sections = (await hub.call("settings.show"))["sections"]
    paths = [*sections, "rest_command/ping/password", "rest_command/ping/headers/X-Anything"]
    shown = json.dumps([await hub.call("settings.show", {"path": one}) for one in paths])
    assert "127.0.0.1:1" in shown
    assert [one for one in ("typed", "hunter2", model.API_KEY) if one in shown] == []
    model.call("settings__change", path="rest_command/ping/url", value="http://127.0.0.1:2/")
    asked = await hub.say("Use the other port")
    assert ("- rest_command/ping/url" in asked, "typed" in asked) == (True, False)

    for path, value, cause in (
        ("llm/main/api_key", "mine", "A secret cannot be set"),
        ("tonttu/name", "!secret key", "without tags"),
        ("rest_command/ping/payload", "a", "cannot be changed"),
        ("rest_command/ping", "{url: 'http://127.0.0.1/'}", "cannot be changed"),
        ("tonttu/time_zone", "Mars/Olympus", "Mars/Olympus"),
        ("tonttu/nmae", "A", "Did you mean 'name'"),
        ("", "a", "Give a path"),
    ):
        with pytest.raises(TonttuError, match=cause):
            await hub.call("settings.change", {"path": path, "value": value})
    for action, data in (("show", {}), ("change", {"path": "people/eva/role", "value": "owner"})):
        with pytest.raises(Denied, match="may not"):
            await hub.call(f"settings.{action}", data, hub.person("eva"))
    assert main.read_bytes() == before
