"""One device: its latest report, the socket that it pushes them through, and commands."""

import asyncio
import contextlib
from collections.abc import Callable, Iterator
from typing import Any

import aiohttp
import orjson
import voluptuous as vol
from yarl import URL

from tonttu.integration import ActionError, NotReady, Scope
from tonttu.ports.link import Link

from .reports import REPORT, Json, Names, segments_of

ANSWER_SECONDS = 10.0
QUIET_SECONDS = 60.0
"""Readings such as the current are not pushed, so after this long we ask."""
POLL_SECONDS = 5.0
"""For firmware that was built without websockets."""
HEARTBEAT_SECONDS = 30.0
MAX_BYTES = 1 << 20


@contextlib.contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (aiohttp.ClientError, OSError):
        raise NotReady("No WLED device answers.") from None
    except (vol.Invalid, orjson.JSONDecodeError):
        raise NotReady("The answer is not that of WLED 0.14 or later.") from None


def _parse(body: bytes) -> Any:
    # WLED cuts a long name off at a byte, which may be in the middle of a character.
    return orjson.loads(body.decode(errors="replace"))


class Strip:
    """It starts with what the device said when last seen, so a rule finds it all, though off."""

    def __init__(self, scope: Scope, link: Link, session: aiohttp.ClientSession) -> None:
        self._scope = scope
        self._link = link
        self._session = session
        self._store = scope.store()
        self._url: URL | None = None
        self._one_at_a_time = asyncio.Lock()
        kept = self._store.get(scope.id, {})
        self.report: Json = kept.get("report", {})
        self.segments = segments_of(self.report) if kept else {}
        self.names = Names(**kept.get("names", {}))
        self.on_change: Callable[[], object] = lambda: None

    @property
    def connected(self) -> bool:
        return self._url is not None

    async def send(self, **state: Any) -> None:
        """Returns once the entities show the result. Nothing is kept for a device that is off."""
        try:
            with _explained():
                async with self._one_at_a_time:
                    if (url := self._url) is None:
                        raise NotReady("It is not connected.")
                    answer = await self._request(url / "json/si", {**state, "v": True})
                self._take(self._checked(_parse(answer)))
        except NotReady as error:
            raise ActionError(f"{self._scope.name}: {error.message}") from None

    async def attend(self, host: str, port: int, connected: Callable[[], None]) -> None:
        url = URL.build(scheme="http", host=host, port=port)
        try:
            with _explained():
                report = await self._learn(url)
                async with contextlib.AsyncExitStack() as stack:
                    socket = None
                    if report["info"].get("ws", -1) >= 0:
                        socket = await stack.enter_async_context(await self._open_socket(url))
                    self._url = url
                    self._take(report)
                    connected()
                    await self._follow(url, socket, _revision(report))
        finally:
            self._url = None
            if not self._scope.closed:
                self.on_change()

    async def _open_socket(self, url: URL) -> aiohttp.ClientWebSocketResponse[Any]:
        async with self._scope.clock.timeout(ANSWER_SECONDS):
            return await self._session.ws_connect(
                url / "ws",
                heartbeat=HEARTBEAT_SECONDS,
                max_msg_size=MAX_BYTES,
                timeout=aiohttp.ClientWSTimeout(ws_close=1),
                decode_text=False,
            )

    async def _follow(
        self, url: URL, socket: aiohttp.ClientWebSocketResponse[Any] | None, revision: object
    ) -> None:
        while (body := await self._next(url, socket)) is not None:
            said = _parse(body)
            if isinstance(said, dict) and "state" in said:  # else the device is short of memory
                report = self._checked(said)
                if _revision(report) != revision:
                    report = await self._learn(url)
                    revision = _revision(report)
                self._take(report)

    async def _next(
        self, url: URL, socket: aiohttp.ClientWebSocketResponse[Any] | None
    ) -> bytes | None:
        if socket is None:
            await self._scope.clock.sleep(POLL_SECONDS)
        else:
            with contextlib.suppress(TimeoutError):
                async with self._scope.clock.timeout(QUIET_SECONDS):
                    message = await socket.receive()
                return message.data if message.type is aiohttp.WSMsgType.TEXT else None
        return await self._request(url / "json/si")

    async def _learn(self, url: URL) -> Json:
        report = self._checked(_parse(await self._request(url / "json")))
        try:
            saved = _parse(await self._request(url / "presets.json"))
        except (aiohttp.ClientResponseError, orjson.JSONDecodeError, NotReady) as error:
            self._scope.log.warning("Its presets cannot be read: %s", error)
            saved = None
        self.names = Names.read(report, saved)
        report = {"state": report["state"], "info": report["info"]}
        self._store.put(self._scope.id, {"report": report, "names": self.names})
        return report

    async def _request(self, url: URL, command: Json | None = None) -> bytes:
        method = "POST" if command else "GET"
        async with (
            self._scope.clock.timeout(ANSWER_SECONDS),
            self._session.request(method, url, json=command) as response,
        ):
            response.raise_for_status()
            body = bytearray()
            async for chunk in response.content.iter_any():
                body += chunk
                if len(body) > MAX_BYTES:
                    raise NotReady(f"The answer is over {MAX_BYTES >> 20} MiB.")
        return bytes(body)

    def _checked(self, said: object) -> Json:
        report: Json = REPORT(said)
        self._link.check_mac(report["info"]["mac"])
        return report

    def _take(self, report: Json) -> None:
        self.report, self.segments = report, segments_of(report)
        self.on_change()


def _revision(report: Json) -> object:
    """Changes when there are names to learn, or segments to remember."""
    info = report["info"]
    return info["fs"].get("pmt"), info.get("cpalcount"), segments_of(report).keys()
