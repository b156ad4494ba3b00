"""What the websocket and REST both do on a client's behalf."""

from collections.abc import Mapping
from typing import Any

from tonttu.kernel.caller import Caller
from tonttu.kernel.scope import Scope
from tonttu.kernel.spans import Span


def all_states(scope: Scope) -> bytes:
    return b"[%b]" % b",".join(state.json for state in scope.states)


async def call_action(
    scope: Scope, name: str, data: Mapping[str, Any], caller: Caller, respond: bool
) -> tuple[Span, Any]:
    with scope.spans.open("request", name, caller) as span:
        return span, await scope.actions.call(name.lower(), data, caller, respond)


def fire_event(
    scope: Scope, event_type: str, data: Mapping[str, Any] | None, caller: Caller
) -> Span:
    with scope.spans.open("event", event_type, caller, data=data) as span:
        scope.events.fire(event_type, data)
    return span
