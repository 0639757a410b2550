import shutil
import time
from pathlib import Path

import pytest

import migrations
from ledger.admin import rebuild
from ledger.log.lookups import to_state
from ledger.simulation.plan import Plan
from ledger.simulation.run import simulate
from ledger.state.past import Past
from ledger.store import postgres, schema
from tests.floor import Floor
from tests.postgres import contents, drop_guard, only_postgresql, sql


def lookups(database):
    """Decoded, because a set is stored in no particular order."""
    return [(*row[:3], to_state(row[0], row[3])) for row in sql(database, "SELECT * FROM lookups ORDER BY name")]


def test_a_rebuild_leaves_what_the_write_path_left(database, monkeypatch):
    simulate(database, Plan(tables=2, rounds=12, shifts=2, word_by_word=True, faults=("mispaid-round",)))
    monkeypatch.setattr(Past, "MOST_KEPT", 8)
    monkeypatch.setattr(rebuild, "SAVED_TOGETHER", 3)
    written = lookups(database)
    with Floor(database) as floor:
        assert floor("rebuild")["lookups"] == len(written)
    assert lookups(database) == written


def test_a_rebuild_mends_missing_and_garbled_lookups(pit, database):
    for line in ["play BJ1 1=10 T 9 T stand T"] * 55 + ["play BJ1 1=10", "undo BJ1 --reason Slip --sign bea"]:
        pit(line)
    pit("marker issue BJ1 --patron P1 --amount 100 --sign dan")
    written = lookups(database)
    for damage in (
        "DELETE FROM lookups",
        "UPDATE lookups SET state = 'garbage'",
        "UPDATE lookups SET position = 0 WHERE name <> 'floor'",
        "INSERT INTO lookups VALUES ('stray/1', 999999, 1, '{}')",
    ):
        sql(database, damage)
        assert "lookups" in pit("doctor", 4)["verdict"]
        pit("rebuild")
        assert lookups(database) == written
    pit("audit verify")


def test_a_running_writer_drops_what_it_read_from_a_lookup_that_is_mended(pit, database):
    marker = "marker issue BJ1 --patron P1 --sign dan --amount"
    sql(database, "UPDATE lookups SET state = replace(state, '500000', '900000') WHERE name = 'patron/p1'")
    pit.session.close()
    assert "9,000.00" in pit(f"{marker} 9500", 3)["error"]["message"]
    pit("rebuild")
    assert pit.refused(f"{marker} 6000") == "over-credit-limit"


def test_a_rebuild_of_a_damaged_log_changes_nothing(casino, database):
    drop_guard(database, "entries_no_update")
    sql(database, "UPDATE entries SET actor = 'eve' WHERE position = 9")
    before = contents(database)
    assert casino.refused("rebuild", 4) == "damaged-entry"
    assert contents(database) == before


@only_postgresql
def test_a_slow_rebuild_is_not_taken_for_a_frozen_terminal(casino, monkeypatch):
    pauses = [1.5]
    monkeypatch.setattr(postgres, "FROZEN_AFTER", 1)
    monkeypatch.setattr(Past, "lighten", lambda past: pauses and time.sleep(pauses.pop()))
    casino("rebuild")


@pytest.fixture
def next_release(casino, tmp_path, monkeypatch):
    """Call it with the body of one more migration."""

    def release(body):
        folder = shutil.copytree(Path(migrations.__file__).parent, tmp_path / "migrations")
        header = f"from alembic import op\nrevision, down_revision = 'next', '{schema.REVISIONS[-1]}'\n"
        (folder / "versions" / "next.py").write_text(f"{header}def upgrade():\n    {body}\n")
        monkeypatch.setattr(migrations, "__file__", str(folder / "__init__.py"))
        monkeypatch.setattr(schema, "REVISIONS", (*schema.REVISIONS, "next"))
        casino.session.close()

    return release


def test_an_old_database_is_backed_up_and_then_upgraded(casino, database, next_release, tmp_path):
    written, log = lookups(database), contents(database)["entries"]
    assert not casino("db upgrade")["upgraded"]
    next_release("op.execute('DELETE FROM lookups'); op.execute('ALTER TABLE pins ADD COLUMN more text')")
    assert casino.refused("shift open day", 5) == "upgrade-needed"
    assert casino(f"backup {tmp_path}/old.db")["warnings"]
    assert contents(f"{tmp_path}/old.db") == contents(database)
    assert casino("db upgrade")["upgraded"]
    assert (lookups(database), contents(database)["entries"]) == (written, log)
    casino("shift open day")


def test_an_upgrade_that_fails_changes_nothing(casino, database, next_release):
    before = contents(database)
    next_release("op.execute('ALTER TABLE pins ADD COLUMN more text'); raise ZeroDivisionError")
    with pytest.raises(ZeroDivisionError):
        casino("db upgrade")
    assert contents(database) == before
