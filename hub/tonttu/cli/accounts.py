"""`tonttu token`, `tonttu login-link`, `tonttu password` and `tonttu pin`."""

import time
from typing import Annotated

import typer

from tonttu.cli.options import DEFAULT_CONFIG, ConfigDir, PersonId
from tonttu.kernel.caller import Role
from tonttu.kernel.errors import InvalidCall, NotFound

commands = typer.Typer()
tokens = typer.Typer(help="Create, list and revoke access tokens.", no_args_is_help=True)
commands.add_typer(tokens, name="token")


@tokens.command("create")
def create_token(name: str, config: ConfigDir = DEFAULT_CONFIG, person: PersonId = None) -> None:
    """Print a new long-lived token. It cannot be shown again."""
    from tonttu.api.credentials import Kind
    from tonttu.cli.folder import Folder

    with Folder(config) as folder:
        print(folder.issue(Kind.TOKEN, folder.person(person), name))


@tokens.command("list")
def list_tokens(config: ConfigDir = DEFAULT_CONFIG) -> None:
    """List the tokens, and the browsers that are signed in."""
    from tonttu.api.credentials import signed_in
    from tonttu.cli.folder import Folder

    with Folder(config) as folder:
        for one in folder.database.read_now(lambda db: signed_in(db, time.time())):
            created = time.strftime("%Y-%m-%d", time.localtime(one.created))
            print(one.id, created, f"{one.kind:7}", f"{one.person:10}", one.name)


@tokens.command("revoke")
def revoke_token(
    token: Annotated[str, typer.Argument(help="Its id, or its name.")],
    config: ConfigDir = DEFAULT_CONFIG,
) -> None:
    """Revoke a token, or every token of one name. Its open connections are closed."""
    from tonttu.api.credentials import revoke, signed_in
    from tonttu.cli.folder import Folder

    with Folder(config) as folder:
        live = folder.database.read_now(lambda db: signed_in(db, time.time()))
        ids = [one.id for one in live if token in (one.id, one.name)]
        if not ids:
            raise NotFound("There is no token with that id or name.", "See 'tonttu token list'.")
        folder.database.write_now(lambda db: revoke(db, *ids), synced=True)
        print(f"Revoked {', '.join(ids)}.")


@commands.command("login-link")
def login_link(config: ConfigDir = DEFAULT_CONFIG, person: PersonId = None) -> None:
    """Print an address that signs a person in to the panel, once, within a day."""
    from tonttu.cli.folder import Folder

    with Folder(config) as folder:
        print(folder.login_link(folder.person(person)))


@commands.command()
def password(config: ConfigDir = DEFAULT_CONFIG, person: PersonId = None) -> None:
    """Set a person's password for the panel."""
    from tonttu.api.credentials import set_password_hash
    from tonttu.api.passwords import hash_password
    from tonttu.cli.folder import Folder

    with Folder(config) as folder:
        who = folder.person(person)
        prompt = f"New password for {who.name}"
        digest = hash_password(typer.prompt(prompt, hide_input=True, confirmation_prompt=True))
        folder.database.write_now(
            lambda db: set_password_hash(db, who.id, digest, time.time()), synced=True
        )


@commands.command()
def pin(
    config: ConfigDir = DEFAULT_CONFIG,
    person: PersonId = None,
    remove: Annotated[bool, typer.Option("--remove", help="Remove it instead.")] = False,
) -> None:
    """Set the PIN with which an adult approves a request by voice."""
    from tonttu.api.credentials import set_pin_hash
    from tonttu.api.passwords import hash_pin
    from tonttu.cli.folder import Folder

    with Folder(config) as folder:
        who, digest = folder.person(person), None
        if not remove:
            if who.role < Role.ADULT:
                raise InvalidCall(f"{who.name} is a {who.role}, and only adults approve.")
            prompt = f"New PIN for {who.name}"
            digest = hash_pin(typer.prompt(prompt, hide_input=True, confirmation_prompt=True))
        folder.database.write_now(
            lambda db: set_pin_hash(db, who.id, digest, time.time()), synced=True
        )
