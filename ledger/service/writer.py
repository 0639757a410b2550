"""The one write path. The command line, scripts, the console and the simulator all come through `record`."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from hashlib import sha256
from typing import Any

import msgspec
from msgspec import Struct

from engine import text
from engine.commands.casino import FoundCasino
from engine.commands.command import Command, decide
from engine.commands.staff import LogIn
from engine.log import Entry, Recorded, Stamp, Write
from engine.refusal import Refusal, Status, quoted
from ledger.auth.private import Private
from ledger.log.chain import StoredEntry
from ledger.log.codec import to_json, to_row
from ledger.service.receipts import Answer, answer
from ledger.state import clock
from ledger.state.clock import Calendar
from ledger.state.views import Present
from ledger.store.database import CommitUnknown
from ledger.store.store import Store, Tip

MAX_KEY = 200


class Proof(Struct, frozen=True):
    """That someone is who they say. It lapses when their PIN changes, or their login ends."""

    name: str
    pin_set: int | None = None
    login: str | None = None


class Lapsed(Refusal):
    def __init__(self, name: str) -> None:
        super().__init__("pin-needed", f"{name}'s PIN has changed, or their login has ended. Give the PIN again.")


class Request(Struct, frozen=True):
    command: Command
    actor: Proof
    signers: tuple[Proof, ...] = ()
    happened: str | None = None
    """As typed, so that a retry tomorrow is the same request."""
    key: str | None = None
    private: Private | None = None

    def __post_init__(self) -> None:
        if self.key is not None and not (0 < len(self.key) <= MAX_KEY and self.key.isprintable()):
            raise Refusal("usage", f"An --id has 1 to {MAX_KEY} printable characters.")

    def fingerprint(self) -> str:
        actor, *signers = (text.key(proof.name) for proof in (self.actor, *self.signers))
        # Each try at a login has a token of its own, and is the same request all the same.
        command = LogIn("") if isinstance(self.command, LogIn) else self.command
        return sha256(to_json([command, actor, sorted(signers), self.happened]).encode()).hexdigest()


class Ledger:
    def __init__(self, store: Store, terminal: str, now: Callable[[], datetime] = clock.now) -> None:
        self.store = store
        self.terminal = terminal
        self.now = now
        self.pit = Present(store)

    def close(self) -> None:
        self.store.close()

    @contextmanager
    def reading(self) -> Iterator[Present]:
        """The pit in one snapshot."""
        with self.store.reading():
            self.pit.catch_up()
            if not self.pit.position:
                raise self.store.backend.no_database()
            yield self.pit

    def rehearse(self, request: Request) -> Answer:
        """What `record` would answer, less what a count would show. It writes nothing, and takes no lock."""
        with self.reading():
            stamp = self._stamp(request)
            writes = decide(request.command, self.pit, stamp)
            try:
                return answer(self.pit, request.command, self._evolve(writes, stamp)[0], blind=True)
            finally:
                self.pit.unload([write.stream for write in writes])

    def record(self, request: Request) -> Answer:
        """Take the lock, read what is new, decide, append, update the lookups, commit."""
        rows: list[StoredEntry] = []
        try:
            with self.store.writing():
                self.pit.catch_up()
                outcome = self._first_answer(request) or self._carry_out(request, rows)
        except CommitUnknown:
            self.pit.forget()
            if not self._landed(rows):
                raise
        except BaseException:
            if rows:
                self.pit.forget()
            raise
        if isinstance(outcome, Refusal):
            raise outcome
        if request.private and request.private.erases:
            with self.store.explained():
                self.store.backend.scrub(self.store.connection)
        return outcome

    def repeat(self, request: Request) -> Answer | None:
        """The first answer to a request's key, if it has one. It takes no PIN, and the people may have gone since."""
        with self.reading():
            outcome = self._first_answer(request)
        if isinstance(outcome, Refusal):
            raise outcome
        return outcome

    def was_recorded(self, key: str) -> bool:
        """It waits for the write lock, so that no commit can still be on its way."""
        with self.store.writing():
            stored = self.store.request(key)
        return stored is not None and "error" not in msgspec.json.decode(stored[1])

    def _first_answer(self, request: Request) -> Answer | Refusal | None:
        stored = self.store.request(request.key) if request.key else None
        if stored is None:
            return None
        first: dict[str, Any] = msgspec.json.decode(stored[1])
        if stored[0] != request.fingerprint() or (
            request.private and request.private.differs(self.pit, first.get("position"))
        ):
            raise Refusal("id-reused", f"--id {quoted(str(request.key))} was used for another request. Use a new one.")
        return Refusal(**first["error"]) if "error" in first else first

    def _carry_out(self, request: Request, rows: list[StoredEntry]) -> Answer | Refusal:
        stamp, previous_time = self._stamp(request), self.pit.tip.at
        outcome: Answer | Refusal
        try:
            writes = decide(request.command, self.pit, stamp)
        except Recorded as refusal:
            self._append(request, refusal.writes, stamp, rows)
            outcome = refusal
        except Refusal as refusal:
            if not request.key or refusal.status != Status.REFUSED or refusal.code == "locked-out":
                raise
            outcome = refusal
        else:
            entries = self._append(request, writes, stamp, rows)
            if request.private:
                request.private.save(self.store, entries)
            outcome = answer(self.pit, request.command, entries)
            if rows and rows[0].at < previous_time:
                outcome["warnings"] += _clock_warning(stamp.at, datetime.fromisoformat(previous_time))
        if request.key:
            said = (
                {"error": {"code": outcome.code, "message": outcome.message}}
                if isinstance(outcome, Refusal)
                else outcome
            )
            self.store.save_request(request.key, request.fingerprint(), to_json(said))
        return outcome

    def _stamp(self, request: Request) -> Stamp:
        now, command = self.now(), request.command
        if isinstance(command, FoundCasino):
            return Stamp(
                request.actor.name, (), now, Calendar(clock.zone(command.timezone), command.day_starts).gaming_day(now)
            )
        names = []
        for proof in (request.actor, *request.signers):
            person = self.pit.person(proof.name)
            if proof.pin_set not in (None, person.pin_set) or (
                proof.login and person.logins.get(proof.login, now) <= now
            ):
                raise Lapsed(person.name)
            names.append(person.name)
        actor, *signers = dict.fromkeys(names)
        calendar = Calendar.of(self.pit.casino)
        happened = None if request.happened is None else calendar.read_past(request.happened, now)
        return Stamp(actor, tuple(signers), now, calendar.gaming_day(happened or now), happened)

    def _append(self, request: Request, writes: Sequence[Write], stamp: Stamp, rows: list[StoredEntry]) -> list[Entry]:
        if not writes:
            return []
        previous = self.pit.tip.hash
        for part, write in enumerate(writes, 1):
            rows.append(
                to_row(
                    write,
                    stamp,
                    position=self.pit.position + part,
                    version=self.pit.slot(write.stream).version + 1,
                    part=part,
                    parts=len(writes),
                    terminal=self.terminal,
                    command=to_json(request.command) if part == len(writes) else "",
                    previous=previous,
                )
            )
            previous = rows[-1].hash
        entries, due = self._evolve(writes, stamp)
        self.store.append(rows)
        self.store.save_lookups([self.pit.slot(name).lookup(name) for name in due])
        self.pit.tip = Tip(rows[-1].position, rows[-1].hash, rows[-1].at)
        return entries

    def _evolve(self, writes: Sequence[Write], stamp: Stamp) -> tuple[list[Entry], set[str]]:
        first = self.pit.position + 1
        entries = [
            Entry(position, write.stream, write.round, stamp, write.events)
            for position, write in enumerate(writes, first)
        ]
        return entries, {name for entry in entries for name in self.pit.apply(entry)}

    def _landed(self, rows: list[StoredEntry]) -> bool:
        """After a lost commit: once this terminal has the lock again, the log says what became of it."""
        if not rows:
            return False
        try:
            with self.store.writing():
                stored = self.store.row(rows[-1].position)
        except Refusal:
            return False
        if stored != rows[-1]:
            raise Refusal("database-unreachable", "The connection was lost before the commit. Try again.")
        return True


def _clock_warning(now: datetime, previous: datetime) -> list[str]:
    """Terminals' clocks differ a little, and that is no news."""
    minutes = int((previous - now).total_seconds() // 60)
    warning = (
        f"This terminal's clock is {minutes} minutes behind the entry before. The log's order holds; check the clock."
    )
    return [warning] if minutes else []
