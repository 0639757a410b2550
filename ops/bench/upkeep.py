"""What a table feels of long work: an import of 100,000 patrons, and a rebuild. Both databases do it at once."""

import os
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path

from engine.commands.play import Play
from engine.refusal import Refusal
from ledger.simulation.crew import Crew
from ledger.simulation.plan import PIN
from ops.bench.rig import PITBOOK, casino, dealt
from ops.cluster import Cluster
from ops.figures import Figures, at_most

PATRONS = 100_000


def _beside(crew: Crew, table: str, *arguments: str | Path) -> tuple[float, float, int]:
    """The command's seconds, a dealer's longest wait meanwhile, and how often the dealer was refused."""
    words, waits, refused = chain.from_iterable(dealt(2000)), [], 0
    word, started = next(words), time.perf_counter()
    environment = os.environ | {"PITBOOK_PIN_MIA": PIN}
    with subprocess.Popen(
        [PITBOOK, *arguments], env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        while process.poll() is None:
            asked = time.perf_counter()
            try:
                crew.key(Play(table, word), "bob")
                word = next(words)
            except Refusal:
                refused += 1
            waits.append(time.perf_counter() - asked)
            time.sleep(0.05)
    if process.returncode:
        raise RuntimeError(f"{arguments[0]} failed.")
    return time.perf_counter() - started, max(waits), refused


def _on(name: str, address: str, sheet: Path) -> Figures:
    with casino(address, 2) as crew:
        took, longest, refused = _beside(crew, "BJ1", "patron", "import", sheet, "--as", "mia", "--db", address)
        rebuilt, waited, _ = _beside(crew, "BJ2", "rebuild", "--db", address)
    return {
        f"{name}: the import, seconds": took,
        f"{name}: a writer's longest wait beside it, seconds": at_most(2, longest),
        f"{name}: writers refused beside it": at_most(0, refused),
        f"{name}: a writer's longest wait beside rebuild, x the rebuild": at_most(0.1, waited / rebuilt),
    }


def measure(folder: Path) -> Figures:
    sheet, database = folder / "patrons.csv", folder / "import.db"
    sheet.write_text("id,name,credit\n" + "".join(f"P{n},Example Patron {n},500\n" for n in range(PATRONS)))
    with Cluster() as cluster, ThreadPoolExecutor() as both:
        on_sqlite = both.submit(_on, "SQLite", str(database), sheet)
        on_postgres = both.submit(_on, "PostgreSQL", cluster.new_database(), sheet)
        return {**on_sqlite.result(), **on_postgres.result()}
