"""A site's list of skills, as in version 0.2.0 of "Agent Skills Discovery via Well-Known URIs"."""

import asyncio
import contextlib
import hashlib
from dataclasses import dataclass
from urllib.parse import urljoin, urlsplit

import orjson
import voluptuous as vol

from tonttu.config import values
from tonttu.kernel.errors import ActionError
from tonttu.kernel.names import did_you_mean
from tonttu.net.download import download

from .bundle import MAX_BYTES, Bundle, from_archive, from_main_file
from .skill import BadSkill, one_line, skill_name

FORMAT = "https://schemas.agentskills.io/discovery/0.2.0/schema.json"
INDEX = "/.well-known/agent-skills/index.json"
MAX_INDEX_BYTES = 4 << 20
DOWNLOAD_SECONDS = 60.0

_LISTING = vol.Schema(
    {
        "name": skill_name,
        "description": vol.All(values.string_up_to(1024), one_line),
        "type": vol.In(("skill-md", "archive")),
        "url": values.string,
        "digest": vol.Match(r"sha256:[0-9a-f]{64}\Z"),
    },
    required=True,
    extra=vol.REMOVE_EXTRA,
)


@dataclass(frozen=True, slots=True)
class Listing:
    name: str
    description: str
    type: str
    url: str
    digest: str

    async def fetch(self) -> Bundle:
        found = await download(self.url, MAX_BYTES, DOWNLOAD_SECONDS, by_proxy=True)
        return await asyncio.to_thread(self._unpack, found.content)

    def _unpack(self, content: bytes) -> Bundle:
        if f"sha256:{hashlib.sha256(content).hexdigest()}" != self.digest:
            raise BadSkill(f"The download of {self.name} does not match the catalogue's digest.")
        bundle = from_archive(content) if self.type == "archive" else from_main_file(content)
        if bundle.skill.name != self.name:
            raise BadSkill(f"The catalogue's {self.name} calls itself {bundle.skill.name}.")
        return bundle


async def read_catalogues(addresses: list[str]) -> tuple[list[Listing], list[str]]:
    """Their skills, and the faults of those that cannot be read. Of one name, the first counts."""
    listings: dict[str, Listing] = {}
    faults = []
    for address in addresses:
        try:
            for listing in await _read(address):
                listings.setdefault(listing.name, listing)
        except ActionError as error:
            faults.append(str(error))
    return list(listings.values()), faults


async def find_listing(addresses: list[str], name: str) -> Listing:
    """A catalogue that cannot be read is an error, or a later one's namesake would be taken."""
    names = []
    for address in addresses:
        for listing in await _read(address):
            if listing.name == name:
                return listing
            names.append(listing.name)
    raise BadSkill(f"No catalogue has a skill {name}.{did_you_mean(name, names)}")


async def _read(address: str) -> list[Listing]:
    """`address` is that of a site, or of its index."""
    url = address if urlsplit(address).path.endswith(".json") else address.rstrip("/") + INDEX
    found = await download(url, MAX_INDEX_BYTES, DOWNLOAD_SECONDS, by_proxy=True)
    return await asyncio.to_thread(_listings, str(found.url), found.content)


def _listings(url: str, content: bytes) -> list[Listing]:
    try:
        index = orjson.loads(content)
        entries = list(index["skills"]) if index["$schema"] == FORMAT else None
    except (ValueError, LookupError, TypeError):
        entries = None
    if entries is None:
        raise BadSkill(f"{urlsplit(url).hostname} has no catalogue of skills in format 0.2.0.")
    listings = []
    for entry in entries:
        with contextlib.suppress(vol.Invalid, ValueError):  # the format says to skip what is new
            fields = _LISTING(entry)
            listings.append(Listing(**fields | {"url": urljoin(url, fields["url"])}))
    return listings
