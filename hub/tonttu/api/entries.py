"""Home Assistant's config entries, to be read only.

Settings come from YAML alone, so each integration stands for one entry that has no form.
"""

from collections.abc import Iterator
from typing import Any

import voluptuous as vol
from aiohttp import web

from tonttu.kernel.caller import Caller
from tonttu.kernel.errors import NotFound
from tonttu.kernel.explain import Fields
from tonttu.ports.control import Control
from tonttu.ports.web import Command, Message, Route


def entry_offers(control: Control) -> Iterator[Command | Route]:
    def listed(wanted: str | None) -> list[dict[str, Any]]:
        return [_entry(domain) for domain in control.components if wanted in (None, domain)]

    async def over_http(request: web.Request, _: Caller) -> list[dict[str, Any]]:
        return listed(request.query.get("domain"))

    def single(message: Message) -> dict[str, Any]:
        if found := listed(message.data["entry_id"]):
            return {"config_entry": found[0]}
        raise NotFound("There is no such entry.")

    def subscribe(message: Message) -> None:
        known = set(control.components)

        def reloaded(_: object) -> None:
            changed = known.symmetric_difference(control.components)
            if changes := [_change(one, "removed" if one in known else "added") for one in changed]:
                known.symmetric_difference_update(changed)
                message.send(changes)

        message.subscribe().listen("core_config_updated", reloaded)
        message.send([_change(domain, None) for domain in control.components])

    by_type, by_id = Fields({"type_filter": object}), Fields({vol.Required("entry_id"): str})
    by_domain = by_type.extend({"domain": str})
    yield Route("GET", "/api/config/config_entries/entry", over_http)
    yield Command("config_entries/get", lambda m: listed(m.data.get("domain")), by_domain)
    yield Command("config_entries/get_single", single, by_id)
    yield Command("config_entries/subscribe", subscribe, by_type)
    yield Command("config_entries/subentries/list", lambda _: [], by_id)
    yield Command("config_entries/flow/progress", lambda _: [])


def _change(domain: str, kind: str | None) -> dict[str, Any]:
    return {"type": kind, "entry": _entry(domain)}


def _entry(domain: str) -> dict[str, Any]:
    unsupported = ("options", "remove_device", "unload", "reconfigure")
    unset = ("disabled_by", "reason", "error_reason_translation_key")
    return {
        "entry_id": domain,
        "domain": domain,
        "title": domain,
        "source": "import",
        "state": "loaded",
        "created_at": 0.0,
        "modified_at": 0.0,
        "num_subentries": 0,
        "supported_subentry_types": {},
        "pref_disable_new_entities": False,
        "pref_disable_polling": False,
        "error_reason_translation_placeholders": None,
        **{f"supports_{name}": False for name in unsupported},
        **dict.fromkeys(unset),
    }
