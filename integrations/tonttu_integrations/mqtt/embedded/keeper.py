"""The hub's side of the embedded broker: it keeps the process running, and holds the logins."""

import asyncio
import contextlib
import errno
import os
from dataclasses import replace
from functools import partial

from tonttu.integration import ActionError, NotReady, Scope, Undo
from tonttu.kernel.codec import encode
from tonttu.kernel.process import ChildProcess

from ..connection.client import Client
from ..connection.settings import Settings
from .logins import CONTROL_TOPIC, HUB, Login, digest_of, new_password

RETAINED_FILE = "mqtt-retained.db"
RESTART_SECONDS = (0.1, 0.5, 1.0, 2.0, 5.0)
NOTICE_SECONDS = 600.0
"""A client's problem is shown for this long after it was last told."""


class Keeper:
    def __init__(self, scope: Scope, settings: Settings) -> None:
        password = new_password()
        self._scope = scope
        self._settings = settings
        self._store = scope.store("logins")
        self._own = Login(HUB, digest_of(password.encode()), ("#",))
        self._notice_timers: dict[str, Undo] = {}
        self._is_up = asyncio.Event()
        self.client = Client(scope, replace(settings, username=HUB, password=password), None)

    async def start(self) -> None:
        """Returns once the broker listens. If it cannot, the instance starts again."""
        scope = self._scope
        scope.spawn(self._keep_running())
        await self._is_up.wait()
        # A login may have changed between a restart of the broker and the next connection.
        scope.defer(self.client.watch(lambda: scope.start(self._send_logins())))

    async def _keep_running(self) -> None:
        """A broker that dies is replaced here, so that the entities stay, as unavailable."""
        clock, failures = self._scope.clock, 0
        while True:
            began = clock.monotonic()
            try:
                await self._run()
            except NotReady as error:
                if not self._is_up.is_set():
                    raise
                self._scope.notice("broker", error.message, error.cure or "Tonttu restarts it.")
            if clock.monotonic() - began > RESTART_SECONDS[-1]:
                failures = 0
            await clock.sleep(RESTART_SECONDS[min(failures, len(RESTART_SECONDS) - 1)])
            failures += 1

    async def _run(self) -> None:
        host, port = self._settings.listen, self._settings.address[1]
        file = str(self._scope.home.data_dir / RETAINED_FILE)
        settings = {"host": host, "port": port, "file": file, "logins": self._all()}
        module = f"{__package__}.server"
        async with ChildProcess("The embedded MQTT broker", module, settings) as child:
            while True:
                news = await child.receive()
                if "kind" in news:
                    self._show(**news)
                elif news["errno"]:
                    raise _cannot_listen(host, port, news["errno"])
                else:
                    self._scope.clear_notice("broker")
                    self._is_up.set()

    def _show(self, kind: str, message: str, cure: str) -> None:
        scope, key = self._scope, f"broker:{kind}"
        scope.notice(key, message, cure)
        if cancel := self._notice_timers.get(key):
            cancel()
        self._notice_timers[key] = scope.call_later(
            NOTICE_SECONDS, partial(scope.clear_notice, key)
        )

    @property
    def logins(self) -> dict[str, Login]:
        return {name: Login(**fields) for name, fields in self._store.items()}

    async def add(self, login: Login) -> None:
        self._store.put(login.name, login, synced=True)
        await self._apply()

    async def remove(self, name: str) -> None:
        self._store.remove(name, synced=True)
        await self._apply()

    async def _apply(self) -> None:
        await self._send_logins()
        await self._store.flush()

    async def _send_logins(self) -> None:
        with contextlib.suppress(ActionError):  # they are sent again with the next connection
            await self.client.publish(CONTROL_TOPIC, encode(self._all()), qos=1)

    def _all(self) -> list[Login]:
        return [self._own, *self.logins.values()]


def _cannot_listen(host: str, port: int, number: int) -> NotReady:
    if number == errno.EADDRINUSE:
        return NotReady(
            f"The embedded MQTT broker cannot start: port {port} is taken by another program.",
            "If that is a broker, use it: set 'broker: 127.0.0.1' under 'mqtt:'. "
            "Otherwise stop it, or set another 'port' there.",
        )
    cause = os.strerror(number).lower() if number > 0 else "the name cannot be looked up"
    return NotReady(
        f"The embedded MQTT broker cannot listen on {host}:{port}: {cause}.",
        "Check 'listen' and 'port' under 'mqtt:'.",
    )
