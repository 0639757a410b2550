"""The writer's own pit. It outlives each transaction, and nothing but a transaction ever touches it."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime

from engine.log import Entry, Stamp, Write
from engine.refusal import Refusal
from engine.streams import floor
from ledger.api import telemetry
from ledger.api.details import Detail
from ledger.log.chain import GENESIS, StoredEntry
from ledger.log.codec import instant, to_row
from ledger.state.present import MOST_NEWS, Present
from ledger.store.database import CommitUnknown
from ledger.store.rows import Kept, Lookup, Tip
from ledger.store.store import Store

MOST_KEPT = 4000
"""A writer that holds more states than this starts again from the lookups. So does one that is far behind."""

_NO_ENTRY = Tip(0, GENESIS, "")


class Writer(Present):
    def __init__(self, store: Store) -> None:
        super().__init__(store, _NO_ENTRY)
        self.lock_taken = 0.0
        """When, by the performance counter."""
        self._appended: list[StoredEntry] = []
        self._erased, self._mendings = False, 0
        self._rows: list[StoredEntry] = []
        self._lookups: dict[str, Lookup] = {}
        self._answers: list[Kept] = []
        """These three are held back, so that many commands need no more statements than one."""
        self._keys: dict[str, Kept | None] = {}

    @property
    def store(self) -> Store:
        """Whoever reads finds all that has been written."""
        self._send()
        return self._store

    def _send(self) -> None:
        rows, lookups, answers = self._rows, self._lookups, self._answers
        self._rows, self._lookups, self._answers = [], {}, []
        if rows:
            self._store.append(rows)
        self._store.save_lookups(list(lookups.values()))
        self._store.save_requests(answers)

    @contextmanager
    def transaction(self, store: Store, *, at_length: bool = False) -> Iterator[None]:
        """Takes the write lock and reads what is new. It commits if the block ends well."""
        self._store, self._erased = store, False
        try:
            with store.writing_at_length(awaited=True) if at_length else store.writing():
                self.lock_taken = time.perf_counter()
                self._catch_up()
                yield
                self._send()
        except CommitUnknown:
            self.forget()
            if not self._landed():
                raise
        except BaseException:
            if self._appended:
                self.forget()
            raise
        finally:
            self._appended, self._rows, self._lookups, self._answers, self._keys = [], [], {}, [], {}
        if len(self.slots) > MOST_KEPT:
            self.forget()
        if self._erased:
            with store.explained():
                store.backend.scrub(store.connection)

    def forget(self) -> None:
        self.slots, self.tip = {}, _NO_ENTRY

    def _catch_up(self) -> None:
        """One query finds the head, and what others have written up to it."""
        news = self.store.news(self.tip.position, MOST_NEWS if self.slots else 1)
        # A log that no longer leads here has been restored, or is a promoted replica's.
        if not news or news[-1][:3] != self.tip:
            self.forget()
        if news and news[0].mendings != self._mendings:
            self._mendings = news[0].mendings
            self.forget()
        for entry in news[:-1]:
            self.slots.pop(entry.stream, None)
            if not entry.round:
                self.slots.pop(floor.NAME, None)
        self.tip = Tip(*news[0][:3]) if news else self.store.tip()
        self.position = self.tip.position

    def _landed(self) -> bool:
        """After a lost commit: once this writer has the lock again, the log says what became of it."""
        if not self._appended:
            return False
        try:
            with self.store.writing():
                landed = self.store.row(self._appended[-1].position) == self._appended[-1]
        except Refusal:
            return False
        telemetry.warn("commit-traced", landed=landed)
        if not landed:
            raise Refusal("database-unreachable", "The connection was lost before the commit. Try again.")
        return True

    def append(self, writes: Sequence[Write], stamp: Stamp, command: str, terminal: str) -> list[Entry]:
        if not writes:
            return []
        rows, previous = list[StoredEntry](), self.tip.hash
        versions: dict[str, int] = {}
        for part, write in enumerate(writes, 1):
            versions[write.stream] = versions.get(write.stream, self.slot(write.stream).version) + 1
            rows.append(
                to_row(
                    write,
                    stamp,
                    position=self.position + part,
                    version=versions[write.stream],
                    part=part,
                    parts=len(writes),
                    terminal=terminal,
                    command=command if part == len(writes) else "",
                    previous=previous,
                )
            )
            previous = rows[-1].hash
        self._appended += rows
        entries, due = self.evolve(writes, stamp)
        lookups = {name: self.saved(name).lookup(name) for name in due}
        self._rows += rows
        self._lookups |= lookups
        self.tip = Tip(rows[-1].position, rows[-1].hash, rows[-1].at)
        return entries

    # Outside the log

    def prefetch_answers(self, keys: Sequence[str]) -> None:
        if keys:
            self._keys |= dict.fromkeys(keys) | self.store.requests(keys)

    def kept_answer(self, request_key: str) -> Kept | None:
        return self._keys[request_key] if request_key in self._keys else super().kept_answer(request_key)

    def keep_answer(self, key: str, fingerprint: str, answer: str, temporary_from: datetime | None) -> None:
        self._keys[key] = kept = Kept(key, fingerprint, answer, instant(temporary_from) if temporary_from else None)
        self._answers.append(kept)

    def forget_retries(self, before: datetime) -> None:
        self.store.forget_retries(instant(before))

    def keep_pin_hashes(self, hashes: Mapping[str, str]) -> None:
        self.store.save_pin_hashes(dict(hashes))

    def keep_details(self, details: Sequence[Detail], *, erases: bool = False) -> None:
        if details:
            self.store.save_details(details)
            self._erased |= erases
