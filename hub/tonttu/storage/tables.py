"""Every table. A change here needs a migration, and a test holds the two equal."""

import sqlalchemy as sa

REVISION = "0003"

metadata = sa.MetaData()

# A 64-bit key that SQLite takes for the row id.
_ROW_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")

documents = sa.Table(
    "documents",
    metadata,
    sa.Column("collection", sa.Text, primary_key=True),
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("value", sa.LargeBinary, nullable=False),
    sqlite_with_rowid=False,
)

# Not documents, because the command line adds to them while the hub runs.
credentials = sa.Table(
    "credentials",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("person", sa.Text, nullable=False),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("digest", sa.Text, nullable=False, unique=True),
    sa.Column("created", sa.Double, nullable=False),
    sa.Column("expires", sa.Double),
)

audit = sa.Table(
    "audit",
    metadata,
    sa.Column("id", _ROW_ID, primary_key=True),
    sa.Column("time", sa.Double, nullable=False),
    sa.Column("entry", sa.LargeBinary, nullable=False),
)

history_entities = sa.Table(
    "history_entities",
    metadata,
    sa.Column("id", _ROW_ID, primary_key=True),
    sa.Column("entity_id", sa.Text, nullable=False, unique=True),
)

history_attributes = sa.Table(
    "history_attributes",
    metadata,
    sa.Column("id", _ROW_ID, primary_key=True),
    sa.Column("digest", sa.BigInteger, nullable=False, unique=True),
    sa.Column("value", sa.LargeBinary, nullable=False),
)


def _change_columns() -> list[sa.Column[int] | sa.Column[str]]:
    """Times are microseconds. No `state` means removed; no `changed` means changed at `time`."""
    return [
        sa.Column("state", sa.Text),
        sa.Column("attributes", sa.BigInteger),
        sa.Column("changed", sa.BigInteger),
    ]


# New changes are appended here, with no index, so that a commit touches one page or two.
history_recent = sa.Table(
    "history_recent",
    metadata,
    sa.Column("id", _ROW_ID, primary_key=True),
    sa.Column("entity", sa.BigInteger, nullable=False),
    sa.Column("time", sa.BigInteger, nullable=False),
    *_change_columns(),
)

# They move here in bulk, where each entity's changes lie together.
history = sa.Table(
    "history",
    metadata,
    sa.Column("entity", sa.BigInteger, primary_key=True),
    sa.Column("time", sa.BigInteger, primary_key=True),
    *_change_columns(),
    sqlite_with_rowid=False,
)

statistics = sa.Table(
    "statistics",
    metadata,
    sa.Column("entity", sa.BigInteger, primary_key=True),
    sa.Column("start", sa.BigInteger, primary_key=True),
    sa.Column("mean", sa.Double),
    sa.Column("min", sa.Double),
    sa.Column("max", sa.Double),
    sa.Column("state", sa.Double),
    sa.Column("sum", sa.Double),
    sqlite_with_rowid=False,
)

# Not documents, because those are all held in memory.
conversations = sa.Table(
    "conversations",
    metadata,
    sa.Column("speaker", sa.Text, primary_key=True),
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("title", sa.Text),
    sa.Column("used", sa.Double, nullable=False),
    sa.Column("size", sa.BigInteger, nullable=False),
    sa.Column("state", sa.LargeBinary, nullable=False),
)

# A conversation's, under its speaker and id.
exchanges = sa.Table(
    "exchanges",
    metadata,
    sa.Column("speaker", sa.Text, primary_key=True),
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("number", sa.BigInteger, primary_key=True),
    sa.Column("value", sa.LargeBinary, nullable=False),
)
