"""Running a model's code where it can do no harm. The `sandbox` integration provides it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from tonttu.kernel.actions import Risk
from tonttu.kernel.caller import Caller, Role

WORKSPACE = "/workspace"
SHARED = "/shared"
JOB = "/job"


@dataclass(frozen=True, slots=True)
class Job:
    command: tuple[str, ...]
    files: Mapping[str, str] = field(default_factory=dict)
    """Texts to put under `JOB`, by name. On a command line, any user of the machine sees them."""
    descriptors: tuple[int, ...] = ()
    """Left open in the program, under the same numbers."""
    contained: bool = False
    """No network, and only the workspace can be written, whatever the level."""
    takes_space: bool = True
    """One that does not may still run in a full workspace."""
    output_bytes: int | None = None
    """How much of each stream to keep, for a caller that must have all of it."""


@dataclass(frozen=True, slots=True)
class Outcome:
    returncode: int
    stdout: str
    stderr: str
    note: str = ""
    """Which limit it met, in a sentence."""

    def report(self) -> dict[str, object]:
        """An action's result. What matters most comes first, for a model sees only the start."""
        note = {"note": self.note} if self.note else {}
        return {"returncode": self.returncode, **note, "stderr": self.stderr, "stdout": self.stdout}


@dataclass(frozen=True, slots=True)
class Exhibit:
    """Provide one, and code at every level can read `folder` at the absolute path `inside`."""

    folder: Path
    inside: str


class Sandbox(Protocol):
    @property
    def role(self) -> Role:
        """The least role that may use it."""

    @property
    def risk(self) -> Risk:
        """Of a job that is not contained."""

    @property
    def surroundings(self) -> str:
        """What a job can reach, in words for a tool's description."""

    async def run(self, job: Job, caller: Caller) -> Outcome:
        """In the caller's workspace and within the limits. Raises `ActionError` if it cannot."""
