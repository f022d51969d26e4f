"""Compare a table's rows with the rows that it should have, and write the difference."""

import math
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from etl import schema
from etl.schema.model import Row, Table, quoted


@dataclass(frozen=True)
class Delta:
    table: Table
    columns: Sequence[str]
    added: Sequence[Row]
    removed: Sequence[Row]
    changed: Sequence[tuple[Row, Row]]
    """Each row as it was and as it is; a row that has only moved is among them."""

    def __bool__(self) -> bool:
        return bool(self.added or self.removed or self.changed)

    def key(self, row: Row) -> Row:
        return row[: self.table.key_size]

    def fields(self, old: Row, new: Row) -> dict[str, tuple[Any, Any]]:
        return {name: (was, now) for name, was, now in zip(self.columns, old, new, strict=True) if was != now}


def compare(table: Table, old: Sequence[Row], new: Sequence[Row], columns: Sequence[str] = ()) -> Delta:
    columns, size = columns or table.names, table.key_size
    if not old or old == new:
        return Delta(table, columns, [] if old else new, [], [])
    before = {row[:size]: row for row in old}
    added, changed = [], []
    for row in new:
        if (was := before.pop(row[:size], None)) is None:
            added.append(row)
        elif was != row:
            changed.append((was, row))
    return Delta(table, columns, added, list(before.values()), changed)


def columns_of(db: sqlite3.Connection, name: str) -> list[str]:
    """No columns where there is no such table or view."""
    return [column for (column,) in db.execute("SELECT name FROM pragma_table_info(?)", (name,))]


def view_error(db: sqlite3.Connection, name: str) -> str | None:
    """SQLite accepts a view on a missing column, so ask for its rows."""
    try:
        db.execute(f"SELECT * FROM {quoted(name)} LIMIT 0")
    except sqlite3.OperationalError as error:
        return str(error)
    return None


def read(db: sqlite3.Connection, table: Table) -> list[Row]:
    return db.execute(f"SELECT {quoted(*table.names)} FROM {table.name} ORDER BY {table.order}").fetchall()


def insert(db: sqlite3.Connection, name: str, columns: Sequence[str], rows: Iterable[Row]) -> None:
    """Many rows to a statement, which is a quarter faster than one."""
    statement = f"INSERT INTO {quoted(name)} ({quoted(*columns)}) VALUES "
    marks, remaining = f"({', '.join('?' * len(columns))})", iter(rows)
    while batch := list(islice(remaining, 50)):
        cells = list(chain.from_iterable(batch))
        # SQLite stores a NaN as NULL, and Python binds a float several times faster than it binds None.
        values = list(map({None: math.nan}.get, cells, cells))
        db.execute(statement + ", ".join([marks] * len(batch)), values)


def apply(db: sqlite3.Connection, delta: Delta) -> None:
    """Touch only the rows that differ, so that analysts' triggers and added columns see real changes alone."""
    table, size = delta.table, delta.table.key_size
    where = " AND ".join(f"{quoted(name)} = ?" for name in table.key)
    if delta.removed:
        db.executemany(f"DELETE FROM {table.name} WHERE {where}", map(delta.key, delta.removed))
    if delta.changed:
        settings = ", ".join(f"{quoted(name)} = ?" for name in table.names[size:])
        values = (row[size:] + row[:size] for _, row in delta.changed)
        db.executemany(f"UPDATE {table.name} SET {settings} WHERE {where}", values)
    if delta.added:
        insert(db, table.name, table.names, delta.added)


def sync(db: sqlite3.Connection, table: Table, rows: Sequence[Row]) -> Delta:
    delta = compare(table, read(db, table), rows)
    apply(db, delta)
    return delta


def has_reports(db: sqlite3.Connection) -> bool:
    return any(db.execute(f"SELECT 1 FROM {table.name} LIMIT 1").fetchone() for table in schema.REPORTS)
