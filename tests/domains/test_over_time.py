"""What a domain remembers from one moment to the next."""

from datetime import UTC, date, datetime, timedelta, timezone

import pytest

from support.dummies import add_dummy, ask
from tonttu.integration import ActionError, InvalidCall, Role
from tonttu.kernel.errors import Denied


def change(dummy, **fields):
    vars(dummy).update(fields)
    dummy.write()


async def test_what_happened_keeps_its_time_over_a_restart(start_hub, clock):
    def add():
        return (
            add_dummy(hub, "button", unique_id="a"),
            add_dummy(hub, "notify", unique_id="a"),
            add_dummy(hub, "event", unique_id="a", event_types=["ring"]),
        )

    hub = await start_hub(clock=clock)
    button, notifier, event = add()
    await ask(hub, button, "press")
    await ask(hub, notifier, "send_message", message="a")
    event.trigger("ring", {"times": 2})
    await hub.restart(down_for=60)
    add()
    assert hub.state("button.a") == hub.state("notify.a") == "2027-03-01T12:00:00+00:00"
    assert hub.state("event.a") == "2027-03-01T12:00:00.000+00:00"
    assert hub.get("event.a").attributes == {
        "event_types": ["ring"],
        "event_type": "ring",
        "times": 2,
    }


async def test_each_of_several_events_in_one_instant_is_a_change(start_hub, clock):
    hub = await start_hub(clock=clock)
    event, states = add_dummy(hub, "event", event_types=["ring"]), set()
    for _ in range(3):
        event.trigger("ring")
        states.add(hub.state(event.entity_id))
    assert len(states) == 3
    with pytest.raises(InvalidCall, match="has no event type 'knock'"):
        event.trigger("knock")


async def test_a_message_that_was_not_sent_leaves_no_time(start_hub):
    def fail(message):
        raise ActionError("The phone is off.")

    hub = await start_hub()
    notifier = add_dummy(hub, "notify", send_message=fail)
    with pytest.raises(ActionError, match="is off"):
        await ask(hub, notifier, "send_message", message="a", title="not supported")
    assert hub.state(notifier.entity_id) == "unknown"


async def test_a_cover_that_was_stopped_goes_back(start_hub):
    hub = await start_hub()
    cover = add_dummy(hub, "cover", features=15, is_closed=False, current_position=50)
    for moving, back in (("is_closing", "open_cover"), ("is_opening", "close_cover")):
        change(cover, **{moving: True})
        assert await ask(hub, cover, "toggle") == [["stop_cover", {}]]
        change(cover, **{moving: False})
        assert await ask(hub, cover, "toggle") == [[back, {}]]


async def test_a_skipped_version_stays_skipped_until_the_next(start_hub):
    versions = {"unique_id": "a", "installed_version": "1.0", "latest_version": "1.1"}
    hub = await start_hub()
    update = add_dummy(hub, "update", **versions)
    with pytest.raises(Denied):
        await ask(hub, update, "skip", Role.CHILD)
    await ask(hub, update, "skip")
    await hub.restart()
    update = add_dummy(hub, "update", **versions)
    assert hub.state("update.a") == "off"
    assert hub.get("update.a").attributes["skipped_version"] == "1.1"
    change(update, latest_version="1.2")
    assert hub.state("update.a") == "on"
    await ask(hub, update, "skip")
    await ask(hub, update, "clear_skipped")
    assert hub.state("update.a") == "on"


async def test_a_tracker_goes_from_zone_to_zone(start_hub):
    hub = await start_hub("""
        tonttu: {latitude: 60, longitude: 25}
        zone: [{name: 学校, latitude: 61, longitude: 25, radius: 200}]
    """)
    tracker = add_dummy(hub, "device_tracker", longitude=25)
    for latitude, accuracy, place in (
        (60, 0, "home"),
        (60.01, 0, "not_home"),
        (60.01, 2000, "home"),
        (61, 0, "学校"),
    ):
        change(tracker, latitude=latitude, gps_accuracy=accuracy)
        assert hub.state(tracker.entity_id) == place


async def test_a_sensors_times_and_dates(start_hub):
    hub = await start_hub()
    for kind, value, shown in (
        ("timestamp", datetime(2027, 3, 1, 8, 0, 0, 5, timezone(timedelta(hours=8))),
            "2027-03-01T00:00:00+00:00"),
        ("timestamp", "soon", "unknown"),
        ("date", date(2027, 3, 1), "2027-03-01"),
        ("date", datetime(2027, 3, 1, 8, tzinfo=UTC), "2027-03-01"),
    ):  # fmt: skip
        sensor = add_dummy(hub, "sensor", device_class=kind, value=value)
        assert hub.state(sensor.entity_id) == shown


async def test_in_an_area_each_entity_does_what_it_can(start_hub):
    hub = await start_hub()
    plain, able, off = (
        add_dummy(hub, "cover", area="Hall", features=features, available=available)
        for features, available in ((3, True), (15, True), (15, False))
    )
    await hub.call("cover.stop_cover", {"area_id": "hall"})
    assert (plain.told, able.told, off.told) == ([], [["stop_cover", {}]], [])
