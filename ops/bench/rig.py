"""What the benchmarks share: rounds dealt beforehand, and a casino to key them into."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import islice
from pathlib import Path
from random import Random
from typing import TypeVar

from engine.blackjack.rules import PRESETS
from engine.blackjack.settlement import Game
from engine.commands.audit import Explain, SignOff
from engine.commands.command import Command
from engine.commands.drop import CountBoxes
from engine.commands.drop_sheets import BoxCount
from engine.commands.shifts import CloseShift, OpenShift
from engine.commands.tables import CloseTable, OpenTable
from ledger.api.queries import Query
from ledger.audit.verify import verify
from ledger.auth import pins
from ledger.reports.reconcile import Reconcile
from ledger.service.logging import Logged
from ledger.service.recording import Job, settled
from ledger.simulation.any_table import MAXIMUM, MINIMUM, OPENER
from ledger.simulation.crew import CHIPS, EURO, Crew
from ledger.simulation.dealing import LiveShoe
from ledger.simulation.plan import PIN
from ledger.simulation.punters import Punter
from ledger.simulation.run import SHIFTS

T = TypeVar("T")

PITBOOK = str(Path(sys.executable).with_name("pitbook"))
AS_BOB = os.environ | {"PITBOOK_AS": "bob", "PITBOOK_PIN_BOB": PIN, "PITBOOK_PIN_DAN": PIN}


@cache
def dealt(rounds: int) -> list[list[str]]:
    """Three boxes of basic strategy under the house rules. The first round starts with a shuffle."""
    shoe = LiveShoe(Game(PRESETS["house"], EURO, CHIPS[0]), Random(1))
    return [shoe.deal({seat: Punter(MINIMUM) for seat in (1, 3, 5)}, MAXIMUM)[0] for _ in range(rounds)]


@contextmanager
def casino(address: str | Path, tables: int = 1, *, durable: bool = True) -> Iterator[Crew]:
    """With BJ1 and so on open. A database that is only there to be read need not be written durably.

    A casino of one table has real PIN hashes, because one-shot commands are timed on it.
    """
    with closing(Crew(str(address), datetime.now(UTC), tables, pins.STRONG if tables == 1 else pins.PUBLISHED)) as crew:
        if not durable:
            without_syncing(crew)
        crew.key(OpenShift("day"), "bob")
        for number in range(1, tables + 1):
            open_table(crew, f"BJ{number}", crew.resting.popleft())
        yield crew


def without_syncing(crew: Crew) -> None:
    with crew.service.source.pool.lend() as store:
        store.connection.exec_driver_sql("PRAGMA synchronous=OFF")


def key_in_bulk(crew: Crew, commands: Iterable[Command], actor: str) -> None:
    """Many to a commit, as a busy server records them. It makes the same entries sooner."""
    requests = (crew.request(command, actor) for command in commands)
    jobs = (crew.service.admit(request, Logged.of("execute", request)) for request in requests)
    while some := [job for job in islice(jobs, 200) if isinstance(job, Job)]:
        for outcome in crew.service.record(some):
            settled(outcome)


def open_table(crew: Crew, name: str, dealer: str) -> None:
    crew.key(OpenTable(name, "house", PRESETS["house"], MINIMUM, MAXIMUM, dealer, OPENER), "bob", dealer)


def next_day(crew: Crew, *, counted: bool) -> None:
    """The open tables close, and open again a day later."""
    with crew.service.snapshot() as pit:
        dealers, shift = {table.name: table.dealer for table in pit.open_tables()}, pit.shift().name
    for table, dealer in dealers.items():
        crew.key(CloseTable(table, OPENER), "bob", dealer)
    crew.key(CloseShift(), "bob")
    if counted:
        crew.key(CountBoxes(tuple(BoxCount(table, 0, shift) for table in dealers)), "cora", "cole")
    crew.now += timedelta(days=1)
    crew.key(OpenShift("day"), "bob")
    for table, dealer in dealers.items():
        open_table(crew, table, dealer)


def audit(crew: Crew, shift: str) -> bool:
    """Explains everything, and signs off after a day's last shift. Answers whether it had a concern."""
    found = crew.service.query(Reconcile(shift), "bench").figures
    for table in {finding.table for finding in found.findings}:
        crew.key(Explain("Looked into", table, shift=shift), "ada")
    for kind in {concern.kind for concern in found.concerns}:
        crew.key(Explain("Looked into", shift=shift, concern=kind), "ada")
    if shift.endswith(SHIFTS[-1]):
        crew.key(SignOff(), "ada")
    return bool(found.concerns)


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def by_turns(turns: int, **works: Callable[[], object]) -> dict[str, float]:
    """The median seconds of each. They take turns, so that a slow minute falls on all of them alike."""
    times = [{name: timed(work) for name, work in works.items()} for _ in range(turns)]
    return {name: sorted(each[name] for each in times)[turns // 2] for name in works}


def check_the_log(crew: Crew) -> None:
    with crew.service.snapshot() as pit:
        if verify(pit.store).findings:
            raise RuntimeError("The benchmark's own log does not verify.")


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True, env=AS_BOB, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def peak_of_verify(database: Path) -> float:
    """In megabytes, of all its processes together."""
    command, peak = [PITBOOK, "audit", "verify", "--json", "--db", str(database)], 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, start_new_session=True) as process:
        while process.poll() is None:
            sizes = subprocess.run(["ps", "-o", "rss=", "-g", str(process.pid)], capture_output=True, check=False)
            peak = max(peak, sum(map(int, sizes.stdout.split())))
            time.sleep(0.1)
    if process.returncode:
        raise RuntimeError("The benchmark's own log does not verify.")
    return peak / 1024


def ask(crew: Crew, query: Query[T]) -> T:
    with crew.service.snapshot() as pit:
        return query.answer(pit)
