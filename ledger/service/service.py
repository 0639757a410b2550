"""The one service. Every door sends it the same typed requests, from as many threads as it likes."""

import hmac
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from datetime import datetime, timedelta
from random import Random, SystemRandom
from typing import TYPE_CHECKING, TypeVar, cast

from engine.blackjack.virtual import Draw
from engine.commands.command import Command, decide
from engine.commands.staff import ChangePin, LogOut, RecoverPin, RefusePin
from engine.controls.signatures import a, check_role, in_good_standing
from engine.givens import Givens
from engine.log import SERVER
from engine.refusal import Facts, Refusal, listed
from engine.streams.staff import ROLES, Person
from ledger.api import queries as q
from ledger.api.credentials import Asker, Credential, Login, Name, Pin, RecoveryCode, Ticket
from ledger.api.requests import PUBLIC_COMMANDS, Request, check_key, check_terminal
from ledger.api.results.entrance import Entrance
from ledger.api.results.receipts import Answer
from ledger.auth import pins, terminals
from ledger.auth.identity import Authenticator, WrongSecret
from ledger.auth.private import Prepared
from ledger.service import details, repeats
from ledger.service.judging import judgement_for, needs_judgement
from ledger.service.logging import Logged
from ledger.service.only_writer import OnlyWriter
from ledger.service.receipts import answer
from ledger.service.recording import Job, Outcome, record, settled, stamp_of
from ledger.state import clock
from ledger.state.snapshot import NOBODY, Snapshot, Viewer
from ledger.state.source import Source

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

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
        luck: Random | None = None,
        signing_key: "Ed25519PrivateKey | None" = None,
        served: bool = False,
    ) -> None:
        """`open_to_readers` is for a door whose users can read the database anyway: a query then needs no PIN.

        One that is `served` answers only enrolled terminals. Any that has the same `signing_key` takes its tickets.
        A simulation gives its own `luck` for samples of the tape, in place of the system's randomness.
        """
        self.source, self.now = Source(address, draw), now
        self.address, self.identity = self.source.address, self.source.identity
        self._open_to_readers, self._strength = open_to_readers, strength or pins.STRONG
        self._luck = luck or SystemRandom()
        self._served, self._only_writer = served, OnlyWriter(signing_key)
        shared = hmac.digest(signing_key.private_bytes_raw(), b"tickets", "sha256") if signing_key else None
        self._authenticator = Authenticator(self.snapshot, shared)
        self.entrance: Entrance | None = None

    def close(self) -> None:
        self.source.close()

    def snapshot(self) -> AbstractContextManager[Snapshot]:
        return self.source.snapshot(self.now())

    # Writing

    def authenticate(self, credential: Pin | Login, terminal: str) -> Ticket:
        check_terminal(terminal)
        with Logged("authenticate", type(credential).__name__, terminal, credential.name):
            self._check_terminal(terminal, [credential])
            try:
                return self._authenticator.ticket(credential, terminal)
            except WrongSecret as wrong:
                raise self._put_on_record(wrong, terminal) from None

    def execute(self, request: Request) -> Answer:
        with Logged.of("execute", request) as logged:
            job = self.admit(request, logged)
            return logged.answered(settled(self.record([job])[0]) if isinstance(job, Job) else job)

    def admit(self, request: Request, logged: Logged) -> Job | Answer:
        """The first half of `execute`. With tickets and nothing private, it neither hashes nor reads."""
        _check_public(request)
        # With tickets, one look under the lock will do.
        if not all(isinstance(each, Ticket) for each in request.people):
            self._check_terminal(request.terminal, request.people, writes=True)
            with self.snapshot() as pit:
                if self._repeats_unproved(request) and (first := repeats.first_answer(pit, request)):
                    return first
                self._only_writer.check(pit, request.command)
        try:
            principals = self._authenticator.admit(request)
        except WrongSecret as wrong:
            raise self._put_on_record(wrong, request.terminal) from None
        private, judgement = Prepared.of(request, self._strength), None
        if needs_judgement(request.command):
            with self.snapshot() as pit:
                judgement = judgement_for(pit, request.command, private.givens, self._luck)
        return Job(request, principals, private, logged, self._served, judgement, details.offered_in(request.private))

    def _repeats_unproved(self, request: Request) -> bool:
        """A repeat needs no PIN, and its people may have gone since.

        A server gives an answer only to someone who is proved, unless the request itself has ended their proof.
        """
        return not self._served or isinstance(request.command, ChangePin | RecoverPin | LogOut)

    def record(self, jobs: Sequence[Job]) -> list[Outcome]:
        """The second half, for any number of requests in one commit."""
        return record(self.source, jobs, self._only_writer, self.now)

    def record_by_itself(self, command: Command, terminal: str, name: str = SERVER) -> Answer:
        return settled(self.record([Job(Request(command=command, actor=Name(name), terminal=terminal))])[0])

    def withdraw(self, key: str, terminal: str) -> bool:
        check_key(key)
        check_terminal(terminal)
        with Logged("withdraw", "Withdrawal", terminal, None):
            self._check_terminal(terminal, (), writes=True)
            with self.source.writing() as pit:
                return repeats.withdraw(pit, key, terminal, self.now())

    def check_sender(self, kind: type[Command], terminal: str, sender: Ticket | None) -> None:
        """Whether someone may give a command of this kind, before the whole of it is read."""
        if sender is None:
            raise Refusal("pin-needed", "So large a request needs its actor's ticket in a header.", Facts("give-pin"))
        with self.snapshot() as pit:
            check_role(self._signed_in(pit, sender, terminal), kind.roles)

    def forget_retries(self, older_than: timedelta) -> None:
        with self.source.writing() as pit:
            pit.forget_retries(self.now() - older_than)

    def _check_terminal(self, name: str, offered: Sequence[Credential], *, writes: bool = False) -> None:
        if self._served:
            with self.snapshot() as pit:
                known = terminals.enrolled(pit, name)
            if writes:
                terminals.check_it_writes(known)
            if any(isinstance(each, Pin | RecoveryCode) for each in offered):
                terminals.check_it_takes_pins(known, pit.now)

    def _put_on_record(self, wrong: WrongSecret, terminal: str) -> Refusal:
        name = wrong.name
        try:
            self.record_by_itself(RefusePin(terminal if self._served else None), terminal, name)
        except Refusal as refusal:
            raise (refusal.at(wrong.what.rstrip(".")) if refusal.code == "server-only" else refusal) from None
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
            self._only_writer.check(pit, request.command)
            if self._served:
                terminals.check_it_writes(terminals.enrolled(pit, request.terminal))
            stamp = stamp_of(request, pit, pit.now)
            if self._served:
                # A refusal can tell what a patron owes, or that they are excluded.
                self._signed_in(pit, request.actor, request.terminal)
            offer = details.Offer(pit, request.command, details.offered_in(request.private))
            pit.givens = judgement_for(pit, request.command, Givens(fuller=offer.fuller), SystemRandom()).givens
            writes = decide(request.command, pit, stamp)
            offer.changes(writes, stamp.at)
            said = answer(pit, request.command, lambda: pit.evolve(writes, stamp)[0], blind=True)
        said.position = None
        return said

    # Reading

    def query(self, query: q.Query[R], terminal: str, asker: Asker = None) -> R:
        with Logged.asking("query", query, terminal, asker), self.snapshot() as pit:
            self._check_asker(pit, query, terminal, asker)
            pit.entrance = self.entrance
            return query.answer(pit)

    def subscribe(self, subscription: q.Subscription[R], terminal: str, asker: Asker = None) -> Iterator[R]:
        from ledger.service import subscriptions

        with Logged.asking("subscribe", subscription, terminal, asker):
            if asker or not self._open_to_readers:
                self.check_asker(subscription, terminal, asker)
            return cast(
                "Iterator[R]", subscriptions.results(self.source, self.now, cast(q.AnySubscription, subscription))
            )

    def check_asker(self, question: q.Question, terminal: str, asker: Asker) -> Viewer:
        with self.snapshot() as pit:
            self._check_asker(pit, question, terminal, asker)
            return pit.viewer

    def answer(self, query: q.Query[R], viewer: Viewer) -> R:
        """For someone whom another process has checked."""
        with self.snapshot() as pit:
            pit.viewer = viewer
            return query.answer(pit)

    def _check_asker(self, pit: Snapshot, question: q.Question, terminal: str, asker: Asker) -> None:
        if self._served:
            terminals.enrolled(pit, terminal)
        pit.viewer = Viewer(ROLES) if self._open_to_readers else NOBODY
        # What anyone may ask is answered whatever has become of the ticket.
        with nullcontext() if question.roles and not self._open_to_readers else suppress(Refusal):
            if isinstance(asker, Ticket):
                pit.viewer = Viewer(self._signed_in(pit, asker, terminal).roles, proved=True)
            elif asker and self._open_to_readers:
                pit.viewer = Viewer(pit.person(asker.name).roles)
        if question.roles and not pit.viewer.may_be(*question.roles):
            if asker and pit.viewer.roles:
                check_role(pit.person(asker.name), question.roles)
            who = listed(map(a, question.roles), "or")
            raise Refusal("no-actor", f"This is for {who}.", Facts("name-actor", roles=question.roles))

    def _signed_in(self, pit: Snapshot, offered: Credential, terminal: str) -> Person:
        """Only a ticket will do, because a wrong PIN could not go on the record here."""
        principal = self._authenticator.principal(
            offered if isinstance(offered, Ticket) else Name(offered.name), terminal
        )
        principal.check_it_holds(pit, pit.now)
        return in_good_standing(pit.person(principal.name), pit.now)


def _check_public(request: Request) -> None:
    if type(request.command) not in PUBLIC_COMMANDS:
        raise Refusal("not-permitted", f"Only Pitbook itself may give {type(request.command).__name__}.")
