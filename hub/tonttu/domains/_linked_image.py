"""An image whose source gives an address in place of the picture."""

from tonttu.domains._picture import FETCH_SECONDS, Picture
from tonttu.domains.image import Image
from tonttu.kernel.errors import ActionError
from tonttu.net.download import download

MAX_PICTURE_BYTES = 16 << 20


class LinkedImage(Image):
    """Set `_url`, then call `show()`."""

    _url: str | None = None

    @property
    def verify_ssl(self) -> bool:
        return True

    async def fetch_picture(self) -> Picture | None:
        """An address is fetched only once someone looks, and nothing but a picture is passed on."""
        if self.picture is not None or not (url := self._url):
            return self.picture
        answer = await download(url, MAX_PICTURE_BYTES, FETCH_SECONDS, self.verify_ssl)
        if not (kind := answer.content_type).startswith("image/"):
            raise ActionError(f"The address of {self.entity_id} gave {kind}, not a picture.")
        picture = Picture(answer.content, kind)
        if url == self._url:
            self.picture = picture
        return picture
