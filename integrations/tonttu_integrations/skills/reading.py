"""Finding the skill that suits a request, and reading it a page at a time."""

import asyncio
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

import voluptuous as vol

from tonttu.dialog.words import stems
from tonttu.integration import Action, Call, Fields, Response, Risk, Role, Scope, values
from tonttu.ports.prompt import Occasion
from tonttu.ports.sandbox import Sandbox
from tonttu.skills.catalogue import Listing
from tonttu.skills.shelf import Shelf
from tonttu.skills.skill import Skill

INSIDE = "/skills"
"""Where sandboxed code finds them."""
PROMPT_TOKENS = 250
PAGE_CHARACTERS = 3000
BRIEF_CHARACTERS = 160
MAX_FOUND = 8
MAX_FILES_NAMED = 15

QUERY = Fields({vol.Optional("query", default=""): values.string_up_to(500)})

Described = TypeVar("Described", Skill, Listing)


def best_first(skills: Sequence[Described], text: str) -> list[Described]:
    """By the words that they share with the text. A word that few of them have counts more."""
    wanted = set(stems(text[:500]))
    texts = {one.name: f"{one.name} {one.description}" for one in skills}
    shared = {name: wanted.intersection(stems(words)) for name, words in texts.items()}
    counts = Counter(word for words in shared.values() for word in words)
    weights = {word: math.log(1 + len(skills) / count) for word, count in counts.items()}
    return sorted(skills, key=lambda one: -sum(map(weights.__getitem__, shared[one.name])))


def brief(skill: Skill | Listing) -> str:
    text = skill.description
    return text if len(text) <= BRIEF_CHARACTERS else f"{text[:BRIEF_CHARACTERS]}…"


class Reader:
    def __init__(self, scope: Scope, shelf: Shelf) -> None:
        self._scope = scope
        self._shelf = shelf
        self._faulty: set[str] = set()

    def actions(self) -> Iterator[Action]:
        yield Action(
            "skills.read",
            self._read,
            Fields(
                {
                    vol.Required("name"): values.string_up_to(64),
                    "file": values.string_up_to(1000),
                    vol.Optional("offset", default=0): values.integer(0),
                }
            ),
            Risk.READ,
            "Read a skill's instructions, or one of its files. If one suits the task, do so first.",
            response=Response.ONLY,
            outside_text=True,
        )
        yield Action(
            "skills.search",
            self._search,
            QUERY,
            Risk.READ,
            "Find installed skills by keywords.",
            response=Response.ONLY,
            outside_text=True,
        )

    async def survey(self) -> list[Skill]:
        """At each use, so that a skill which was just installed or edited needs no reload."""
        skills, faults = await asyncio.to_thread(self._shelf.survey)
        for name in self._faulty - faults.keys():
            self._scope.clear_notice(name)
        for name, fault in faults.items():
            self._scope.notice(name, f"The skill {name} cannot be used. {fault}")
        self._faulty = set(faults)
        return skills

    async def prompt(self, occasion: Occasion) -> str | None:
        request = occasion.request
        if request.caller.role is Role.GUEST or not (skills := await self.survey()):
            return None
        ranked = await asyncio.to_thread(best_first, skills, request.text)
        heading = f"Skills for skills__read, of {len(skills)} in all:"
        return "\n".join([heading, *(f"- {one.name}: {brief(one)}" for one in ranked[:MAX_FOUND])])

    async def _search(self, call: Call) -> dict[str, Any]:
        ranked = await asyncio.to_thread(best_first, await self.survey(), call.data["query"])
        found = {one.name: brief(one) for one in ranked[:MAX_FOUND]}
        return {"skills": found, "total": len(ranked)}

    async def _read(self, call: Call) -> dict[str, Any]:
        name, start = call.data["name"], call.data["offset"]
        result: dict[str, Any] = {}
        if file := call.data.get("file"):
            text = await asyncio.to_thread(self._shelf.text, name, file)
        else:
            text = (await asyncio.to_thread(self._shelf.skill, name)).instructions
            if not start and (files := await asyncio.to_thread(self._shelf.files, name)):
                result["files"] = files[:MAX_FILES_NAMED]
                if self._scope.find(Sandbox):
                    result["folder_in_sandbox"] = f"{INSIDE}/{name}"
        if (end := start + PAGE_CHARACTERS) < len(text):
            result["next_offset"] = end
        return result | {"text": text[start:end]}
