"""Triggers and conditions by the clock: daylight saving, a clock that jumps, and the sky."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from tonttu.automation.conditions import conditions
from tonttu.automation.triggers import triggers
from tonttu.kernel.clock import ManualClock

HELSINKI = ZoneInfo("Europe/Helsinki")
HOUR = 3600


def let_pass(hub, seconds):
    """Quicker than `advance`, and enough for triggers that need no task."""
    until = hub.clock.now() + seconds
    while hub.clock.run_next(until):
        pass


@pytest.fixture
def watch(start_hub):
    """Attach triggers at a local time. The list fills with the local times of their firings."""

    async def begin(start, *nodes, place=(0, 0), form="%d %H:%M%z", more=""):
        clock = ManualClock(datetime.fromisoformat(start).replace(tzinfo=HELSINKI).timestamp())
        home = f"latitude: {place[0]}, longitude: {place[1]}, time_zone: Europe/Helsinki"
        hub = await start_hub(f"homeassistant: {{{home}}}\n{more}", clock=clock)
        fired = []

        def note(_):
            fired.append(hub.kernel.home.local(clock.now()).strftime(form))

        triggers(list(nodes)).attach(hub.scope, {}, note)
        return hub, fired

    return begin


@pytest.mark.parametrize(
    ("start", "trigger", "times"),
    [
        ("2027-03-27 12:00", {"at": "03:30"}, ["28 04:30+0300", "29 03:30+0300"]),
        ("2027-03-27 06:00", {"at": "07:00"}, ["27 07:00+0200", "28 07:00+0300"]),
        ("2027-10-30 12:00", {"at": "03:30"}, ["31 03:30+0300", "01 03:30+0200"]),
        ("2027-10-30 06:00", {"at": "07:00", "weekday": "sun"}, ["31 07:00+0200"]),
    ],
)
async def test_a_time_fires_once_a_day_across_daylight_saving(watch, start, trigger, times):
    hub, fired = await watch(start, {"trigger": "time", **trigger})
    let_pass(hub, 47 * HOUR)
    assert fired == times


@pytest.mark.parametrize(
    ("start", "pattern", "times"),
    [
        ("2027-03-28 01:50", {"minutes": "/40"}, "02:00 02:40 04:00 04:40 05:00 05:40"),
        ("2027-10-31 01:50", {"minutes": "/40"}, "02:00 02:40 03:00 03:40 03:00 03:40"),
        ("2027-10-31 01:50", {"hours": 3, "minutes": 15}, "03:15"),
        ("2027-03-28 01:50", {"hours": 3, "minutes": "/30"}, "04:00 04:30"),
    ],
)
async def test_a_pattern_across_daylight_saving(watch, start, pattern, times):
    hub, fired = await watch(start, {"trigger": "time_pattern", **pattern}, form="%H:%M")
    await hub.clock.advance(3 * HOUR)
    assert " ".join(fired) == times


@pytest.mark.parametrize(("minutes", "fires"), [(10, True), (120, False)])
async def test_a_jump_over_a_time_fires_once_within_the_grace(watch, minutes, fires):
    hub, fired = await watch("2027-03-01 06:00", {"trigger": "time", "at": "07:00"}, form="%d")
    await hub.clock.jump(3 * 24 * HOUR + HOUR + minutes * 60)
    assert fired == ["04"] * fires
    assert bool(hub.notices) != fires
    let_pass(hub, 24 * HOUR)
    assert fired == ["04"] * fires + ["05"]


async def test_a_pattern_does_not_catch_up_and_a_time_does_not_repeat(watch):
    nodes = {"trigger": "time_pattern", "minutes": "*"}, {"trigger": "time", "at": "07:00"}
    hub, fired = await watch("2027-03-01 02:00", *nodes, form="%H:%M")
    await hub.clock.jump(4 * HOUR + 59 * 60)
    await hub.clock.advance(60)
    assert fired == ["06:59", "07:00", "07:00"]
    await hub.clock.jump(-120)
    await hub.clock.advance(180)
    assert fired[3:] == ["07:01"]


SLOW = "script: {slow: {sequence: {delay: 600}}}"


async def test_a_delay_lasts_its_time_whatever_the_clock_is_set_to(watch):
    hub, _ = await watch("2027-03-01 06:00", more=SLOW)
    await hub.call("script.turn_on", {"entity_id": "script.slow"})
    await hub.clock.jump(24 * HOUR)
    await hub.clock.advance(599)
    assert hub.state("script.slow") == "on"
    await hub.clock.advance(1)
    assert (hub.state("script.slow"), hub.notices) == ("off", [])


@pytest.mark.parametrize(("outage", "is_late"), [(700, False), (5 * HOUR, True)])
async def test_a_pi_learns_after_booting_how_long_it_was_down(watch, outage, is_late):
    hub, _ = await watch("2027-03-01 06:00", more=SLOW)
    await hub.call("script.turn_on", {"entity_id": "script.slow"})
    await hub.restart()
    await hub.clock.jump(outage)
    assert (hub.state("script.slow"), bool(hub.notices)) == ("off", is_late)


async def test_a_time_in_an_entity_with_an_offset(watch):
    at = {"entity_id": "sensor.alarm", "offset": "-00:10"}
    hub, fired = await watch("2027-03-01 06:00", {"trigger": "time", "at": at}, form="%H:%M")
    for state in ("2027-03-01T05:00:00+00:00", "unavailable", "2027-03-01T06:00:00+00:00"):
        await hub.set("sensor.alarm", state)
    await hub.clock.advance(48 * HOUR)
    assert fired == ["07:50"]


async def test_a_calendars_events(watch):
    trigger = {"trigger": "calendar", "entity_id": "calendar.family", "offset": "-00:15"}
    ended = {"trigger": "calendar.event_ended", "target": {"entity_id": "calendar.family"}}
    more = "local_calendar: {family: }"
    hub, fired = await watch("2027-03-01 06:00", trigger, ended, form="%d %H:%M", more=more)
    span = {"start_date_time": "2027-03-02 09:00", "end_date_time": "2027-03-02 10:00"}
    await hub.call(
        "calendar.create_event", {"entity_id": "calendar.family", "summary": "Go", **span}
    )
    await hub.clock.advance(48 * HOUR)
    assert fired == ["02 08:45", "02 10:00"]


async def test_the_suns_triggers_come_in_order_and_agree_with_its_conditions(watch):
    hub, _ = await watch("2027-03-01 01:00", place=(60.17, 24.94))
    morning = {"period": "morning"}
    stages = [
        ("dawn", {"type": "nautical"}, "is_morning_twilight", {"type": "nautical"}),
        ("blue_hour_started", morning, "is_blue_hour", {}),
        ("golden_hour_started", morning, "is_golden_hour", morning),
        ("sunrise", {}, "is_up", {}),
        ("solar_noon", {"offset": "00:20"}, "is_descending", {}),
        ("sunset", {}, "is_set", {}),
        ("dusk", {"type": "astronomical"}, "is_night", {}),
    ]
    fired = []
    nodes = [{"trigger": f"sun.{name}", "options": options} for name, options, *_ in stages]
    triggers(nodes).attach(hub.scope, {}, lambda _: fired.append(hub.clock.now()))
    let_pass(hub, 23 * HOUR)
    for when, (*_, name, options) in zip(fired, stages, strict=True):
        condition, answers = conditions({"condition": f"sun.{name}", "options": options}), []
        for shift in (-1500, 300):
            await hub.clock.jump(when + shift - hub.clock.now())
            answers.append(condition.holds(hub.scope, {}))
        assert answers == [False, True], name


async def test_the_polar_night_and_the_moon(watch):
    night, moon = {"trigger": "sun.polar_night_ended"}, {"trigger": "moon.phase_changed"}
    nodes = night, {**moon, "options": {"phase": "full_moon"}}
    hub, fired = await watch("2027-01-10 00:00", *nodes, place=(69.65, 18.96), form="%d")
    is_dark = conditions({"condition": "sun.is_polar_night"})
    assert is_dark.holds(hub.scope, {})
    let_pass(hub, 15 * 24 * HOUR)
    assert not is_dark.holds(hub.scope, {})
    assert [int(day) for day in fired] == [pytest.approx(14, abs=2), pytest.approx(22, abs=1)]
