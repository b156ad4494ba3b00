"""Warns of the actions and entities that a rule names and the home lacks, until they appear."""

import asyncio
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from tonttu.automation.syntax import is_registry_id
from tonttu.automation.templates import is_template
from tonttu.config.nodes import Origin, origin_of, plain
from tonttu.kernel.clock import Undo
from tonttu.kernel.names import did_you_mean, is_entity_id
from tonttu.kernel.scope import Scope

SETTLE_SECONDS = 3.0
"""Most devices announce themselves within this time of a start, and deserve no warning."""

_ACTION_KEYS = ("action", "service")
_ENTITY_KEYS = ("entity_id", "scene", "zone", "at", "above", "below", "after", "before")
_DATA_KEYS = ("data", "data_template")
_FREE_KEYS = ("variables", "trigger_variables", "event_data", "event_data_template")
_PROSE_KEYS = ("alias", "description", "note", "fields")
_READ = re.compile(
    r"""\b(?:states|is_state|state_attr|is_state_attr)\(\s*(["'])(?P<id>\w+\.\w+)\1\s*[,)]"""
)


@dataclass(frozen=True, slots=True)
class Mention:
    kind: str
    """`action` or `entity`."""
    name: str
    origin: Origin | None


@dataclass(frozen=True, slots=True)
class Mentions:
    """A port: whoever has YAML with triggers, conditions or steps provides what it names."""

    items: frozenset[Mention]

    @classmethod
    def of(cls, node: Any) -> "Mentions":
        return cls(frozenset(_mentions(node, None, _ACTION_KEYS + _ENTITY_KEYS)))

    @property
    def entity_ids(self) -> set[str]:
        return {one.name for one in self.items if one.kind == "entity"}


def _mentions(node: Any, key: str | None, telling: tuple[str, ...]) -> Iterator[Mention]:
    """`telling` are the keys under which text is a name. In free data it can be anything."""
    if isinstance(node, list):
        for item in node:
            yield from _mentions(item, key, telling)
    elif isinstance(node, dict) and plain(node.get("enabled")) is not False:
        inner = () if key in _FREE_KEYS or telling == ("entity_id",) else telling
        inner = ("entity_id",) if key in _DATA_KEYS and inner else inner
        for name, value in node.items():
            if name not in _PROSE_KEYS:
                yield from _mentions(value, name, inner)
    elif is_template(node):
        for read in _READ.finditer(node):
            yield Mention("entity", read["id"].lower(), origin_of(node))
    elif isinstance(node, str) and key in telling:
        for name in map(str.strip, node.lower().split(",")):
            if is_registry_id(name) or (is_entity_id(name) and name[0].isalpha()):
                yield Mention("action" if key in _ACTION_KEYS else "entity", name, origin_of(node))


class Proofreader:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._warnings: dict[Mention, Scope] = {}
        self._due = asyncio.Event()
        self._cancel_wait: Undo | None = None

    def begin(self) -> None:
        scope = self._scope
        scope.follow(Mentions, self._provided)
        scope.listen("service_registered", self._clear_known)
        scope.listen("service_removed", self._read_soon)
        scope.listen("entity_registry_updated", self._read_soon)
        scope.spawn(self._read_each_time())

    def _provided(self, mentions: Mentions) -> Undo:
        def withdrawn() -> None:
            for one in mentions.items:
                self._clear(one)
            self._read_soon()  # another rule may be made from the same blueprint

        self._read_soon()
        return withdrawn

    def _read_soon(self, _: object = None) -> None:
        if self._scope.find(Mentions):
            waiting = self._cancel_wait
            self._cancel_wait = waiting or self._scope.call_later(SETTLE_SECONDS, self._due.set)
        elif self._cancel_wait:
            self._cancel_wait()
            self._cancel_wait = None

    async def _read_each_time(self) -> None:
        while await self._due.wait():
            self._due.clear()
            self._cancel_wait = None
            self._clear_known()
            for mentions in self._scope.find_all(Mentions):
                for one in mentions.items:
                    if one not in self._warnings and not self._is_known(one):
                        self._warn(one)
                        await asyncio.sleep(0)  # finding a likely name takes a while

    def _is_known(self, mention: Mention) -> bool:
        scope, name = self._scope, mention.name
        if mention.kind == "action":
            return name in scope.actions
        registry = scope.registry
        return name in scope.states or name in registry.entities or bool(registry.entity(name))

    def _warn(self, mention: Mention) -> None:
        scope, name = self._scope, mention.name
        part = self._warnings[mention] = scope.child()
        if mention.kind == "action":
            known = [action.name for action in scope.actions]
        else:
            alike = scope.states.in_domain(name.partition(".")[0]) or scope.states
            known = [state.entity_id for state in alike]
            part.watch([name], lambda _: self._clear(mention))
        place = f"{mention.origin}: " if mention.origin else ""
        part.notice(
            f"{place}{name}",
            f"{place}There is no {mention.kind} {name}.{did_you_mean(name, known)}",
            "The rule stays on, in case it is yet to appear.",
        )

    def _clear(self, mention: Mention) -> None:
        if part := self._warnings.pop(mention, None):
            part.close()

    def _clear_known(self, _: object = None) -> None:
        for mention in list(filter(self._is_known, self._warnings)):
            self._clear(mention)
