"""The ways in which a camera's or an image's picture leaves the hub: a route, and a file."""

import asyncio
import re
from functools import partial
from pathlib import Path

import voluptuous as vol
from aiohttp import web

from tonttu.domains._base import command
from tonttu.domains._picture import Pictured
from tonttu.integration import ActionError, Caller, InvalidCall, NotReady, Role, Scope, values
from tonttu.kernel.errors import NotFound
from tonttu.ports.web import Route

VIEWERS = {"camera": Role.ADULT, "image": Role.CHILD}
FOLDERS = ("media", "www")
SUFFIXES = (".jpg", ".jpeg", ".png", ".gif", ".webp", ".bmp")

_IMAGE_TYPE = re.compile(r"image/[\w.+-]+", re.ASCII)
# An SVG can hold a script, which must not run with the panel's cookie.
_INERT = {"Content-Security-Policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'"}


async def setup(scope: Scope, _: object) -> None:
    for domain, role in VIEWERS.items():
        path = f"/api/{domain}_proxy/{{entity_id}}"
        scope.provide(Route, Route("GET", path, partial(_serve, scope, domain), role))
        scope.add_action(
            command(
                f"{domain}.snapshot",
                f"Save the {domain}'s present picture to a file, such as media/door.jpg.",
                {vol.Required("filename"): values.string},
                run=partial(_save, scope),
                role=Role.ADULT,
            )
        )


async def _serve(scope: Scope, domain: str, request: web.Request, _: Caller) -> web.Response:
    entity_id = request.match_info["entity_id"]
    entity = scope.entities.get(entity_id)
    if not isinstance(entity, Pictured) or entity.domain != domain:
        raise NotFound(f"There is no {domain} '{entity_id[:80]}'.")
    if not entity.available:
        raise NotReady(f"{entity_id} is unavailable.")
    try:
        picture = await entity.still()
    except ActionError as error:
        raise NotReady(error.message, error.cure) from None
    claimed = _IMAGE_TYPE.match(picture.content_type)
    content_type = claimed[0] if claimed else "application/octet-stream"
    return web.Response(body=picture.content, content_type=content_type, headers=_INERT)


async def _save(scope: Scope, entity: Pictured, filename: str) -> None:
    try:
        path = await asyncio.to_thread(_locate, scope.home.config_dir, filename)
        picture = await entity.still()
        await asyncio.to_thread(_write, path, picture.content)
    except (OSError, ValueError) as error:
        raise ActionError(f"Cannot save the picture: {error}.") from None


def _locate(config_dir: Path, filename: str) -> Path:
    """`/config` and `/media` are where Home Assistant's own system has these folders."""
    path = config_dir / filename
    if not path.is_relative_to(config_dir):
        path = config_dir / re.sub(r"^/(config/|(?=media/))", "", filename)
    path = path.resolve()
    if not any(path.is_relative_to((config_dir / folder).resolve()) for folder in FOLDERS):
        raise InvalidCall(f"A snapshot goes under {' or '.join(FOLDERS)} in {config_dir}.")
    if path.suffix.lower() not in SUFFIXES:
        raise InvalidCall(f"A snapshot's name ends in one of: {', '.join(SUFFIXES)}.")
    return path


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
