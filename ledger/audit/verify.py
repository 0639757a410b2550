"""Proving a database: the chain, every command decided again, the books, the lookups and the guards."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from engine.fold import fold
from engine.refusal import Refusal
from engine.streams import casino, slip
from engine.streams.day import Shift
from ledger.api.results.log import Flaw, Progress, Verification
from ledger.api.results.report import Head
from ledger.audit.checks import BROKEN_STATE, find
from ledger.audit.cores import side_by_side
from ledger.audit.strays import STRAY, strays
from ledger.audit.stretch import proving
from ledger.log.codec import to_entry_unchecked
from ledger.state.snapshot import Snapshot
from ledger.store.store import LAST, Store


def verify(store: Store, *, first: int = 1, last: int = LAST, kept: Sequence[Head] = ()) -> Verification:
    return next(step.outcome for step in verifying(store, first=first, last=last, kept=kept) if step.outcome)


def verifying(
    store: Store, *, first: int, last: int, kept: Sequence[Head], known: Sequence[Head] = (), address: str | None = None
) -> Iterator[Progress]:
    """In flat memory. What lies before `first` is taken on trust. With the store's `address`, it uses every core."""
    with store.reading():
        store.backend.read_damaged_text(store.connection)
        head = store.tip().position
        # A seal beyond the end is a cut tail, and then nothing can be taken on trust.
        found = Verification(first if first <= head + 1 else 1)
        total = min(last, head) - found.first + 1
        try:
            for guard in store.backend.broken_guards(store.connection):
                said = f"The guard {guard}, which keeps the log append-only, is missing or altered."
                find(found, "missing-guard", said)
            if not (address and (yield from side_by_side(store, address, found, last, kept))):
                for position in proving(store, found, last, kept, found.first):
                    yield Progress(position - found.first, total)
            _read_the_casino(store, found, last, known)
        except Refusal as refusal:
            if refusal.code != "database-damaged":
                raise
            find(found, "damaged-database", refusal.message, way_on=refusal.facts)
    yield Progress(total, total, found)


def _read_the_casino(store: Store, found: Verification, last: int, known: Sequence[Head]) -> None:
    # An entry of the casino's that cannot be read or replayed is a finding already.
    with suppress(Refusal, *BROKEN_STATE):
        entries = list(map(to_entry_unchecked, store.rows_of(casino.STREAM)))
        found.seal_keys = sorted(fold(casino.STREAM, entries).seal_keys)
        for began, ended, detail in strays(entries, store.tip().position, store.vouched):
            if ended < found.first or began > last:
                continue
            end = store.row(ended)
            head = Head(ended, end.hash if end else "")
            (found.known if head in known else found.findings).append(Flaw(STRAY, detail, began, last=head))


def extent(pit: Snapshot, shifts: Sequence[Shift], *more: str) -> tuple[int, int]:
    """The first and the last position of all that concerns these shifts and any more streams, in whole commands."""
    streams = [stream for shift in shifts for stream in (*shift.openings, *map(slip.stream, shift.slips))]
    marks = [shift.closed or shift.opened for shift in shifts]
    row = pit.store.row(max(marks + [pit.last_position_of(stream) for stream in (*streams, *more)]))
    return min(shift.opened for shift in shifts), row.position + row.parts - row.part if row else LAST
