"""One rendering in progress: the home it reads, what it has read, and what it may still spend."""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field
from time import monotonic, thread_time

from tonttu.kernel.errors import ActionError
from tonttu.kernel.scope import Scope
from tonttu.kernel.states import State

MAX_CPU_SECONDS = 0.5
MAX_BYTES = 32_000_000
"""Roughly, of all the text and lists that one rendering makes."""

UNKNOWN_NAME = "The template uses an unknown"
"""How the complaint about a misspelt function, filter or test begins."""

_CHECK_EVERY = 0.01


class TemplateError(ActionError):
    """A template is not valid, or failed to render."""


class Runaway(TemplateError):
    """A template went past a limit, and was stopped."""


@dataclass(frozen=True, slots=True)
class LiveState:
    """A variable that always shows an entity's present state, as a template entity's `this`."""

    entity_id: str


@dataclass(slots=True)
class Reads:
    """What a result depends on. The domain `*` stands for all."""

    entities: set[str] = field(default_factory=set)
    domains: set[str] = field(default_factory=set)
    counted: set[str] = field(default_factory=set)
    """Domains of which only the number of entities matters."""
    time: bool = False
    registry: bool = False


class Rendering:
    __slots__ = ("_bytes_left", "_check_at", "_cpu_limit", "reads", "scope", "warn")

    def __init__(self, scope: Scope, reads: Reads, warn: Callable[[str], object]) -> None:
        self.scope = scope
        self.reads = reads
        self.warn = warn
        self._bytes_left = MAX_BYTES
        self._check_at = monotonic() + _CHECK_EVERY
        self._cpu_limit: float | None = None

    def state(self, entity_id: str) -> State | None:
        entity_id = entity_id.lower()
        self.reads.entities.add(entity_id)
        return self.scope.states.get(entity_id)

    def seconds_left(self) -> float:
        """Of processor time, not the hub's clock: a busy machine must not fail a sound template."""
        used = thread_time()
        if self._cpu_limit is None:
            self._cpu_limit = used + MAX_CPU_SECONDS
        if used >= self._cpu_limit:
            raise out_of_time()
        return self._cpu_limit - used

    def tick(self) -> None:
        """For every loop and call. Processor time takes a system call, so it is seldom read."""
        if (now := monotonic()) > self._check_at:
            self._check_at = now + _CHECK_EVERY
            self.seconds_left()

    def spend(self, size: int) -> None:
        self._bytes_left -= size
        if self._bytes_left < 0:
            raise Runaway(f"The template made over {MAX_BYTES // 10**6} MB of data.")


def out_of_time() -> Runaway:
    return Runaway(f"The template was stopped after running for {MAX_CPU_SECONDS:g} s.")


# Jinja hands a function nothing but its arguments, so each finds the home through this.
current: ContextVar[Rendering] = ContextVar("rendering")
