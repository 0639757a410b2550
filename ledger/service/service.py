"""The one service. Every door sends it the same typed requests, from as many threads as it likes."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import datetime
from typing import TypeVar, cast

from engine.blackjack.virtual import Draw
from engine.catalogue import stored_name
from engine.commands.command import a, decide, in_good_standing, titles
from engine.commands.staff import RefusePin
from engine.refusal import Facts, Refusal, listed
from ledger.api import queries as q
from ledger.api.credentials import Login, Name, Pin, Ticket
from ledger.api.requests import PUBLIC_COMMANDS, Request, check_terminal
from ledger.api.results.receipts import Answer
from ledger.auth import pins
from ledger.auth.identity import Authenticator, WrongSecret
from ledger.auth.private import Prepared
from ledger.reports.overview import overview
from ledger.service import repeats
from ledger.service.logging import Logged
from ledger.service.receipts import answer
from ledger.service.recording import record, stamp_of
from ledger.state import clock
from ledger.state.snapshot import Snapshot
from ledger.state.source import Source

R = TypeVar("R")


class Service:
    """`ledger.api.client.Client` says what each method does."""

    def __init__(
        self,
        address: str,
        *,
        now: Callable[[], datetime] = clock.now,
        open_to_readers: bool = False,
        strength: pins.Strength | None = None,
        draw: Draw | None = None,
    ) -> None:
        """`open_to_readers` is for a door whose users can read the database anyway: a query then needs no role."""
        self.source, self.now = Source(address, draw), now
        self.address, self.identity = self.source.address, self.source.identity
        self._open_to_readers, self._strength = open_to_readers, strength or pins.STRONG
        self._authenticator = Authenticator(self.snapshot)

    def close(self) -> None:
        self.source.close()

    def snapshot(self) -> AbstractContextManager[Snapshot]:
        return self.source.snapshot(self.now())

    # Writing

    def authenticate(self, credential: Pin | Login, terminal: str) -> Ticket:
        check_terminal(terminal)
        with Logged("authenticate", type(credential).__name__, terminal, credential.name):
            try:
                return self._authenticator.ticket(credential, terminal)
            except WrongSecret as wrong:
                raise self._put_on_record(wrong, terminal) from None

    def execute(self, request: Request) -> Answer:
        with Logged.of("execute", request) as logged:
            _check_public(request)
            return logged.answered(self._repeated(request) or self._record(request, logged))

    def _repeated(self, request: Request) -> Answer | None:
        """A repeat needs no PIN, and its people may have gone since. With tickets, one look under the lock will do."""
        if request.key is None or all(isinstance(each, Ticket) for each in request.people):
            return None
        with self.snapshot() as pit:
            return repeats.first_answer(pit, request)

    def _record(self, request: Request, logged: Logged) -> Answer:
        try:
            principals = self._authenticator.admit(request)
        except WrongSecret as wrong:
            raise self._put_on_record(wrong, request.terminal) from None
        return record(self.source, request, principals, Prepared.of(request, self._strength), self.now, logged)

    def _put_on_record(self, wrong: WrongSecret, terminal: str) -> Refusal:
        name = wrong.name
        record(self.source, Request(command=RefusePin(), actor=Name(name), terminal=terminal), [], Prepared(), self.now)
        with self.snapshot() as pit:
            person, settings = pit.person(name), pit.casino.settings
        then = (
            f"{name} is now locked out for {settings.lock_minutes} minutes."
            if person.locked(pit.now)
            else f"{settings.pin_tries - len(person.wrong_pins)} more will lock the name."
        )
        return Refusal(
            "wrong-pin", f"{wrong.what} The attempt is on the record. {then}", Facts(name=name, recorded=True)
        )

    def preview(self, request: Request) -> Answer:
        with Logged.of("preview", request), self.snapshot() as pit:
            _check_public(request)
            stamp = stamp_of(request, pit, pit.now)
            writes = decide(request.command, pit, stamp)
            said = answer(pit, request.command, lambda: pit.evolve(writes, stamp)[0], blind=True)
        said.position = None
        return said

    # Reading

    def query(self, query: q.Query[R], terminal: str, asker: Ticket | None = None) -> R:
        with self._asked("query", query, terminal, asker):
            return cast(R, self._answer(cast(q.AnyQuery, query)))

    def _answer(self, query: q.AnyQuery) -> object:
        if isinstance(query, q.WasRecorded):
            with self.source.writing() as writer:
                return repeats.was_recorded(writer, query.key)
        with self.snapshot() as pit:
            if isinstance(query, q.GetOverview):
                return overview(pit)
            if isinstance(query, q.ListKeys):
                return repeats.used_keys(pit, query.prefix)
            # A command that only records should not wait for every report to be imported.
            from ledger.service import queries

            return queries.answer(pit, query)

    def subscribe(self, subscription: q.Subscription[R], terminal: str, asker: Ticket | None = None) -> Iterator[R]:
        from ledger.service import subscriptions

        with self._asked("subscribe", subscription, terminal, asker):
            return cast(
                "Iterator[R]", subscriptions.results(self.source, self.now, cast(q.AnySubscription, subscription))
            )

    @contextmanager
    def _asked(self, method: str, question: q.Question, terminal: str, asker: Ticket | None) -> Iterator[None]:
        check_terminal(terminal)
        table = getattr(question, "table", None)
        with Logged(method, stored_name(type(question)), terminal, asker.name if asker else None, table):
            if question.roles and not self._open_to_readers:
                self._check_role(question, terminal, asker)
            yield

    def _check_role(self, question: q.Question, terminal: str, asker: Ticket | None) -> None:
        who, facts = listed(map(a, question.roles), "or"), Facts("name-actor", roles=question.roles)
        if asker is None:
            raise Refusal("no-actor", f"This is for {who}.", facts)
        principal = self._authenticator.principal(asker, terminal)
        with self.snapshot() as pit:
            principal.check_it_holds(pit, pit.now)
            person = in_good_standing(pit.person(principal.name), pit.now)
        if not person.may_be(*question.roles):
            raise Refusal("not-permitted", f"{person.name} is {titles(person.roles)}, and this is for {who}.", facts)


def _check_public(request: Request) -> None:
    if type(request.command) not in PUBLIC_COMMANDS:
        raise Refusal("not-permitted", f"Only Pitbook itself may give {type(request.command).__name__}.")
