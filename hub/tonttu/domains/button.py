"""Something to press."""

from tonttu.domains._base import Adjustable, command, shown_class, tell
from tonttu.domains._stamped import Stamped
from tonttu.kernel.actions import Risk


class Button(Stamped, Adjustable):
    """A subclass has `press()`."""

    domain = "button"

    def risk(self, action: str, declared: Risk) -> Risk:
        kind = shown_class(self)
        if action != "button.press" or kind == "identify":
            return declared
        return Risk.DANGEROUS if kind in ("restart", "update") else super().risk(action, declared)


async def _press(button: Button) -> None:
    button.stamp()
    await tell(button, "press")


ACTIONS = (command("button.press", "Press a button.", run=_press),)
