"""The kernel's parts, wired together. Integrations see it only through their scope."""

from enum import StrEnum

from tonttu.kernel.actions import Actions
from tonttu.kernel.clock import Clock
from tonttu.kernel.entities import Entities
from tonttu.kernel.events import Events
from tonttu.kernel.home import Home
from tonttu.kernel.notices import Notices
from tonttu.kernel.ports import Ports
from tonttu.kernel.registry import Registry
from tonttu.kernel.spans import Spans
from tonttu.kernel.states import States
from tonttu.kernel.store import Stores

STARTING = "homeassistant_start"
STARTED = "homeassistant_started"
STOPPING = "homeassistant_stop"


class Phase(StrEnum):
    STARTING = "STARTING"
    RUNNING = "RUNNING"
    STOPPING = "STOPPING"


class Kernel:
    """It owns no thread, file or task, so a rehearsal can make a second one."""

    def __init__(
        self, home: Home, clock: Clock | None = None, stores: Stores | None = None
    ) -> None:
        self.home = home
        self.clock = clock or Clock()
        self.stores = stores or Stores()
        self.phase = Phase.STARTING
        self.events = Events(self.clock)
        self.spans = Spans(self.clock)
        self.states = States(self.clock, self.events)
        self.registry = Registry(self.stores, self.events)
        self.entities = Entities(self)
        self.actions = Actions(self)
        self.ports = Ports()
        self.notices = Notices(self.clock, self.events, self.spans)

    def begin_running(self) -> None:
        self.events.fire(STARTING)
        self.phase = Phase.RUNNING
        self.events.fire(STARTED)
