"""A running hub, with the short cuts that tests want."""

import asyncio
import contextlib
import re
import socket
import textwrap
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import aiohttp

from tonttu.api import credentials
from tonttu.api.client import Client, connect
from tonttu.config.configuration import MAIN_FILE
from tonttu.hub import Hub
from tonttu.kernel.actions import Action, Call, Risk
from tonttu.kernel.caller import Caller, Role
from tonttu.kernel.clock import Clock, ManualClock
from tonttu.kernel.core import Kernel
from tonttu.kernel.events import Event
from tonttu.kernel.scope import Scope, Tenant
from tonttu.kernel.states import State
from tonttu.ports.web import WebServer
from tonttu.storage.database import Database

T = TypeVar("T")

_LOOPBACK = "http: {server_host: 127.0.0.1, server_port: 0}\n"


async def eventually(condition: Callable[[], T | None], seconds: float = 30.0) -> T:
    """Wait, in real time, until `condition` gives something true, and return that."""
    deadline = asyncio.get_running_loop().time() + seconds
    while not (result := condition()):
        if asyncio.get_running_loop().time() > deadline:
            raise AssertionError(f"still {result!r} after {seconds:g} s")
        await asyncio.sleep(0.01)
    return result


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port: int = probe.getsockname()[1]
        return port


class Harness:
    hub: Hub
    kernel: Kernel
    scope: Scope
    """The test's own, for adding entities, actions and ports."""

    def __init__(self, config_dir: Path, clock: Clock | None = None) -> None:
        self.config_dir = config_dir
        self.running = False
        self._clock = clock
        self._clients = contextlib.AsyncExitStack()

    def write(self, name: str, text: str) -> Path:
        """Write a configuration file. Unless it says otherwise, the hub keeps to loopback."""
        text = textwrap.dedent(text).lstrip("\n")
        if name == MAIN_FILE and not re.search(r"^http:", text, re.MULTILINE):
            text = f"{text.rstrip()}\n{_LOOPBACK}"
        path = self.config_dir / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
        return path

    async def start(self) -> None:
        self.hub = await Hub(self.config_dir, self._clock).__aenter__()
        self.kernel = self.hub.kernel
        self.scope = Scope(self.kernel, Tenant("test"))
        self.running = True
        await self.settle()

    async def stop(self) -> None:
        if self.running:
            self.running = False
            try:
                await self._clients.aclose()
                await self.hub.__aexit__()
            finally:
                await self.scope.aclose()

    async def restart(self, down_for: float = 0) -> None:
        """Stop and start again. `down_for` needs a `ManualClock`."""
        await self.stop()
        if down_for:
            await self.clock.advance(down_for)
        await self.start()

    async def reload(self, yaml: str | None = None) -> list[str]:
        """Reload, with a new main file if one is given, and return the problems."""
        if yaml is not None:
            self.write(MAIN_FILE, yaml)
        await self.hub.reload()
        await self.settle()
        return self.problems

    async def settle(self) -> None:
        manual = isinstance(self._clock, ManualClock)
        await (self.clock.rest() if manual else ManualClock.settle())

    @property
    def clock(self) -> ManualClock:
        assert isinstance(self._clock, ManualClock), "start the hub with the `clock` fixture"
        return self._clock

    @property
    def problems(self) -> list[str]:
        """Each as `FILE:LINE: message`, with the file's name from the configuration folder on."""
        prefix = f"{self.hub.config_dir}/"
        return [str(problem).replace(prefix, "") for problem in self.hub.configuration.problems]

    @property
    def notices(self) -> list[str]:
        return [f"{notice.message} {notice.cure}".strip() for notice in self.kernel.notices]

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.scope.require(WebServer).port}"

    async def token(self, person: str | None = None) -> str:
        """For someone under `people:`, or else for the owner."""
        person, now = person or self.kernel.home.owner.id, self.kernel.clock.now()
        return await self.scope.require(Database).write(
            lambda db: credentials.issue(db, credentials.Kind.TOKEN, person, "test", now)
        )

    async def connect(self, person: str | None = None) -> Client:
        """A websocket client, which is closed with the hub."""
        return await self._clients.enter_async_context(connect(self.url, await self.token(person)))

    async def http(
        self, person: str | None = None, signed_in: bool = True
    ) -> aiohttp.ClientSession:
        """An HTTP client that takes paths, and is closed with the hub."""
        headers = {"Authorization": f"Bearer {await self.token(person)}"} if signed_in else {}
        jar = aiohttp.CookieJar(unsafe=True)
        session = aiohttp.ClientSession(self.url, headers=headers, cookie_jar=jar)
        return await self._clients.enter_async_context(session)

    def caller(self, role: Role = Role.OWNER) -> Caller:
        return self.kernel.home.owner.caller("test") if role is Role.OWNER else Caller(role, "test")

    def get(self, entity_id: str) -> State:
        state = self.kernel.states.get(entity_id)
        assert state, f"no {entity_id} among {[one.entity_id for one in self.kernel.states]}"
        return state

    def state(self, entity_id: str) -> str | None:
        """None if there is no such entity."""
        state = self.kernel.states.get(entity_id)
        return state.state if state else None

    async def set(self, entity_id: str, state: str, /, **attributes: Any) -> None:
        self.kernel.states.set(entity_id, state, attributes)
        await self.settle()

    async def fire(self, event_type: str, /, **data: Any) -> None:
        self.kernel.events.fire(event_type, data)
        await self.settle()

    async def call(
        self, action: str, data: Mapping[str, Any] | None = None, by: Role | Caller = Role.OWNER
    ) -> Any:
        """Call an action, and return its response if it has one."""
        caller = by if isinstance(by, Caller) else self.caller(by)
        result = await self.kernel.actions.call(action, data or {}, caller)
        await self.settle()
        return result

    def record_events(self, event_type: str) -> list[Event]:
        """A list that fills as the events are fired."""
        events: list[Event] = []
        self.scope.listen(event_type, events.append)
        return events

    def record_calls(self, name: str, risk: Risk = Risk.WRITE) -> list[Call]:
        """Add an action that takes any data, and return a list that fills with its calls."""
        calls: list[Call] = []
        self.scope.add_action(Action(name, calls.append, dict, risk))
        return calls

    def footprint(self) -> dict[str, object]:
        """All that integrations have put into the hub. Equal before and after means no leak."""
        kernel = self.kernel
        return {
            "tasks": sorted(task.get_name() for task in asyncio.all_tasks()),
            "listeners": kernel.events.listener_counts(),
            "states": sorted(state.entity_id for state in kernel.states),
            "actions": sorted(action.name for action in kernel.actions),
            "ports": kernel.ports.counts(),
            "notices": sorted(notice.id for notice in kernel.notices),
            "timers": self._clock.timer_count if isinstance(self._clock, ManualClock) else None,
        }
