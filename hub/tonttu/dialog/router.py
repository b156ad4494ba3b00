"""The `Dialog` port: a pending question, then sentence triggers, local intents and the model."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable
from dataclasses import asdict, replace
from typing import TYPE_CHECKING

from tonttu.dialog.catalogue import Catalogues
from tonttu.dialog.conversations import Conversations
from tonttu.dialog.language import language_for, tag_of
from tonttu.dialog.personas import persona_for
from tonttu.dialog.questions import about_approvals, screened, seek_approval
from tonttu.dialog.turn import Agent, Ending, Turn
from tonttu.kernel.errors import NeedsApproval, TonttuError
from tonttu.kernel.scope import Scope
from tonttu.kernel.spans import current_span
from tonttu.ports.chat import Message, ModelError
from tonttu.ports.dialog import Completeness, Done, Outcome, Part, Request, Text
from tonttu.ports.prompt import AfterTurn

if TYPE_CHECKING:
    from tonttu.dialog.local import Local

MAX_CHARACTERS = 16_000
MAX_NESTED = 4
"""A turn can set off a rule that starts a turn."""
MAX_UNREAD = 256
"""Parts that a slow reader has not taken. Past this the turn waits for it."""


def _load(scope: Scope, code: str) -> Local:
    from tonttu.dialog.local import Local

    return Local(scope, code)


async def _discard(_: Part) -> None:
    """For a turn that nobody reads."""


async def _after(hook: AfterTurn, turn: Turn, done: Done) -> None:
    await hook.run(turn.occasion, done)


class Router:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._conversations = Conversations(scope.clock)
        self._catalogues = Catalogues(scope)
        self._loading: dict[str, asyncio.Task[Local]] = {}
        scope.when_running(self._prepare_for_speech)

    async def turn(self, request: Request) -> AsyncGenerator[Part, None]:
        # A task does the work, because a span cannot stay open across a generator's `yield`.
        parts: asyncio.Queue[Part | None] = asyncio.Queue(MAX_UNREAD)
        request = await screened(self._scope, request)
        turn = self._begin(request, parts.put)
        work = self._scope.start(self._run(turn))
        work.add_done_callback(lambda _: None if parts.full() else parts.put_nowait(None))
        try:
            while not (work.done() and parts.empty()) and (part := await parts.get()):
                yield part
        finally:
            work.cancel()
        if work.cancelled() or work.exception():
            said, turn.send = turn.text, _discard
            ending = await turn.fail("interrupted", "unknown")
            yield Text(turn.text.removeprefix(said))
        else:
            ending = work.result()
        tag = tag_of(request.text, request.language or self._scope.home.language)
        done = Done(turn.text, turn.conversation.id, tag, **asdict(ending))
        for hook in self._scope.find_all(AfterTurn):
            self._scope.start(_after(hook, turn, done))
        yield done

    async def completeness(self, request: Request) -> Completeness:
        turn = self._begin(request, _discard)
        if (question := turn.conversation.question) and question(turn):
            return Completeness.EXTENSIBLE  # "yes" may go on "... but not now"
        return (await asyncio.shield(self._local(turn.language.code))).completeness(turn)

    def names(self, area_id: str | None = None) -> list[str]:
        self._local()  # someone is about to speak
        return self._catalogues.current().names(area_id)

    def _prepare_for_speech(self) -> None:
        if self._scope.states.in_domain("assist_satellite"):
            self._local()

    def _local(self, code: str | None = None) -> asyncio.Task[Local]:
        """A grammar costs time and some megabytes, so it waits until it is needed."""
        code = code or language_for(self._scope.home.language).code
        if code not in self._loading:
            self._loading[code] = self._scope.spawn(asyncio.to_thread(_load, self._scope, code))
        return self._loading[code]

    def _begin(self, request: Request, send: Callable[[Part], Awaitable[None]]) -> Turn:
        conversation = self._conversations.find(request)
        caller = request.caller
        if conversation.outside_text:
            caller = replace(caller, outside_text=True)
        tag = tag_of(request.text, request.language or self._scope.home.language)
        catalogue = self._catalogues.seen_by(caller)
        area_id = self._room(request)
        language, persona = language_for(tag), persona_for(self._scope, request, area_id)
        return Turn(request, caller, conversation, language, catalogue, area_id, persona, send)

    def _room(self, request: Request) -> str | None:
        registry = self._scope.registry
        area = registry.area_of(request.satellite_id or "")
        device = registry.devices.get(request.device_id)
        return request.area_id or (area.id if area else device.area_id if device else None)

    async def _run(self, turn: Turn) -> Ending:
        request, spans = turn.request, self._scope.spans
        if len(request.text) > MAX_CHARACTERS:
            return await turn.fail("too_long", limit=MAX_CHARACTERS)
        if not request.text.strip():
            return await turn.fail("not_understood", "no_intent_match")
        if sum(span.kind == "turn" for span in spans.lineage(current_span.get())) >= MAX_NESTED:
            return await turn.fail("nested")
        with spans.open("turn", request.text[:100], turn.caller, text=request.text) as span:
            ending, span.data["speaker"] = Ending(), request.caller
            span.data["setting"] = turn.setting
            try:
                ending = await self._answer(turn)
            finally:
                span.data["answer"] = turn.text
                turn.conversation.outside_text |= span.outside_text
                self._remember(turn, ending)
            if ending.outcome is Outcome.ERROR:
                span.error = turn.text
            return ending

    async def _answer(self, turn: Turn) -> Ending:
        try:
            return await self._route(turn)
        except NeedsApproval as refusal:
            return await seek_approval(self._scope, turn, [refusal])
        except TonttuError as error:
            reply = "model_failed" if isinstance(error, ModelError) else "failed"
            return await turn.fail(reply, cause=self._scope.spans.redact(str(error)))

    async def _route(self, turn: Turn) -> Ending:
        question, turn.conversation.question = turn.conversation.question, None
        if question and (proceed := question(turn)):
            return await proceed()
        if ending := await about_approvals(self._scope, turn):
            return ending
        if not (turn.request.model_only or turn.request.attachments):
            local = await asyncio.shield(self._local(turn.language.code))
            if ending := await local.answer(turn):
                return ending
        if (agent := self._scope.find(Agent)) and agent.ready:
            return await agent.answer(turn)
        return await turn.fail("no_model", "no_intent_match")

    def _remember(self, turn: Turn, ending: Ending) -> None:
        """Local turns too, so that the model can follow what came before."""
        conversation, steps = turn.conversation, turn.steps
        if not steps or steps[-1].role != "assistant":
            steps = [*steps, Message("assistant", turn.text or "...")]
        conversation.exchanges.append((Message("user", turn.request.text), *steps))
        conversation.subjects = ending.entity_ids
        conversation.outside_text |= turn.caller.outside_text
        self._conversations.keep(turn.request, conversation)
