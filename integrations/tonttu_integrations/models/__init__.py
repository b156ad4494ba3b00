"""The model pool. It is always loaded, so that whoever asks it learns how to add a model."""

from tonttu.integration import Fields, Scope
from tonttu.ports.chat import Models

from .pool import Pool

__all__ = ["SCHEMA", "setup"]

SCHEMA = Fields({})


async def setup(scope: Scope, _: object) -> None:
    scope.provide(Models, Pool(scope))
