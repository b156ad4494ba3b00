"""Which built-in sentences some words could be.

hassil never sees the home's names. It is given only those runs of the sentence's own words that
could name something, so its work does not grow with the home.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from hassil import Intents, TextChunk, TextSlotList, TextSlotValue, recognize_all

from tonttu.dialog.language import read_file
from tonttu.dialog.words import Word, is_number

MAX_TARGET_WORDS = 16

_HAN_OR_SLOT = re.compile(r"([\u3400-\u9fff]|\{[^{}]*\}|<[^<>]*>)")
# hassil drops punctuation, and with it a number's sign and point.
_SPELLED = str.maketrans({"%": "percent", "°": "degrees", ".": "point", "-": "minus"})


@dataclass(frozen=True, slots=True)
class Match:
    intent: str
    target: tuple[str, ...] = ()
    n: float | None = None
    percent: bool = False
    value: str = ""
    item: str = ""
    """As it was written."""


def _spaced(template: str) -> str:
    """Each Chinese character is a word, as in `words`."""
    return " ".join(_HAN_OR_SLOT.sub(r" \1 ", template).split())


class Grammar:
    def __init__(self, code: str) -> None:
        source = read_file(code, "sentences")
        prepare: Callable[[str], str] = _spaced if code.startswith("zh") else str
        lists: dict[str, Any] = {
            name: {"values": [{"in": prepare(said), "out": out} for said, out in values.items()]}
            for name, values in source["lists"].items()
        }
        self._intents = Intents.from_dict(
            {
                "language": code,
                "lists": lists | {"item": {"wildcard": True}},
                "expansion_rules": {name: prepare(rule) for name, rule in source["rules"].items()},
                "intents": {
                    name: {"data": [{"sentences": list(map(prepare, sentences))}]}
                    for name, sentences in source["intents"].items()
                },
            }
        )
        # hassil compiles on first use, which should be here and not on the loop.
        list(self.matches("", [Word("-", 0, 0)], bool))

    def matches(
        self, text: str, words: Sequence[Word], may_name: Callable[[str], bool]
    ) -> Iterator[Match]:
        plain = tuple(word.text for word in words)
        spelled = [word.translate(_SPELLED) for word in plain]
        runs = {" ".join(spelled[run]): plain[run] for run in _runs(plain, may_name)}
        numbers = {said: float(n) for said, n in zip(spelled, plain, strict=True) if is_number(n)}
        lists: dict[str, Any] = {"target": _listed(runs), "n": _listed(numbers)}
        for result in recognize_all(" ".join(spelled), self._intents, lists):
            slots = {name: slot.value for name, slot in result.entities.items()}
            item = _as_written(text, words, spelled, slots["item"]) if "item" in slots else ""
            if item is not None:
                yield Match(
                    result.intent.name,
                    (*slots.get("where", ()), *slots.get("target", ())),
                    float(slots["level"]) if "level" in slots else slots.get("n"),
                    "level" in slots or "%" in plain,
                    slots.get("value", ""),
                    item,
                )


def _runs(words: Sequence[str], may_name: Callable[[str], bool]) -> Iterator[slice]:
    for start in range(len(words)):
        for end in range(start, min(start + MAX_TARGET_WORDS, len(words))):
            if not may_name(words[end]):
                break
            yield slice(start, end + 1)


def _listed(values: dict[str, Any]) -> TextSlotList:
    return TextSlotList(None, [TextSlotValue(TextChunk(said), out) for said, out in values.items()])


def _as_written(text: str, words: Sequence[Word], spelled: list[str], item: str) -> str | None:
    """None if the wildcard cut a word in two."""
    wanted = item.split()
    for start in range(len(words)):
        if wanted and spelled[start : start + len(wanted)] == wanted:
            return text[words[start].start : words[start + len(wanted) - 1].end]
    return None
