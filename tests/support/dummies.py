"""An entity of any domain, with no device behind it. It notes what it is told."""

import importlib
import json
from functools import partial

from tonttu.domains import standard_actions
from tonttu.integration import Entity, Role
from tonttu.kernel.codec import encode


def add_dummy(hub, domain, **fields):
    """Each method that a subclass is meant to supply adds its name and arguments to `told`."""
    names = vars(importlib.import_module(f"tonttu.domains.{domain}")).values()
    kind = next(
        one
        for one in names
        if isinstance(one, type) and issubclass(one, Entity) and vars(one).get("domain") == domain
    )
    dummy = kind()
    dummy.told = []
    for action in standard_actions():
        if not hasattr(dummy, verb := action.name.removeprefix(f"{domain}.")) and "." not in verb:
            setattr(dummy, verb, partial(_note, dummy.told, verb))
    for name, value in fields.items():
        assert hasattr(dummy, name), f"a {domain} has no {name}"
        setattr(dummy, name, value)
    dummy.remove = hub.scope.add_entity(dummy)
    return dummy


def _note(told, verb, /, **data):
    told.append([verb, as_json(data)])


def as_json(value):
    return json.loads(encode(value))


async def ask(hub, dummy, verb, by=Role.OWNER, **data):
    """Call an action of its domain, and return what it was told."""
    dummy.told.clear()
    data = {"entity_id": dummy.entity_id, **data}
    await hub.kernel.actions.call(f"{dummy.domain}.{verb}", data, hub.caller(by))
    return list(dummy.told)
