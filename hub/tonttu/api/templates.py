"""Renders a client's template: once over REST, or whenever it changes over the websocket."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Iterator
from typing import Any

import voluptuous as vol
from aiohttp import web

from tonttu.automation.templates import Template, TemplateError, Tracker
from tonttu.config import values
from tonttu.kernel.caller import Caller, Role
from tonttu.kernel.errors import InvalidCall
from tonttu.kernel.explain import Fields
from tonttu.kernel.scope import Scope
from tonttu.ports.web import Command, Message, Route, json_body

MAX_WARNINGS = 20
"""For one subscription. A loop can warn a million times."""

_SUBSCRIBE = Fields(
    {
        vol.Required("template"): str,
        "variables": vol.Any(dict, None),
        "strict": bool,
        "report_errors": bool,
        # Home Assistant's clients send these. Every template has the same time limit here.
        "timeout": values.number(),
        "entity_ids": values.entity_ids,
    }
)


class TemplateApi:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._one_at_a_time = asyncio.Lock()

    def offers(self) -> Iterator[Route | Command]:
        yield Route("POST", "/api/template", self._render, Role.ADULT)
        yield Command("render_template", self._subscribe, _SUBSCRIBE, Role.ADULT)

    @contextlib.asynccontextmanager
    async def _turn(self) -> AsyncIterator[None]:
        """The next waits as long as this one took, so a flood gets half the processor at most."""
        await self._one_at_a_time.acquire()
        began = time.thread_time()
        try:
            yield
        finally:
            rest = time.thread_time() - began
            asyncio.get_running_loop().call_later(rest, self._one_at_a_time.release)

    async def _render(self, request: web.Request, _: Caller) -> web.Response:
        body = await json_body(request)
        source, variables = body.get("template"), body.get("variables")
        if not isinstance(source, str) or not isinstance(variables, dict | None):
            raise InvalidCall("Give a 'template' as text, and any 'variables' as an object.")
        async with self._turn():
            text = Template(source).text(self._scope, variables)
        return web.Response(
            body=text.encode(errors="replace"), content_type="text/plain", charset="utf-8"
        )

    async def _subscribe(self, message: Message) -> None:
        data = message.data
        warned: set[str] = set()

        def report(level: str, error: str) -> None:
            if data.get("report_errors"):
                message.send({"error": error, "level": level})

        def warn(text: str) -> None:
            if data.get("strict"):
                raise TemplateError(text)
            if text not in warned and len(warned) < MAX_WARNINGS:
                warned.add(text)
                report("WARNING", text)

        def send(result: Any, _: object) -> None:
            if isinstance(result, TemplateError):
                return report("ERROR", str(result))
            reads = tracker.reads
            domains = reads.domains | reads.counted
            listeners = {
                "all": "*" in domains,
                "entities": sorted(reads.entities),
                "domains": sorted(domains - {"*"}),
                "time": reads.time,
            }
            return message.send({"result": result, "listeners": listeners})

        async with self._turn():
            template = Template(data["template"])
            tracker = Tracker(message.subscribe(), template, data.get("variables"), send, warn)
            tracker.refresh()
