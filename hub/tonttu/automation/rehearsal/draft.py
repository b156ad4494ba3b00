"""The YAML to rehearse: one automation, a list of them, or a package with scripts too."""

import contextlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from tonttu.automation import blueprints
from tonttu.automation.automations import AutomationConfig, automation
from tonttu.automation.scripts import ScriptConfig, script
from tonttu.config.files import Files
from tonttu.config.nodes import Map, Origin
from tonttu.config.sections import Item, gather, keyed_items, list_items
from tonttu.config.validation import Rejected, check
from tonttu.kernel.errors import InvalidCall

T = TypeVar("T")

MAX_PROBLEMS = 20


@dataclass(frozen=True, slots=True)
class Draft:
    automations: dict[str, AutomationConfig]
    scripts: dict[str, ScriptConfig]
    left_out: list[str]
    """A package's other sections."""
    secrets: set[str]


def read_draft(config_dir: Path, text: str, file: str) -> Draft:
    """It blocks. Raises `InvalidCall`, with a line for each problem."""
    files, origin = Files(config_dir), Origin(config_dir / file, 1)
    root = files.load_text(text, origin.file)
    is_package = isinstance(root, Map) and any(str(key).startswith("automation") for key in root)
    whole = {"automation": [Item(root, origin)]}
    sections = gather(root, origin, files.report) if is_package else whole
    automations = list_items(sections.pop("automation", []), files.report)
    scripts = keyed_items(sections.pop("script", []), files.report)
    draft = Draft(
        _compiled("automation", automation, automations, files),
        _compiled("script", script, scripts, files),
        sorted(sections),
        files.secrets,
    )
    if problems := [str(one) for one in files.problems if not one.warning]:
        raise InvalidCall("\n".join(problems[:MAX_PROBLEMS]))
    if not draft.automations:
        raise InvalidCall(f"{origin}: There is no automation in this file.")
    return draft


def _compiled(
    domain: str, schema: Callable[[Any], T], items: Iterable[Item], files: Files
) -> dict[str, T]:
    expand, compiled = partial(blueprints.expand, domain, files=files), {}
    for item in items:
        with contextlib.suppress(Rejected):
            node = check(expand, item.node, item.origin, files.report)
            compiled[str(item.id)] = check(schema, node, item.origin, files.report)
    return compiled
