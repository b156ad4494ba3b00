import asyncio
import contextlib
from dataclasses import replace

import pytest

from support.things import Plug
from tonttu.integration import Action, ActionError, Caller, DeviceInfo, InvalidCall, Risk, Role
from tonttu.kernel.actions import DEADLINE_SECONDS
from tonttu.kernel.errors import Denied, NeedsApproval, UnknownAction

OWNER, ADULT, CHILD, GUEST = (Caller(role, "test") for role in reversed(Role))
AREAS = "areas: {study: {floor: Upstairs, labels: [quiet]}, hall: }"


@pytest.fixture
async def hub(start_hub, clock):
    return await start_hub(AREAS, clock=clock)


@pytest.mark.parametrize(
    ("caller", "risk", "refusal"),
    [
        (GUEST, Risk.READ, Denied),
        (CHILD, Risk.WRITE, None),
        (CHILD, Risk.DANGEROUS, NeedsApproval),
        (ADULT, Risk.DANGEROUS, None),
        (replace(OWNER, outside_text=True), Risk.DANGEROUS, NeedsApproval),
        (OWNER.set_off_by(ADULT), Risk.DANGEROUS, None),
        (OWNER.set_off_by(GUEST), Risk.WRITE, None),
        (OWNER.set_off_by(CHILD), Risk.DANGEROUS, NeedsApproval),
        (OWNER.set_off_by(OWNER.set_off_by(CHILD)), Risk.DANGEROUS, NeedsApproval),
        (OWNER.set_off_by(CHILD).set_off_by(OWNER), Risk.DANGEROUS, NeedsApproval),
    ],
)
async def test_who_may_do_what(hub, caller, risk, refusal):
    calls = hub.record_calls("test.act", risk)
    caller = Caller.from_dict(caller.as_dict())
    if refusal:
        with pytest.raises(refusal):
            await hub.call("test.act", by=caller)
    else:
        await hub.call("test.act", by=caller)
    assert len(calls) == (refusal is None)


MODEL = OWNER.through_model()


@pytest.mark.parametrize(
    ("caller", "runs"),
    [
        (OWNER, True),
        (MODEL, False),
        (OWNER.set_off_by(OWNER.set_off_by(MODEL)), False),
        (OWNER.set_off_by(MODEL).set_off_by(OWNER), False),
        (MODEL.approved_by(OWNER), True),
        (MODEL.approved_by(OWNER).through_model(), False),
        (MODEL.approved_by(OWNER).set_off_by(CHILD), False),
    ],
)
async def test_an_action_can_want_every_use_by_a_model_confirmed(hub, caller, runs):
    calls = []
    hub.scope.add_action(Action("test.act", calls.append, confirm=True))
    with contextlib.nullcontext() if runs else pytest.raises(NeedsApproval):
        await hub.call("test.act", by=Caller.from_dict(caller.as_dict()))
    assert len(calls) == runs


async def test_an_undeclared_risk_is_dangerous(hub):
    hub.scope.add_action(Action("test.act", print))
    with pytest.raises(NeedsApproval):
        await hub.call("test.act", by=CHILD)


async def test_a_generic_action_is_judged_by_what_it_reaches(hub):
    hub.scope.add_entity(Plug("Lamp"))
    hub.scope.add_entity(Plug("Child lock", category="config"))
    both = {"entity_id": ["switch.lamp", "switch.child_lock"]}
    with pytest.raises(NeedsApproval):
        await hub.call("homeassistant.turn_on", both, by=CHILD)
    assert hub.state("switch.child_lock") == "off"
    await hub.call("homeassistant.turn_on", {"entity_id": "switch.lamp"}, by=CHILD)
    assert hub.state("switch.lamp") == "on"


@pytest.mark.parametrize(
    ("target", "reached"),
    [
        ({"entity_id": "Switch.Desk, switch.porch"}, "desk porch"),
        ({"area_id": "study"}, "desk fan"),
        ({"floor_id": "upstairs"}, "desk fan"),
        ({"label_id": "quiet", "exclude": {"entity_id": "switch.fan"}}, "desk"),
        ({"area_id": ["hall", "nowhere"]}, "porch"),
        ({"entity_id": "none"}, ""),
    ],
)
async def test_targets(hub, target, reached):
    device = DeviceInfo((("test", "1"),), suggested_area="study")
    plugs = {
        "desk": Plug("Desk", area="study"),
        "fan": Plug("Fan", device=device),
        "setting": Plug("Setting", device=device, category="config"),
        "porch": Plug("Porch", device=device, area="hall"),
    }
    for name, plug in plugs.items():
        plug.suggested_id = name
        hub.scope.add_entity(plug)
    await hub.call("switch.turn_on", target)
    assert [name for name, plug in plugs.items() if plug.is_on] == reached.split()


async def test_a_wrong_call_names_its_cause(hub):
    with pytest.raises(UnknownAction, match=r"Did you mean 'switch\.turn_on'"):
        await hub.call("switch.trun_on")
    with pytest.raises(InvalidCall, match="needs a target"):
        await hub.call("switch.turn_on")
    with pytest.raises(InvalidCall, match="not an entity id"):
        await hub.call("switch.turn_on", {"entity_id": "the lamp"})


async def test_an_action_that_hangs_meets_its_deadline(hub):
    hub.scope.add_action(Action("test.hang", lambda _: asyncio.Event().wait()))
    call = asyncio.create_task(hub.call("test.hang"))
    await hub.clock.advance(DEADLINE_SECONDS - 1)
    assert not call.done()
    await hub.clock.advance(1)
    with pytest.raises(ActionError, match="timed out after 30 s"):
        await call


async def test_a_change_is_traced_to_its_call_without_secrets(hub):
    hub.scope.add_entity(Plug("Desk"))
    hub.kernel.spans.keep_secret("hunter22")

    async def relay(call):
        await hub.kernel.actions.call("switch.turn_on", {"entity_id": "switch.desk"}, call.caller)

    hub.scope.add_action(Action("test.relay", relay, dict, Risk.WRITE))
    await hub.call("test.relay", {"code": "1234", "note": "it is hunter22"}, by=CHILD)
    spans = hub.kernel.spans
    chain = [spans.export(span) for span in spans.lineage(hub.get("switch.desk").cause)]
    assert [span["name"] for span in chain] == ["switch.turn_on", "test.relay"]
    assert chain[1]["caller"]["role"] == "child"
    assert chain[1]["data"] == {"data": {"code": "**redacted**", "note": "it is **redacted**"}}
