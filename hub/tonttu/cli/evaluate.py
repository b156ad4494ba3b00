"""`tonttu eval`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from tonttu.cli.options import DEFAULT_CONFIG, ConfigDir

commands = typer.Typer()


@commands.command("eval")
def evaluate(
    dataset: Annotated[Path, typer.Argument(metavar="DATASET_DIR", help="Homes and sentences.")],
    config: ConfigDir = DEFAULT_CONFIG,
    model_only: Annotated[
        bool, typer.Option("--model-only", help="Leave every sentence to the model.")
    ] = False,
) -> None:
    """Score sentences in simulated homes, with this configuration's model if it has one."""
    import asyncio

    from tonttu.cli.first_run import prepare_folder

    prepare_folder(config)
    print(json.dumps(asyncio.run(_score(dataset, config, model_only))))


async def _score(dataset: Path, config: Path, model_only: bool) -> dict[str, int]:
    from tonttu.evaluation.dataset import read_cases
    from tonttu.evaluation.trial import run_cases

    counts = dict.fromkeys(("total", "right", "wrong", "no_action"), 0)
    async for result in run_cases(list(read_cases(dataset)), config, model_only):
        counts["total"] += 1
        counts[result.verdict] += 1
        if result.verdict != "right":
            print(f"{result.verdict}: {result.case.file.relative_to(dataset)}: {result.sentence}")
            for line in (f"answer: {result.answer}", *result.differences):
                print(f"  {line}", flush=True)
    return counts
