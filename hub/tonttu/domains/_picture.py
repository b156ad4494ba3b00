"""What cameras and images share: a picture, which the `pictures` integration serves."""

from dataclasses import dataclass

from tonttu.domains._base import Data, Declared
from tonttu.kernel.errors import ActionError

FETCH_SECONDS = 10.0


@dataclass(frozen=True, slots=True)
class Picture:
    content: bytes
    content_type: str = "image/jpeg"


class Pictured(Declared):
    picture: Picture | None = None

    async def fetch_picture(self) -> Picture | None:
        """One that has to ask for each picture replaces this, and may raise `ActionError`."""
        return self.picture

    async def still(self) -> Picture:
        """For whoever wants to look. Raises `ActionError` if there is none, or none in time."""
        try:
            async with self.kernel.clock.timeout(FETCH_SECONDS):
                picture = await self.fetch_picture()
        except TimeoutError:
            raise ActionError(f"{self.entity_id} sent no picture in {FETCH_SECONDS:g} s.") from None
        if picture is None:
            raise ActionError(f"{self.entity_id} has no picture yet.")
        return picture

    def attributes(self) -> Data:
        return {"entity_picture": f"/api/{self.domain}_proxy/{self.entity_id}"}
