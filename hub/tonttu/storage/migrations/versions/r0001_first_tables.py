"""The first tables."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    row_id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
    op.create_table(
        "documents",
        sa.Column("collection", sa.Text, primary_key=True),
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("value", sa.LargeBinary, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "credentials",
        sa.Column("id", sa.Text, primary_key=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("kind", "person", "name")),
        sa.Column("digest", sa.Text, nullable=False, unique=True),
        sa.Column("created", sa.Double, nullable=False),
        sa.Column("expires", sa.Double),
    )
    op.create_table(
        "history_entities",
        sa.Column("id", row_id, primary_key=True),
        sa.Column("entity_id", sa.Text, nullable=False, unique=True),
    )
    op.create_table(
        "history_attributes",
        sa.Column("id", row_id, primary_key=True),
        sa.Column("digest", sa.BigInteger, nullable=False, unique=True),
        sa.Column("value", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "history_recent",
        sa.Column("id", row_id, primary_key=True),
        *(sa.Column(name, sa.BigInteger, nullable=False) for name in ("entity", "time")),
        sa.Column("state", sa.Text),
        *(sa.Column(name, sa.BigInteger) for name in ("attributes", "changed")),
    )
    op.create_table(
        "history",
        *(sa.Column(name, sa.BigInteger, primary_key=True) for name in ("entity", "time")),
        sa.Column("state", sa.Text),
        *(sa.Column(name, sa.BigInteger) for name in ("attributes", "changed")),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "statistics",
        *(sa.Column(name, sa.BigInteger, primary_key=True) for name in ("entity", "start")),
        *(sa.Column(name, sa.Double) for name in ("mean", "min", "max", "state", "sum")),
        sqlite_with_rowid=False,
    )
