"""Whatever happens, the file is wholly old or wholly new."""

import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import PurePosixPath, PureWindowsPath

import pytest

from etl.core import file
from tests.helpers import content, edit, etl, python, refused, script, sql

# Runs a load that kills itself at the Nth SQL statement, or with N = 0 prints how many there are.
KILLED_AT_STATEMENT = """
import atexit, os, sys
from etl.store import transaction
real, limit, seen = transaction.connect, int(sys.argv.pop()), [0]
def count(statement):
    seen[0] += 1
    if seen[0] == limit:
        os.kill(os.getpid(), 9)
def connect(path):
    db = real(path)
    db.set_trace_callback(count)
    return db
transaction.connect = connect
atexit.register(lambda: print(seen[0]))
from etl.cli import main
main(["load"])
"""
# Runs a load that cannot write past N bytes of any file: it is killed there, or sees the write fail.
LIMITED = """
import resource, signal, sys
sys.dont_write_bytecode = True
from etl.cli import main
signal.signal(signal.SIGXFSZ, getattr(signal, sys.argv[2]))
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[1]),) * 2)
main(["load"])
"""


@pytest.fixture
def pending(seeds):
    """A database without reports, and seeds that change many of its pages."""
    etl("load")
    db = seeds.parent / "accelerators.db"
    edit(seeds / "gpus.csv", lambda rows: [row.update(note="changed " * 20) for row in rows])
    edit(seeds / "pci_ids.csv", lambda rows: [rows.pop() for _ in range(300)])
    return db


def test_a_kill_at_any_statement_leaves_the_old_file(pending):
    old, copy = content(pending), shutil.copy(pending, "copy.db")
    statements = int(python("-c", KILLED_AT_STATEMENT, 0).stdout.split()[-1])
    new = content(pending)
    shutil.copy(copy, pending)
    for point in [*range(1, statements, statements // 20), statements]:
        assert python("-c", KILLED_AT_STATEMENT, point).returncode == -signal.SIGKILL
        etl("resolve", "T4")
        assert content(pending) == old
    etl("load")
    assert content(pending) == new != old


def test_a_kill_in_the_middle_of_the_commit_is_rolled_back_by_the_next_look_up(pending):
    old, before, torn = content(pending), pending.read_bytes(), 0
    for eighths in range(1, 9):
        assert python("-c", LIMITED, len(before) * eighths // 8, "SIG_DFL").returncode == -signal.SIGXFSZ
        torn += pending.read_bytes() != before
        etl("resolve", "T4")
        assert content(pending) == old
        before = pending.read_bytes()
    assert torn, "no kill came while the file itself was being written"


def test_a_full_disk_gets_a_message(pending):
    old = content(pending)
    failed = python("-c", LIMITED, pending.stat().st_size, "SIG_IGN")
    assert (failed.returncode, failed.stderr.count("\n")) == (1, 1)
    assert "free space" in failed.stderr
    assert content(pending) == old


def test_a_failed_first_load_leaves_no_file(tmp_path):
    statements = int(python("-c", KILLED_AT_STATEMENT, 0).stdout.split()[-1])
    (tmp_path / "accelerators.db").unlink()
    kills = [(KILLED_AT_STATEMENT, point) for point in (50, statements * 3 // 4)]
    for how in [*kills, (LIMITED, 100_000, "SIG_IGN")]:
        assert python("-c", *how).returncode != 0
        assert not list(tmp_path.iterdir())


def test_the_journal_of_a_deleted_database_does_not_damage_the_next(pending):
    python("-c", LIMITED, pending.stat().st_size, "SIG_DFL")
    assert pending.with_name("accelerators.db-journal").exists()
    pending.unlink()
    etl("load")
    etl("load", "--db", "fresh.db")
    assert content(pending) == content("fresh.db")


def test_racing_first_loads_all_succeed(tmp_path):
    loads = [subprocess.Popen([sys.executable, "-m", "etl", "load"], stdout=subprocess.DEVNULL) for _ in range(4)]
    assert [load.wait() for load in loads] == [0] * 4
    assert [path.name for path in tmp_path.iterdir()] == ["accelerators.db"]
    assert content("accelerators.db")["gpus"]


@pytest.mark.parametrize("begin", ["BEGIN", "BEGIN IMMEDIATE"])
def test_a_blocked_load_gets_a_message(begin, pending, monkeypatch):
    monkeypatch.setattr(file, "WAIT_SECONDS", 0.05)
    old = content(pending)
    with closing(sqlite3.connect(pending, isolation_level=None)) as other:
        other.execute(begin)
        other.execute("SELECT count(*) FROM gpus").fetchall()
        assert "is in use by another load or by a reader" in refused("load")
    assert content(pending) == old


@pytest.mark.parametrize("command", [["load"], ["report"], ["resolve", "T4"], ["tp", "h100"]])
@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda db: db.write_text("name,vram_gb\n" * 99), "is not an SQLite database"),
        (lambda db: (db.unlink(), script(db, "CREATE TABLE gpus (x)")), "is not an AccelDB database"),
        (lambda db: sql(db, "UPDATE alembic_version SET version_num = '9999'"), "is from a newer release"),
    ],
)
def test_other_files_are_refused_and_left_untouched(command, spoil, message, db):
    spoil(db)
    before = db.read_bytes()
    assert message in refused(*command)
    assert db.read_bytes() == before


def test_a_look_up_never_makes_the_file_that_it_is_given(tmp_path, monkeypatch):
    assert "There is no database at typo.db" in refused("vram", "24GB", "--db", "typo.db")
    monkeypatch.setenv("ETL_DB", "other.db")
    assert "other.db" in refused("show", "T4")
    assert not list(tmp_path.iterdir())


DIES_IN_WAL = """
import os, sqlite3
db = sqlite3.connect("accelerators.db", isolation_level=None)
db.execute("PRAGMA journal_mode = WAL")
db.execute("UPDATE sources SET title = 'stale'")
os._exit(0)
"""


def test_the_log_of_a_deleted_database_is_not_replayed_into_the_next(db):
    python("-c", DIES_IN_WAL)
    assert db.with_name("accelerators.db-wal").stat().st_size
    db.unlink()
    etl("load")
    etl("load", "--db", "fresh.db")
    assert content(db) == content("fresh.db")


@pytest.mark.parametrize("command", [["load"], ["report"], ["show", "T4"], ["export", "dataset"]])
def test_a_loop_of_links_gets_a_message(command, tmp_path):
    (tmp_path / "loop.db").symlink_to("loop.db")
    assert "loop.db: Too many levels of symbolic links" in refused(*command, "--db", "loop.db")


def test_an_old_sqlite_is_named_as_the_cause(db, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 36, 0))
    assert "needs SQLite 3.37" in refused("load")


def test_any_path_opens(db, tmp_path):
    etl("show", "T4", "--db", shutil.copy(db, tmp_path / "a b%41?#é.db"))
    assert file.uri_of(PureWindowsPath(r"\\server\share\a.db")) == "file:////server/share/a.db"
    assert file.uri_of(PureWindowsPath(r"C:\data\a.db")) == "file:///C:/data/a.db"
    with closing(sqlite3.connect(f"{file.uri_of(PurePosixPath(f'/{db}'))}?mode=ro", uri=True)) as doubled:
        assert doubled.execute("SELECT count(*) FROM gpus").fetchone()[0]
