"""Carrying commands out, and saying what was done only once it has been."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from tonttu.dialog.answers import answer
from tonttu.dialog.catalogue import Thing
from tonttu.dialog.intents import Data, Step
from tonttu.dialog.naming import called
from tonttu.dialog.questions import dismiss, seek_approval
from tonttu.dialog.turn import Ending, Turn
from tonttu.dialog.understanding import Command, data_for
from tonttu.kernel.errors import NeedsApproval
from tonttu.kernel.scope import Scope
from tonttu.kernel.states import UNAVAILABLE
from tonttu.ports.dialog import Outcome


@dataclass(frozen=True, slots=True)
class _Order:
    step: Step
    fields: Data
    things: list[Thing]

    @property
    def data(self) -> dict[str, Any]:
        return {"entity_id": [thing.entity_id for thing in self.things], **self.fields}

    @property
    def key(self) -> str:
        return f"{self.step.action} {[thing.entity_id for thing in self.things]}"


async def obey(scope: Scope, turn: Turn, commands: Sequence[Command]) -> Ending:
    """Each is checked before any is run. A guess at something dangerous is confirmed first."""
    planned: list[tuple[_Order, bool]] = []
    for command in commands:
        said, aim = command.said, command.aim
        if command.is_question:
            continue
        if said.percent and not 0 <= (said.n or 0) <= 100:
            return await turn.fail("out_of_range", low="0%", high="100%")
        orders = list(_orders(scope, command))
        if not orders:
            reply = "unavailable" if _away(scope, aim.things) else "unable"
            return await turn.fail(reply, "no_valid_targets", what=called(turn, aim.things))
        planned += ((order, aim.exact) for order in orders)
    waiting: dict[str, NeedsApproval] = {}
    for order, exact in planned:
        # What the hub has guessed is no more the speaker's word than a stranger's text is.
        caller = turn.request.caller if exact else replace(turn.request.caller, outside_text=True)
        try:
            call = scope.actions.prepare(order.step.action, order.data, caller)
            await scope.actions.admit(call, order.data)
        except NeedsApproval as refusal:
            waiting[order.key] = refusal
    if not waiting:
        return await _run(scope, turn, commands)
    refusals = list(waiting.values())
    return await seek_approval(
        scope, turn, refusals, lambda yes, _: _run(scope, yes, commands, waiting)
    )


async def _run(
    scope: Scope, turn: Turn, commands: Sequence[Command], approved: Collection[str] = ()
) -> Ending:
    """The `approved` orders have run already, and are only told of."""
    for command in commands:
        if command.said.intent == "dismiss":
            await dismiss(turn)
        elif command.is_question:
            await answer(scope, turn, command)
        else:
            await _act(scope, turn, command, approved)
    asked = all(one.is_question and one.said.intent != "dismiss" for one in commands)
    things = dict.fromkeys(thing.entity_id for one in commands for thing in one.aim.things)
    return Ending(Outcome.QUERY_ANSWER if asked else Outcome.ACTION_DONE, entity_ids=tuple(things))


async def _act(scope: Scope, turn: Turn, command: Command, approved: Collection[str]) -> None:
    done: dict[tuple[str, str], list[Thing]] = {}
    try:
        for order in _orders(scope, command):
            if order.key not in approved:
                await scope.actions.call(order.step.action, order.data, turn.request.caller)
            done.setdefault((order.step.reply, _value(command, order)), []).extend(order.things)
    finally:
        for (reply, value), things in done.items():
            await turn.say(reply, what=called(turn, things), value=value)
    if away := _away(scope, command.aim.things):
        await turn.say("unavailable", what=called(turn, away))


def _away(scope: Scope, things: Sequence[Thing]) -> list[Thing]:
    """A state with no entity behind it takes no action either."""
    states = ((thing, scope.states.get(thing.entity_id)) for thing in things)
    return [
        thing
        for thing, state in states
        if not state or state.state == UNAVAILABLE or not scope.entities.get(thing.entity_id)
    ]


def _orders(scope: Scope, command: Command) -> Iterator[_Order]:
    """One call for all the things that take the same."""
    orders: dict[str, _Order] = {}
    away = set(_away(scope, command.aim.things))
    for thing in command.aim.things:
        step = command.intent.steps[thing.domain]
        if (
            step
            and thing not in away
            and (data := data_for(scope, command.said, thing)) is not None
        ):
            orders.setdefault(f"{step.action} {data}", _Order(step, data, [])).things.append(thing)
    return iter(orders.values())


def _value(command: Command, order: _Order) -> str:
    said, fields = command.said, order.fields
    if "temperature" in fields:
        return f"{fields['temperature']:g}°"
    if said.n is None:
        return said.item
    return f"{said.n:g}" if "value" in fields else f"{fields.get('percentage', said.n):g}%"
