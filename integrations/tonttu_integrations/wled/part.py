"""What all of a strip's entities share."""

from typing import Any

from tonttu.integration import Entity

from .reports import Json
from .strip import Strip


class Part(Entity):
    def __init__(self, strip: Strip, key: str, name: str | None, segment: int | None = None):
        self._strip = strip
        self._segment = segment
        self.key = "".join(f"_{part}" for part in (key, segment) if part not in ("", None))
        """What follows the MAC in its unique id."""
        self.name = f"Segment {segment} {(name or '').lower()}".strip() if segment else name

    @property
    def exists(self) -> bool:
        """A preset may take a segment away, and the next one bring it back."""
        return self._segment is None or self._segment in self._strip.segments

    def take(self, said: Json) -> None:
        """Set the fields, from its segment or else from the whole state."""

    def follow(self) -> None:
        strip = self._strip
        self.available = strip.connected and self.exists
        if self.exists:
            whole = self._segment is None
            self.take(strip.report["state"] if whole else strip.segments[self._segment or 0])
        self.refresh()

    async def send(self, **fields: Any) -> None:
        """To its segment, or else to the whole device."""
        if self._segment is None:
            await self._strip.send(**fields)
        else:
            await self._strip.send(seg=[{"id": self._segment, **fields}])
