"""Where commands are given from: which database, who acts, and who has proved their PIN."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import replace

from cli.client import credentials as terminal
from engine.accounting.money import Chips
from engine.commands.command import Command
from engine.log import Recorded
from engine.refusal import Refusal
from engine.streams.casino import Casino
from engine.text import key
from ledger.auth import identity, pins
from ledger.auth.private import Private
from ledger.service.receipts import Answer
from ledger.service.writer import Lapsed, Ledger, Proof, Request
from ledger.state import clock
from ledger.store.store import Store

if TYPE_CHECKING:
    from ledger.state.snapshot import Clerk


class Options(Struct, frozen=True, kw_only=True):
    """The options that commands share."""

    db: str | None = None
    actor: str | None = None
    as_json: bool = False
    logs: str | None = None
    key: str | None = None
    signers: tuple[str, ...] = ()
    happened: str | None = None

    def under(self, given: dict[str, Any]) -> "Options":
        """What a command line gives comes before what `run` or the console gave."""
        return replace(self, **{name: value for name, value in given.items() if value not in (None, False)})


class Doing(Struct):
    """What is known of the running command, for its log line and its refusal."""

    command: str = "pitbook"
    writes: bool = False
    table: str | None = None
    actor: str | None = None


class Podium:
    def __init__(
        self,
        ask_secret: Callable[[str, str], str] = terminal.ask_secret,
        *,
        now: Callable[[], datetime] = clock.now,
    ) -> None:
        """`ask_secret` is given what to ask for, and the environment variable that would have spared asking."""
        self.ask_secret = ask_secret
        self.now = now
        self.options = Options()
        self.nested = False
        """Inside `run` or the console."""
        self.doing = Doing()
        self._ledgers: dict[str, Ledger] = {}
        self._proofs: dict[tuple[str, str], Proof | Refusal] = {}

    def close(self) -> None:
        for ledger in self._ledgers.values():
            ledger.close()
        self._ledgers.clear()

    def forget_pins(self) -> None:
        self._proofs.clear()

    @property
    def named_database(self) -> str | None:
        return self.options.db if self.options.db is not None else os.environ.get("PITBOOK_DB") or None

    @property
    def address(self) -> str:
        named = self.named_database
        return terminal.default_database() if named is None else named

    @property
    def ledger(self) -> Ledger:
        address = self.address
        if address not in self._ledgers:
            self._ledgers[address] = Ledger(Store.open(address), terminal.name(), self.now)
        return self._ledgers[address]

    @property
    def login(self) -> terminal.Login:
        return terminal.Login(self.ledger.store.backend.identity)

    # Reading what was typed

    @property
    def casino(self) -> Casino:
        with self.ledger.reading() as pit:
            return pit.casino

    def amount(self, text: str) -> int:
        return self.casino.currency.parse(text)

    def maybe_amount(self, text: str | None) -> int | None:
        return None if text is None else self.amount(text)

    def chips(self, text: str) -> Chips:
        casino = self.casino
        return casino.currency.parse_chips(text, casino.settings.chips)

    def maybe_chips(self, text: str | None) -> Chips | None:
        return None if text is None else self.chips(text)

    @contextmanager
    def clerk(self) -> Iterator["Clerk"]:
        """For reading, all in one snapshot."""
        from ledger.state.snapshot import Clerk

        with self.ledger.reading() as pit:
            yield Clerk(pit, self.now())

    # Writing

    def record(self, command: Command, private: Private | Callable[[], Private] | None = None) -> Answer:
        """Where `private` has to ask for a new PIN, it is called once the command is known to be allowed."""
        names = [self.actor, *self.options.signers]
        request = self.request(command, names, None if callable(private) else private)
        if callable(private) or not all(
            isinstance(self._proofs.get((self.address, key(name))), Proof) for name in names
        ):
            if request.key and (first := self.ledger.repeat(request)):
                return first
            if not request.key and (callable(private) or not all(map(self._needs_no_asking, names))):
                # Nobody should type four PINs to learn that the table's name was wrong.
                with suppress(Recorded):
                    self.ledger.rehearse(request)
        request = self._proved(request)
        request = replace(request, private=private()) if callable(private) else request
        try:
            return self.ledger.record(request)
        except Lapsed:
            self.forget_pins()
            return self.ledger.record(self._proved(request))

    def rehearse(self, command: Command) -> Answer:
        return self.ledger.rehearse(self.request(command, [self.actor, *self.options.signers]))

    def request(self, command: Command, names: list[str], private: Private | None = None) -> Request:
        """In these names, which have yet to be proved."""
        actor, *signers = map(Proof, names)
        return Request(command, actor, tuple(signers), self.options.happened, self.options.key, private)

    def _proved(self, request: Request) -> Request:
        actor, *signers = (self.proof(named.name) for named in (request.actor, *request.signers))
        return replace(request, actor=actor, signers=tuple(signers))

    # Who is who

    @property
    def actor(self) -> str:
        name = self.options.actor or os.environ.get("PITBOOK_AS")
        if not name and (login := self.login.read()):
            name = login[0]
        if not name:
            raise Refusal("no-actor", "Who is doing this? Add --as NAME, set PITBOOK_AS, or `pitbook login NAME`.")
        self.doing.actor = name
        return name

    def _needs_no_asking(self, name: str) -> bool:
        return (
            (self.address, key(name)) in self._proofs
            or terminal.pin_variable(name) in os.environ
            or self._resumed(name)
        )

    def _resumed(self, name: str) -> bool:
        login = self.login.read()
        if login and key(login[0]) == key(name) and (proof := identity.resume(self.ledger, *login)):
            self._proofs[self.address, key(name)] = proof
            return True
        return False

    def proof(self, name: str) -> Proof:
        """A PIN is checked once a name. So is a wrong one in the environment, or a script would lock the name."""
        who = self.address, key(name)
        if who not in self._proofs and (terminal.pin_variable(name) in os.environ or not self._resumed(name)):
            try:
                self._proofs[who] = self.prove(name)
            except Refusal as refusal:
                if refusal.code != "wrong-pin" or terminal.pin_variable(name) not in os.environ:
                    raise
                self._proofs[who] = refusal
        found = self._proofs[who]
        if isinstance(found, Refusal):
            raise found
        return found

    def prove(self, name: str) -> Proof:
        """By the PIN itself, whatever login there may be."""
        return identity.prove(self.ledger, name, lambda name: self.secret(f"{name}'s PIN", terminal.pin_variable(name)))

    def secret(self, what: str, variable: str) -> str:
        return os.environ[variable] if variable in os.environ else self.ask_secret(what, variable)

    def new_pin(self, name: str, *variables: str) -> str:
        if found := next((variable for variable in variables if variable in os.environ), None):
            return os.environ[found]
        pin = self.ask_secret(f"A new PIN for {name}", variables[0])
        if pin != self.ask_secret("The same PIN again", variables[0]):
            raise Refusal("bad-pin", "The two PINs differ. Try again.")
        return pin

    def with_new_pin(self, name: str, *variables: str) -> Callable[[], Private]:
        return lambda: Private({key(name): pins.hash_pin(self.new_pin(name, *variables))})
