"""A camera, as far as still pictures go."""

from tonttu.domains._picture import Picture, Pictured


class Camera(Pictured):
    """Set `picture` to the latest still, or replace `fetch_picture()`."""

    domain = "camera"
    features: int = 0

    state = "idle"
    """Or `recording`, or `streaming`."""


ACTIONS = ()

__all__ = ["ACTIONS", "Camera", "Picture"]
