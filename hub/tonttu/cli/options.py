"""What the commands share."""

from pathlib import Path
from typing import Annotated

import typer

DEFAULT_CONFIG = Path("~/.config/tonttu")

ConfigDir = Annotated[
    Path,
    typer.Option(
        "--config",
        "-c",
        envvar="TONTTU_CONFIG",
        help="The configuration folder. Data lives under it.",
        parser=lambda text: Path(text).expanduser(),
        metavar="DIR",
    ),
]

PersonId = Annotated[
    str | None,
    typer.Option("--person", help="An id under 'people:'. The owner by default.", metavar="ID"),
]
