"""Triggers on the hub's events: `event`, `homeassistant`, `tag` and `persistent_notification`."""

from collections.abc import Mapping
from typing import Any

import voluptuous as vol

from tonttu.automation.syntax import Config, kind, texts
from tonttu.automation.templates import template, value_template_data
from tonttu.automation.triggers.lookout import Lookout
from tonttu.config import values
from tonttu.kernel.core import STARTED, Phase
from tonttu.kernel.events import Event
from tonttu.kernel.scope import Farewell
from tonttu.kernel.spans import context_of


def _contains(data: Any, wanted: Any) -> bool:
    if not isinstance(wanted, dict):
        return bool(data == wanted)
    return isinstance(data, Mapping) and all(
        key in data and _contains(data[key], value) for key, value in wanted.items()
    )


def _event(config: Config, lookout: Lookout) -> None:
    scope, variables = lookout.scope, lookout.variables
    data = config["event_data"].render(scope, variables)
    context = config["context"].render(scope, variables)

    def heard(event: Event) -> None:
        if not _contains(event.data, data):
            return
        for key, wanted in context.items():
            if context_of(event.cause, event.time).get(key) not in (
                values.as_list(wanted) or [None]
            ):
                return
        lookout.fire({"event": event, "description": f"event '{event.type}'"})

    for event_type in {one.text(scope, variables) for one in config["event_type"]}:
        scope.listen(event_type, heard)


def _homeassistant(config: Config, lookout: Lookout) -> None:
    async def stopping() -> None:
        if run := lookout.fire({"event": "shutdown", "description": "the hub stopping"}):
            await run

    def started(_: Event) -> None:
        stop()
        lookout.fire({"event": "start", "description": "the hub starting"})

    if config["event"] == "shutdown":
        lookout.scope.provide(Farewell, Farewell(stopping))
    elif lookout.scope.phase is Phase.STARTING:
        stop = lookout.scope.listen(STARTED, started)


def _tag(config: Config, lookout: Lookout) -> None:
    def scanned(event: Event) -> None:
        if all(event.data.get(key) in wanted for key, wanted in config.items()):
            lookout.fire({"event": event, "description": "a scanned tag"})

    lookout.scope.listen("tag_scanned", scanned)


def _notification(config: Config, lookout: Lookout) -> None:
    wanted = {"notification_id": config["notification_id"]} if "notification_id" in config else {}

    def updated(event: Event) -> None:
        update, notification = event.data.get("update_type"), event.data.get("notification")
        if update in (config.get("update_type") or [update]) and _contains(notification, wanted):
            facts = {"update_type": update, "notification": notification}
            lookout.fire({**facts, "description": f"a notification {update}"})

    lookout.scope.listen("persistent_notifications_updated", updated)


_PATTERN = vol.All(vol.Any(dict, None), lambda node: value_template_data(node or {}))

KINDS = {
    "event": kind(
        _event,
        {
            vol.Required("event_type"): values.list_of(template),
            vol.Required("event_data", default=None): _PATTERN,
            vol.Required("context", default=None): _PATTERN,
        },
    ),
    "homeassistant": kind(
        _homeassistant, {vol.Required("event"): values.one_of(("start", "shutdown"))}
    ),
    "tag": kind(_tag, {vol.Required("tag_id"): texts, "device_id": texts}),
    "persistent_notification": kind(
        _notification,
        {
            "notification_id": values.string,
            "update_type": values.list_of(
                values.one_of(("added", "current", "removed", "updated"))
            ),
        },
    ),
}
