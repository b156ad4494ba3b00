"""The finds that wait for the owner's word."""

import asyncio
from collections.abc import Callable
from typing import Any

import voluptuous as vol

from tonttu.config import writer
from tonttu.discovery.browser import MAX_SERVICES, Browser
from tonttu.discovery.finds import Find, Finder
from tonttu.integration import InvalidCall, Scope, Undo
from tonttu.kernel.explain import explain_all
from tonttu.kernel.names import first_free, slug
from tonttu.ports.control import Control

MAX_KEY_LENGTH = 40


class Inbox:
    def __init__(self, scope: Scope, control: Control, finder: Finder) -> None:
        self._scope = scope
        self._control = control
        self._finder = finder
        self._ignored = scope.store("ignored")
        self._finds: dict[str, Find] = {}
        self._shown: list[dict[str, Any]] = []
        self._subscribers: list[Callable[[Any], object]] = []
        self._stale = asyncio.Event()
        self._reloaded = False
        self._accepting = asyncio.Lock()
        self.browser = Browser(self._stale.set, finder.is_followed)
        scope.listen("core_config_updated", self._note_reload)

    async def keep_up(self) -> None:
        """However many changes come during one round, they make only one more."""
        while await self._stale.wait():
            self._stale.clear()
            if self._reloaded:
                self._reloaded = False
                await asyncio.to_thread(self._finder.read_configuration)
            finds = await asyncio.to_thread(self._finder.finds, [*self.browser.services.values()])
            self._finds = {find.id: find for find in finds}
            self._publish()
            if self.browser.overflowed:
                self._scope.notice(
                    "full",
                    f"Over {MAX_SERVICES} services are announced, and the rest are not shown.",
                    "Add those by their address.",
                )
            else:
                self._scope.clear_notice("full")

    def listing(self) -> dict[str, list[dict[str, Any]]]:
        configured = [one for one in self._finds.values() if self._finder.is_configured(one)]
        return {
            "finds": self._shown,
            "configured": [find.as_dict() for find in configured],
            "ignored": [entry for _, entry in self._ignored.items()],
        }

    def subscribe(self, send: Callable[[Any], object]) -> Undo:
        self._subscribers.append(send)
        send({"finds": self._shown})
        return lambda: self._subscribers.remove(send)

    async def accept(self, find_id: str, given: dict[str, str]) -> dict[str, str]:
        async with self._accepting:
            await asyncio.to_thread(self._finder.read_configuration)
            find = self._get(find_id)
            if self._finder.is_configured(find):
                raise InvalidCall(f"{find.title} is configured already.")
            given = self._checked(find, given)
            domain = find.integration.domain
            wanted = slug(find.title)[:MAX_KEY_LENGTH].rstrip("_")
            key = first_free(wanted, self._finder.keys_of(domain).__contains__)
            file = await asyncio.to_thread(self._write, find, key, given)
            await asyncio.to_thread(self._finder.read_configuration)
        self._publish()
        await self._control.reload()
        return {"instance": f"{domain}.{key}", "file": file}

    def ignore(self, find_id: str) -> None:
        find = self._get(find_id)
        self._ignored.put(find.device, find.as_dict(), synced=True)
        self._publish()

    def unignore(self, find_id: str) -> None:
        device = next((key for key, one in self._ignored.items() if one["id"] == find_id), None)
        if device is None:
            raise InvalidCall("Nothing with that id is being ignored.")
        self._ignored.remove(device, synced=True)
        self._publish()

    def _get(self, find_id: str) -> Find:
        if find_id not in self._finds:
            raise InvalidCall(
                "There is no such find.", "It may have left or moved: look at the list again."
            )
        return self._finds[find_id]

    def _checked(self, find: Find, given: dict[str, str]) -> dict[str, str]:
        """The values that it needs, once the integration's own schema has taken them."""
        needs = {need.key: need for need in find.suggestion.needs}
        if unasked := given.keys() - needs.keys():
            raise InvalidCall(f"{find.title} does not ask for '{min(unasked)[:80]}'.")
        for key, need in needs.items():
            if not given.get(key):
                raise InvalidCall(f"{find.title} needs a value for '{key}': {need.label}.")
            if need.secret:
                self._scope.spans.keep_secret(given[key])
        try:
            find.integration.module.SCHEMA({**find.suggestion.settings, **given})
        except vol.Invalid as error:
            raise InvalidCall(self._scope.spans.redact(explain_all(error))) from None
        return given

    def _write(self, find: Find, key: str, given: dict[str, str]) -> str:
        folder, domain = self._scope.home.config_dir, find.integration.domain
        settings: dict[str, Any] = {**find.suggestion.settings, **given}
        secrets = {}
        for need in find.suggestion.needs:
            if need.secret:
                taken = writer.read_secrets(folder)
                name = first_free(f"{domain}_{key}_{need.key}", taken.__contains__)
                secrets[name] = given[need.key]
                settings[need.key] = writer.Tagged("!secret", name)
        edit = writer.add_to_section(folder, domain, writer.dump({key: settings}))
        if secrets:
            writer.add_secrets(folder, secrets).save()
        edit.save()
        return str(edit.path)

    def _note_reload(self, _: object) -> None:
        self._reloaded = True
        self._stale.set()

    def _publish(self) -> None:
        new = [
            find.as_dict()
            for find in self._finds.values()
            if find.device not in self._ignored and not self._finder.is_configured(find)
        ]
        if new != self._shown:
            self._shown = new
            for send in list(self._subscribers):
                send({"finds": new})
