"""What waits, for adults, and the audit log, for the owner."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import voluptuous as vol

from tonttu.dialog.language import language_for
from tonttu.dialog.questions import wish
from tonttu.integration import Caller, Fields, InvalidCall, Role, Scope, values
from tonttu.kernel.codec import utc
from tonttu.kernel.explain import explain_all
from tonttu.ports.approval import Approvals
from tonttu.ports.web import Command, Message, Route

from .audit import Audit
from .desk import REQUESTED, RESOLVED
from .requests import without_secrets

if TYPE_CHECKING:
    from aiohttp import web

_PAGE = Fields(
    {
        vol.Optional("limit", default=100): values.integer(1, 1000),
        "before": values.integer(0, 2**62),
    }
)


def _waiting(scope: Scope, caller: Caller) -> dict[str, Any]:
    language = language_for(scope.home.language)
    listed = [
        {
            "id": one.id,
            "action": one.action,
            "data": without_secrets(scope, one.data),
            "person": one.caller.origin.person,
            "expires": utc(one.expires),
            "text": wish(scope, language, one),
        }
        for one in scope.find(Approvals) or ()
        if caller.role >= one.role
    ]
    return {"approvals": listed}


def approval_api(scope: Scope, audit: Audit) -> Iterator[Command | Route]:
    def subscribe(message: Message) -> None:
        def send(_: object = None) -> None:
            message.send(_waiting(scope, message.caller))

        message.subscribe().listen(REQUESTED, send)
        message.subscribe().listen(RESOLVED, send)
        send()

    async def list_over_http(_: web.Request, caller: Caller) -> Any:
        return _waiting(scope, caller)

    async def log_over_http(request: web.Request, _: Caller) -> Any:
        try:
            return await audit.read(**_PAGE(dict(request.query)))
        except vol.Invalid as error:
            raise InvalidCall(explain_all(error)) from None

    yield Command("approval/subscribe", subscribe, role=Role.ADULT)
    yield Route("GET", "/api/approval", list_over_http, Role.ADULT)
    yield Command("audit/list", lambda message: audit.read(**message.data), _PAGE)
    yield Route("GET", "/api/audit", log_over_http)
