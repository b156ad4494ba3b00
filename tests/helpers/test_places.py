"""The sun, zones and people."""

from datetime import datetime

import pytest

from tonttu.domains.device_tracker import ConnectionTracker, DeviceTracker

SHANGHAI = "tonttu: {time_zone: Asia/Shanghai, latitude: 31.2, longitude: 121.5, elevation: 10}\n"
PEOPLE = """
people: {mia: {name: 米娅, role: owner}, ben: {name: Ben, role: child}}
person:
  - {id: from_ha, name: 米娅, device_trackers: [device_tracker.gps, device_tracker.wifi]}
  - {id: gran, name: Gran, device_trackers: device_tracker.old}
"""
ZONES = """
zone:
  - {name: 学校, latitude: 31.3, longitude: 121.5, radius: 200}
  - {name: City, latitude: 31.25, longitude: 121.5, radius: 20000, passive: true}
"""


def stamp(text):
    return datetime.fromisoformat(text).timestamp()


async def test_the_sun_agrees_with_home_assistant_and_sets_on_time(start_hub, clock):
    await clock.jump(stamp("2026-12-26T06:35:45Z") - clock.now())
    hub = await start_hub(SHANGHAI, clock=clock)
    sun = hub.get("sun.sun")
    recorded = {
        "next_setting": "08:58:37",
        "next_dusk": "09:25:47",
        "next_dawn": "22:23:26",
        "next_rising": "22:50:35",
    }
    for key, time in recorded.items():
        assert stamp(sun.attributes[key]) == pytest.approx(stamp(f"2026-12-26T{time}Z"), abs=2)
    angles = sun.attributes["elevation"], sun.attributes["azimuth"]
    assert angles == pytest.approx((23.2, 220.24), abs=0.1)
    assert (sun.state, sun.attributes["rising"]) == ("above_horizon", False)

    await clock.advance(stamp(sun.attributes["next_setting"]) - clock.now() - 1)
    assert hub.state("sun.sun") == "above_horizon"
    assert hub.get("sun.sun").attributes["elevation"] < 0.5
    assert hub.state("sensor.sun_next_setting").startswith("2026-12-26T08:58")
    await clock.advance(3)
    assert hub.state("sun.sun") == "below_horizon"
    assert hub.state("sensor.sun_next_setting").startswith("2026-12-27T08:59")


@pytest.mark.parametrize(
    ("day", "state", "key", "end"),
    [
        ("2027-06-21", "above_horizon", "next_setting", "2027-07-2"),
        ("2027-12-21", "below_horizon", "next_rising", "2028-01-1"),
    ],
)
async def test_a_polar_day_and_night_after_a_move_north(start_hub, clock, day, state, key, end):
    await clock.jump(stamp(f"{day}T00:00Z") - clock.now())
    hub = await start_hub(SHANGHAI, clock=clock)
    await hub.reload("tonttu: {time_zone: Europe/Oslo, latitude: 69.65, longitude: 18.96}")
    assert hub.get("zone.home").attributes["latitude"] == 69.65
    for _ in range(4):
        assert hub.state("sun.sun") == state
        await clock.advance(6 * 3600)
    assert hub.get("sun.sun").attributes[key].startswith(end)


def add(hub, tracker, name):
    """Returns a function that sets the tracker's fields."""
    tracker.name = name
    hub.scope.add_entity(tracker)

    async def report(**fields):
        vars(tracker).update(fields)
        tracker.write()
        await hub.settle()

    return report


async def test_a_person_follows_the_most_telling_tracker(start_hub):
    hub = await start_hub(SHANGHAI + PEOPLE + ZONES)
    people = {one.entity_id: one.state for one in hub.kernel.states.in_domain("person")}
    assert people == dict.fromkeys(("person.mia", "person.ben", "person.gran"), "unknown")
    gps, wifi = add(hub, DeviceTracker(), "gps"), add(hub, ConnectionTracker(), "wifi")

    def where():
        return [hub.state(one) for one in ("person.mia", "zone.home", "zone.xue_xiao", "zone.city")]

    await gps(latitude=31.3, longitude=121.5, gps_accuracy=10)
    assert where() == ["学校", "0", "1", "1"]
    assert hub.get("zone.xue_xiao").attributes["persons"] == ["person.mia"]
    await wifi(is_connected=True)
    await gps(latitude=31.303)  # 333 m from the school's centre
    assert where() == ["home", "1", "0", "1"]
    assert hub.get("person.mia").attributes["source"] == "device_tracker.wifi"
    await wifi(is_connected=False)
    assert where() == ["not_home", "0", "0", "1"]
    await gps(gps_accuracy=150)
    assert where() == ["学校", "0", "1", "1"]
    await gps(available=False)
    assert where() == ["not_home", "0", "0", "0"]


async def test_a_tracker_that_only_says_home_puts_its_person_there(start_hub):
    hub = await start_hub(SHANGHAI + PEOPLE)
    await hub.set("device_tracker.old", "home", source_type="router")
    shown = {"in_zones": ["zone.home"], "latitude": 31.2, "longitude": 121.5}
    assert shown.items() <= hub.get("person.gran").attributes.items()
    assert hub.state("zone.home") == "1"


async def test_a_new_zone_takes_in_who_stands_there_and_nobody_leaves_home(start_hub):
    hub = await start_hub(SHANGHAI + PEOPLE)
    gps = add(hub, DeviceTracker(), "gps")
    await gps(latitude=31.3, longitude=121.5)
    await hub.reload(SHANGHAI + PEOPLE + ZONES)
    assert (hub.state("person.mia"), hub.state("zone.xue_xiao")) == ("学校", "1")
    await gps(latitude=31.2)
    seen = set()
    hub.scope.watch(["person.mia"], lambda change: seen.add(change.new.state))
    await hub.reload(SHANGHAI + PEOPLE + ZONES.replace("200}", "300}"))
    assert seen <= {"home"}
    assert hub.state("zone.home") == "1"


async def test_a_wrong_zone_spares_the_others(start_hub):
    wrong = "  - {name: Moon, latitude: 95, longitude: 0}\n"
    hub = await start_hub(ZONES + wrong, expect_problems=True)
    assert hub.problems == ["configuration.yaml:4: 'latitude': must be at most 90."]
    assert len(list(hub.kernel.states.in_domain("zone"))) == 3
