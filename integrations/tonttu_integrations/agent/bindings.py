"""Telling of a persona that names what does not exist, which would otherwise just never apply."""

from tonttu.integration import Scope
from tonttu.kernel.names import did_you_mean
from tonttu.ports.prompt import Persona


def check_bindings(scope: Scope) -> None:
    """For each turn, since rooms come and go."""
    rooms = [area.id for area in scope.registry.areas]
    faults = [
        f"The persona '{persona.id}' names the unknown {kind} '{name}'.{did_you_mean(name, known)}"
        for persona in scope.find_all(Persona)
        for kind, names, known in (
            ("room", persona.rooms, rooms),
            ("person", persona.people, list(scope.home.people)),
        )
        for name in names
        if name not in known
    ]
    if faults:
        scope.notice("personas", " ".join(faults), "Give its id, under 'agent:'.")
    else:
        scope.clear_notice("personas")
