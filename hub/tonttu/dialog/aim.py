"""From "the lamps upstairs" to the things that are meant. Every word must be accounted for."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from tonttu.dialog.catalogue import Key, Thing
from tonttu.dialog.intents import Intent
from tonttu.dialog.lexicon import Lexicon, find, parts_of, without
from tonttu.dialog.words import has_han, is_number, plain, stem


@dataclass(frozen=True, slots=True)
class Aim:
    things: tuple[Thing, ...]
    exact: bool = False
    """Each was called by its own name."""
    unsure: bool = False
    """Only some of them are meant, and the words do not say which."""
    placed: bool = False
    """The words said where, so no room is going to follow."""
    collective: bool = False
    """Once a room is known, all of them in it are meant."""


@dataclass(frozen=True, slots=True)
class _Phrase:
    place: Key
    noun: Key
    rest: Key
    marks: frozenset[str] = frozenset()


def ordered(things: Iterable[Thing]) -> tuple[Thing, ...]:
    return tuple(sorted(things, key=lambda thing: thing.entity_id))


@dataclass(frozen=True, slots=True)
class Aiming:
    lexicon: Lexicon
    intent: Intent
    area_id: str | None
    subjects: tuple[Thing, ...]
    """What "it" means."""
    able: Callable[[Thing], bool]
    likely: Callable[[Thing], bool]

    def at(self, words: Key) -> Aim | None:
        key = self.lexicon.key(words)
        if (
            (words and not key)
            or self.lexicon.trails_off(words)
            or self.lexicon.hides_a_verb(words)
        ):
            return None
        if key in self.lexicon.marks["it"]:
            return self._it()
        plural = self.lexicon.plurals(words)
        return self._one(key, plural) or self._but(key, plural) or self._several(key, plural)

    def _it(self) -> Aim | None:
        things, intent = self._fitting(self.subjects), self.intent
        if (
            not self.subjects
            and "playing" in intent.likely
            and (intent.open_ended or intent.implied)
        ):
            things = tuple(filter(self.likely, self.lexicon.of_kind["media_player"]))
            return self._settle(ordered(things), Aim(())) if things else None
        return Aim(things, placed=True) if things else None

    def _but(self, key: Key, plural: set[str]) -> Aim | None:
        """Such as "all the lights except the porch light"."""
        for joint in self.lexicon.marks["except"]:
            if (start := find(joint, key)) and (after := key[start + len(joint) :]):
                whole = self._one(key[:start], plural)
                spared = self._one(after, plural) or self._several(after, plural)
                if whole and spared and not (whole.unsure or spared.unsure):
                    things = tuple(one for one in whole.things if one not in spared.things)
                    return Aim(things) if things else None
        return None

    def _several(self, key: Key, plural: set[str]) -> Aim | None:
        """Such as "the fan and the lamp", or "the kitchen and hall lights"."""
        for joint in self.lexicon.marks["and"]:
            if not (start := find(joint, key)) or not (after := key[start + len(joint) :]):
                continue
            noun = next((part for part in parts_of(after) if part in self.lexicon.nouns), ())
            before = key[:start]
            first = self._one(before, plural) or self._one(before + noun, plural)
            if after in self.lexicon.placed and before not in self.lexicon.placed:
                after += next((part for part in parts_of(before) if part in self.lexicon.nouns), ())
            second = self._one(after, plural) or self._several(after, plural)
            if first and second and not (first.unsure or second.unsure):
                things = tuple(dict.fromkeys(first.things + second.things))
                return Aim(things, first.exact and second.exact, placed=second.placed)
        return None

    def _one(self, key: Key, plural: set[str]) -> Aim | None:
        """Other words for the same are tried only where the speaker's own do not settle it."""
        aim = self._literally(key, plural)
        if aim and not aim.unsure:
            return aim
        once = set(self.lexicon.rewordings(key))
        twice = {second for first in once for second in self.lexicon.rewordings(first)} - once
        others = [self._literally(one, plural) for one in once]
        if not aim and not any(others):
            others = [self._literally(one, plural) for one in twice]
        found = {one.things: one for one in others if one and one != aim}
        if len(found) > 1 and not aim:
            return Aim(ordered({thing for things in found for thing in things}), unsure=True)
        if len(found) == 1 and (not aim or {*next(iter(found))} <= {*aim.things}):
            return replace(found.popitem()[1], exact=False)
        return aim

    def _literally(self, key: Key, plural: set[str]) -> Aim | None:
        named = self._first_domain(self._fitting(self.lexicon.named.get(key, ())))
        by_name = self._settle(named, Aim((), exact=True, placed=True)) if named else None
        # "The kitchen lights" are more than the one called Kitchen Light, and "the light" is
        # this room's.
        if by_name and key not in self.lexicon.nouns and self._has_plurals(named[0], plural):
            return by_name
        for phrase in self._phrases(key):
            if pool := self._pool(phrase, key):
                aim = self._choose(phrase, pool, plural)
                if by_name and (
                    aim.unsure or (aim.things == by_name.things and not by_name.unsure)
                ):
                    return replace(by_name, placed=key not in self.lexicon.nouns)
                return aim
        return by_name

    def _phrases(self, key: Key) -> Iterator[_Phrase]:
        """Each way to read the words as a place, a kind of thing, and part of a name."""
        lexicon = self.lexicon
        for place in (*(part for part in parts_of(key) if part in lexicon.placed), ()):
            left = without(place, key)
            for noun in (*(part for part in parts_of(left) if part in lexicon.nouns), ()):
                rest = bare = without(noun, left)
                marks = set()
                for mark in ("everywhere", "every", "here"):
                    for phrase in lexicon.marks[mark]:
                        if find(phrase, bare) is not None:
                            bare = without(phrase, bare)
                            marks.add(mark)
                if not place and noun and bare in lexicon.placed:
                    continue  # that room has none, and another with a like name is not meant
                yield _Phrase(place, noun, bare, frozenset(marks))
                if marks and bare:
                    yield _Phrase(place, noun, rest)

    def _pool(self, phrase: _Phrase, key: Key) -> tuple[Thing, ...]:
        lexicon, noun, rest = self.lexicon, phrase.noun, phrase.rest
        sets = [lexicon.holding.get(word, set()) for word in rest]
        sets += [lexicon.placed[phrase.place]] if phrase.place else []
        if not noun and not rest:
            kinds = (lexicon.of_kind[kind].intersection(*sets) for kind in self.intent.implied)
            return next(filter(None, (self._within(phrase, one) for one in kinds)), ())
        sets += [lexicon.nouns[noun]] if noun else []
        pool = self._within(phrase, set.intersection(*sorted(sets, key=len)))
        pool = tuple(one for one in pool if not self._borrows_from_floor(one, rest))
        if rest and has_han("".join(rest)):  # single characters would fit by chance
            pool = tuple(one for one in pool if self._spells(one, rest, noun))
        if noun:
            if noun in lexicon.marks["collective"] and key == noun:
                pool = self._here(pool) or pool  # this room's blinds, before another's curtains
            return pool if noun in lexicon.marks["general"] else self._so_called(pool, noun)
        if (
            key in lexicon.named
            and key not in lexicon.placed
            and not self._fitting(lexicon.named[key])
        ):
            return ()  # "open the front door" names the lock, not the front door blind
        if self.intent.broad:
            return tuple(one for one in pool if rest[-1] in self._heads(one) or self._is(one, rest))
        return tuple(one for one in pool if any({*rest} & {*own} for own in lexicon.keys[one]))

    def _choose(self, phrase: _Phrase, pool: tuple[Thing, ...], plural: set[str]) -> Aim:
        noun, rest, marks = phrase.noun, phrase.rest, phrase.marks
        placed = bool(phrase.place or marks & {"here", "everywhere"})
        many = not plural.isdisjoint((noun or rest)[-1:])
        lights = not noun and not rest and self.intent.implied == ("light",)
        collective = not rest and (many or lights or noun in self.lexicon.marks["collective"])
        if marks & {"every", "everywhere"} or (many and (placed or rest)):
            return Aim(pool, placed=placed)
        if many and noun not in self.lexicon.marks["collective"]:  # "lock the doors"
            here = self._here(pool)
            return Aim(here if here[1:] else pool)
        name = (*rest, *noun)
        if phrase.place and (named := self._first_domain([t for t in pool if self._is(t, name)])):
            return self._settle(named, Aim((), exact=True, placed=True))
        if rest:
            pool = tuple(one for one in pool if self._is(one, name)) or pool
        in_one_room = pool[0].area and all(one.area == pool[0].area for one in pool)
        if collective and (placed or in_one_room):
            return Aim(pool, placed=placed)
        return self._settle(pool, Aim((), placed=placed, collective=collective))

    def _settle(self, pool: tuple[Thing, ...], aim: Aim) -> Aim:
        """Of several, those that can do it, are in the likely state, and are in this room."""
        if not aim.exact:
            pool = tuple(filter(self.able, pool)) or pool
            if self.intent.broad:  # "turn off the TV" is this room's, whatever plays elsewhere
                pool = self._here(pool) or pool
            pool = tuple(filter(self.likely, pool)) or pool
        here = self._here(pool)
        sure = len(here or pool) == 1 or bool(here and aim.collective)
        return replace(aim, things=here or pool, unsure=not sure)

    def _here(self, things: Iterable[Thing]) -> tuple[Thing, ...]:
        return tuple(one for one in things if one.is_in(self.area_id))

    def _fitting(self, things: Iterable[Thing]) -> tuple[Thing, ...]:
        return ordered(one for one in things if one.domain in self.intent.steps)

    def _within(self, phrase: _Phrase, things: Iterable[Thing]) -> tuple[Thing, ...]:
        if "here" in phrase.marks and not phrase.place:
            things = self._here(things)
        return self._fitting(things)

    def _first_domain(self, things: Iterable[Thing]) -> tuple[Thing, ...]:
        """A device often shows as a light and as a switch, under one name."""
        things = tuple(things)
        if len({one.area for one in things}) != 1:
            return things
        first = next(d for d in self.intent.steps if any(one.domain == d for one in things))
        return tuple(one for one in things if one.domain == first)

    def _is(self, thing: Thing, name: Key) -> bool:
        return name in self.lexicon.keys[thing]

    def _so_called(self, pool: tuple[Thing, ...], noun: Key) -> tuple[Thing, ...]:
        """Any light may be called a lamp, unless something has that word in its name."""

        def called(thing: Thing) -> bool:
            names = [*self.lexicon.keys[thing], (thing.device_class or "",)]
            return any(find(noun, name) is not None for name in names)

        return tuple(filter(called, pool)) or pool

    def _spells(self, thing: Thing, rest: Key, noun: Key) -> bool:
        places = [key for place in thing.places for key in self.lexicon.place_keys[place]]
        names = self.lexicon.keys[thing]
        if len(rest) == 1:
            return any(find(rest + noun, name) is not None for name in names) and bool(noun)
        return any(find(rest, name) is not None for name in (*names, *places))

    def _borrows_from_floor(self, thing: Thing, rest: Key) -> bool:
        """The "second bedroom" is not any bedroom on the second floor."""
        lexicon = self.lexicon
        if not (thing.area and thing.floor and rest):
            return False
        names = (*lexicon.keys[thing], *lexicon.place_keys[thing.area])
        left = set(rest).difference(*names)
        return bool(left) and not any({*key} <= {*rest} for key in lexicon.place_keys[thing.floor])

    def _heads(self, thing: Thing) -> set[str]:
        """What it is: each name's last word, but for numbers, its place and such as "plug"."""
        where = {w for place in thing.places for key in self.lexicon.place_keys[place] for w in key}
        names = list(self.lexicon.keys[thing])
        for end in self.lexicon.marks["carriers"]:
            names += [name[: -len(end)] for name in names if name[-len(end) :] == end]
        own = ([w for w in name if not is_number(w) and w not in where] for name in names)
        return {words[-1] for words in own if words}

    @staticmethod
    def _has_plurals(thing: Thing, plural: set[str]) -> bool:
        own = {stem(word) for name in thing.names for word in plain(name) if stem(word) != word}
        said = plural & {stem(word) for name in thing.names for word in plain(name)}
        return said <= own


def pick(lexicon: Lexicon, aim: Aim, words: Key) -> Aim | None:
    """Read the answer to "which one?"."""
    key = lexicon.key(words)
    if key in lexicon.marks["every"] or (
        key[:1] in lexicon.marks["every"] and key[1:] in lexicon.marks["it"]
    ):
        return Aim(aim.things)
    # "The kitchen one" ends in what looks like a number.
    for said in (key, tuple(word for word in key if word != "1")):
        holders = (lexicon.holding.get(word, set()) for word in said)
        if said and (left := ordered(set(aim.things).intersection(*holders))):
            exact = lexicon.named.get(said) or lexicon.placed.get(said, set())
            left = ordered(exact.intersection(left)) or left
            whole_room = aim.collective and said in lexicon.placed
            return replace(aim, things=left, unsure=len(left) > 1 and not whole_room)
    return None
