"""`tonttu why`."""

import asyncio
from pathlib import Path
from typing import Annotated, Any

import typer

from tonttu.cli.options import DEFAULT_CONFIG, ConfigDir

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
