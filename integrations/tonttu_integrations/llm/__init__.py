"""A language model behind any OpenAI-compatible server, or in a GGUF file."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tonttu.integration import Scope
from tonttu.kernel.home import Home
from tonttu.ports.chat import Model, Purpose

from .model import ServedModel
from .settings import SCHEMA, Settings

if TYPE_CHECKING:
    from tonttu.voice.engine import Engine

__all__ = ["SCHEMA", "engine", "setup"]


def engine(home: Home, settings: Settings) -> Engine | None:
    if not settings.gguf:
        return None
    from tonttu.voice.engine import Engine

    told = {
        "gguf": settings.anchored(home.config_dir).gguf,
        "context_size": settings.context_size,
        "embedding": Purpose.EMBEDDING in settings.purposes,
    }
    return Engine(settings.server, f"{__name__}.worker", told)


async def setup(scope: Scope, settings: Settings) -> None:
    if settings.api_key:
        scope.spans.keep_secret(settings.api_key)
    local = engine(scope.home, settings)
    model = ServedModel(scope, settings, await local.launch(scope) if local else None)
    scope.provide(Model, model)
    scope.spawn(model.run())
