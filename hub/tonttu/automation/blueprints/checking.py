"""Judges one file by itself: a blueprint, or automations, scripts and template entities."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tonttu.automation.blueprints.blueprint import DOMAINS, Blueprint
from tonttu.automation.blueprints.needs import lacking
from tonttu.automation.blueprints.stand_ins import Blanks
from tonttu.automation.blueprints.using import USE, USE_KEY
from tonttu.automation.templates.rendering import UNKNOWN_NAME
from tonttu.config import values
from tonttu.config.files import Files
from tonttu.config.nodes import Input, Map, Origin, Problem, origin_of
from tonttu.config.parser import Parsed, Unreadable, parse, read_bytes
from tonttu.config.validation import Rejected, Validator, check
from tonttu.kernel.loader import Loader

MAX_TRIES = 100
"""To find values for the inputs of one blueprint."""

_SCRIPT = {"sequence", USE_KEY}


@dataclass(slots=True)
class Verdict:
    problems: list[Problem] = field(default_factory=list)
    lacking: set[str] = field(default_factory=set)
    """The integrations that it names and the hub does not have."""
    blueprint: Blueprint | None = None


def check_file(path: Path, loader: Loader) -> Verdict:
    verdict, start = Verdict(), Origin(path, 1)
    try:
        node = parse(read_bytes(path, start), path, _as_blank).node
    except Unreadable as error:
        return Verdict([error.problem])
    if isinstance(node, Map) and "blueprint" in node:
        files = Files(path.parent)
        with contextlib.suppress(Rejected):
            verdict.blueprint = Blueprint.read(files.load(path, foreign=True), start, files.report)
        verdict.problems += [one for one in files.problems if not one.warning]
        if blueprint := verdict.blueprint:
            _judge(verdict, loader, blueprint.domain, blueprint.body, start)
    elif isinstance(node, dict | list):
        for domain, item in _items(node):
            _judge(verdict, loader, domain, item, origin_of(item) or start)
    else:
        verdict.problems.append(Problem(start, "This is neither a blueprint nor an automation."))
    verdict.problems = sorted(dict.fromkeys(verdict.problems), key=lambda one: one.origin.line)
    return verdict


def _as_blank(tag: str, argument: str, origin: Origin) -> Parsed:
    """A secret or another file is not to be had here, so it is a blank like an input."""
    return Parsed(Input(f"{tag} {argument}", origin))


def _items(node: Any) -> Iterator[tuple[str, Any]]:
    """From a list of automations, from scripts by id, from a package, or from a single item."""
    if isinstance(node, list):
        yield from (("automation", item) for item in node)
    elif sections := [key for key in node if str(key).partition(" ")[0] in DOMAINS]:
        for key in sections:
            domain, section = key.partition(" ")[0], node[key]
            by_id = domain == "script" and isinstance(section, dict)
            listed = section.values() if by_id else values.as_list(section)
            yield from ((domain, item) for item in listed if not isinstance(item, Input))
    elif node and all(isinstance(one, dict) and one.keys() & _SCRIPT for one in node.values()):
        yield from (("script", item) for item in node.values())
    else:
        yield "script" if "sequence" in node else "automation", node


def _judge(verdict: Verdict, loader: Loader, domain: str, item: Any, origin: Origin) -> None:
    integration = loader.get(domain)
    assert integration, "each domain of blueprints is built in"
    schema = USE if isinstance(item, dict) and USE_KEY in item else integration.module.SCHEMA
    inputs = verdict.blueprint.inputs if verdict.blueprint else {}
    blanks = Blanks(item, inputs)
    problems = _lasting_problems(schema, blanks, origin)
    verdict.lacking |= lacking(blanks.filled(), inputs, loader)
    # An integration may bring functions of its own, whose names begin with its name.
    brought = tuple(f"{UNKNOWN_NAME} function '{name}_" for name in verdict.lacking)
    verdict.problems += [p for p in problems if not (p.warning and p.message.startswith(brought))]


def _lasting_problems(schema: Validator, blanks: Blanks, origin: Origin) -> list[Problem]:
    """Those that no other value for a blank would mend."""
    first_seen: dict[Origin, Problem] = {}
    for _ in range(MAX_TRIES):
        found: list[Problem] = []
        with contextlib.suppress(Rejected):
            check(schema, blanks.filled(), origin, found.append)
        # A running hub lets an unknown name pass, for its branch may never be taken.
        misspelt = [one for one in found if one.warning and one.message.startswith(UNKNOWN_NAME)]
        errors = [one for one in found if not one.warning]
        for error in errors:
            first_seen.setdefault(error.origin, error)
        if not blanks.try_others({error.origin for error in errors}):
            break
    return misspelt + [first_seen[one.origin] if blanks.at(one.origin) else one for one in errors]
