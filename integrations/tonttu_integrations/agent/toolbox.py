"""The action registry as one turn's tools: a few are offered, and the rest can be searched."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from tonttu.config.describe import json_schema
from tonttu.config.values import as_list
from tonttu.dialog.catalogue import Thing
from tonttu.dialog.turn import Turn
from tonttu.dialog.words import stems
from tonttu.integration import Action, ActionError, Call, InvalidCall, Response, Risk, Role, Scope
from tonttu.kernel.actions import ANY_DOMAIN
from tonttu.kernel.names import did_you_mean
from tonttu.kernel.targets import TARGET_KEYS
from tonttu.ports.chat import Tool

from .budget import within
from .facts import describe

MAX_NAME_LENGTH = 64
MAX_FOUND = 15
TOKENS_PER_OFFER = 1100
"""For the tools that come with a request, and again for those of each search."""

_TURNS_THEMSELVES = ("agent.prompt", "conversation.process")
_EVERYDAY = frozenset(("turn", "open", "close", "lock", "unlock", "start", "set"))
_QUERY = {"type": "object", "properties": {"query": {"type": "string"}}, "required": ["query"]}
_SEARCH_HOME = Tool("search_home", "Find devices and their states by name, room or kind.", _QUERY)
_SEARCH_TOOLS = Tool("search_tools", "Get more tools, by English keywords.", _QUERY)


def _tool_name(action_name: str) -> str:
    return action_name.replace(".", "__")[:MAX_NAME_LENGTH]


def _object_id(thing: Thing) -> str:
    return thing.entity_id.partition(".")[2]


def _as_tool(action: Action) -> Tool:
    schema = json_schema(action.schema)
    properties, required = dict(schema.get("properties", {})), list(schema.get("required", ()))
    if action.targets:
        properties = {"entity_id": {"type": "array", "items": {"type": "string"}}, **properties}
        required.insert(0, "entity_id")
    parameters = {"type": "object", "properties": properties, "required": required}
    return Tool(_tool_name(action.name), action.description, parameters)


@dataclass(eq=False)
class Unconfirmed(ActionError):
    """A dangerous call that the speaker may make, but that so far only the model has asked for."""

    action: str
    data: dict[str, Any]
    entity_ids: tuple[str, ...]

    def __post_init__(self) -> None:
        super().__init__(f"{self.action} waits for the speaker's confirmation.")


class Toolbox:
    def __init__(self, scope: Scope, turn: Turn, pinned: tuple[str, ...]) -> None:
        self._scope = scope
        self._turn = turn
        self._pinned = pinned
        self._actions = {_tool_name(one.name): one for one in scope.actions if self._may_use(one)}
        self._searches = turn.caller.role > Role.GUEST
        self.offered = [_SEARCH_HOME, _SEARCH_TOOLS] if self._searches else []
        """Those that never change come first, for the server's prefix cache."""
        pins = (self._actions.get(_tool_name(name)) for name in dict.fromkeys(pinned))
        self.offered += map(_as_tool, filter(None, pins))
        self.touched: dict[str, None] = {}
        self.deeds = 0
        """How many calls have changed something."""

    def offer(self, text: str, things: Iterable[Thing]) -> list[Tool]:
        """Add the tools that best suit these words and things, and return them."""
        words = set(stems(text))
        domains = list(dict.fromkeys(thing.domain for thing in things))
        present = self._turn.catalogue.domains

        def fitness(action: Action) -> float:
            if action.targets not in (None, ANY_DOMAIN, *present):
                return 0
            name = set(stems(action.name))
            if "toggle" in name - words:  # it repeats `turn_on`'s fields, and makes a model guess
                return 0
            named = len(words & name) / len(name)
            told = len({word for word in stems(action.description) if len(word) > 3} & words)
            if action.targets in domains:
                return 2 / (1 + domains.index(action.targets)) + named + bool(name & _EVERYDAY)
            return named * (named > 0.4) + told / 2 * (told > 1)

        known = {tool.name for tool in self.offered}
        scores = {name: fitness(one) for name, one in self._actions.items() if name not in known}
        ranked = sorted(filter(scores.__getitem__, scores), key=lambda name: -scores[name])
        tools = within((_as_tool(self._actions[name]) for name in ranked), TOKENS_PER_OFFER)
        # In a fixed order, so that like requests share a prefix.
        self.offered += sorted(tools, key=lambda tool: tool.name)
        return tools

    async def run(self, name: str, arguments: Mapping[str, Any]) -> Any:
        """Any action that the caller may use can be called, whether or not it was offered."""
        if self._searches and name in (_SEARCH_HOME.name, _SEARCH_TOOLS.name):
            return self._search(name, str(arguments.get("query", ""))[:200])
        action = self._actions.get(_tool_name(name))
        if action is None:
            raise InvalidCall(f"There is no tool {name[:80]}.{did_you_mean(name, self._actions)}")
        data = {key: value for key, value in arguments.items() if value is not None}
        if action.targets and "entity_id" in data:
            data["entity_id"] = [self._id_of(one, action) for one in as_list(data["entity_id"])]
        # Distrusted, so that no script or rule that this call sets off does anything dangerous.
        caller = replace(self._turn.caller, outside_text=True)
        responds = action.response is not Response.NONE
        call = self._scope.actions.prepare(action.name, data, caller, responds)
        entity_ids, skipped = self._aim(call) if action.targets else ([], [])
        if action.targets:
            data = {key: data[key] for key in data if key not in TARGET_KEYS}
            data["entity_id"] = entity_ids
            call = self._scope.actions.prepare(action.name, data, caller, responds)
        if call.risk is Risk.DANGEROUS and self._turn.request.caller.may_endanger:
            raise Unconfirmed(action.name, data, tuple(entity_ids))
        result = await self._scope.actions.call(action.name, data, caller, responds)
        self.touched |= dict.fromkeys(entity_ids)
        self.deeds += call.risk is not Risk.READ
        report = {"done": entity_ids or True, "result": result, "unavailable": skipped}
        return {key: value for key, value in report.items() if value}

    def _may_use(self, action: Action) -> bool:
        if action.name in _TURNS_THEMSELVES or self._turn.caller.role < action.role:
            return False
        # A script is also an entity of the same name, and is hidden with it.
        hidden = action.name in self._scope.states and action.name not in self._turn.catalogue
        return action.name in self._pinned or not hidden

    def _id_of(self, given: Any, action: Action) -> Any:
        """Small models give a name, or leave out the domain. Only a whole, unique one will do."""
        if not isinstance(given, str) or given in self._turn.catalogue:
            return given
        fitting = [
            thing.entity_id
            for thing in self._turn.catalogue
            if action.targets in (thing.domain, ANY_DOMAIN)
            and given.casefold() in map(str.casefold, (*thing.names, _object_id(thing)))
        ]
        return fitting[0] if len(fitting) == 1 else given

    def _aim(self, call: Call) -> tuple[list[str], list[str]]:
        """The exposed entities that a call would reach, and the named ones that it would not."""
        catalogue = self._turn.catalogue
        if unknown := [one for one in call.target.named if one not in catalogue]:
            raise InvalidCall(f"There is no {unknown[0]}. Use search_home to find the id.")
        reached = [one.entity_id for one in call.entities if one.entity_id in catalogue]
        if not reached:
            raise InvalidCall("Nothing was done: the target is unavailable, or of another kind.")
        return reached, [one for one in call.target.named if one not in reached]

    def _search(self, name: str, query: str) -> dict[str, Any]:
        things = self._turn.catalogue.search(query, self._turn.area_id)
        tools = [tool.name for tool in self.offer(query, things[:MAX_FOUND])]
        if name == _SEARCH_TOOLS.name:
            return {"new_tools": tools}
        return {"found": list(describe(self._scope, things[:MAX_FOUND])), "total": len(things)}
