"""The peak memory of `audit verify`, on a log of five million events."""

import json
import subprocess
import sys
from pathlib import Path

from engine.commands.drop import CountBoxes
from engine.commands.drop_sheets import BoxCount
from engine.commands.play import Play
from engine.commands.shifts import CloseShift, OpenShift
from engine.commands.tables import RollTable
from ledger.simulation.any_table import OPENER
from ops.bench.rig import PITBOOK, casino, dealt
from ops.figures import Figures

EVENTS, TABLES, ROUNDS = 5_000_000, 50, 500

# A small process of its own starts the command: a child's peak includes what its parent held when it forked.
PEAK = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def peak(database: Path) -> float:
    command = [sys.executable, "-c", PEAK, PITBOOK, "audit", "verify", "--json", "--db", str(database)]
    *_, peak = subprocess.run(command, check=True, capture_output=True).stdout.splitlines()
    return float(json.loads(peak)) / (2**20 if sys.platform == "darwin" else 2**10)


def measure(folder: Path) -> Figures:
    database, names = folder / "large.db", [f"BJ{number}" for number in range(1, TABLES + 1)]
    figures, events, shifts = {}, 0, 0
    with casino(database, TABLES, durable=False) as crew:
        while events < EVENTS:
            for words in map(" ".join, dealt(ROUNDS)):
                for name in names:
                    crew.key(Play(name, words), "bob")
            shifts += 1
            crew.key(OpenShift(f"shift{shifts}"), "bob")
            for name in names:
                with crew.service.snapshot() as pit:
                    dealer = pit.table(name).dealer
                crew.key(RollTable(name, OPENER), "bob", dealer)
                crew.key(CountBoxes((BoxCount(name, 0),)), "cora", "cole")
            crew.key(CloseShift(), "bob")
            with crew.service.snapshot() as pit:
                count = "SELECT sum(json_array_length(events)) FROM entries"
                events = pit.store.connection.exec_driver_sql(count).scalar_one()
            if shifts == 1 or events >= EVENTS:
                figures[f"audit verify at {events:,} events, peak MB (target 200)"] = peak(database)
    return figures
