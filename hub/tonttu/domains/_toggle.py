"""What all things that are on or off share."""

from tonttu.domains._base import command, tell
from tonttu.kernel.actions import Action, Risk
from tonttu.kernel.entity import Entity


class OnOff(Entity):
    is_on: bool | None = None

    @property
    def state(self) -> str | None:
        return None if self.is_on is None else "on" if self.is_on else "off"


async def toggle(entity: OnOff) -> None:
    await tell(entity, "turn_off" if entity.is_on else "turn_on")


def on_off_actions(domain: str, noun: str, risk: Risk = Risk.WRITE) -> tuple[Action, ...]:
    """For entities with `turn_on()` and `turn_off()`."""
    return (
        command(f"{domain}.turn_on", f"Turn on {noun}.", risk=risk),
        command(f"{domain}.turn_off", f"Turn off {noun}.", risk=risk),
        command(f"{domain}.toggle", f"Toggle {noun}.", risk=risk, run=toggle),
    )
