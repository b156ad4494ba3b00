"""`why` over the websocket and REST. An answer can hold what was said, so it is the owner's."""

from collections.abc import Iterator
from typing import Any

import voluptuous as vol
from aiohttp import web

from tonttu.automation.telling import tell
from tonttu.automation.why import why
from tonttu.integration import Caller, Fields, Scope, values
from tonttu.ports.web import Command, Route


def why_api(scope: Scope) -> Iterator[Command | Route]:
    def answer(entity_id: str) -> dict[str, Any]:
        found = why(scope, entity_id)
        return found | {"text": tell(found, scope.home)}

    async def over_http(request: web.Request, _: Caller) -> dict[str, Any]:
        return answer(request.match_info["entity_id"].lower())

    fields = Fields({vol.Required("entity_id"): values.entity_id})
    yield Command("automation/why", lambda message: answer(**message.data), fields)
    yield Route("GET", "/api/why/{entity_id}", over_http)
