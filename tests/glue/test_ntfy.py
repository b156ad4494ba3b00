"""Notifications through the real ntfy server."""

import pytest

from support.ntfy import TOKEN, received
from tonttu.integration import ActionError, Role
from tonttu.kernel.errors import NeedsApproval
from tonttu.testing.harness import free_port


async def test_messages_reach_the_server_as_they_were_written(start_hub, ntfy):
    hub = await start_hub(
        f"""
        ntfy:
          mia: {{url: "{ntfy}", topic: mia, token: {TOKEN}}}
          ben: {{url: "{ntfy}/", topic: ben, username: mia, password: sesame}}
          stranger: {{url: "{ntfy}", topic: mia}}
          off_line: {{url: "http://127.0.0.1:{free_port()}", topic: mia}}
        notify:
          - platform: group
            name: Family
            services:
              - {{action: ben, data: {{data: {{tags: [house]}}}}}}
              - service: off_line
        """
    )
    texts = {"title": "门铃\r\nPriority: 5", "message": 'Someone\'s at\nthe "door" 🔔'}
    await hub.call("notify.send_message", {"entity_id": "notify.mia", **texts}, Role.CHILD)
    for_the_app = {"priority": "high", "url": "http://127.0.0.1/a", "image": "/local/a", "ttl": 0}
    await hub.call("notify.mia", {"message": "b", "data": for_the_app})
    rich = {"entity_id": "notify.mia", "message": "c", "priority": 5, "sequence_id": "wash"}
    await hub.call("ntfy.publish", rich, Role.CHILD)
    await hub.call("notify.family", {"message": "d", "data": {"priority": 1}})
    assert hub.state("notify.mia") != "unknown"

    with pytest.raises(NeedsApproval):
        await hub.call("ntfy.publish", {**rich, "email": "a@example.com"}, Role.CHILD)
    for action, message, cause in (
        ("notify.stranger", "e", "403: forbidden. Check the token"),
        ("notify.off_line", "e", "cannot be reached"),
        ("notify.mia", "长" * 1366, "at most 4096 bytes"),
    ):
        with pytest.raises(ActionError, match=cause):
            await hub.call(action, {"message": message})
    await hub.call("notify.ben", {"message": "长" * 1365})

    assert await received(ntfy, "mia") == [
        texts,
        {"message": "b", "priority": 4, "click": "http://127.0.0.1/a"},
        {"message": "c", "priority": 5, "sequence_id": "wash"},
    ]
    assert await received(ntfy, "ben") == [
        {"message": "d", "priority": 1, "tags": ["house"]},
        {"message": "长" * 1365},
    ]
