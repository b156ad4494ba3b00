"""A chat model behind any OpenAI-compatible server."""

from tonttu.integration import Scope
from tonttu.ports.chat import ChatModel

from .model import RemoteModel
from .settings import SCHEMA, Settings

__all__ = ["SCHEMA", "setup"]


async def setup(scope: Scope, settings: Settings) -> None:
    if settings.api_key:
        scope.spans.keep_secret(settings.api_key)
    model = RemoteModel(scope, settings)
    scope.provide(ChatModel, model)
    scope.spawn(model.run())
