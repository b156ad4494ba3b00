"""`tonttu blueprint`: check, import and list."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tonttu.cli.options import DEFAULT_CONFIG, ConfigDir
from tonttu.kernel.errors import BadSetting

if TYPE_CHECKING:
    from tonttu.automation.blueprints.blueprint import Blueprint
    from tonttu.automation.blueprints.checking import Verdict

commands = typer.Typer(help="Check, import and list blueprints.", no_args_is_help=True)


@commands.command()
def check(
    files: Annotated[list[str], typer.Argument(metavar="FILE...")],
    config: ConfigDir = DEFAULT_CONFIG,
) -> None:
    """Validate blueprints or automation files, each by itself."""
    from tonttu.automation.blueprints.checking import check_file
    from tonttu.kernel.loader import Loader

    loader, refused = Loader(config), False
    for name in files:
        verdict = check_file(Path(name), loader)
        if not verdict.problems:
            print(f"ok {name}")
        _tell(name, verdict)
        refused |= bool(verdict.problems)
    raise typer.Exit(int(refused))


@commands.command("import")
def import_(
    source: Annotated[str, typer.Argument(help="A file, or an http(s) address.")],
    config: ConfigDir = DEFAULT_CONFIG,
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite an earlier copy.")] = False,
) -> None:
    """Check a blueprint, and copy it into the configuration folder."""
    import asyncio
    import tempfile

    from tonttu.automation.blueprints.checking import check_file
    from tonttu.automation.blueprints.importing import fetch
    from tonttu.automation.blueprints.using import FOLDER
    from tonttu.config.configuration import MAIN_FILE
    from tonttu.config.writer import write_file
    from tonttu.kernel.loader import Loader
    from tonttu.kernel.names import slug

    if not (config / MAIN_FILE).exists():
        raise BadSetting(f"There is no {MAIN_FILE} in {config}.", "Name the folder with --config.")
    fetched = asyncio.run(fetch(source))
    with tempfile.NamedTemporaryFile(buffering=0) as draft:
        draft.write(fetched.content)
        verdict = check_file(Path(draft.name), Loader(config))
    _tell(source, verdict)
    if verdict.problems or not (blueprint := verdict.blueprint):
        why = "it has problems" if verdict.problems else "it has no 'blueprint:' key"
        raise BadSetting(f"Nothing was imported, for {why}.")
    path = Path(fetched.folder, f"{slug(fetched.stem or blueprint.name)[:100]}.yaml")
    target = config / FOLDER / blueprint.domain / path
    if target.exists() and not replace and target.read_bytes() != fetched.content:
        raise BadSetting(f"{target} is there already, and differs.", "Add --replace to overwrite.")
    write_file(target, fetched.content)
    print(f"Saved {target}. Use it like this:\n\n{_usage(blueprint, path.as_posix())}")


@commands.command("list")
def list_(config: ConfigDir = DEFAULT_CONFIG) -> None:
    """Show each blueprint's domain, path and name."""
    from tonttu.automation.blueprints.blueprint import DOMAINS, Blueprint
    from tonttu.automation.blueprints.using import available
    from tonttu.config.files import Files
    from tonttu.config.nodes import Origin
    from tonttu.config.validation import Rejected

    files = Files(config)
    for domain in DOMAINS:
        for path, file in available(config, domain).items():
            try:
                node = files.load(file, foreign=True)
                name = Blueprint.read(node, Origin(file, 1), files.report).name
            except Rejected:
                name = "(not valid; see 'tonttu blueprint check')"
            print(f"{domain:<11}{path:<40} {name}")


def _tell(name: str, verdict: "Verdict") -> None:
    for problem in verdict.problems:
        print(f"{name}:{problem.origin.line}: {problem.message}")
    if verdict.lacking:
        sys.stdout.flush()
        names = ", ".join(sorted(verdict.lacking))
        print(f"note: {name} uses integrations that Tonttu lacks: {names}.", file=sys.stderr)


def _usage(blueprint: "Blueprint", path: str) -> str:
    needed = [name for name, one in blueprint.inputs.items() if "default" not in one]
    first = "my_script:" if blueprint.domain == "script" else "- name: My entity"
    lines = [
        f"{blueprint.domain}:",
        f"  {'- alias: My automation' if blueprint.domain == 'automation' else first}",
        "    use_blueprint:",
        f"      path: {path}",
        *(["      input:"] if needed else []),
        *(f"        {name}: ..." for name in needed),
    ]
    return "\n".join(lines)
