"""What a sentence asks for, whatever its language."""

import re
from dataclasses import dataclass
from typing import Protocol

from tonttu.dialog.words import join, simplified

from ..records import Kind
from .when import When

_NARROW = str.maketrans("０１２３４５６７８９：，、’", "0123456789:,,'")


@dataclass(frozen=True, slots=True)
class StartTimer:
    seconds: float | None
    name: str = ""


@dataclass(frozen=True, slots=True)
class Remind:
    when: When
    text: str


@dataclass(frozen=True, slots=True)
class Cancel:
    kind: Kind
    label: str = ""
    """Which one: its name, its length or its time."""
    all: bool = False
    vague: bool = False
    """It could as well be about a device, as "turn off the pump timer" could."""


@dataclass(frozen=True, slots=True)
class Show:
    kind: Kind
    label: str = ""
    vague: bool = False


Wish = StartTimer | Remind | Cancel | Show


@dataclass(frozen=True, slots=True)
class Said:
    """Patterns read `plain`. What is to be said back comes from the same place in `typed`."""

    plain: str
    typed: str

    @classmethod
    def of(cls, text: str) -> "Said":
        typed = join(text.split()).strip(" .!?。！？")
        plain = re.sub(r"(?<=\w)-(?=\w)", " ", simplified(typed).translate(_NARROW).lower())
        return cls(plain, typed if len(typed) == len(plain) else plain)

    def part(self, start: int, end: int | None = None) -> "Said":
        return Said(self.plain[start:end], self.typed[start:end])

    def bare(self, before: str, after: str) -> "Said":
        """Without the polite words that these patterns match at its ends."""
        opening = re.match(f"(?:(?:{before})[ ,]*)*", self.plain)
        rest = self.part(opening.end() if opening else 0)
        while closing := re.search(f"[ ,]*(?:{after})$", rest.plain):
            rest = rest.part(0, closing.start())
        return rest


class Tongue(Protocol):
    """A language's module."""

    def wish(self, said: Said) -> Wish | None: ...

    def time(self, said: Said) -> When | None:
        """An answer to "when?"."""

    def length(self, said: Said) -> float | None:
        """An answer to "for how long?"."""

    def choice(self, said: Said, kind: Kind) -> Cancel:
        """An answer to "which one?"."""
