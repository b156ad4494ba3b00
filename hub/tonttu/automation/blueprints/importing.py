"""Brings a blueprint into the configuration folder, from a file or an address."""

import html
import re
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

import orjson

from tonttu.config.nodes import Origin
from tonttu.config.parser import MAX_FILE_BYTES, Unreadable, read_bytes
from tonttu.kernel.errors import NotFound
from tonttu.kernel.names import slug
from tonttu.net.download import download

DOWNLOAD_SECONDS = 30.0

_GITHUB_PAGE = re.compile(r"https://github\.com/([^/]+/[^/]+)/(?:blob|raw)/(.+)")
_GIST_PAGE = re.compile(r"https://gist\.github\.com/[^/]+/\w+")
_FORUM_TOPIC = re.compile(r"(https?://[^/]+/t/[^/]+/\d+)(?:/(\d+))?")
_CODE = re.compile(r"<code[^>]*>(.*?)</code>", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Fetched:
    content: bytes
    folder: str = ""
    """Who it is from, so that two authors' `motion.yaml` do not meet."""
    stem: str | None = None
    """None if its address has no name for it."""


async def fetch(source: str) -> Fetched:
    if not source.lower().startswith(("http://", "https://")):
        path = Path(source).expanduser()
        try:
            return Fetched(read_bytes(path, Origin(path, 1)), stem=path.stem)
        except Unreadable as error:
            raise NotFound(error.problem.message) from None
    page = re.split(r"[?#]", source)[0].rstrip("/")
    if topic := _FORUM_TOPIC.fullmatch(page):
        return _from_forum(await _get(f"{page}.json"), int(topic[2] or 1))
    parts = urlsplit(page)
    name = PurePosixPath(unquote(parts.path))
    host = parts.hostname or ""
    author = name.parts[1] if "github" in host and len(name.parts) > 1 else host
    stem = name.stem if name.suffix in (".yaml", ".yml") else None
    return Fetched(await _get(raw_address(page) or source), slug(author), stem)


def raw_address(page: str) -> str | None:
    """Where the file itself is, for a page that only shows it."""
    if file := _GITHUB_PAGE.fullmatch(page):
        return f"https://raw.githubusercontent.com/{file[1]}/{file[2]}"
    return f"{page}/raw" if _GIST_PAGE.fullmatch(page) else None


async def _get(url: str) -> bytes:
    answer = await download(url, MAX_FILE_BYTES, DOWNLOAD_SECONDS, by_proxy=True)
    if answer.content_type == "text/html":
        raise NotFound("That address is a web page.", "Give the address of the YAML file itself.")
    return answer.content


def _from_forum(answer: bytes, post_number: int) -> Fetched:
    """A topic of a Discourse forum, such as Home Assistant's own."""
    try:
        posts = orjson.loads(answer)["post_stream"]["posts"]
        [post] = [one for one in posts if one["post_number"] == post_number]
        blocks = map(html.unescape, _CODE.findall(post["cooked"]))
        [text, *_] = [one for one in blocks if re.search(r"^blueprint:", one, re.MULTILINE)]
        return Fetched(text.encode(), slug(post["username"]))
    except (ValueError, LookupError, TypeError):
        raise NotFound(
            "That post has no blueprint written out in it.", "Give the address that it links to."
        ) from None
