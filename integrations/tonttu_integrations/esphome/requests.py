"""What a device asks of the home: to fire events, call actions and be told of states.

It does so as a caller with the role in its settings.
"""

import contextlib
from functools import partial
from typing import Any

import aioesphomeapi as api

from tonttu.automation.templates import Template
from tonttu.integration import Caller, Change, InvalidCall, Role, Scope, State, TonttuError
from tonttu.kernel.codec import encode
from tonttu.kernel.errors import Denied
from tonttu.kernel.states import UNKNOWN

from .line import MAX_MESSAGE_BYTES, check_size

MAX_RUNNING = 32
"""Actions at a time. More are refused."""
MAX_WATCHED = 500

_NEEDS_ROLE = "If you trust the device, give it a 'role'."


class Requests:
    """For one connection, with a scope that ends when that does."""

    def __init__(self, scope: Scope, client: api.APIClient, role: Role, device_id: str) -> None:
        self._scope = scope
        self._client = client
        self._caller = Caller(role, "esphome")
        self._device_id = device_id
        self._running = 0
        self._watched: set[tuple[str, str | None]] = set()

    def subscribe(self) -> None:
        self._client.subscribe_service_calls(self._hear)
        self._client.subscribe_home_assistant_states(self._watch, self._tell_once)

    def _hear(self, request: api.HomeassistantServiceCall) -> None:
        try:
            if request.is_event:
                self._fire(request.service, self._data(request))
            elif self._caller.role is Role.GUEST:
                raise Denied("A guest may call no action.", _NEEDS_ROLE)
            elif self._running >= MAX_RUNNING:
                raise InvalidCall(f"{MAX_RUNNING} of its actions are still running.")
            else:
                self._running += 1
                self._scope.start(self._call(request))
        except TonttuError as error:
            self._refuse(request, error)

    def _data(self, request: api.HomeassistantServiceCall) -> dict[str, Any]:
        return request.data | {
            key: Template(source).render(self._scope, request.variables)
            for key, source in request.data_template.items()
        }

    def _fire(self, event_type: str, data: dict[str, Any]) -> None:
        if not event_type.startswith("esphome."):
            raise InvalidCall("The type of a device's event starts with 'esphome.'.")
        if event_type == "esphome.tag_scanned":
            event_type = "tag_scanned"
        with self._scope.spans.open("event", event_type, self._caller):
            self._scope.events.fire(event_type, data | {"device_id": self._device_id})

    async def _call(self, request: api.HomeassistantServiceCall) -> None:
        try:
            result = await self._scope.actions.call(
                request.service, self._data(request), self._caller, request.wants_response
            )
            if request.response_template:
                template = Template(request.response_template)
                result = template.render(self._scope, {"response": result})
            body = encode({"response": result}) if request.wants_response else b""
            check_size(body.decode())
            self._answer(request, response_data=body)
        except TonttuError as error:
            self._refuse(request, error)
        finally:
            self._running -= 1

    def _refuse(self, request: api.HomeassistantServiceCall, error: TonttuError) -> None:
        message = f"The device asked for {request.service[:80]!r}. {error.message}"
        self._scope.notice("request", message, error.cure)
        # Only an action that it may call has a failure that is the device's business.
        reason = "Not allowed." if isinstance(error, Denied) else error.message
        self._answer(request, success=False, error_message=self._scope.spans.redact(reason)[:200])

    def _answer(self, request: api.HomeassistantServiceCall, **answer: Any) -> None:
        if request.call_id and not request.is_event:
            with contextlib.suppress(api.APIConnectionError):
                self._client.send_homeassistant_action_response(request.call_id, **answer)

    def _watch(self, entity_id: str, attribute: str | None) -> None:
        if len(self._watched) >= MAX_WATCHED:
            self._scope.notice("states", f"The device asks for over {MAX_WATCHED} states.")
            return
        self._tell_once(entity_id, attribute)
        if self._caller.role is not Role.GUEST and (entity_id, attribute) not in self._watched:
            self._watched.add((entity_id, attribute))
            self._scope.watch([entity_id], partial(self._tell_change, attribute))

    def _tell_once(self, entity_id: str, attribute: str | None) -> None:
        if self._caller.role is Role.GUEST:
            self._scope.notice("states", "The device asks for the home's states.", _NEEDS_ROLE)
        elif (text := _text(self._scope.states.get(entity_id), attribute)) is not None:
            self._send(entity_id, attribute, text)

    def _tell_change(self, attribute: str | None, change: Change) -> None:
        if (text := _text(change.new, attribute)) != _text(change.old, attribute):
            self._send(change.entity_id, attribute, UNKNOWN if text is None else text)

    def _send(self, entity_id: str, attribute: str | None, text: str) -> None:
        text = text.encode()[:MAX_MESSAGE_BYTES].decode(errors="ignore")
        with contextlib.suppress(api.APIConnectionError):
            self._client.send_home_assistant_state(entity_id, attribute, text)


def _text(state: State | None, attribute: str | None) -> str | None:
    if state is None or not attribute:
        return state.state if state else None
    value = state.attributes.get(attribute)
    if isinstance(value, bool):
        return "on" if value else "off"
    return None if value is None else str(value)
