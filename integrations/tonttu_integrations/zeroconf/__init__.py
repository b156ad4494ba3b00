"""Finds go to an inbox. Nothing is used until the owner accepts it."""

import asyncio
from typing import Any

import voluptuous as vol

from tonttu.discovery.browser import SETTINGS, local_addresses, open_zeroconf
from tonttu.discovery.finds import Finder
from tonttu.integration import Fields, Scope, values
from tonttu.ports.control import Control
from tonttu.ports.discovery import Discovery
from tonttu.ports.web import Command, Message, WebServer
from tonttu_integrations.zeroconf.inbox import Inbox
from tonttu_integrations.zeroconf.own_service import announce

MAX_VALUE_LENGTH = 1000

SCHEMA = SETTINGS

_ID = {vol.Required("find_id"): values.string}
_VALUES = {str: vol.All(values.string, str.strip, vol.Length(max=MAX_VALUE_LENGTH))}


async def setup(scope: Scope, config: dict[str, Any]) -> None:
    control = scope.require(Control)
    finder = await asyncio.to_thread(Finder, scope.home.config_dir, control.loader)
    inbox = Inbox(scope, control, finder)
    zeroconf = await scope.enter(open_zeroconf(config["interfaces"]))
    await scope.enter(inbox.browser.listening(zeroconf.zeroconf, finder.types))
    discovery: Discovery = inbox.browser
    scope.provide(Discovery, discovery)
    scope.spawn(inbox.keep_up())

    addresses = local_addresses(config["interfaces"])
    scope.follow(
        WebServer, lambda web: scope.start(announce(scope, zeroconf, addresses, web)).cancel
    )

    def subscribe(message: Message) -> None:
        message.subscribe().defer(inbox.subscribe(message.send))

    accept = Fields(_ID).extend({vol.Optional("values", default=dict): _VALUES})
    for command in (
        Command("discovery/subscribe", subscribe),
        Command("discovery/list", lambda _: inbox.listing()),
        Command(
            "discovery/accept", lambda m: inbox.accept(m.data["find_id"], m.data["values"]), accept
        ),
        Command("discovery/ignore", lambda m: inbox.ignore(m.data["find_id"]), Fields(_ID)),
        Command("discovery/unignore", lambda m: inbox.unignore(m.data["find_id"]), Fields(_ID)),
    ):
        scope.provide(Command, command)
