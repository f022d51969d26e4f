"""The one transaction in which every write happens. The file ends wholly old or wholly new."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from etl import schema
from etl.core.errors import Refusal, refuse_any
from etl.core.file import Connection, connect, exists, explained
from etl.schema.model import quoted


class Overtaken(Refusal):
    """Another first load made the file while this one was building it."""


@contextmanager
def writing(path: Path) -> Iterator[Connection]:
    """An existing file is changed in place, since a swap would strand its readers and lose analysts' writes.

    A new one is built in memory and appears whole, so a first load that fails or is killed leaves no file.
    """
    is_new = not exists(path)
    if is_new and not path.resolve().parent.is_dir():
        raise Refusal(f"There is no folder {path.parent}. Make it, or give --db another file.")
    with explained(path), closing(connect(None if is_new else path)) as db:
        with transaction(db):
            yield db
        if is_new and our_tables(db):
            _publish(db, path.resolve())


@contextmanager
def transaction(db: Connection) -> Iterator[None]:
    # Keys are checked at the end instead: with them on, a migration's table rebuild deletes or refuses child rows.
    db.execute("PRAGMA foreign_keys = OFF")
    db.execute("PRAGMA cache_spill = OFF")  # so that readers are shut out only during the commit
    db.execute("PRAGMA cache_size = -262144")
    db.execute("BEGIN IMMEDIATE")
    changes = db.total_changes
    try:
        db.set_authorizer(_deny_transactions)
        try:
            yield
        finally:
            db.set_authorizer(None)
        if db.total_changes != changes:
            check_foreign_keys(db)
        db.execute("COMMIT")
    finally:
        if db.in_transaction:
            db.execute("ROLLBACK")


def _deny_transactions(action: int, *_: str | None) -> int:
    return sqlite3.SQLITE_DENY if action == sqlite3.SQLITE_TRANSACTION else sqlite3.SQLITE_OK


def our_tables(db: sqlite3.Connection) -> list[str]:
    present = db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
    return [name for (name,) in present if name in schema.TABLES]


def check_foreign_keys(db: sqlite3.Connection) -> None:
    """Our tables only: an analyst's keys are the analyst's business."""
    broken = {
        f"{table} refers to a row that is not in {row[2]}"
        for table in our_tables(db)
        for row in db.execute(f"PRAGMA foreign_key_check({quoted(table)})")
    }
    refuse_any("That would leave references to nothing, so nothing was changed. Mend these first:", sorted(broken))


def _publish(db: Connection, path: Path) -> None:
    scratch = path.with_name(f".{path.name}.{os.urandom(6).hex()}")
    try:
        scratch.touch(exist_ok=False)
        with closing(connect(scratch)) as copy:
            copy.execute("PRAGMA journal_mode = OFF")  # a copy that fails is deleted, not rolled back
            db.backup(copy)
        if not path.exists():
            # The journal or log of a deleted database would be played back into the new one.
            for ending in ("journal", "wal", "shm"):
                path.with_name(f"{path.name}-{ending}").unlink(missing_ok=True)
        try:
            os.link(scratch, path)  # unlike a rename, this never replaces a file
        except OSError:
            if path.exists():
                raise Overtaken(f"{path} was made by another process meanwhile. Try again.") from None
            scratch.rename(path)  # a file system without links
    except OSError as error:
        raise Refusal(f"{path} could not be written: {error.strerror}. Mend that and try again.") from error
    finally:
        scratch.unlink(missing_ok=True)
