"""Weekly timetables, also where the clocks change."""

from datetime import datetime

from tonttu.integration import Role

YAML = """
tonttu: {time_zone: Europe/Helsinki}
schedule:
  heat:
    monday:
      - {from: 22:00:00, to: 24:00:00}
      - {from: "14:30", to: 15:00:00, data: {warmth: 21}}
    tuesday: [{from: 00:00:00, to: 06:00:00}]
  nap:
    sunday: [{from: 02:00:00, to: 05:00:00}]
  never:
"""


def record(hub, entity_id):
    """Fills with each new state, and the local time at which it came."""
    seen = []

    def changed(change):
        if change.old.state != change.new.state:
            seen.append(f"{hub.kernel.home.local(hub.clock.now()):%a %H:%M} {change.new.state}")

    hub.scope.watch([entity_id], changed)
    return seen


async def test_it_is_on_during_its_periods_and_stays_on_over_midnight(start_hub, clock):
    hub = await start_hub(YAML, clock=clock)
    seen = record(hub, "schedule.heat")
    await clock.advance(1800)
    attributes = hub.get("schedule.heat").attributes
    assert attributes["warmth"] == 21
    assert attributes["next_event"].isoformat() == "2027-03-01T15:00:00+02:00"
    await clock.advance(7 * 86400)
    assert seen == ["Mon 14:30 on", "Mon 15:00 off", "Mon 22:00 on", "Tue 06:00 off", seen[0]]
    assert hub.get("schedule.never").attributes["next_event"] is None
    await hub.restart(down_for=9 * 3600)
    assert hub.state("schedule.heat") == "on"
    assert "warmth" not in hub.get("schedule.heat").attributes


async def test_it_goes_by_the_wall_clock_on_the_short_and_the_long_night(start_hub, clock):
    hub = await start_hub(YAML, clock=clock)
    for saturday in ("2027-03-27T12:00Z", "2027-10-30T12:00Z"):
        await clock.jump(datetime.fromisoformat(saturday).timestamp() - clock.now())
        seen = record(hub, "schedule.nap")
        await clock.advance(86400)
        assert seen == ["Sun 02:00 on", "Sun 05:00 off"]


async def test_its_periods_can_be_listed(start_hub):
    hub = await start_hub(YAML)
    result = await hub.call("schedule.get_schedule", {"entity_id": "schedule.heat"}, Role.CHILD)
    assert result["schedule.heat"]["sunday"] == []
    assert result["schedule.heat"]["monday"] == [
        {"from": "14:30:00", "to": "15:00:00", "data": {"warmth": 21}},
        {"from": "22:00:00", "to": "23:59:59.999999"},
    ]


async def test_a_wrong_period_is_named_and_spares_the_other_schedules(start_hub):
    hub = await start_hub(
        """
        schedule:
          night: {monday: [{from: "22:00", to: "06:00"}]}
          twice: {monday: [{from: "08:00", to: "10:00"}, {from: "09:00", to: "11:00"}]}
          fine: {monday: [{from: "08:00", to: "10:00"}]}
        """,
        expect_problems=True,
    )
    night, twice = hub.problems
    assert night.startswith("configuration.yaml:2: ")
    assert "To pass midnight" in night
    assert "overlap at 09:00:00" in twice
    assert (hub.state("schedule.night"), hub.state("schedule.fine") is None) == (None, False)
