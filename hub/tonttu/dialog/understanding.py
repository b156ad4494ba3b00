"""From a sentence to commands on things. It does nothing, so it can also judge half a sentence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from tonttu.dialog.aim import Aim, Aiming
from tonttu.dialog.catalogue import Key, Thing
from tonttu.dialog.grammar import Grammar, Match
from tonttu.dialog.intents import INTENTS, Data, Intent
from tonttu.dialog.language import Language
from tonttu.dialog.lexicon import Lexicon
from tonttu.dialog.words import Word, plain, read
from tonttu.kernel.scope import Scope

MAX_CHARACTERS = 300
MAX_WORDS = 48
MAX_CLAUSES = 4
MAX_JOINTS = 5


@dataclass(frozen=True, slots=True)
class Command:
    said: Match
    aim: Aim

    @property
    def intent(self) -> Intent:
        return INTENTS[self.said.intent]

    @property
    def is_question(self) -> bool:
        return not any(self.intent.steps.values())


def data_for(scope: Scope, said: Match, thing: Thing) -> Data | None:
    """What to call the thing's action with, or None if it cannot do what was said."""
    step, state = INTENTS[said.intent].steps[thing.domain], scope.states.get(thing.entity_id)
    if step is None or state is None:
        return None if step else {}
    action = scope.actions.get(step.action)
    features = state.attributes.get("supported_features") or 0
    if action is None or (action.features and not action.features & features):
        return None
    return step.fill(said, state.attributes)


class Manners:
    """The words around a command that change nothing, and those between two commands."""

    def __init__(self, language: Language) -> None:
        self._phrases = {
            name: sorted(map(plain, language.words[name]), key=len, reverse=True)
            for name in ("before", "after", "request", "request_end", "then", "past")
        }

    def bare(self, words: Sequence[Word]) -> tuple[Sequence[Word], bool]:
        """The command alone, and whether it was put as a polite question."""
        said, start, end = tuple(word.text for word in words), 0, len(words)
        while length := self._opening("before", said[start:end]):
            start += length
        polite = any((word,) in self._phrases["request"] for word in said[:start])
        endings = [*self._phrases["after"], *(self._phrases["request_end"] if polite else ())]
        while ending := next((one for one in endings if said[start:end][-len(one) :] == one), None):
            end -= len(ending)
        return words[start:end], polite

    def is_past(self, word: Word) -> bool:
        return (word.text,) in self._phrases["past"]

    def joints(self, text: str, words: Sequence[Word]) -> Iterator[tuple[int, int]]:
        """Where one clause may end and the next begin."""
        said = tuple(word.text for word in words)
        for at in range(1, len(words)):
            length = self._opening("then", said[at:])
            if length or set(text[words[at - 1].end : words[at].start]) & set(",.;，。；"):
                yield at, at + length

    def _opening(self, name: str, said: Key) -> int:
        return next((len(one) for one in self._phrases[name] if said[: len(one)] == one), 0)


@dataclass(frozen=True, slots=True)
class Reader:
    """Reads one turn."""

    scope: Scope
    grammar: Grammar
    manners: Manners
    lexicon: Lexicon
    text: str
    area_id: str | None

    def words(self) -> Sequence[Word]:
        words = read(self.text) if len(self.text) <= MAX_CHARACTERS else []
        return self.lexicon.respaced(words) if len(words) <= MAX_WORDS else []

    def commands(self, subjects: tuple[Thing, ...]) -> list[Command]:
        """All of the sentence or none of it: half a request is never carried out."""
        words = self.words()
        joints = list(self.manners.joints(self.text, words))
        whole = self._clause(words, subjects)
        # An item may swallow a second command: "add milk to the list and add eggs to the list".
        if (whole and not whole.said.item) or len(joints) > MAX_JOINTS:
            return [whole] if whole else []
        commands: list[Command] = []
        start = 0
        for end, following in (*joints, (len(words), len(words))):
            if end > start and (command := self._clause(words[start:end], subjects)):
                commands.append(command)
                start, subjects = following, command.aim.things
        sure = not any(one.aim.unsure or one.said.intent == "dismiss" for one in commands)
        if sure and 1 < len(commands) <= MAX_CLAUSES and not self.manners.bare(words[start:])[0]:
            return commands
        return [whole] if whole else []

    def _clause(self, words: Sequence[Word], subjects: tuple[Thing, ...]) -> Command | None:
        words, polite = self.manners.bare(words)
        if not words:
            return None
        asks = not polite and self.text.rstrip().endswith(("?", "？"))
        for place, rest in chain([((), words)], self.lexicon.split_place(words)):
            commands = list(self._readings(place, rest, subjects))
            if asks:
                commands = [one for one in commands if not self._only_asks(one, words)]
            if commands:
                return min(commands, key=self._rank)
        return None

    def _readings(
        self, place: Key, words: Sequence[Word], subjects: tuple[Thing, ...]
    ) -> Iterator[Command]:
        of_each = any((word.text,) in self.lexicon.marks["each"] for word in words)
        for match in dict.fromkeys(self.grammar.matches(self.text, words, self.lexicon.knows)):
            said = replace(match, target=place + match.target)
            if aim := self._aim(said, subjects):
                yield Command(said, replace(aim, unsure=False) if of_each else aim)

    def _only_asks(self, command: Command, words: Sequence[Word]) -> bool:
        """With a question mark, "kitchen light on" and 你把灯关了 must switch nothing."""
        verbless = command.said.target[:1] == (words[0].text,)
        return not command.is_question and (verbless or self.manners.is_past(words[-1]))

    def _rank(self, command: Command) -> tuple[bool, bool, int, int]:
        """A whole name wins, and the longest. Otherwise the sentence that says the most does."""
        length, aim = len(self.lexicon.key(command.said.target)), command.aim
        unable = bool(aim.things) and all(self._unable(command.said, one) for one in aim.things)
        return unable, not aim.exact, -length if aim.exact else length, len(command.said.item)

    def _unable(self, said: Match, thing: Thing) -> bool:
        return data_for(self.scope, said, thing) is None

    def _aim(self, said: Match, subjects: tuple[Thing, ...]) -> Aim | None:
        intent = INTENTS[said.intent]
        if not intent.steps:
            return Aim((), exact=True, placed=True)

        def likely(thing: Thing) -> bool:
            state = self.scope.states.get(thing.entity_id)
            return state is not None and state.state in intent.likely

        def able(thing: Thing) -> bool:
            return not self._unable(said, thing)

        aiming = Aiming(self.lexicon, intent, self.area_id, subjects, able, likely)
        # "Brighter" goes on with what was just spoken of.
        kinds = intent.implied or intent.steps
        recent = () if said.target else tuple(one for one in subjects if one.domain in kinds)
        aim = Aim(recent) if recent else aiming.at(said.target)
        if aim and said.intent == "choose" and not any(map(able, aim.things)):
            return None  # the words are no option of it, and may mean anything
        if aim and "playing" in intent.likely and intent.implied:  # "pause all" wakes no TV
            aim = replace(aim, things=tuple(filter(likely, aim.things)) or aim.things)
        if aim and said.value and not any(intent.steps.values()):
            return replace(aim, unsure=False)  # "are the lights on?" is answered for them all
        return aim
