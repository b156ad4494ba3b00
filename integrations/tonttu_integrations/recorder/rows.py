"""Queries over the two history tables, which together hold every change."""

from collections.abc import Collection, Iterable
from typing import Any

import orjson
import sqlalchemy as sa

from tonttu.integration import State
from tonttu.ports.history import Recorded
from tonttu.storage.tables import history, history_attributes, history_entities, history_recent

LOGBOOK_ID = "logbook.entry"
"""What `logbook.log` writes is kept as the changes of this made-up entity."""

Names = dict[int, str]

_TABLES = (history, history_recent)


def microseconds(seconds: float) -> int:
    return round(seconds * 1e6)


def among(column: sa.ColumnElement[Any], numbers: Iterable[int]) -> sa.ColumnElement[bool]:
    """Written into the query, because there may be more of them than it can take parameters."""
    return column.in_(sa.bindparam(None, list(numbers), sa.BigInteger, literal_execute=True))


def names_of(connection: sa.Connection, entity_ids: Collection[str] | None) -> Names:
    wanted = None if entity_ids is None else set(entity_ids)
    return {
        number: entity_id
        for number, entity_id in connection.execute(sa.select(history_entities))
        if (entity_id != LOGBOOK_ID if wanted is None else entity_id in wanted)
    }


def _columns(table: sa.Table) -> sa.Select[Any]:
    return sa.select(*(table.c[column.name] for column in history.c))


def _between(names: Names, start: int, end: int) -> sa.Subquery:
    parts = (
        _columns(table).where(among(table.c.entity, names), table.c.time.between(start, end))
        for table in _TABLES
    )
    return sa.union_all(*parts).subquery()


def extent(connection: sa.Connection, names: Names, start: int, end: int) -> tuple[int, int, int]:
    """How many changes there are, and the times of the first and the last."""
    time = _between(names, start, end).c.time
    count, first, last = connection.execute(
        sa.select(sa.func.count(), sa.func.min(time), sa.func.max(time))
    ).one()
    return count, first or 0, last or 0


def changes(connection: sa.Connection, names: Names, start: int, end: int) -> list[Recorded]:
    rows = _between(names, start, end)
    return _recorded(
        connection, names, connection.execute(sa.select(rows).order_by(rows.c.time)).all()
    )


def last_before(time: int, entity: sa.ColumnElement[int]) -> sa.ScalarSelect[Any]:
    """The time of an entity's last change in the long table, found by its key."""
    inner = history.alias()
    latest = sa.select(sa.func.max(inner.c.time))
    return latest.where(inner.c.entity == entity, inner.c.time < time).scalar_subquery()


def states_before(connection: sa.Connection, names: Names, time: int) -> list[State]:
    known, recent = history_entities.c.id, history_recent.c
    keys = sa.select(known, last_before(time, known)).where(among(known, names))
    newest = sa.select(sa.func.max(recent.id)).group_by(recent.entity)
    queries = (
        _columns(history).where(sa.tuple_(history.c.entity, history.c.time).in_(keys)),
        _columns(history_recent).where(
            recent.id.in_(newest.where(among(recent.entity, names), recent.time < time))
        ),
    )
    latest = {row.entity: row for query in queries for row in connection.execute(query)}
    return [one.state for one in _recorded(connection, names, latest.values()) if one.state]


def _recorded(connection: sa.Connection, names: Names, rows: Collection[Any]) -> list[Recorded]:
    used = {row[3] for row in rows} - {None}
    stored = sa.select(history_attributes.c.id, history_attributes.c.value)
    found = connection.execute(stored.where(among(history_attributes.c.id, used)))
    attributes = {number: orjson.loads(value) for number, value in found}
    recorded = []
    for entity, time, value, number, changed in rows:
        entity_id, updated, state = names[entity], time / 1e6, None
        if value is not None:
            state = State(entity_id, value, attributes[number], (changed or time) / 1e6, updated)
        recorded.append(Recorded(updated, entity_id, state))
    return recorded
