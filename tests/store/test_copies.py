import errno
import os
from pathlib import Path

import pytest

from ledger.admin import copies
from ledger.store import bulk
from tests.floor import Floor
from tests.postgres import contents, drop_guard, only_postgresql, only_sqlite, sql


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    for module in (bulk, copies):
        monkeypatch.setattr(module, "BATCH", 5)


def test_a_backup_restores_to_the_same_casino(pit, database, kind, fresh, tmp_path):
    first = pit("buy-in BJ1 --seat 3 --cash 500 --id k")
    saved = pit(f"backup {tmp_path}")
    (file,) = tmp_path.iterdir()
    assert (saved["target"], saved["head"]) == (str(file), pit("status")["head"])
    assert file.stat().st_mode & 0o777 == 0o600
    assert sql(str(file), "PRAGMA journal_mode") == [("delete",)]
    with Floor(fresh(kind)) as restored:
        assert restored(f"restore {file}")["head"] == saved["head"]
        assert contents(restored.database) == contents(database)
        assert restored("buy-in BJ1 --seat 3 --cash 500 --id k") == first
        restored.now = pit.now
        restored("play BJ1 1=10 T 9 T stand T")
        restored("audit verify")
        assert kind != "sqlite" or sql(restored.database, "PRAGMA journal_mode") == [("wal",)]


@only_sqlite
def test_a_copy_goes_to_postgresql_and_back_unchanged(pit, database, fresh):
    pit("play BJ1 1=10 T 9 T stand T --id k")
    there, back = fresh("postgresql"), fresh("sqlite")
    head = pit(f"copy {there}")["head"]
    assert pit(f"copy {back} --db {there}")["head"] == head == pit("status")["head"]
    assert contents(database) == contents(there) == contents(back)
    pit(f"audit verify --db {there}")


def test_nothing_is_written_over(casino, database, tmp_path):
    file, before = tmp_path / "backup.db", contents(database)
    casino(f"backup {file}")
    saved = file.read_bytes()
    for line in (f"backup {file}", f"restore {file}", f"copy {file}", f"copy {database}"):
        assert casino.refused(line) == "already-exists"
    assert (file.read_bytes(), contents(database)) == (saved, before)


@only_sqlite
def test_a_bad_place_is_refused(casino, tmp_path):
    (tmp_path / "notes.txt").write_text("Not a database at all.")
    (tmp_path / "old.db-wal").write_text("The last entries of a database that was moved away.")
    (tmp_path / "link.db").symlink_to(tmp_path / "nowhere")
    before = sorted(tmp_path.iterdir())
    assert casino.refused(f"backup {tmp_path}/missing/", 2) == "cannot-write"
    assert casino.refused(f"backup {tmp_path}/notes.txt/a.db", 2) == "cannot-write"
    assert casino.refused(f"backup {tmp_path}/{'n' * 300}", 2) == "cannot-write"
    assert casino.refused(f"backup {tmp_path}/link.db") == "already-exists"
    assert casino.refused(f"copy {tmp_path}/old.db") == "already-exists"
    assert casino.refused(f"copy {tmp_path}/notes.txt", 5) == "not-pitbook"
    assert casino.refused(f"restore {tmp_path}/missing.db --db {tmp_path}/new.db", 2) == "unreadable-file"
    assert casino.refused(f"restore {tmp_path}/notes.txt --db {tmp_path}/new.db", 5) == "not-pitbook"
    assert sorted(tmp_path.iterdir()) == before


@pytest.mark.parametrize(
    ("guard", "damage"),
    [
        ("entries_no_update", "UPDATE entries SET actor = 'eve' WHERE position = 9"),
        ("entries_no_delete", "DELETE FROM entries WHERE position = 9"),
    ],
)
def test_a_broken_chain_is_neither_backed_up_nor_restored(casino, kind, fresh, tmp_path, guard, damage):
    file, target = tmp_path / "backup.db", fresh(kind)
    casino(f"backup {file}")
    drop_guard(str(file), guard)
    sql(str(file), damage)
    for line in (f"restore {file} --db {target}", f"backup {tmp_path} --db {file}"):
        assert "Entry 9" in casino(line, 4)["error"]["message"]
    assert list(tmp_path.iterdir()) == [file]
    assert casino.refused(f"status --db {target}", 5) == "no-database"
    casino(f"copy {target}")


def test_a_copy_that_does_not_read_back_is_not_kept(casino, kind, fresh, monkeypatch):
    target, insert = fresh(kind), bulk.insert
    monkeypatch.setattr(bulk, "insert", lambda to, table, rows: table.name == "pins" or insert(to, table, rows))
    assert casino.refused(f"copy {target}", 5) == "database-damaged"
    assert casino.refused(f"status --db {target}", 5) == "no-database"


@only_postgresql
def test_a_copy_says_what_it_left_behind(casino, database, tmp_path, monkeypatch):
    check = copies.checked_head
    with Floor(database) as other:
        monkeypatch.setattr(copies, "checked_head", lambda store: other("shift open day") and check(store))
        assert "lacks the last" in casino(f"copy {tmp_path}/to.db")["warnings"][0]


@only_sqlite
def test_a_backup_needs_no_hard_links(casino, database, tmp_path, monkeypatch):
    def refuse(*paths):
        raise OSError(errno.EPERM, "Operation not permitted")

    monkeypatch.setattr(os, "link", refuse)
    file = casino(f"backup {tmp_path}")["target"]
    assert contents(file) == contents(database)
    assert list(tmp_path.iterdir()) == [Path(file)]
