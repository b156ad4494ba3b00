"""A picture that changes now and then, such as a vacuum's map. Its state is when it last did."""

from tonttu.domains._picture import Picture, Pictured
from tonttu.kernel.codec import utc


class Image(Pictured):
    """Call `show()` with each new picture, or with none if `fetch_picture()` gets it."""

    domain = "image"

    state: str | None = None

    def show(self, picture: Picture | None = None) -> None:
        self.picture = picture
        if self._kernel is not None:
            self.state = utc(self.kernel.clock.now()).isoformat()
            self.write()


ACTIONS = ()

__all__ = ["ACTIONS", "Image", "Picture"]
