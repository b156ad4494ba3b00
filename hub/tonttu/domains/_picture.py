"""What cameras and images share: a picture, which the `pictures` integration serves."""

from dataclasses import dataclass

from tonttu.domains._base import Data, Declared


@dataclass(frozen=True, slots=True)
class Picture:
    content: bytes
    content_type: str = "image/jpeg"


class Pictured(Declared):
    picture: Picture | None = None

    async def fetch_picture(self) -> Picture | None:
        """One that has to ask for each picture replaces this, and may raise `ActionError`."""
        return self.picture

    def attributes(self) -> Data:
        return {"entity_picture": f"/api/{self.domain}_proxy/{self.entity_id}"}
