"""What a listener is told of the words so far."""

import pytest

from support.things import Plug
from tonttu.ports.dialog import Completeness, Dialog, Request


@pytest.mark.parametrize(
    ("text", "expected", "switches"),
    [
        ("Turn on the kettle.", Completeness.COMPLETE, "switch.kettle"),
        ("Turn on the desk plug", Completeness.EXTENSIBLE, "switch.desk_plug"),
        ("打开饮水机", Completeness.COMPLETE, "switch.water"),
        ("Turn on the", Completeness.UNKNOWN, None),
        ("Why is the sky blue?", Completeness.UNKNOWN, None),
    ],
)
async def test_judging_does_nothing_and_the_turn_then_acts(start_hub, text, expected, switches):
    hub = await start_hub()
    plugs = [Plug("Kettle"), Plug("Desk plug"), Plug("Desk plug two")]
    plugs.append(Plug("饮水机", suggested_id="water"))
    for plug in plugs:
        hub.scope.add_entity(plug)
    assert await hub.scope.require(Dialog).completeness(Request(text, hub.caller())) is expected
    assert not any(plug.is_on for plug in plugs)
    await hub.call("conversation.process", {"text": text})
    assert next((plug.entity_id for plug in plugs if plug.is_on), None) == switches
