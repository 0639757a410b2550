"""200 tables keyed card by card straight into PostgreSQL, as fast as they can be, for a fixed time."""

import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from itertools import chain
from multiprocessing import get_context
from random import Random
from threading import Barrier

from engine.commands.play import Play
from ledger.api.credentials import Pin
from ledger.api.requests import Request
from ledger.service.service import Service
from ledger.simulation.plan import PIN
from ops.bench.rig import casino, check_the_log, dealt

TABLES, TERMINALS, SECONDS = 200, 8, 5


def _terminal(url: str, number: int, together: Barrier) -> int:
    luck, done = Random(number), 0
    words = {f"BJ{table}": chain.from_iterable(dealt(100)) for table in range(number + 1, TABLES + 1, TERMINALS)}
    terminal = f"terminal-{number}"
    with closing(Service(url)) as service:
        bob = service.authenticate(Pin("bob", PIN), terminal)
        for table, keyed in words.items():
            service.execute(Request(command=Play(table, next(keyed)), actor=bob, terminal=terminal))
        together.wait()
        end = time.monotonic() + SECONDS
        while time.monotonic() < end:
            table = luck.choice(list(words))
            service.execute(Request(command=Play(table, next(words[table])), actor=bob, terminal=terminal))
            done += 1
    return done


def done_a_second(url: str) -> float:
    spawn = get_context("spawn")
    with casino(url, TABLES) as crew, spawn.Manager() as manager, ProcessPoolExecutor(TERMINALS, spawn) as pool:
        together = manager.Barrier(TERMINALS, timeout=120)
        terminals = [pool.submit(_terminal, url, number, together) for number in range(TERMINALS)]
        done = sum(terminal.result() for terminal in terminals)
        check_the_log(crew)
    return done / SECONDS
