"""Local calendars, their files, and groups of them."""

import pytest

from tonttu.integration import InvalidCall, Role
from tonttu.testing import eventually

YAML = """
tonttu: {time_zone: Europe/Helsinki}
local_calendar: {family: {name: Family}, work: }
"""
ICS = """\ufeffBEGIN:VCALENDAR
VERSION:2.0
BEGIN:VEVENT
UID:bins
DTSTART;VALUE=DATE:20270302
RRULE:FREQ=WEEKLY;COUNT=3
EXDATE;VALUE=DATE:20270309
SUMMARY:倒垃圾\\, 厨余
END:VEVENT
BEGIN:VEVENT
UID:call
DTSTART;TZID=Asia/Shanghai:20270303T160000
DURATION:PT1H
SUMMARY:A long
  call
END:VEVENT
BEGIN:VEVENT
UID:off
DTSTART:20270304T100000
STATUS:CANCELLED
END:VEVENT
BEGIN:VEVENT
UID:floating
DTSTART:20270305T100000
END:VEVENT
END:VCALENDAR
""".replace("\n", "\r\n")


@pytest.fixture
async def hub(start_hub, clock):
    return await start_hub(YAML, clock=clock)


async def act(hub, verb, **data):
    return await hub.call(f"calendar.{verb}", {"entity_id": "calendar.family", **data}, Role.CHILD)


async def events(hub, entity_id="calendar.family", **data):
    found = await act(
        hub, "get_events", entity_id=entity_id, **(data or {"duration": {"days": 60}})
    )
    return found[entity_id]["events"]


def hour(start):
    return {"start_date_time": f"{start}:00", "end_date_time": f"{start}:59"}


async def test_it_is_on_during_an_event_and_keeps_its_events(hub):
    await act(hub, "create_event", summary="Trip", location="海边", **{"in": {"days": 1}})
    await act(hub, "create_event", summary="Tea; or\ncoffee", **hour("2027-03-01 15"))
    await hub.restart()
    assert hub.state("calendar.family") == "off"
    assert hub.get("calendar.family").attributes["message"] == "Tea; or\ncoffee"
    await hub.clock.advance(3600)
    assert hub.state("calendar.family") == "on"
    await hub.clock.advance(59 * 60)
    shown = {"message": "Trip", "all_day": True, "start_time": "2027-03-02 00:00:00"}
    assert shown.items() <= hub.get("calendar.family").attributes.items()
    assert hub.state("calendar.family") == "off"
    await hub.clock.advance(8 * 3600 + 60)
    assert hub.state("calendar.family") == "on"
    [trip] = await events(hub)
    await act(hub, "delete_event", uid=trip.pop("uid"))
    days = {"start": "2027-03-02", "end": "2027-03-03"}
    assert trip == {**days, "summary": "Trip", "description": "", "location": "海边"}
    assert (hub.state("calendar.family"), await events(hub)) == ("off", [])


async def test_a_series_keeps_its_local_time_and_loses_single_occurrences(hub):
    await act(hub, "create_event", summary="Piano", rrule="freq=weekly", **hour("2027-03-16 17"))
    found = await events(hub)
    first_three = ["2027-03-16T17:00:00+02:00", "2027-03-23T17:00:00+02:00"]
    first_three.append("2027-03-30T17:00:00+03:00")
    assert [one["start"] for one in found[:3]] == first_three
    uid = found[0]["uid"]
    await act(hub, "delete_event", uid=uid, recurrence_id=found[1]["recurrence_id"])
    await act(hub, "delete_event", uid=uid, recurrence_id=found[3]["recurrence_id"], onward=True)
    with pytest.raises(InvalidCall, match="no occurrence"):
        await act(hub, "delete_event", uid=uid, recurrence_id=found[1]["recurrence_id"])
    assert [one["start"] for one in await events(hub)] == first_three[::2]


async def test_a_range_holds_just_what_overlaps_it(hub):
    await act(hub, "create_event", summary="day", start_date="2027-03-02", end_date="2027-03-03")
    await act(hub, "create_event", summary="early", **hour("2027-03-03 00"))
    await act(hub, "create_event", summary="late", **hour("2027-03-01 23"))
    for start, end, expected in (
        ("01 00:00", "02 00:00", ["late"]),
        ("01 23:59", "03 00:00", ["day"]),
        ("02 23:00", "03 00:01", ["day", "early"]),
        ("03 00:00", "04 00:00", ["early"]),
    ):
        span = {"start_date_time": f"2027-03-{start}", "end_date_time": f"2027-03-{end}"}
        assert [one["summary"] for one in await events(hub, **span)] == expected


async def test_wrong_requests_are_refused(hub):
    day = {"summary": "a", "start_date": "2027-03-02", "end_date": "2027-03-03"}
    for verb, data, cause in (
        ("create_event", {**day, "end_date": "2027-03-02"}, "ends on the next day"),
        ("create_event", {**day, "in": {"days": 1}}, "Give either"),
        ("create_event", {**day, "rrule": "FREQ=SECONDLY"}, "at most daily"),
        ("create_event", {**day, "rrule": "FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30"}, "No day fits"),
        ("create_event", {**day, "rrule": "FREQ=WEEKLY;BYDAY=XX"}, "cannot be read"),
        ("create_event", {**day, "rrule": "FREQ=WEEKLY;UNTIL=SOON"}, "cannot be read"),
        ("delete_event", {"uid": "none"}, "keeps no event"),
        ("get_events", {}, "Give either"),
    ):
        with pytest.raises(InvalidCall, match=cause):
            await act(hub, verb, **data)
    assert await events(hub) == []


async def test_a_file_as_another_program_exports_it(start_hub, clock):
    yaml = YAML.replace("name: Family", "file: family.ics")
    hub = await start_hub(yaml, {"family.ics": ICS}, clock=clock)
    assert [(one["start"], one["summary"]) for one in await events(hub)] == [
        ("2027-03-02", "倒垃圾, 厨余"),
        ("2027-03-03T10:00:00+02:00", "A long call"),
        ("2027-03-05T10:00:00+02:00", ""),
        ("2027-03-16", "倒垃圾, 厨余"),
    ]
    hub.write("family.ics", ICS.replace("COUNT=3", "COUNT=4"))
    await hub.call("homeassistant.update_entity", {"entity_id": "calendar.family"})
    assert len(await events(hub)) == 5


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"<html>Sign in</html>", "is not an iCalendar file"),
        (ICS[1:].encode("gb18030"), "is not UTF-8"),
        (ICS.replace("DTSTART:20270305T100000", "DTSTART:soon").encode(), "'floating'"),
        (ICS.replace("DTSTART:20270305T100000", "").encode(), "'floating'"),
        (ICS.replace("FREQ=WEEKLY;COUNT=3", "FREQ=SECONDLY").encode(), "at most daily"),
        (ICS.replace("FREQ=WEEKLY;COUNT=3", "FREQ=OFTEN").encode(), "cannot be read"),
    ],
    ids=["html", "gb18030", "wrong start", "no start", "too often", "wrong rule"],
)
async def test_a_file_that_cannot_be_used_is_named(hub, content, cause):
    (hub.config_dir / "bad.ics").write_bytes(content)
    await hub.reload(YAML.replace("name: Family", "file: bad.ics"))
    [notice] = await eventually(lambda: hub.notices, 10)
    assert "bad.ics" in notice
    assert cause in notice


async def test_the_rest_api(hub):
    await act(hub, "create_event", summary="Tea", **hour("2027-03-01 15"))
    http = await hub.http()
    listed = await (await http.get("/api/calendars")).json()
    assert listed[0] == {"name": "Family", "entity_id": "calendar.family"}
    span = {"start": "2027-03-01T00:00:00Z", "end": "2027-03-02T00:00:00Z"}
    [tea] = await (await http.get("/api/calendars/calendar.family", params=span)).json()
    assert (tea["start"], tea["rrule"]) == ({"dateTime": "2027-03-01T15:00:00+02:00"}, None)
    assert (await http.get("/api/calendars/calendar.family")).status == 400
    assert (await http.get("/api/calendars/calendar.none", params=span)).status == 400


async def test_a_group_shows_all_its_calendars_and_sets_off_rules(start_hub, clock):
    more = """
calendar:
  - {platform: group, name: All, entities: [calendar.family, calendar.more]}
  - {platform: group, name: More, entities: [calendar.work, calendar.all]}
automation:
  - triggers: {trigger: calendar, entity_id: calendar.all}
    actions: {event: heard, event_data: {what: "{{ trigger.calendar_event.summary }}"}}
"""
    hub = await start_hub(YAML + more, clock=clock)
    heard = hub.record_events("heard")
    await act(hub, "create_event", summary="Tea", **hour("2027-03-01 16"))
    await act(
        hub, "create_event", entity_id="calendar.work", summary="Call", **hour("2027-03-01 15")
    )
    assert [one["summary"] for one in await events(hub, "calendar.all")] == ["Call", "Tea"]
    await clock.advance(3600)
    assert (hub.state("calendar.all"), hub.state("calendar.family")) == ("on", "off")
    await clock.advance(59 * 60)
    assert hub.state("calendar.all") == "off"
    await clock.advance(60)
    assert [one.data["what"] for one in heard] == ["Call", "Tea"]
