"""Home Assistant's actions that we offer as they are. We cannot tell what they do."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from tonttu.integration import Action, Call, Response, Risk, Scope, Undo
from tonttu.kernel.names import did_you_mean, is_entity_id
from tonttu.ports.control import Control

from .link import Link
from .selection import fits

_SUMMARY = "Have Home Assistant run"
"""It also tells a borrowed action from a real one, so that none is borrowed back."""


class BorrowedActions:
    def __init__(self, scope: Scope, control: Control, link: Link, chosen: tuple[str, ...]) -> None:
        self._scope = scope
        self._link = link
        self._chosen = chosen
        self._built_in = {integration.domain for integration in control.loader.built_in}
        self._offered: dict[str, Undo] = {}

    def review(self, mirrored_domains: set[str]) -> None:
        """Offer the chosen ones, and those for mirrors of a domain that Tonttu does not know."""
        ours = {one.name for one in self._scope.actions} - self._offered.keys()
        unknown = mirrored_domains - self._built_in - {name.partition(".")[0] for name in ours}
        wanted = {}
        for name, description in self._theirs():
            domain = name.partition(".")[0]
            if domain in unknown and "target" in description:
                wanted[name] = self._action(name, description, domain)
            elif name not in ours and fits(self._chosen, name):
                wanted[name] = self._action(name, description, None)
        for name in self._offered.keys() - wanted.keys():
            self._offered.pop(name)()
        for name in wanted.keys() - self._offered.keys():
            self._offered[name] = self._scope.add_action(wanted[name])

    def misses(self) -> Iterator[str]:
        names = [name for name, _ in self._theirs()]
        for pattern in self._chosen:
            if not fits((pattern,), *names):
                yield f"Home Assistant has no action '{pattern}'.{did_you_mean(pattern, names)}"
            elif not fits((pattern,), *self._offered):
                yield f"Tonttu has its own '{pattern}', and uses that."

    def _theirs(self) -> Iterator[tuple[str, dict[str, Any]]]:
        for domain, verbs in self._link.far.actions.items():
            for verb, description in verbs.items():
                is_borrowed = str(description.get("description")).startswith(_SUMMARY)
                if is_entity_id(name := f"{domain}.{verb}") and not is_borrowed:
                    yield name, description

    def _action(self, name: str, description: dict[str, Any], targets: str | None) -> Action:
        response = Response.NONE
        if gives := description.get("response"):
            response = Response.OPTIONAL if gives.get("optional") else Response.ONLY
        handler = partial(_forward, self._link)
        summary = f"{_SUMMARY} {name}."
        return Action(
            name,
            handler,
            dict,
            Risk.DANGEROUS,
            summary,
            targets,
            response=response,
            outside_text=bool(gives),
        )


async def _forward(link: Link, call: Call) -> Any:
    if call.action.targets:  # mirrors take the call themselves, so the target held none
        return {}
    return await link.call(call, call.data)
