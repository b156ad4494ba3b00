"""`use_blueprint:` in an automation, a script or a template."""

from pathlib import Path, PurePosixPath
from typing import Any

import voluptuous as vol

import tonttu_blueprints
from tonttu.automation.blueprints.blueprint import Blueprint
from tonttu.config import values
from tonttu.config.files import Files
from tonttu.config.nodes import Map, Problem, origin_of
from tonttu.config.validation import Rejected
from tonttu.kernel.explain import Fields
from tonttu.kernel.names import did_you_mean

FOLDER = "blueprints"
OURS = "tonttu"
"""The blueprints that come with Tonttu go by `tonttu/NAME.yaml`."""

USE_KEY = "use_blueprint"
_SUFFIXES = (".yaml", ".yml")


def _relative_path(value: Any) -> str:
    path = PurePosixPath(values.string(value).strip().replace("\\", "/"))
    if path.is_absolute() or ".." in path.parts or path.suffix not in _SUFFIXES:
        raise vol.Invalid("expected a .yaml file inside the blueprints' folder")
    return str(path)


USE = Fields(
    {
        USE_KEY: Fields(
            {
                vol.Required("path"): _relative_path,
                vol.Optional("input", default=dict): Fields({str: object}),
            }
        )
    },
    extra=vol.ALLOW_EXTRA,
)


def available(config_dir: Path, domain: str) -> dict[str, Path]:
    """Each file by its `path`. The user's own wins over ours of the same name."""
    ours = Path(tonttu_blueprints.__file__).parent / domain
    theirs = config_dir / FOLDER / domain
    return {
        f"{prefix}{file.relative_to(folder).as_posix()}": file
        for prefix, folder in ((f"{OURS}/", ours), ("", theirs))
        for file in sorted(folder.rglob("*"))
        if file.suffix in _SUFFIXES
    }


def expand(domain: str, node: Any, files: Files) -> Any:
    """The item with its blueprint spelt out; its own keys win. Any other item is unchanged."""
    if not isinstance(node, Map) or USE_KEY not in node:
        return node
    use = USE(node)[USE_KEY]
    blueprint = _load(domain, use["path"], node, files)
    for name in [name for name in use["input"] if name not in blueprint.inputs]:
        at = origin_of(node, (USE_KEY, "input", name)) or node.origin
        hint = did_you_mean(name, blueprint.inputs)
        files.report(Problem(at, f"The blueprint has no input '{name}'.{hint}", warning=True))
    inputs = blueprint.with_defaults(use["input"])
    if missing := [name for name in blueprint.inputs if name not in inputs]:
        raise vol.Invalid(f"the blueprint needs a value for: {', '.join(missing)}", [USE_KEY])
    own = node.without(USE_KEY)
    # `triggers:` replaces the blueprint's `trigger:`, and the other way round.
    spellings = [one for key in map(str, own) for one in (f"{key}s", key.removesuffix("s"))]
    item = blueprint.filled(inputs).without(*spellings)
    item.origin = node.origin
    for key, value in own.items():
        item.put(key, value, own.origins[key])
    return item


def _load(domain: str, path: str, node: Map, files: Files) -> Blueprint:
    file = files.config_dir / FOLDER / domain / path
    if not file.exists():
        known = available(files.config_dir, domain)
        if path not in known:
            message = f"there is no {FOLDER}/{domain}/{path}.{did_you_mean(path, known)}"
            raise vol.Invalid(message, [USE_KEY, "path"])
        file = known[path]
    try:
        blueprint = Blueprint.read(
            files.load(file, node.origin, foreign=True), node.origin, files.report
        )
    except Rejected:
        raise vol.Invalid(f"the blueprint {path} has problems", [USE_KEY, "path"]) from None
    if blueprint.domain != domain:
        raise vol.Invalid(f"{path} is a blueprint for '{blueprint.domain}'", [USE_KEY, "path"])
    return blueprint
