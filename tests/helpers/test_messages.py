"""Persistent notifications, notify groups, tags and the log."""

import logging

import pytest

from tonttu.domains.notify import Notify
from tonttu.integration import ActionError, Risk, Role
from tonttu.kernel.errors import NeedsApproval
from tonttu_integrations import tag
from tonttu_integrations.persistent_notification import MAX_NOTIFICATIONS


async def test_a_notification_stays_until_it_is_dismissed(start_hub, clock):
    hub = await start_hub(clock=clock)
    feed = await (await hub.connect()).subscribe("persistent_notification/subscribe")
    assert await feed.next() == {"type": "current", "notifications": {}}
    leak = {"notification_id": "leak", "title": "漏水", "message": "{{ 1 + 1 }} <b>"}
    await hub.call("persistent_notification.create", {**leak, "message": "first"}, Role.CHILD)
    await hub.call("persistent_notification.create", leak)
    await hub.call(
        "notify.persistent_notification", {"message": 5, "data": {"notification_id": "five"}}
    )
    await hub.call("persistent_notification.dismiss", {"notification_id": "five"})
    updates = [await feed.next() for _ in range(4)]
    assert [(one["type"], *one["notifications"]) for one in updates] == [
        ("added", "leak"),
        ("updated", "leak"),
        ("added", "five"),
        ("removed", "five"),
    ]
    await hub.restart()
    kept = await (await hub.connect()).request("persistent_notification/get")
    assert kept == [{**leak, "created_at": "2027-03-01T12:00:00+00:00"}]
    [notice] = hub.kernel.notices
    assert (notice.title, notice.message) == (leak["title"], leak["message"])
    hub.kernel.notices.clear(notice.id)
    await hub.restart()
    assert hub.notices == []


async def test_the_oldest_notification_makes_room(start_hub):
    hub = await start_hub()
    for number in range(MAX_NOTIFICATIONS + 1):
        await hub.call("persistent_notification.create", {"message": number})
    assert hub.notices == [str(number + 1) for number in range(MAX_NOTIFICATIONS)]
    await hub.call("persistent_notification.dismiss_all")
    assert hub.notices == []


async def test_a_notify_entity_gets_a_title_only_if_it_can_show_one(start_hub, clock):
    class Display(Notify):
        name = "Display"

        def send_message(self, **data):
            shown.append(data)

    hub, shown = await start_hub(clock=clock), []
    hub.scope.add_entity(Display())
    data = {"entity_id": "notify.display", "message": "Tea", "title": "Kitchen"}
    await hub.call("notify.send_message", data, Role.CHILD)
    assert shown == [{"message": "Tea"}]
    assert hub.state("notify.display") == "2027-03-01T12:00:00+00:00"


async def test_a_notify_group_reaches_whom_it_can_and_is_as_risky_as_they_are(start_hub):
    hub = await start_hub(
        """
        notify:
          - platform: group
            services: [{action: phone, data: {data: {tag: a, ttl: 0}}}, {action: gone}, {action: b}]
          - {platform: group, name: b, services: [{action: notify}, {service: notify.tablet}]}
          - {platform: group, name: loud, services: [{action: b}, {action: siren}]}
          - {platform: group, name: nobody, services: [{action: gone}]}
        """
    )
    phone, tablet = hub.record_calls("notify.phone"), hub.record_calls("notify.tablet")
    siren = hub.record_calls("notify.siren", Risk.DANGEROUS)
    message = {"message": "Hi", "data": {"tag": "b"}}
    await hub.call("notify.notify", message, Role.CHILD)
    with pytest.raises(NeedsApproval):
        await hub.call("notify.loud", message, Role.CHILD)
    assert [one.data for one in phone] == [{"message": "Hi", "data": {"tag": "b", "ttl": 0}}]
    assert [(one.data, one.caller.role) for one in tablet] == [(message, Role.CHILD)]
    assert siren == []
    with pytest.raises(ActionError, match=r"no action notify\.gone"):
        await hub.call("notify.nobody", message)


async def test_a_tag_remembers_its_last_scan(start_hub, clock, monkeypatch):
    monkeypatch.setattr(tag, "MAX_TAGS", 2)
    hub = await start_hub(clock=clock)
    for tag_id in ("A7-6B", None, 5, "x" * 129, "门", "one too many"):
        await hub.fire("tag_scanned", tag_id=tag_id, device_id=["not an id"])
    await clock.advance(5)
    await hub.fire("tag_scanned", tag_id="A7-6B")
    await hub.restart()
    tags = {one.entity_id: one.state for one in hub.kernel.states.in_domain("tag")}
    assert tags == {
        "tag.tag_a7_6b": "2027-03-01T12:00:05.000+00:00",
        "tag.tag_men": "2027-03-01T12:00:00.000+00:00",
    }
    assert hub.get("tag.tag_men").attributes["tag_id"] == "门"


async def test_a_logged_message_is_one_line_with_no_secret(start_hub, caplog):
    files = {"secrets.yaml": "key: open-sesame-42"}
    hub = await start_hub("input_text: {key: {initial: !secret key}}", files)
    data = {"message": "你好 open-sesame-42\nERROR %s", "level": "warning", "logger": "mine"}
    await hub.call("system_log.write", data, Role.CHILD)
    await hub.call("system_log.write", {"message": "x" * 5000})
    first, second = [one for one in caplog.records if one.name == "tonttu.system_log"]
    assert (first.levelno, second.levelno) == (logging.WARNING, logging.ERROR)
    assert first.message.startswith("mine: 你好 ")
    assert first.message.endswith("\\nERROR %s")
    assert "sesame" not in first.message
    assert len(second.message) == 4000
