"""From a refused call to the request that an adult reads, and to its stored form."""

import secrets
from collections.abc import Mapping
from dataclasses import fields
from typing import Any

import orjson

from tonttu.integration import Call, Caller, InvalidCall, Role, Scope
from tonttu.kernel.codec import encode
from tonttu.kernel.spans import current_span
from tonttu.ports.approval import Approval

MAX_BYTES = 32_000


def pinned(call: Call, data: Mapping[str, Any]) -> dict[str, Any]:
    """As JSON, with the entities meant now: an area may hold others by the time it runs."""
    if call.action.targets:
        data = {**call.given, "entity_id": [one.entity_id for one in call.entities]}
    try:
        text = encode(data)
    except orjson.JSONEncodeError as error:
        raise InvalidCall(f"It needs approval, but cannot be stored: {error}.") from None
    if len(text) > MAX_BYTES:
        raise InvalidCall(f"It needs approval, and over {MAX_BYTES} bytes are too much to read.")
    stored: dict[str, Any] = orjson.loads(text)
    return stored


def without_secrets(scope: Scope, data: Mapping[str, Any]) -> dict[str, Any]:
    """An alarm's `code` is a secret. A program's is the very thing to be read."""
    shown: dict[str, Any] = scope.spans.redact(data)
    if isinstance(code := data.get("code"), str) and not code.isalnum():
        shown["code"] = scope.spans.redact(code)
    return shown


async def draw_up(scope: Scope, call: Call, data: dict[str, Any], seconds: float) -> Approval:
    """Only the stored data will run, so that is what is validated and shown."""
    action = call.action
    call = scope.actions.prepare(action.name, data, call.caller)
    preview = scope.spans.redact(await action.preview(call)) if action.preview else None
    shown = {} if preview else without_secrets(scope, data)
    states = filter(None, (scope.states.get(one.entity_id) for one in call.entities))
    if names := tuple(state.name for state in states):
        shown.pop("entity_id", None)
    spans = scope.spans.lineage(current_span.get())
    cause = next((one for one in spans if one.kind in ("automation", "script", "turn")), None)
    return Approval(
        secrets.token_hex(8),
        action.name,
        data,
        call.caller,
        max(action.role, Role.ADULT),
        scope.clock.now() + seconds,
        names,
        shown,
        preview,
        cause.name if cause and cause.kind != "turn" else None,
    )


def stored(request: Approval) -> dict[str, Any]:
    document = {field.name: getattr(request, field.name) for field in fields(request)}
    return document | {"role": str(request.role)}


def restored(document: dict[str, Any]) -> Approval:
    document["caller"] = Caller.from_dict(document["caller"])
    document["role"] = Role[document["role"].upper()]
    document["entities"] = tuple(document["entities"])
    return Approval(**document)
