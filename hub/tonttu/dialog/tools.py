"""Actions as a model's tools, for our own agent and for one that comes in from outside."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from tonttu.config.describe import json_schema
from tonttu.config.values import as_list
from tonttu.dialog.catalogue import Catalogue, Thing
from tonttu.kernel.actions import ANY_DOMAIN, Action, Call, Response, Risk
from tonttu.kernel.caller import Caller
from tonttu.kernel.errors import InvalidCall
from tonttu.kernel.scope import Scope
from tonttu.kernel.targets import TARGET_KEYS
from tonttu.ports.chat import Tool

MAX_NAME_LENGTH = 64

QUERY = {"type": "object", "properties": {"query": {"type": "string"}}, "required": ["query"]}
SEARCH_HOME = Tool("search_home", "Find devices and their states by name, room or kind.", QUERY)


def tool_name(action_name: str) -> str:
    return action_name.replace(".", "__")[:MAX_NAME_LENGTH]


def as_tool(action: Action) -> Tool:
    schema = json_schema(action.schema)
    properties, required = dict(schema.get("properties", {})), list(schema.get("required", ()))
    if action.targets:
        properties = {"entity_id": {"type": "array", "items": {"type": "string"}}, **properties}
        required.insert(0, "entity_id")
    parameters = {"type": "object", "properties": properties, "required": required}
    return Tool(tool_name(action.name), action.description, parameters)


def is_hidden(scope: Scope, catalogue: Catalogue, action: Action) -> bool:
    """A script is also an entity of the same name, and is hidden with it."""
    return action.in_person or (action.name in scope.states and action.name not in catalogue)


@dataclass(frozen=True, slots=True)
class Aimed:
    """A model's call, validated, and narrowed to the exposed entities. Nothing is done yet."""

    call: Call
    data: dict[str, Any]
    """What to pass to `actions.call`."""
    entity_ids: tuple[str, ...] = ()
    skipped: tuple[str, ...] = ()
    """Those that were named, and that it does not reach."""

    def report(self, result: Any) -> dict[str, Any]:
        """What to tell the model afterwards."""
        done = list(self.entity_ids) or True
        report = {"done": done, "result": result, "unavailable": list(self.skipped)}
        return {key: value for key, value in report.items() if value}


def aim(
    scope: Scope, catalogue: Catalogue, action: Action, arguments: Mapping[str, Any], caller: Caller
) -> Aimed:
    data = {key: value for key, value in arguments.items() if value is not None}
    if action.targets and "entity_id" in data:
        data["entity_id"] = [_id_of(catalogue, one, action) for one in as_list(data["entity_id"])]
    if action.defers and "action" in data:
        data |= _deferred(scope, catalogue, data, caller)
    responds = action.response is not Response.NONE
    call = scope.actions.prepare(action.name, data, caller, responds)
    if not action.targets:
        return Aimed(call, data)
    if unknown := [one for one in call.target.named if one not in catalogue]:
        raise InvalidCall(f"There is no {unknown[0]}. Use search_home to find the id.")
    reached = [one.entity_id for one in call.entities if one.entity_id in catalogue]
    if action.targets == ANY_DOMAIN and action.risk is Risk.READ:  # an unavailable one has a past
        reached = [one for one in call.target.entity_ids if one in catalogue]
    if not reached:
        raise InvalidCall("Nothing was done: the target is unavailable, or of another kind.")
    skipped = tuple(one for one in call.target.named if one not in reached)
    data = {key: data[key] for key in data if key not in TARGET_KEYS} | {"entity_id": reached}
    narrowed = scope.actions.prepare(action.name, data, caller, responds)
    return Aimed(narrowed, data, tuple(reached), skipped)


def _deferred(
    scope: Scope, catalogue: Catalogue, data: Mapping[str, Any], caller: Caller
) -> dict[str, Any]:
    """A call for later reaches no more than one made now."""
    name, arguments = str(data["action"]), data.get("data", {})
    action = scope.actions.get(name) or scope.actions.get(name.replace("__", ".", 1))
    if action is None or is_hidden(scope, catalogue, action):
        raise InvalidCall(f"There is no action {name[:80]}.")
    if action.defers or not isinstance(arguments, Mapping):
        return {}  # for the deferring action to refuse
    return {"action": action.name, "data": aim(scope, catalogue, action, arguments, caller).data}


def _id_of(catalogue: Catalogue, given: Any, action: Action) -> Any:
    """Small models give a name, or leave out the domain. Only a whole, unique one will do."""
    if not isinstance(given, str) or given in catalogue:
        return given
    fitting = [
        thing.entity_id
        for thing in catalogue
        if action.targets in (thing.domain, ANY_DOMAIN)
        and given.casefold() in map(str.casefold, (*thing.names, _object_id(thing)))
    ]
    return fitting[0] if len(fitting) == 1 else given


def _object_id(thing: Thing) -> str:
    return thing.entity_id.partition(".")[2]
