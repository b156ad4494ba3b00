"""`tonttu say`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tonttu.cli.options import DEFAULT_CONFIG, ConfigDir, PersonId
from tonttu.kernel.errors import TonttuError

if TYPE_CHECKING:
    from tonttu.api.client import Client

ASK_AGAIN_SECONDS = 2.0
CONVERSATION = "command-line"
"""Always the same, so that the next command can answer a question."""

commands = typer.Typer()


@commands.command()
def say(
    words: Annotated[list[str] | None, typer.Argument(metavar="[TEXT]", show_default=False)] = None,
    wav: Annotated[
        Path | None, typer.Option(help="A recording to hear instead.", metavar="FILE")
    ] = None,
    language: Annotated[
        str | None, typer.Option(help="Such as zh-CN. The home's by default.", metavar="TAG")
    ] = None,
    person: PersonId = None,
    config: ConfigDir = DEFAULT_CONFIG,
) -> None:
    """Put a command or a question through the running hub, and print the answer."""
    import asyncio

    from tonttu.cli.client import running_hub
    from tonttu.voice.audio import read_recording

    if bool(words) == bool(wav):
        raise TonttuError('Give either a text, as in: tonttu say "turn on the light", or --wav.')
    recording = read_recording(wav.expanduser()) if wav else None
    options = {"language": language} if language else {}

    async def run() -> bool:
        async with running_hub(config, person) as hub:
            text = await _hear(hub, recording.pcm, options) if recording else " ".join(words or ())
            return await _print_answer(hub, text, options)

    if not asyncio.run(run()):
        raise typer.Exit(1)


async def _hear(hub: Client, pcm: bytes, options: dict[str, str]) -> str:
    import asyncio
    import base64

    audio, told = base64.b64encode(pcm).decode(), None
    while True:
        result = await hub.request("assist_pipeline/transcribe", audio=audio, **options)
        if text := result.get("text"):
            print(f"Heard: {text}")
            return str(text)
        if result["preparing"] != told:
            print(told := result["preparing"], file=sys.stderr)
        await asyncio.sleep(ASK_AGAIN_SECONDS)


async def _print_answer(hub: Client, text: str, options: dict[str, str]) -> bool:
    parts = await hub.subscribe(
        "conversation/turn", text=text, conversation_id=CONVERSATION, **options
    )
    while (part := await parts.next())["type"] != "done":
        if part["type"] == "text":
            print(part["text"], end="", flush=True)
    print()
    return bool(part["outcome"] != "error")
