"""Which persona answers."""

from tonttu.kernel.errors import InvalidCall
from tonttu.kernel.names import did_you_mean
from tonttu.kernel.scope import Scope
from tonttu.ports.dialog import Request
from tonttu.ports.prompt import Persona


def persona_for(scope: Scope, request: Request, area_id: str | None) -> Persona:
    """The one that is asked for, or else the chat's, the person's, the room's, or the default."""
    personas = scope.find_all(Persona)
    fitting = (
        *(one for one in personas if one.id == request.persona),
        *(one for one in personas if request.conversation_id in one.chats),
        *(one for one in personas if request.caller.person in one.people),
        *(one for one in personas if area_id in one.rooms),
    )
    default = next((one for one in personas if one.id == Persona().id), Persona())
    return default if request.persona == default.id else next(iter(fitting), default)


def check_persona(scope: Scope, name: str | None) -> None:
    known = {Persona().id, *(one.id for one in scope.find_all(Persona))}
    if name and name not in known:
        raise InvalidCall(f"There is no persona '{name[:80]}'.{did_you_mean(name, known)}")
