"""Somewhere to send a message: a phone, a display, a chat."""

from enum import IntFlag

import voluptuous as vol

from tonttu.config import values
from tonttu.domains._base import Declared, command, tell
from tonttu.domains._stamped import Stamped


class NotifyFeature(IntFlag):
    TITLE = 1


class Notify(Stamped, Declared):
    """A subclass has `send_message(message)`, which with the feature also takes `title=None`."""

    domain = "notify"
    features: int = 0


async def _send(notifier: Notify, message: str, title: str | None = None) -> None:
    more = {"title": title} if title is not None and notifier.supports(NotifyFeature.TITLE) else {}
    await tell(notifier, "send_message", message=message, **more)
    notifier.stamp()


ACTIONS = (
    command(
        "notify.send_message",
        "Send a message to a phone or a display.",
        {vol.Required("message"): values.string, "title": values.string},
        run=_send,
    ),
)
