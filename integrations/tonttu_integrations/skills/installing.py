"""Installing by asking. A model can name only what is in the owner's catalogues."""

import asyncio
from collections.abc import Iterator
from typing import Any

import voluptuous as vol

from tonttu.integration import Action, Call, Fields, InvalidCall, Response, Risk, Role, values
from tonttu.skills.bundle import Bundle
from tonttu.skills.catalogue import find_listing, read_catalogues
from tonttu.skills.shelf import Shelf
from tonttu.skills.skill import skill_name

from .reading import MAX_FOUND, QUERY, best_first, brief

DEADLINE_SECONDS = 180.0


class Installer:
    def __init__(self, shelf: Shelf, catalogues: list[str]) -> None:
        self._shelf = shelf
        self._catalogues = catalogues

    def actions(self) -> Iterator[Action]:
        yield Action(
            "skills.remove",
            lambda call: asyncio.to_thread(self._shelf.remove, call.data["name"]),
            Fields({vol.Required("name"): values.string_up_to(255)}),
            Risk.DANGEROUS,
            "Delete an installed skill.",
            role=Role.OWNER,
        )
        if not self._catalogues:
            return
        yield Action(
            "skills.browse",
            self._browse,
            QUERY,
            Risk.READ,
            "Find new skills to install in the catalogues, by keywords.",
            response=Response.ONLY,
            role=Role.OWNER,
            deadline=DEADLINE_SECONDS,
            outside_text=True,
        )
        yield Action(
            "skills.install",
            self._install,
            Fields(
                {
                    vol.Required("name"): skill_name,
                    vol.Required("digest"): values.string_up_to(100),
                    vol.Optional("replace", default=False): values.boolean,
                }
            ),
            Risk.DANGEROUS,
            "Install a skill, by the name and digest that skills.browse gave.",
            role=Role.OWNER,
            deadline=DEADLINE_SECONDS,
            confirm=True,
            preview=self._preview,
        )

    async def _browse(self, call: Call) -> dict[str, Any]:
        listings, faults = await read_catalogues(self._catalogues)
        ranked = await asyncio.to_thread(best_first, listings, call.data["query"])
        found = [
            {"name": one.name, "description": brief(one), "digest": one.digest}
            for one in ranked[:MAX_FOUND]
        ]
        return {"skills": found, "total": len(ranked)} | ({"errors": faults} if faults else {})

    async def _fetch(self, call: Call) -> Bundle:
        """The digest ties what is installed to what was shown."""
        listing = await find_listing(self._catalogues, call.data["name"])
        if listing.digest != call.data["digest"]:
            raise InvalidCall(f"{listing.name} now has another digest.", "Use skills.browse again.")
        return await listing.fetch()

    async def _preview(self, call: Call) -> str:
        summary = (await self._fetch(call)).summary()
        return f"{summary}\nIt replaces the installed one." if call.data["replace"] else summary

    async def _install(self, call: Call) -> None:
        await asyncio.to_thread(self._shelf.install, await self._fetch(call), call.data["replace"])
