import sqlite3
from contextlib import closing

import pytest

from ledger.log.chain import GENESIS, StoredEntry, digest
from ledger.store.sqlite import GUARDS
from tests.floor import OPENER


@pytest.fixture
def day(pit):
    """A finished day: three rounds, of which the second pays seat 1 a hundred, and a fill."""
    pit("buy-in BJ1 --seat 1 --cash 500")
    for words in ("1=10 T 9 7 stand 9", "1=100 T 9 T stand 9", "1=10 T 9 9 stand T"):
        played = pit(f"play BJ1 {words}")
        pit.target = played["position"] if played["round"] == 2 else getattr(pit, "target", None)
    pit("fill BJ1 --chips 100x10 --sign cara --sign rick --sign dan")
    pit.close(closer=OPENER - 500 - 90 + 1000, box=500)
    pit("shift close")
    return pit


@pytest.fixture
def tamper(day):
    """Runs SQL as someone with the file in hand would: the guards come off, and go back on."""

    def run(*statements, rehash=False):
        day.session.close()
        with closing(sqlite3.connect(day.file)) as file, file:
            for guard in GUARDS:
                file.execute(f"DROP TRIGGER {guard}")
            for statement in statements:
                file.execute(statement)
            previous = GENESIS
            for row in map(
                StoredEntry._make, file.execute("SELECT * FROM entries ORDER BY position").fetchall() if rehash else ()
            ):
                hash = digest(row._replace(previous=previous))
                file.execute(
                    "UPDATE entries SET previous = ?, hash = ? WHERE position = ?", (previous, hash, row.position)
                )
                previous = hash
            for name, guard in GUARDS.items():
                file.execute(f"CREATE TRIGGER {name} {guard}")

    return run
