"""Which of a thing's names a reply uses: the one that was said, or one in the reply's language."""

from collections import Counter
from collections.abc import Sequence

from tonttu.dialog.catalogue import Thing
from tonttu.dialog.lexicon import find
from tonttu.dialog.turn import Turn
from tonttu.dialog.words import has_han, stems

MAX_NAMED = 3


def names_of(turn: Turn, things: Sequence[Thing]) -> list[str]:
    """An alias that several share would not tell them apart."""
    said = tuple(stems(turn.request.text))
    holders = Counter(name for thing in things for name in set(thing.names))

    def chosen(thing: Thing) -> str:
        own = [thing.name, *(alias for alias in thing.aliases if holders[alias] == 1)]
        heard = [
            name for name in own if (key := tuple(stems(name))) and find(key, said) is not None
        ]
        return max(heard, key=len) if heard else in_language(turn, own)

    return [chosen(thing) if thing.aliases else thing.name for thing in things]


def in_language(turn: Turn, names: Sequence[str]) -> str:
    chinese = turn.language.code.startswith("zh")
    return next((name for name in names if has_han(name) == chinese), names[0])


def called(turn: Turn, things: Sequence[Thing]) -> str:
    if len(things) > MAX_NAMED:
        return turn.language.say("several", count=len(things))
    return turn.language.listed(names_of(turn, things))
