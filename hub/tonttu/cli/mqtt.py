"""`tonttu mqtt`: the logins of the embedded broker."""

import asyncio
from pathlib import Path
from typing import Annotated, Any

import typer

from tonttu.cli.options import DEFAULT_CONFIG, ConfigDir
from tonttu.kernel.errors import NotReady

commands = typer.Typer(
    help="Create, list and revoke the logins of the embedded MQTT broker.", no_args_is_help=True
)

Topics = Annotated[
    list[str] | None,
    typer.Option("--topic", metavar="FILTER", help="It may publish and hear these. Repeatable."),
]
ReadTopics = Annotated[
    list[str] | None,
    typer.Option("--read", metavar="FILTER", help="It may only hear these. Repeatable."),
]


@commands.command()
def create(
    name: str, topics: Topics = None, read: ReadTopics = None, config: ConfigDir = DEFAULT_CONFIG
) -> None:
    """Print a new login for a device. With no filter it may use every topic."""
    data = {"name": name, "topics": topics or [], "read_topics": read or []}
    login = asyncio.run(_call(config, "create_login", data, respond=True))
    for key in ("port", "username", "password"):
        print(f"{key}: {login[key]}")


@commands.command("list")
def list_logins(config: ConfigDir = DEFAULT_CONFIG) -> None:
    """List the logins, with their topics."""
    for login in asyncio.run(_call(config, "list_logins", {}, respond=True))["logins"]:
        filters = [*login["topics"], *(f"{one} (read)" for one in login["read_topics"])]
        print(f"{login['name']}: {', '.join(filters)}")


@commands.command()
def revoke(name: str, config: ConfigDir = DEFAULT_CONFIG) -> None:
    """Revoke a login. Whoever uses it is disconnected."""
    asyncio.run(_call(config, "revoke_login", {"name": name}, respond=False))
    print(f"Revoked {name}.")


async def _call(config: Path, verb: str, data: dict[str, Any], respond: bool) -> Any:
    from tonttu.api.client import Refused
    from tonttu.cli.client import running_hub

    async with running_hub(config) as hub:
        try:
            return await hub.call(f"mqtt.{verb}", data, respond)
        except Refused as error:
            if error.code != "not_found":
                raise
            raise NotReady(
                "The embedded MQTT broker is not running.",
                "It needs 'mqtt:' with no 'broker' in configuration.yaml, and a free port.",
            ) from None
