"""A WLED device: its JSON API and websocket, after what version 16's source does."""

import orjson
from aiohttp import web


def segment(number, **fields):
    colors = [[255, 160, 0], [0, 0, 0], [0, 0, 0]]
    looks = {"col": colors, "fx": 0, "sx": 128, "ix": 128, "pal": 0, "cct": 127, "lc": 1}
    return {"id": number, "on": True, "bri": 255, "rev": False, "frz": False, **looks, **fields}


class Device:
    def __init__(self, mac="020000000001"):
        self.state = {
            "on": False,
            "bri": 128,
            "transition": 7,
            "ps": -1,
            "pl": -1,
            "nl": {"on": False, "dur": 60},
            "udpn": {"send": False, "recv": True, "sgrp": 1, "rgrp": 1},
            "lor": 0,
            "seg": [segment(0)],
        }
        self.info = {
            "ver": "16.0.1",
            "name": "Shelf",
            "mac": mac,
            "ws": 0,
            "cpalcount": 1,
            "umpalcount": 0,
            "leds": {"count": 30, "pwr": 470, "wv": 0},
            "wifi": {"signal": 80},
            "fs": {"pmt": 0},
        }
        self.presets = {
            "0": {},
            "1": {"n": "阅读", "on": True, "bri": 200},
            "2": {"n": "Party", "playlist": {"ps": [1]}},
        }
        self.answers = {}
        """Paths that are answered with these arguments of a response instead."""
        self.requests = []
        self.commands = []
        self.sockets = set()
        self.port = 0

    async def start(self, host="127.0.0.1"):
        app = web.Application()
        app.router.add_route("*", "/{path:.*}", self._serve)
        self._runner = web.AppRunner(app, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, host, self.port).start()
        self.port = self._runner.addresses[0][1]
        return self

    async def stop(self):
        for socket in list(self.sockets):
            await socket.close()
        if self._runner.server:
            await self._runner.cleanup()

    async def push(self, message=None):
        for socket in self.sockets:
            await socket.send_frame(message or orjson.dumps(self.report), web.WSMsgType.TEXT)

    @property
    def report(self):
        return {"state": self.state, "info": self.info}

    async def _serve(self, request):
        self.requests.append(request.path)
        if request.path in self.answers:
            return web.Response(**self.answers[request.path])
        match request.method, request.path:
            case "GET", "/json":
                effects = ["Solid", "Blink", "RSVD", "Rainbow"]
                names = {"effects": effects, "palettes": ["Default", "Ocean"]}
                return web.json_response(self.report | names)
            case "GET", "/presets.json":
                return web.json_response(self.presets)
            case "GET", "/json/si":
                return web.json_response(self.report)
            case "POST", "/json/si":
                command = await request.json()
                verbose = command.pop("v", False)
                self.commands.append(command)
                self._apply(command)
                await self.push()
                return web.json_response(self.report if verbose else {"success": True})
            case "GET", "/ws" if self.info["ws"] >= 0:
                return await self._hold(request)
        raise web.HTTPNotFound

    async def _hold(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        self.sockets.add(socket)
        try:
            await socket.send_json(self.report)
            async for _ in socket:
                pass
        finally:
            self.sockets.discard(socket)
        return socket

    def _apply(self, command):
        state = self.state
        state |= {key: command[key] for key in ("on", "bri", "lor") if key in command}
        state["nl"] |= command.get("nl", {})
        state["udpn"] |= command.get("udpn", {})
        state["udpn"]["recv"] = bool(state["udpn"]["rgrp"])
        for change in command.get("seg", ()):
            next(one for one in state["seg"] if one["id"] == change["id"]).update(change)
        if preset := self.presets.get(str(command.get("ps"))):
            self._apply(preset)
            state["pl" if "playlist" in preset else "ps"] = command["ps"]
