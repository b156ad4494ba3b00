"""The helpers that hold one value."""

import pytest

from tonttu.integration import Caller, InvalidCall, Role

YAML = """
tonttu: {time_zone: Asia/Shanghai}
input_boolean:
  guests:
  armed: {initial: on}
  客厅: {name: 客厅模式}
input_button:
  bell:
input_number:
  target: {min: 5, max: 30, step: 0.5, unit_of_measurement: °C}
input_select:
  mode: {options: [Day, Night, off]}
input_text:
  note: {max: 10, pattern: "[^!]*$"}
input_datetime:
  alarm: {has_time: true, initial: 22:00}
  bins: {has_date: true}
  trip: {has_date: true, has_time: true}
counter:
  visits: {initial: 2, step: 2, maximum: 6}
  fresh: {restore: false}
"""


@pytest.fixture
async def hub(start_hub, clock):
    return await start_hub(YAML, clock=clock)


async def act(hub, entity_id, verb, **data):
    await hub.call(f"{entity_id.partition('.')[0]}.{verb}", {"entity_id": entity_id, **data})
    return hub.state(entity_id)


STEPS = {
    "input_boolean.guests": ["off", ("toggle", {}, "on"), ("turn_on", {}, "on")],
    "input_boolean.ke_ting": ["off", ("turn_on", {}, "on"), ("turn_off", {}, "off")],
    "input_button.bell": ["unknown", ("press", {}, "2027-03-01T12:00:00+00:00")],
    "input_number.target": [
        "5.0",
        ("decrement", {}, "5.0"),
        ("set_value", {"value": "21"}, "21.0"),
        ("increment", {}, "21.5"),
    ],
    "input_select.mode": [
        "Day",
        ("select_previous", {"cycle": False}, "Day"),
        ("select_previous", {}, "off"),
        ("select_next", {}, "Day"),
        ("select_last", {}, "off"),
        ("select_first", {}, "Day"),
        ("set_options", {"options": ["Night", "Noon"]}, "Night"),
        ("select_option", {"option": "Noon"}, "Noon"),
        ("select_option", {"option": "Night"}, "Night"),
    ],
    "input_text.note": ["unknown", ("set_value", {"value": "{{ 买牛奶 }}"}, "{{ 买牛奶 }}")],
    "input_datetime.bins": ["2027-03-01", ("set_datetime", {"timestamp": 0}, "1970-01-01")],
    "input_datetime.trip": [
        "2027-03-01 00:00:00",
        ("set_datetime", {"datetime": "2027-05-01T23:00:00Z"}, "2027-05-01 23:00:00"),
        ("set_datetime", {"time": "9:30"}, "2027-05-01 09:30:00"),
    ],
    "counter.visits": [
        "2",
        ("set_value", {"value": 6}, "6"),
        ("increment", {}, "6"),
        ("reset", {}, "2"),
        ("decrement", {}, "0"),
    ],
}


async def test_actions_set_values_that_outlive_a_restart(hub):
    for entity_id, (first, *steps) in STEPS.items():
        assert hub.state(entity_id) == first
        for verb, data, expected in steps:
            assert await act(hub, entity_id, verb, **data) == expected, (entity_id, verb)
    await hub.restart(down_for=86400)
    assert {one: hub.state(one) for one in STEPS} == {k: v[-1][2] for k, v in STEPS.items()}


async def test_attributes(hub):
    assert hub.get("input_number.target").attributes == {
        "min": 5,
        "max": 30,
        "step": 0.5,
        "mode": "slider",
        "unit_of_measurement": "°C",
        "initial": None,
        "editable": False,
    }
    assert hub.get("input_datetime.alarm").attributes["timestamp"] == 22 * 3600
    assert hub.get("input_datetime.bins").attributes["timestamp"] == hub.clock.now() - 20 * 3600


async def test_initial_applies_at_start_but_not_on_a_reload(hub):
    await act(hub, "input_boolean.armed", "turn_off")
    await act(hub, "counter.fresh", "increment")
    await hub.reload(YAML.replace("{initial: on}", "{initial: on, name: Armed}"))
    assert hub.state("input_boolean.armed") == "off"
    await hub.restart()
    assert (hub.state("input_boolean.armed"), hub.state("counter.fresh")) == ("on", "0")


@pytest.mark.parametrize(("slip", "meanwhile"), [("mxa: 30", None), ("max: 10", "10.0")])
async def test_a_slip_in_the_yaml_loses_nothing_and_spares_the_siblings(hub, slip, meanwhile):
    await act(hub, "input_number.target", "set_value", value=21)
    sibling = "input_number:\n  other: {min: 0, max: 1}"
    await hub.reload(YAML.replace("max: 30", slip).replace("input_number:", sibling))
    await hub.restart()
    assert (hub.state("input_number.target"), hub.state("input_number.other")) == (meanwhile, "0.0")
    await hub.reload(YAML)
    assert hub.state("input_number.target") == "21.0"


async def test_wrong_values_are_refused_by_name(hub):
    for entity_id, verb, data, cause in [
        ("input_number.target", "set_value", {"value": 31}, "takes 5 to 30, not 31"),
        ("input_number.target", "set_value", {"value": "nan"}, "expected a number"),
        ("input_select.mode", "select_option", {"option": "Nigth"}, "Did you mean 'Night'"),
        ("input_select.mode", "set_options", {"options": []}, "1 to 1000 options"),
        ("input_select.mode", "set_options", {"options": ["x" * 256]}, "at most 255"),
        ("input_text.note", "set_value", {"value": "x" * 11}, "0 to 10 characters, not 11"),
        ("input_text.note", "set_value", {"value": "hi!"}, "matches"),
        ("input_datetime.alarm", "set_datetime", {"date": "2027-01-01"}, "has no date"),
        ("input_datetime.trip", "set_datetime", {"time": "7:00", "timestamp": 1}, "either"),
        ("input_datetime.trip", "set_datetime", {}, "either"),
        ("counter.visits", "set_value", {"value": 8}, "stops at 6"),
        ("counter.visits", "set_value", {"value": 3}, "multiples of 2"),
    ]:
        before = hub.get(entity_id)
        with pytest.raises(InvalidCall, match=cause):
            await act(hub, entity_id, verb, **data)
        assert hub.get(entity_id) is before


async def test_a_rule_goes_on_after_text_that_does_not_fit(hub):
    data = {"entity_id": "input_text.note", "value": "x" * 11}
    await hub.call("input_text.set_value", data, by=Caller(Role.OWNER, "automation"))
    assert hub.state("input_text.note") == "unknown"
    assert any("could not set input_text.note" in notice for notice in hub.notices)


async def test_wrong_settings_are_named_with_their_lines(start_hub):
    hub = await start_hub(
        """
        input_number:
          a: {min: 3, max: 3}
          b: {min: 0, max: 3, initial: 4}
        input_select:
          a: {options: [Day], initial: Dya}
        input_text:
          a: {pattern: "("}
        input_datetime:
          a:
          b: {has_time: true, initial: noon}
        counter:
          a: {minimum: 2, maximum: 1}
        """,
        expect_problems=True,
    )
    causes = {2: "more than", 3: "from 0 to 3", 5: "Day", 7: "regular", 9: "has_date"}
    causes |= {10: "time of day", 12: "at least"}
    for problem, (line, cause) in zip(hub.problems, causes.items(), strict=True):
        assert problem.startswith(f"configuration.yaml:{line}: ")
        assert cause in problem
