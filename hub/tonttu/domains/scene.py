"""A set of states that are brought about together."""

from tonttu.domains._base import TRANSITION, tell
from tonttu.domains._stamped import Stamped
from tonttu.kernel.actions import Call, Risk, entity_action


class Scene(Stamped):
    """A subclass has `activate(call)`, whose data may hold a `transition`.

    One that acts on other entities does so as `call.caller`, and has `risk()` say what it reaches.
    """

    domain = "scene"


async def _turn_on(scene: Scene, call: Call) -> None:
    scene.stamp()
    await tell(scene, "activate", call=call)


ACTIONS = (
    entity_action(
        "scene.turn_on",
        {"transition": TRANSITION},
        Risk.WRITE,
        "Activate a scene.",
        method=_turn_on,
    ),
)
