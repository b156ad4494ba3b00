"""`tonttu discover`: what is announced on the network, and the owner's word on it."""

import asyncio
import contextlib
from pathlib import Path
from typing import Annotated, Any

import typer

from tonttu.cli.options import DEFAULT_CONFIG, ConfigDir
from tonttu.kernel.errors import BadSetting, NotFound

commands = typer.Typer()

FindId = Annotated[str, typer.Argument(help="As `tonttu discover` lists it.", metavar="ID")]
Listing = dict[str, list[dict[str, Any]]]


@commands.callback(invoke_without_command=True)
def discover(
    context: typer.Context,
    config: ConfigDir = DEFAULT_CONFIG,
    seconds: Annotated[
        float, typer.Option(min=0, max=600, help="How long to listen, if no hub does.")
    ] = 3,
) -> None:
    """List the devices that announce themselves on the network."""
    if context.invoked_subcommand is not None:
        if config != DEFAULT_CONFIG.expanduser():  # `discover --config DIR accept ID` works too
            context.default_map = {context.invoked_subcommand: {"config": str(config)}}
        return
    listing = asyncio.run(_list(config, seconds))
    rows = [
        (
            one["id"],
            "new" if group == "finds" else group,
            one["integration"],
            one["host"],
            one["title"],
        )
        for group, finds in listing.items()
        for one in finds
    ]
    if not rows:
        print("Nothing was found.")
        return
    rows.insert(0, ("ID", "STATUS", "KIND", "HOST", "NAME"))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


@commands.command()
def accept(find_id: FindId, config: ConfigDir = DEFAULT_CONFIG) -> None:
    """Add a find to the configuration. It asks for what else is needed, such as a key."""
    finds = asyncio.run(_ask(config, "list"))["finds"]
    find = next((one for one in finds if one["id"] == find_id), None)
    if find is None:
        raise NotFound(f"No new find has the id {find_id}.", "See 'tonttu discover'.")
    given = {
        need["key"]: typer.prompt(need["label"], hide_input=need["secret"])
        for need in find["needs"]
    }
    result = asyncio.run(_ask(config, "accept", find_id=find_id, values=given))
    print(f"Added {result['instance']} to {result['file']}.")


@commands.command()
def ignore(find_id: FindId, config: ConfigDir = DEFAULT_CONFIG) -> None:
    """Keep a device out of the inbox."""
    asyncio.run(_ask(config, "ignore", find_id=find_id))


@commands.command()
def unignore(find_id: FindId, config: ConfigDir = DEFAULT_CONFIG) -> None:
    """Let an ignored device into the inbox again."""
    asyncio.run(_ask(config, "unignore", find_id=find_id))


class _NoInbox(BadSetting):
    def __init__(self) -> None:
        super().__init__(
            "The hub is not listening for devices.",
            "Add 'zeroconf:' to its configuration and reload, or see its notices.",
        )


async def _ask(config_dir: Path, command: str, **data: Any) -> Any:
    from tonttu.api.client import Refused
    from tonttu.cli.client import running_hub

    async with running_hub(config_dir) as hub:
        try:
            return await hub.request(f"discovery/{command}", **data)
        except Refused as error:
            if error.code == "unknown_command":
                raise _NoInbox from None
            raise


async def _list(config_dir: Path, seconds: float) -> Listing:
    from tonttu.cli.client import NotRunning

    with contextlib.suppress(NotRunning, _NoInbox):
        listing: Listing = await _ask(config_dir, "list")
        return listing
    return await _listen(config_dir, seconds)


async def _listen(config_dir: Path, seconds: float) -> Listing:
    import voluptuous as vol

    from tonttu.config.configuration import read_sections
    from tonttu.config.sections import single_item
    from tonttu.discovery.browser import SETTINGS, Browser, open_zeroconf
    from tonttu.discovery.finds import Finder
    from tonttu.kernel.explain import explain_all
    from tonttu.kernel.loader import Loader

    parts = read_sections(config_dir).get("zeroconf")
    try:
        settings = SETTINGS(single_item(parts, lambda _: None).node if parts else None)
    except vol.Invalid as error:
        raise BadSetting(f"zeroconf: {explain_all(error)}") from None
    finder = Finder(config_dir, Loader(config_dir))
    browser = Browser(lambda: None, finder.is_followed)
    async with (
        open_zeroconf(settings["interfaces"]) as zeroconf,
        browser.listening(zeroconf.zeroconf, finder.types),
    ):
        await asyncio.sleep(seconds)
    listing: Listing = {"finds": [], "configured": []}
    for find in finder.finds(browser.services.values()):
        listing["configured" if finder.is_configured(find) else "finds"].append(find.as_dict())
    return listing
