"""Proving one stretch of the log: its chain, every command decided again, the books and the lookups."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing

from msgspec.structs import replace

from engine import givens
from engine.accounting import books
from engine.accounting.reconcile import reconcile
from engine.blackjack.virtual import as_recorded
from engine.commands.command import decide
from engine.log import Entry, Recorded, stream_kind
from engine.refusal import Facts, Refusal, Status
from engine.revisions import REVISIONS
from engine.streams import floor
from engine.table import table_events as e
from engine.table.state import Table
from ledger.api.results.log import Verification
from ledger.api.results.report import Head
from ledger.audit.checks import BROKEN_STATE, Chain, difference, find
from ledger.log.chain import GENESIS, StoredEntry
from ledger.log.codec import to_command, to_entry_unchecked
from ledger.log.lookups import DIGESTS, to_state
from ledger.state.past import Past
from ledger.state.view import LOOKUP_EVERY
from ledger.store.rows import Lookup
from ledger.store.store import BATCH, LAST, Store

_BLANK = StoredEntry._make(kind() for kind in StoredEntry.__annotations__.values())


def proving(store: Store, found: Verification, last: int, kept: Sequence[Head], whole_from: int) -> Iterator[int]:
    """From `found.first`, adding to `found`. It yields the position that it has reached, now and then.

    `whole_from` is where the verification began of which this stretch is a part.
    """
    with closing(_Replay(store, found.first - 1)) as pit:
        yield from _Audit(pit, found, kept, whole_from).run(last)


def _slimmed(row: StoredEntry, entry: Entry, first: Entry) -> tuple[StoredEntry, Entry]:
    """An import is one command of 100,000 parts, and all of them are held until it has been decided again."""
    slim = _BLANK._replace(position=row.position, stream=row.stream, version=row.version, round=row.round)
    return slim, replace(entry, stamp=first.stamp) if entry.stamp == first.stamp else entry


class _Replay(Past):
    """Hashes are the chain's business: here, whatever can be read is used, so that one fault is one finding."""

    decode = staticmethod(to_entry_unchecked)


class _Audit:
    def __init__(self, pit: _Replay, found: Verification, kept: Sequence[Head], whole_from: int) -> None:
        store, first = pit.store, found.first
        self.pit, self.store, self.found, self.first = pit, store, found, first
        before = store.row(first - 1)
        self.chain = Chain(
            found, Head(first - 1, before.hash if before else GENESIS), [h for h in kept if h.position >= first - 1]
        )
        self.whole_from = whole_from
        if before and first > whole_from and isinstance(before.format, int):
            self.chain.format = before.format
        self.earlier = [head for head in kept if head.position < first - 1]
        self.parts: list[tuple[StoredEntry, Entry]] = []
        self.lost: set[str] = set()
        """Streams whose state can no longer be known. Nothing that rests on them is reported again."""
        self.balances: dict[str, Counter[str]] = {}
        self.carried_in: set[str] = set()
        self.saved: dict[int, list[Lookup]] = {}
        self.fetched = 0
        """The position up to which the saved lookups have been read."""

    def run(self, last: int) -> Iterator[int]:
        reach = -LAST
        for row in self.store.scan(self.first if self.first > 1 else -LAST, last):
            if row.position > reach:
                yield row.position
                reach = min(row.position + BATCH, LAST)
            entry = self.chain.follow(row)
            if self.parts and (entry is None or (row.part, row.parts) != (len(self.parts) + 1, self.parts[0][0].parts)):
                self._command()
            if entry is None:
                self.lost.add(str(row.stream))
                continue
            self.parts.append(
                _slimmed(row, entry, self.parts[0][1]) if self.parts and row.part < row.parts else (row, entry)
            )
            if row.part >= row.parts:
                self._command()
        self._command()
        self._finish(last)

    def _finish(self, last: int) -> None:
        beyond = [head for head in self.chain.kept if head.position > last]
        self.chain.kept = [head for head in self.chain.kept if head.position <= last]
        self.chain.finish()
        for head in self.earlier + beyond:
            outside = self.store.row(head.position)
            if outside is None or outside.hash != head.hash:
                find(
                    self.found,
                    "rewritten-log" if outside else "cut-tail",
                    f"The log no longer has the head {head}.",
                    outside,
                )
        if self.chain.position >= self.store.tip().position:
            self._lookups_are_current()

    def _command(self) -> None:
        parts, self.parts = self.parts, []
        if not parts:
            return
        row = parts[-1][0]
        if len(parts) != row.parts or row.part != row.parts or parts[0][1].stamp != parts[-1][1].stamp:
            find(
                self.found,
                "broken-command",
                f"It is part {row.part} of {row.parts}, and the other parts are not with it.",
                row,
            )
        elif not self.lost or self.lost.isdisjoint(entry.stream for _, entry in parts):
            self._decide_again(row, [entry for _, entry in parts])
        for row, entry in parts:
            self._evolve(row, entry)
            if not row.round and not self.lost:
                self.pit.lighten()

    def _decide_again(self, row: StoredEntry, entries: list[Entry]) -> None:
        self.found.commands += 1
        self.pit.draw, self.pit.revision = as_recorded(entries[-1].events), REVISIONS[row.format]
        if not row.round:
            self.pit.givens = givens.as_recorded(entries[-1].events)
        try:
            wrong = difference(entries, decide(to_command(row.command), self.pit, entries[-1].stamp))
        except Recorded as refusal:
            wrong = difference(entries, refusal.writes)
        except Refusal as refusal:
            if refusal.status == Status.UNAVAILABLE and refusal.code != "newer-database":
                raise
            wrong = f"The rules refuse this command: {refusal.message.splitlines()[0]}"
        except BROKEN_STATE as error:
            wrong = f"The command cannot be decided again ({type(error).__name__}: {str(error)[:100]})."
        if wrong:
            find(self.found, "wrong-decision", wrong, row)

    def _evolve(self, row: StoredEntry, entry: Entry) -> None:
        if row.position > self.fetched:
            since, self.fetched = max(self.fetched + 1, self.first), min(row.position + BATCH, LAST)
            for lookup in self.store.lookups_between(since, self.fetched):
                self.saved.setdefault(lookup.position, []).append(lookup)
        if entry.stream in self.lost:
            self.pit.position = row.position
            self.saved.pop(row.position, None)
            return
        try:
            slot = self.pit.slot(entry.stream)
            if row.version != slot.version + 1:
                find(
                    self.found,
                    "wrong-version",
                    f"It says it is entry {row.version} of its stream, and is {slot.version + 1}.",
                    row,
                )
                slot.version = row.version - 1
            due = self.pit.apply(entry)
            self._keep_the_books(row, entry, slot.state)
        except (Refusal, *BROKEN_STATE) as error:
            find(
                self.found, "unreplayable", f"Its stream cannot be replayed from here on ({type(error).__name__}).", row
            )
            self.lost.add(entry.stream)
            self.pit.position = row.position
            return
        for lookup in self.saved.pop(row.position, ()):
            if lookup.name not in due or not self._holds(lookup):
                self._wrong_lookup(lookup.name, "differs from the log", row)
        for name in due:
            if stream_kind(name) in DIGESTS and (
                (saved := self.store.lookup(name)) is None or saved.position < row.position
            ):
                self._wrong_lookup(name, "is missing, or behind the log", row)

    def _keep_the_books(self, row: StoredEntry, entry: Entry, state: object) -> None:
        """The postings are one derivation and the sheet is another. With the box counted, they must agree."""
        last = entry.events[-1]
        if isinstance(last, e.TableOpened):
            self.balances[entry.stream] = Counter()
        self.found.rounds += isinstance(last, e.RoundSettled)
        if not isinstance(state, Table):
            return
        if entry.stream not in self.balances and self._is_carried_in(state):
            self.balances[entry.stream] = self._posted_before(entry)
        if (balance := self.balances.get(entry.stream)) is None:
            return
        for account, amount in books.all_postings(entry.events):
            balance[account] += amount
        if isinstance(last, e.BoxCounted):
            sheet = reconcile(state)
            for account, amount in books.closing_postings(sheet):
                balance[account] += amount
            won = (sheet.win_counted or 0) - (sheet.tray_variance or 0) - (sheet.box_variance or 0)
            booked = -balance[books.WIN] - balance[books.PROMOTIONS]
            if balance.total() or balance[books.TRAY] or balance[books.BOX] or booked != won:
                find(self.found, "books-disagree", "The table's postings do not add up to its sheet.", row)
            del self.balances[entry.stream]

    def _is_carried_in(self, table: Table) -> bool:
        """Whether its books began in an earlier stretch of this verification, and are met here for the first time."""
        is_earlier = self.whole_from <= table.stretches[0].count.position < self.first
        if is_earlier and table.stream not in self.carried_in:
            self.carried_in.add(table.stream)
            return True
        return False

    def _posted_before(self, entry: Entry) -> Counter[str]:
        balance = Counter[str]()
        for row in self.store.rows_of(entry.stream, last=entry.position - 1):
            for account, amount in books.all_postings(to_entry_unchecked(row).events):
                balance[account] += amount
        return balance

    def _holds(self, lookup: Lookup) -> bool:
        slot = self.pit.saved(lookup.name)
        try:
            return (to_state(lookup.name, lookup.state), lookup.version) == (slot.state, slot.version)
        except Refusal:
            return False

    def _wrong_lookup(self, name: str, how: str, row: StoredEntry | None = None) -> None:
        find(self.found, "wrong-lookup", f"The lookup {name} {how}.", row, Facts("rebuild-if-sound"))

    def _lookups_are_current(self) -> None:
        head = self.chain.position
        strays = [lookup for saved in self.saved.values() for lookup in saved]
        strays += self.store.lookups_between(head + 1, LAST) + self.store.lookups_between(-LAST, 0)
        for name in dict.fromkeys(lookup.name for lookup in strays if lookup.name not in self.lost):
            self._wrong_lookup(name, "comes from an entry that the log does not have")
        for stream in self.store.streams_ahead_of_their_lookups(LOOKUP_EVERY, self.whole_from):
            self._wrong_lookup(stream, "is missing, or behind the log")
        saved, the_floor = self.store.lookup(floor.NAME), self.pit.slots.get(floor.NAME)
        if saved is None or (the_floor and saved.position < the_floor.position):
            self._wrong_lookup(floor.NAME, "is missing, or behind the log")
