"""A door lock."""

from enum import IntFlag

from tonttu.config import values
from tonttu.domains._base import IF_SET, Data, Declared, command, fits
from tonttu.kernel.actions import Action, Risk
from tonttu.kernel.errors import InvalidCall

STATES = ("locked", "locking", "unlocked", "unlocking", "open", "opening", "jammed")


class LockFeature(IntFlag):
    OPEN = 1


class Lock(Declared):
    """A subclass has `lock(code=None)` and `unlock(code=None)`, and may have `open(code=None)`."""

    domain = "lock"
    features: int = 0
    CHANGING = {"changed_by": IF_SET, "code_format": IF_SET}

    state: str | None = None
    """One of `STATES`."""
    changed_by: str | None = None
    code_format: str | None = None
    """A regular expression. With it, every action needs a code that matches."""


def _check_code(lock: Lock, data: Data) -> None:
    if lock.code_format and not fits(lock.code_format, data.get("code", "")):
        raise InvalidCall(f"{lock.entity_id} needs a code of the form {lock.code_format}.")


def _action(verb: str, description: str, risk: Risk, features: int = 0) -> Action:
    fields = {"code": values.string}
    return command(
        f"lock.{verb}", description, fields, risk=risk, features=features, check=_check_code
    )


ACTIONS = (
    _action("lock", "Lock a lock.", Risk.WRITE),
    _action("unlock", "Unlock a lock.", Risk.DANGEROUS),
    _action(
        "open", "Draw a lock's latch, so that the door opens.", Risk.DANGEROUS, LockFeature.OPEN
    ),
)
