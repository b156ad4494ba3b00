"""The connection check: one small request for each thing that a model is there for."""

import asyncio
import base64
from functools import partial
from typing import Any

from tonttu.integration import Action, Call, Caller, Response, Risk, Role, Scope
from tonttu.ports.chat import Image, Message, Model, ModelError, Purpose, Tool
from tonttu.ports.control import Control

from .ledger import Ledger

CHECK_SECONDS = 300.0

_BELL = Tool("ring_bell", "Rings the bell.", {"type": "object", "properties": {}})
_RED_SQUARE = Image(
    base64.b64decode(
        "iVBORw0KGgoAAAANSUhEUgAAAEAAAABAAQMAAACQp+OdAAAAA1BMVEX/AAAZ4gk3"
        "AAAAD0lEQVR42mNgGAWjgHwAAAJAAAHgTR1EAAAAAElFTkSuQmCC"
    ),
    "image/png",
)


async def _discard(_: object) -> None:
    """Only the whole reply matters here."""


async def _probe(model: Model, caller: Caller, ledger: Ledger, purpose: Purpose) -> None:
    meter = partial(ledger.add, caller, purpose, model.info.id)
    if purpose is Purpose.EMBEDDING:
        await model.embed(["Hello"], meter)
    elif purpose is Purpose.CHAT:
        asked = Message("user", "Ring the bell, with your tool.")
        if not (await model.complete([asked], [_BELL], _discard, meter)).tool_calls:
            cure = "Try the other kind of tool_calls (native or text), or a larger model."
            raise ModelError("It answers, but did not call a tool when asked to.", cure)
    else:
        images = (_RED_SQUARE,) if purpose is Purpose.VISION else ()
        await model.complete([Message("user", "Say OK.", images=images)], (), _discard, meter)


def _running(scope: Scope, key: str) -> Model:
    if model := next((one for one in scope.find_all(Model) if one.info.id == key), None):
        return model
    notice = scope.notices.get(f"llm.{key}")
    raise ModelError(notice.message, notice.cure) if notice else ModelError("It is starting.")


def check_action(scope: Scope, ledger: Ledger) -> Action:
    async def check_one(key: str, caller: Caller) -> dict[str, Any]:
        began, problem = scope.clock.monotonic(), None
        try:
            model = _running(scope, key)
            async with scope.clock.timeout(CHECK_SECONDS):
                for purpose in model.info.purposes or [Purpose.CHAT]:
                    await _probe(model, caller, ledger, purpose)
        except ModelError as error:
            problem = str(error)
        except TimeoutError:
            problem = f"It had not finished its answer after {CHECK_SECONDS:g} s."
        seconds = round(scope.clock.monotonic() - began, 2)
        return {"ok": problem is None, "seconds": seconds, "problem": problem}

    async def check(call: Call) -> dict[str, Any]:
        keys = scope.require(Control).keys("llm")
        results = await asyncio.gather(*(check_one(key, call.caller) for key in keys))
        return {"models": dict(zip(keys, results, strict=True))}

    return Action(
        "models.check",
        check,
        risk=Risk.WRITE,  # it costs a few tokens
        description="Tries each language model, and names the cause if one does not work.",
        response=Response.ONLY,
        role=Role.OWNER,
        deadline=None,
    )
