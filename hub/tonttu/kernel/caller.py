"""Who asks for something. Every call has a caller; there is no anonymous superuser."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import IntEnum, StrEnum
from typing import Any


class Role(IntEnum):
    """Each role may do all that the roles below it may."""

    GUEST = 0
    CHILD = 1
    ADULT = 2
    OWNER = 3

    def __str__(self) -> str:
        return self.name.lower()


class Audience(StrEnum):
    """Who can hear the answer."""

    PRIVATE = "private"
    ROOM = "room"
    GROUP = "group"


@dataclass(frozen=True, slots=True)
class Caller:
    role: Role
    channel: str
    """Where the request came in: `api`, `panel`, `voice`, `automation`..."""
    person: str | None = None
    audience: Audience = Audience.PRIVATE
    instigator: Caller | None = None
    """For a rule, the least trusted of those who set it off."""
    outside_text: bool = False
    """A model acts for this caller, and has read text that a stranger could have written."""

    @property
    def may_endanger(self) -> bool:
        """Whether a dangerous action runs without anyone's approval."""
        if self.instigator is not None and not self.instigator.may_endanger:
            return False
        return self.role >= Role.ADULT and not self.outside_text

    def set_off_by(self, other: Caller | None) -> Caller:
        """This caller, acting because of what `other` did. Distrust survives any chain of rules."""
        if other is None or (self.instigator and not self.instigator.may_endanger):
            return self
        origin = other.instigator
        if origin is None or (origin.may_endanger and not other.may_endanger):
            origin = replace(other, instigator=None)
        return replace(self, instigator=origin)

    def as_dict(self) -> dict[str, object]:
        return {
            "role": str(self.role),
            "channel": self.channel,
            "person": self.person,
            "audience": self.audience,
            "instigator": self.instigator and self.instigator.as_dict(),
            "outside_text": self.outside_text,
        }

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> Caller:
        """The reverse of `as_dict`, for work that goes on after a restart."""
        return cls(
            Role[fields["role"].upper()],
            fields["channel"],
            fields["person"],
            Audience(fields["audience"]),
            fields["instigator"] and cls.from_dict(fields["instigator"]),
            fields["outside_text"],
        )
