"""Verifying on every core. The log is cut into stretches, and each is proved by a process of its own.

Each stretch starts from the hash of the entry before it, which the one before proves, and folds its states from the
log. Only the floor comes from a checkpoint, which an earlier stretch compares with the log. So if none finds anything,
the whole is proved. If one does, the whole is proved again in one piece, so that a fault is told just as it always is.
"""

import gc
import multiprocessing
import os
import signal
from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import pairwise
from multiprocessing.connection import Connection

from engine.refusal import Refusal
from ledger.api.results.log import Progress, Verification
from ledger.api.results.report import Head
from ledger.audit.stretch import proving
from ledger.store.store import Store

LEAST_ENTRIES = 8000
"""In a stretch. A process takes as long to start as a few thousand take to prove."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def side_by_side(
    store: Store, address: str, found: Verification, last: int, kept: Sequence[Head]
) -> Generator[Progress, None, bool]:
    """Whether it proved the whole. This process takes the last stretch, because it has the snapshot of the head."""
    end = min(last, store.tip().position)
    starts, total = _starts(store, found.first, end), end - found.first + 1
    if len(starts) < 2:
        return False
    with ExitStack() as stack:
        others = [
            stack.enter_context(_elsewhere(address, first, following - 1, kept, found.first))
            for first, following in pairwise(starts)
        ]
        own = Verification(starts[-1])
        for position in proving(store, own, last, kept, found.first):
            yield Progress(total * (position - own.first) // (end - own.first + 1), total)
        try:
            parts: list[Verification] = [*(each.recv() for each in others), own]
        except EOFError:
            return False
    if any(each.findings for each in parts) or not _are_joined(store, parts):
        return False
    found.head = own.head
    for part in parts:
        found.entries += part.entries
        found.commands += part.commands
        found.rounds += part.rounds
    return True


def _starts(store: Store, first: int, last: int) -> list[int]:
    """Each is where a command begins."""
    count, starts = min(cores(), (last - first + 1) // LEAST_ENTRIES), [first]
    for number in range(1, count):
        row = store.row(first + (last - first) * number // count)
        if row and isinstance(row.part, int) and starts[-1] < (start := row.position - row.part + 1) <= last:
            starts.append(start)
    return starts


def _are_joined(store: Store, parts: Sequence[Verification]) -> bool:
    """The other processes read the database a moment later, and it must have been the same log."""
    rows = (store.row(part.first - 1) for part in parts[1:])
    return all(row and part.head == Head(row.position, row.hash) for part, row in zip(parts, rows, strict=False))


@contextmanager
def _elsewhere(address: str, first: int, last: int, kept: Sequence[Head], whole_from: int) -> Iterator[Connection]:
    # A forked child would share this process's connection to the database.
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe(duplex=False)
    process = context.Process(target=_prove, args=(theirs, address, first, last, kept, whole_from), daemon=True)
    # The child inherits the mask, so Ctrl-C is this process's alone to answer.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        process.start()
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        theirs.close()
    try:
        yield ours
    finally:
        process.kill()
        process.join()
        ours.close()


def _prove(answer: Connection, address: str, first: int, last: int, kept: Sequence[Head], whole_from: int) -> None:
    """With no answer, the parent does the work itself, and meets whatever stopped this."""
    gc.freeze()
    gc.set_threshold(100_000)
    found, parent = Verification(first), multiprocessing.parent_process()
    with suppress(Refusal, BrokenPipeError), closing(Store.open(address)) as store, store.reading():
        store.backend.read_damaged_text(store.connection)
        for _ in proving(store, found, last, kept, whole_from):
            if parent and not parent.is_alive():
                return
        answer.send(found)
