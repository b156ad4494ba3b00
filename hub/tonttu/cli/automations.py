"""`tonttu why` and `tonttu rehearse`."""

import asyncio
from pathlib import Path
from typing import Annotated, Any

import typer

from tonttu.cli.options import DEFAULT_CONFIG, ConfigDir
from tonttu.kernel.errors import BadSetting

commands = typer.Typer()

AsJson = Annotated[bool, typer.Option("--json", help="Print the API's whole answer.")]


def _print_answer(config_dir: Path, as_json: bool, command: str, **data: Any) -> None:
    from tonttu.cli.client import running_hub
    from tonttu.kernel.codec import encode

    async def ask() -> Any:
        async with running_hub(config_dir) as client:
            return await client.request(command, **data)

    answer = asyncio.run(ask())
    print(encode(answer).decode() if as_json else answer["text"])


@commands.command()
def why(
    entity: Annotated[str, typer.Argument(help="An entity id, such as light.hall.")],
    config: ConfigDir = DEFAULT_CONFIG,
    as_json: AsJson = False,
) -> None:
    """Say what led to an entity's state, or what stopped an automation."""
    _print_answer(config, as_json, "automation/why", entity_id=entity)


@commands.command()
def rehearse(
    file: Annotated[Path, typer.Argument(help="An automation, a list of them, or a package.")],
    days: Annotated[float, typer.Option(help="How far back to begin.")] = 7,
    config: ConfigDir = DEFAULT_CONFIG,
    as_json: AsJson = False,
) -> None:
    """List what automations would have done, by the running hub's history. Nothing is done."""
    from tonttu.config.nodes import Origin
    from tonttu.config.parser import Unreadable, read_bytes

    try:
        text = read_bytes(file, Origin(file, 1)).decode()
    except Unreadable as error:
        raise BadSetting(error.problem.message) from None
    except UnicodeDecodeError:
        raise BadSetting(f"{file} is not UTF-8 text.", "Save it as UTF-8.") from None
    request = {"yaml": text, "file": str(file.absolute()), "days": days}
    _print_answer(config, as_json, "automation/rehearse", **request)
