"""What a light, a switch or a sensor is: its entity class and its standard actions.

Each public module is named for its domain, and lists its actions in `ACTIONS`.
"""

import importlib
import pkgutil
from collections.abc import Iterator

from tonttu.kernel.actions import Action


def standard_actions() -> Iterator[Action]:
    for module in pkgutil.iter_modules(__path__):
        if not module.name.startswith("_"):
            yield from importlib.import_module(f"{__name__}.{module.name}").ACTIONS
