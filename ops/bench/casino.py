"""200 tables keyed card by card on PostgreSQL, on loopback, for a fixed time."""

import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from itertools import chain
from multiprocessing import get_context
from pathlib import Path
from random import Random

from engine.commands.play import Play
from ledger.api.credentials import Pin
from ledger.api.requests import Request
from ledger.service.service import Service
from ledger.simulation.plan import PIN
from ops.bench.rig import casino, check_the_log, dealt
from ops.cluster import Cluster
from ops.figures import Figures

TABLES, TERMINALS, SECONDS = 200, 8, 15
REAL_RATE = 130


def _terminal(url: str, number: int, rate: float, start: float) -> list[float]:
    """Commands fall due at random, and wait their turn: a latency counts from when one fell due."""
    luck, latencies = Random(number), []
    words = {f"BJ{table}": chain.from_iterable(dealt(100)) for table in range(number + 1, TABLES + 1, TERMINALS)}
    terminal = f"terminal-{number}"
    with closing(Service(url)) as service:
        bob = service.authenticate(Pin("bob", PIN), terminal)
        for table, keyed in words.items():
            service.execute(Request(command=Play(table, next(keyed)), actor=bob, terminal=terminal))
        due = max(start, time.time())
        while (due := due + luck.expovariate(rate / TERMINALS)) < start + SECONDS and time.time() < start + SECONDS:
            time.sleep(max(0, due - time.time()))
            table = luck.choice(list(words))
            service.execute(Request(command=Play(table, next(words[table])), actor=bob, terminal=terminal))
            latencies.append(time.time() - due)
    return latencies


def load(url: str, rate: float) -> list[float]:
    with casino(url, TABLES) as crew, ProcessPoolExecutor(TERMINALS, get_context("spawn")) as pool:
        start = time.time() + 10
        terminals = [pool.submit(_terminal, url, number, rate, start) for number in range(TERMINALS)]
        latencies = sorted(latency for terminal in terminals for latency in terminal.result())
        check_the_log(crew)
    return latencies


def measure(folder: Path) -> Figures:
    figures: Figures = {}
    with Cluster() as cluster:
        for times in (1, 3):
            latencies, offered = (
                load(cluster.new_database(), times * REAL_RATE),
                f"{times * REAL_RATE} a second offered",
            )
            figures |= {
                f"{offered}: done a second": len(latencies) / SECONDS,
                f"{offered}: median ms": 1000 * latencies[len(latencies) // 2],
                f"{offered}: 99th percentile ms": 1000 * latencies[len(latencies) * 99 // 100],
                f"{offered}: worst ms": 1000 * latencies[-1],
            }
        most = len(load(cluster.new_database(), 50 * REAL_RATE)) / SECONDS
    return figures | {"flat out: done a second": most, "headroom, x 130 a second (target 3)": most / REAL_RATE}
