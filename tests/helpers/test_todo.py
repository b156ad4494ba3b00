"""To-do lists and the shopping list."""

import pytest

from tonttu.api.client import Refused
from tonttu.domains import todo
from tonttu.integration import InvalidCall, Role

YAML = """
tonttu: {time_zone: Asia/Shanghai}
local_todo: {chores: {name: 家务}}
shopping_list:
automation:
  - triggers:
      - {trigger: todo.item_added, target: {entity_id: todo.chores}, id: added}
      - {trigger: todo.item_completed, target: {entity_id: todo.chores}, id: completed}
      - {trigger: todo.item_removed, target: {entity_id: todo.chores}, id: removed}
    actions: {event: heard, event_data: {id: "{{ trigger.id }}", uids: "{{ trigger.item_ids }}"}}
"""


@pytest.fixture
async def hub(start_hub, clock):
    return await start_hub(YAML, clock=clock)


async def act(hub, verb, **data):
    return await hub.call(f"todo.{verb}", {"entity_id": "todo.chores", **data}, Role.CHILD)


async def items(hub, entity_id="todo.chores", **data):
    found = (await act(hub, "get_items", entity_id=entity_id, **data))[entity_id]["items"]
    return [{key: one[key] for key in one if key != "uid"} for one in found]


async def test_items_are_added_changed_kept_and_removed(hub):
    await act(hub, "add_item", item=" Milk ", due_date="2027-03-02", description="两瓶")
    await act(hub, "add_item", item="Bins", due_datetime="2027-03-02 08:00")
    await act(hub, "update_item", item="milk", status="completed")
    await hub.restart()
    milk = {"summary": "Milk", "status": "completed", "due": "2027-03-02", "description": "两瓶"}
    assert await items(hub) == [
        {**milk, "completed": "2027-03-01T12:00:00+00:00"},
        {"summary": "Bins", "status": "needs_action", "due": "2027-03-02T08:00:00+08:00"},
    ]
    assert hub.state("todo.chores") == "1"
    await act(hub, "update_item", item="Bins", rename="倒垃圾", due_datetime=None)
    assert await items(hub, status="needs_action") == [
        {"summary": "倒垃圾", "status": "needs_action"}
    ]
    await act(hub, "remove_completed_items")
    await act(hub, "remove_item", item="倒垃圾")
    assert await items(hub) == []


async def test_of_two_alike_the_open_one_is_completed(hub):
    for _ in range(2):
        await act(hub, "add_item", item="Milk")
        await act(hub, "update_item", item="Milk", status="completed")
    assert hub.state("todo.chores") == "0"


async def test_a_wrong_request_changes_nothing(hub, monkeypatch):
    monkeypatch.setattr(todo, "MAX_ITEMS", 1)
    await act(hub, "add_item", item="Laundry")
    both = {"due_date": "2027-03-02", "due_datetime": "2027-03-02 08:00"}
    for verb, data, cause in (
        ("remove_item", {"item": ["Laundry", "Laundri"]}, "Did you mean 'Laundry'"),
        ("update_item", {"item": "Laundry"}, "one of: rename"),
        ("update_item", {"item": "Laundry", **both}, "not both"),
        ("add_item", {"item": "  "}, "1 to 500 characters"),
        ("add_item", {"item": "Dishes"}, "is full"),
    ):
        with pytest.raises(InvalidCall, match=cause):
            await act(hub, verb, **data)
    assert await items(hub) == [{"summary": "Laundry", "status": "needs_action"}]


async def test_rules_and_clients_hear_of_each_change(hub):
    heard, client = hub.record_events("heard"), await hub.connect()
    feed = await client.subscribe("todo/item/subscribe", entity_id="todo.chores")
    assert await feed.next() == {"items": []}
    await hub.call("shopping_list.add_item", {"name": "Of another list"})
    await act(hub, "add_item", item="Milk")
    [milk] = (await feed.next())["items"]
    assert await client.request("todo/item/list", entity_id="todo.chores") == {"items": [milk]}
    await act(hub, "update_item", item=milk["uid"], status="completed")
    await act(hub, "update_item", item="Milk", rename="Oat milk")
    await act(hub, "remove_completed_items")
    assert [one.data for one in heard] == [
        {"id": change, "uids": [milk["uid"]]} for change in ("added", "completed", "removed")
    ]
    assert not heard[0].cause.caller.may_endanger
    with pytest.raises(Refused, match="no to-do list"):
        await client.subscribe("todo/item/subscribe", entity_id="sun.sun")


async def test_the_shopping_lists_own_actions_and_event(hub):
    events = hub.record_events("shopping_list_updated")
    for name in ("tea", "Apples", "tea"):
        await hub.call("shopping_list.add_item", {"name": name}, Role.CHILD)
    await hub.call("shopping_list.complete_item", {"name": "tea"})
    await hub.call("shopping_list.sort")
    listed = await items(hub, "todo.shopping_list")
    assert [one["summary"] for one in listed] == ["Apples", "tea", "tea"]
    assert hub.state("todo.shopping_list") == "1"
    await hub.call("shopping_list.remove_item", {"name": "tea"})
    await hub.call("shopping_list.incomplete_all")
    actions = [one.data["action"] for one in events]
    assert actions == ["add", "add", "add", "complete", "complete", "remove", "update"]
    assert {"name": "tea", "complete": False}.items() <= events[-1].data["item"].items()
    await hub.call("shopping_list.complete_all")
    await hub.call("shopping_list.clear_completed_items")
    assert await items(hub, "todo.shopping_list") == []
