"""Decides, item by item, what is copied: what would run here, and is not here yet."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from tonttu.config.configuration import check_section
from tonttu.config.home import HOME
from tonttu.config.nodes import Broken, Map, Origin, Problem, origin_of, plain, walk
from tonttu.config.sections import Item, Sections, keyed_items
from tonttu.config.validation import Rejected, check
from tonttu.ha_import.broker import our_broker
from tonttu.ha_import.report import Report
from tonttu.ha_import.source import Source, rebuilt, value_of
from tonttu.kernel.loader import Loader, Shape

# How each hub is reached, where it stores things, and its own pretend devices.
_OWN_SECTIONS = ("http", "zeroconf", "demo")
_OWN_KEYS = {
    "tonttu": ("packages", "internal_url", "external_url"),
    "recorder": ("db_url",),
    "mqtt": ("client_id", "birth_message", "will_message"),
}
_LISTS = ("person", "zone")
_NAMES = ("alias", "name", "id", "unique_id", "platform")


@dataclass(frozen=True, slots=True)
class Piece:
    """One item, or one setting, with the keys that lead to it from its section."""

    section: str
    path: tuple[str, ...]
    value: Any
    origin: Origin
    in_list: bool = False

    @property
    def node(self) -> Any:
        """As a section that holds nothing else."""
        node = [self.value] if self.in_list else self.value
        for key in reversed(self.path):
            node = {key: node}
        return rebuilt(node, self.origin)

    @property
    def label(self) -> str:
        names = (
            one[key] for one in walk(self.value) if isinstance(one, dict) for key in _NAMES
            if isinstance(one.get(key), str)
        )  # fmt: skip
        name = next(names, None) if self.in_list else None
        return ".".join((self.section, *map(str, self.path))) + (f" '{name[:60]}'" if name else "")

    @property
    def ids(self) -> set[str]:
        """The unique ids that its entities may have."""
        return _ids(self.value) if self.in_list else set(map(str, self.path[:1]))


class Chooser:
    def __init__(self, source: Source, ours: Sections, loader: Loader, report: Report) -> None:
        self.new: list[Piece] = []
        self.arrived: list[Piece] = []
        """The new ones, and those that were here already, edited or not."""
        self._source = source
        self._ours = ours
        self._loader = loader
        self._report = report
        self._aliases = {alias for one in loader.built_in for alias in one.manifest.aliases}
        self._taken: dict[tuple[str, tuple[str, ...]], list[Any]] = {}

    def consider(self, section: str, part: Item) -> None:
        integration = self._loader.get(section)
        shape = integration.manifest.instances if integration else None
        if section in self._aliases or isinstance(part.node, Broken):
            return
        if section in _OWN_SECTIONS:
            self._report.leave(part.origin, section, "Each hub needs its own.")
        elif integration and not part.node and shape is Shape.SINGLE:
            if not integration.manifest.always and section not in self._ours:
                self.new.append(Piece(section, (), {}, part.origin))
        elif section == "tonttu" or (shape is Shape.SINGLE and section not in _LISTS):
            self._settings(section, part)
        elif shape is Shape.KEYED:
            for item in keyed_items([part], self._source.files.report):
                self._item(Piece(section, (str(item.id),), item.node, item.origin))
        elif shape or _names_platforms(part.node):
            for node in filter(None, _listed(part.node)):
                self._item(Piece(section, (), node, origin_of(node) or part.origin, True))
        else:
            self._report.leave(part.origin, section, "Tonttu has no such integration.")
        for problem in self._source.take_problems():
            self._report.leave(problem.origin, section, problem.message)

    def _settings(self, section: str, part: Item) -> None:
        for node in filter(None, _listed(part.node)):  # `mqtt:` may be a list of such parts
            if not isinstance(node, Map):
                self._item(Piece(section, (), node, origin_of(node) or part.origin))
                continue
            settings = Map.at(node.origin)
            for key, value in node.items():
                if key not in _OWN_KEYS.get(section, ()):
                    settings.put(key, value, node.origins[key])
            broker = our_broker(self._ours)
            if "broker" in settings and broker not in (None, value_of(settings["broker"])):
                # A login must not be sent to any broker but its own.
                self._report.kept.append("mqtt: the connection to a broker")
                continue
            whole = Piece(section, (), settings, node.origin)
            is_sound = not self._problems(whole)  # some keys are valid only together
            for piece in _divided(whole):
                self._item(piece, is_sound)

    def _item(self, piece: Piece, is_sound: bool = False) -> None:
        value = rebuilt(piece.value, piece.origin, value_of)
        taken = self._taken_at(piece)
        twins = [one for one in taken if not piece.in_list or _is_same_item(one, value)]
        if twins:
            self.arrived.append(piece)
            if all(plain(one) != plain(value) for one in twins):
                self._report.kept.append(piece.label)
        elif problems := [] if is_sound else self._problems(piece):
            self._report.leave(problems[0].origin, piece.label, problems[0].message)
        else:
            self.new.append(piece)
            self.arrived.append(piece)
            if not piece.in_list:
                taken.append(value)  # its YAML comes first, and wins over what its UI stored

    def _taken_at(self, piece: Piece) -> list[Any]:
        """What stands in the piece's place here: a list's items, one value, or nothing."""
        place = piece.section, piece.path
        if place not in self._taken:
            found = [part.node for part in self._ours.get(piece.section, ())]
            for key in piece.path:
                parts = (one for node in found for one in _listed(node) if isinstance(one, dict))
                found = [one[key] for one in parts if key in one]
            if piece.in_list:
                found = [one for node in found for one in _listed(node)]
            self._taken[place] = found
        return self._taken[place]

    def _problems(self, piece: Piece) -> list[Problem]:
        node, files = rebuilt(piece.node, piece.origin, value_of), self._source.files
        if broken := [one.problem for one in walk(node) if isinstance(one, Broken)]:
            return broken
        earlier = self._source.take_problems()
        if piece.section == "tonttu":
            with contextlib.suppress(Rejected):
                check(HOME, node, piece.origin, files.report)
        else:
            check_section(piece.section, Item(node, piece.origin), files, self._loader)
        problems = self._source.take_problems()
        files.problems.update(dict.fromkeys(earlier))
        return problems


def _divided(piece: Piece) -> Iterator[Piece]:
    """Into settings and listed items, so that each is copied or left by itself."""
    section, path, value = piece.section, piece.path, piece.value
    if isinstance(value, Map) and (not path or path == ("customize",)):
        for key, inner in value.items():
            yield from _divided(Piece(section, (*path, key), inner, value.origins[key]))
    elif section == "mqtt" and isinstance(value, Map):  # one entity, written without its dash
        yield Piece(section, path, value, value.origin, True)
    elif isinstance(value, list) and all(isinstance(one, Map) for one in value):
        yield from (Piece(section, path, one, one.origin, True) for one in value)
    else:
        yield piece


def _listed(node: Any) -> list[Any]:
    return node if isinstance(node, list) else [node]


def _names_platforms(node: Any) -> bool:
    return any(isinstance(one, dict) and "platform" in one for one in _listed(node))


def _ids(item: Any) -> set[str]:
    """Its own, and those of the entities inside it, which may also go by both together."""
    if not isinstance(item, dict):
        return set()
    own = {str(item[key]) for key in ("id", "unique_id") if key in item}
    inner = {
        str(one["unique_id"]) for one in walk(item) if isinstance(one, dict) and "unique_id" in one
    }
    return own | inner | {f"{outer}-{one}" for outer in own for one in inner}


def _is_same_item(ours: Any, theirs: Any) -> bool:
    """The same, perhaps edited since."""
    if not (isinstance(ours, dict) and isinstance(theirs, dict)):
        return bool(ours == theirs)
    if _ids(ours) and _ids(theirs):
        return not _ids(ours).isdisjoint(_ids(theirs))
    name = theirs.get("alias") or theirs.get("name")
    if name and not (_ids(ours) or _ids(theirs)):
        return bool(name == (ours.get("alias") or ours.get("name")))
    return bool(plain(ours) == plain(theirs))
