"""A relay or a plug."""

from tonttu.domains._base import Adjustable
from tonttu.domains._toggle import OnOff, on_off_actions


class Switch(OnOff, Adjustable):
    """A subclass has `turn_on()` and `turn_off()`."""

    domain = "switch"


ACTIONS = on_off_actions("switch", "a switch")
