"""A microphone knows no person, so an adult approves there by PIN."""

import asyncio
from dataclasses import replace

from tonttu.api.credentials import pin_hashes
from tonttu.api.passwords import verify_password
from tonttu.integration import Caller, NotReady, Role, Scope
from tonttu.kernel.errors import Denied
from tonttu.storage.database import Database

from .audit import Audit

MAX_GUESSES = 5
"""In the whole house, for a child can walk to the next room."""
WINDOW_SECONDS = 3600.0


class Pins:
    def __init__(self, scope: Scope, database: Database, audit: Audit) -> None:
        self._scope = scope
        self._database = database
        self._audit = audit
        self._store = scope.store("pins")
        self._one_at_a_time = asyncio.Lock()

    async def exist(self) -> bool:
        return bool(await self._adults())

    async def identify(self, pin: str, heard_by: Caller) -> Caller:
        async with self._one_at_a_time:
            now = self._scope.clock.now()
            wrong = [one for one in self._store.get("wrong", []) if now - one < WINDOW_SECONDS]
            if len(wrong) >= MAX_GUESSES:
                raise NotReady("There were too many wrong PINs.")
            self._scope.clear_notice("pins")
            # It counts as wrong from its start, so that pulling the plug gains nothing.
            self._store.put("wrong", [*wrong, now], synced=True)
            await self._store.flush()
            for adult, digest in await self._adults():
                if await asyncio.to_thread(verify_password, digest, pin):
                    self._store.put("wrong", wrong)
                    return replace(heard_by, role=adult.role, person=adult.person)
            self._audit.add("wrong_pin", heard_by)
            if len(wrong) + 1 == MAX_GUESSES:
                message = f"{MAX_GUESSES} wrong PINs were said, so none is taken for up to an hour."
                self._scope.notice("pins", message, "Approve by phone or in the panel meanwhile.")
            raise Denied("That is nobody's PIN.")

    async def _adults(self) -> list[tuple[Caller, str]]:
        """The lesser role first, should two have chosen the same."""
        digests = await self._database.read(pin_hashes)
        people = sorted(self._scope.home.people.values(), key=lambda one: one.role)
        adults = (one for one in people if one.role >= Role.ADULT and one.id in digests)
        return [(one.caller("voice"), digests[one.id]) for one in adults]
