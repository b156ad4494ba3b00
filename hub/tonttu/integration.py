"""All that an integration needs from the hub, beside `tonttu.ports` and `tonttu.domains`.

What this module offers stays. See `docs/writing-an-integration.md`.
"""

from tonttu.config import values
from tonttu.kernel.actions import Action, Call, Response, Risk, entity_action
from tonttu.kernel.caller import Audience, Caller, Role
from tonttu.kernel.clock import Undo
from tonttu.kernel.entity import Entity
from tonttu.kernel.errors import ActionError, BadSetting, InvalidCall, NotReady, TonttuError
from tonttu.kernel.events import Event
from tonttu.kernel.explain import Fields
from tonttu.kernel.records import DeviceInfo
from tonttu.kernel.scope import Scope
from tonttu.kernel.states import Change, State

__all__ = [
    "Action",
    "ActionError",
    "Audience",
    "BadSetting",
    "Call",
    "Caller",
    "Change",
    "DeviceInfo",
    "Entity",
    "Event",
    "Fields",
    "InvalidCall",
    "NotReady",
    "Response",
    "Risk",
    "Role",
    "Scope",
    "State",
    "TonttuError",
    "Undo",
    "entity_action",
    "values",
]
