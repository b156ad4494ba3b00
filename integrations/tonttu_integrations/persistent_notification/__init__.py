"""Messages that stay until someone dismisses them: notices that are kept over a restart."""

import secrets
from typing import Any

import voluptuous as vol

from tonttu.domains._legacy_notify import notify_action
from tonttu.integration import Action, Call, Event, Fields, Risk, Role, Scope, values
from tonttu.kernel.codec import utc
from tonttu.kernel.notices import MAX_LENGTH, NOTICE_UPDATED
from tonttu.ports.web import Command, Message

UPDATED = "persistent_notifications_updated"
"""Its data is `update_type` (added, updated or removed) and `notification`."""
MAX_NOTIFICATIONS = 200
"""Then the oldest goes, so that a chatty rule cannot crowd out the hub's own notices."""
MAX_LABEL = 255

_SOURCE = "persistent_notification"
_PREFIX = f"{_SOURCE}:"
_ID = values.string_up_to(MAX_LABEL)


class Board:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._store = scope.store()
        kept = sorted(self._store.items(), key=lambda item: item[1]["created_at"])
        self.notifications: dict[str, dict[str, Any]] = dict(kept)
        for notification in self.notifications.values():
            self._show(notification)
        scope.defer(self._hide_all)
        scope.listen(NOTICE_UPDATED, self._notice_updated)

    def create(
        self, message: str, title: str | None = None, notification_id: str | None = None
    ) -> None:
        key = notification_id or secrets.token_hex(16)
        replaced = self.notifications.pop(key, None)
        if len(self.notifications) >= MAX_NOTIFICATIONS:
            self.dismiss(next(iter(self.notifications)))
        redact = self._scope.spans.redact
        notification = self.notifications[key] = {
            "notification_id": key,
            "title": title and redact(title)[:MAX_LABEL],
            "message": redact(message)[:MAX_LENGTH],
            "created_at": utc(self._scope.clock.now()).isoformat(),
        }
        self._store.put(key, notification)
        self._show(notification)
        self._announce("updated" if replaced else "added", notification)

    def dismiss(self, notification_id: str) -> None:
        if notification := self.notifications.pop(notification_id, None):
            self._store.remove(notification_id)
            self._scope.notices.clear(_PREFIX + notification_id)
            self._announce("removed", notification)

    def dismiss_all(self) -> None:
        for key in list(self.notifications):
            self.dismiss(key)

    def notify(self, call: Call) -> None:
        key = call.data.get("data", {}).get("notification_id")
        self.create(call.data["message"], call.data.get("title"), key and str(key)[:MAX_LABEL])

    def subscribe(self, message: Message) -> None:
        def forward(event: Event) -> None:
            one = event.data.get("notification", {})
            changed = {one.get("notification_id"): one}
            message.send({"type": event.data.get("update_type"), "notifications": changed})

        message.subscribe().listen(UPDATED, forward)
        message.send({"type": "current", "notifications": dict(self.notifications)})

    def _show(self, one: dict[str, Any]) -> None:
        notice_id = _PREFIX + one["notification_id"]
        self._scope.notices.post(notice_id, _SOURCE, one["message"], title=one["title"])

    def _hide_all(self) -> None:
        for key in self.notifications:
            self._scope.notices.clear(_PREFIX + key)

    def _notice_updated(self, event: Event) -> None:
        """Clearing the notice is as good as dismissing the notification."""
        notice_id = str(event.data.get("id"))
        if notice_id.startswith(_PREFIX) and self._scope.notices.get(notice_id) is None:
            self.dismiss(notice_id.removeprefix(_PREFIX))

    def _announce(self, update_type: str, notification: dict[str, Any]) -> None:
        self._scope.events.fire(UPDATED, {"update_type": update_type, "notification": notification})


async def setup(scope: Scope, _: object) -> None:
    board = Board(scope)

    def offer(verb: str, fields: dict[Any, Any], description: str) -> None:
        def handler(call: Call) -> None:
            getattr(board, verb)(**call.data)

        scope.add_action(
            Action(f"{_SOURCE}.{verb}", handler, Fields(fields), Risk.WRITE, description)
        )

    wording = "Show a message on the panel until someone dismisses it."
    texts = {vol.Required("message"): values.string, "title": values.string}
    offer("create", {**texts, "notification_id": _ID}, wording)
    offer("dismiss", {vol.Required("notification_id"): _ID}, "Dismiss a notification.")
    offer("dismiss_all", {}, "Dismiss every notification.")
    scope.add_action(notify_action(_SOURCE, board.notify, wording))
    for command in (
        Command(f"{_SOURCE}/get", lambda _: list(board.notifications.values()), role=Role.CHILD),
        Command(f"{_SOURCE}/subscribe", board.subscribe, role=Role.CHILD),
    ):
        scope.provide(Command, command)
