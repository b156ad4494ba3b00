"""Brings a database to the present revision."""

from pathlib import Path

import sqlalchemy as sa

from tonttu.kernel.errors import StorageError
from tonttu.storage.tables import REVISION, metadata

_VERSION = sa.Table(
    "alembic_version", sa.MetaData(), sa.Column("version_num", sa.String(32), primary_key=True)
)


def prepare(connection: sa.Connection) -> None:
    """Alembic costs a second and 20 MB to import, so only a real upgrade loads it."""
    if _revision(connection) == REVISION:
        return
    connection.exec_driver_sql("BEGIN IMMEDIATE")  # all or nothing, and one process at a time
    revision = _revision(connection)
    if revision is None:
        metadata.create_all(connection)
        _VERSION.create(connection)
        connection.execute(_VERSION.insert().values(version_num=REVISION))
    elif revision > REVISION:
        raise StorageError(
            f"The database is of revision {revision}, from a newer Tonttu. It was not touched.",
            "Upgrade Tonttu, or restore a backup.",
        )
    elif revision < REVISION:
        migrate(connection)


def migrate(connection: sa.Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    folder = str(Path(__file__).with_name("migrations"))
    config.set_main_option("script_location", folder.replace("%", "%%"))
    command.upgrade(config, "head")


def _revision(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table(_VERSION.name):
        return None
    revision: str | None = connection.scalar(sa.select(_VERSION.c.version_num))
    return revision
