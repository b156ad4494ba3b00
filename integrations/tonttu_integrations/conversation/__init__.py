"""The router, and the ways to reach it by text."""

from tonttu.dialog.router import Router
from tonttu.integration import Scope
from tonttu.ports.dialog import Dialog

from .attachments import offer_attachments
from .completions import offer_completions
from .exposure import offer_exposure
from .process import offer_process
from .stream import offer_stream


async def setup(scope: Scope, _: object) -> None:
    router = Router(scope)
    scope.provide(Dialog, router)
    offer_process(scope, router)
    offer_stream(scope, router)
    offer_completions(scope, router)
    offer_exposure(scope)
    offer_attachments(scope)
