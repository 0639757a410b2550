"""Where commands are given from: which casino, who acts, and who has already given their PIN."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from functools import cached_property, partial
from typing import Any, TypeVar, cast

from msgspec import Struct
from msgspec.structs import replace

from cli.client import connecting, credentials
from cli.client.credentials import LoginFile, pin_variable
from cli.client.dialog import Dialog, on_this_terminal
from cli.client.heads import Heads
from cli.client.rerun import Rerun
from engine.commands.command import Command
from engine.commands.corrections import Undo
from engine.commands.play import Play
from engine.money import Chips, Currency
from engine.refusal import Refusal
from engine.text import key
from ledger.api.client import Client
from ledger.api.credentials import Asker, Credential, Login, Name, Pin, Ticket
from ledger.api.queries import Query, Subscription
from ledger.api.requests import Private, Request
from ledger.api.results.receipts import Answer, Played, Receipt
from ledger.reports.keys import ListKeys, UsedKey
from ledger.reports.overview import GetOverview

R = TypeVar("R")

_NOTHING_PRIVATE = Private()


class Options(Struct, frozen=True, kw_only=True):
    """The options that commands share."""

    db: str | None = None
    actor: str | None = None
    as_json: bool = False
    logs: str | None = None
    key: str | None = None
    key_is_temporary: bool = False
    signers: Sequence[str] = ()
    happened: str | None = None

    def under(self, given: dict[str, Any]) -> "Options":
        """What a command line gives comes before what `run` or the console gave."""
        return replace(self, **{name: value for name, value in given.items() if value not in (None, False)})


class Doing(Struct):
    """What is known of the running command, for its log line and its reply."""

    command: str = "pitbook"
    records: bool = False
    table: str | None = None
    actor: str | None = None
    warnings: list[str] = []
    line: int | None = None
    """Its place in a script."""
    resumes: bool = False
    recorded: int | None = None
    """The position of what it has recorded."""
    delivered: bool = False
    """It has shown its answers as it went, and its status allows for any that were lost."""


class Session:
    def __init__(
        self,
        ask_secret: Callable[[str, str], str] = credentials.ask_secret,
        *,
        now: Callable[[], datetime] = connecting.now,
        connect: Callable[[str, Callable[[], datetime]], Client] = connecting.connect,
    ) -> None:
        """`ask_secret` is given what to ask for, and the environment variable that would have spared asking."""
        self.ask_secret, self.now, self._connect = ask_secret, now, connect
        self.options = Options()
        self.nested = False
        """Inside `run` or the console."""
        self.doing = Doing()
        self.script_key: str | None = None
        self.reruns: dict[str, Rerun] = {}
        """The --id of the running script, and by address, what earlier runs of it did."""
        self.heads = Heads()
        self._clients: dict[str, Client] = {}
        self._tickets: dict[tuple[str, str], Ticket | Refusal] = {}

    def close(self) -> None:
        for client in self._clients.values():
            client.close()

    def forget_pins(self) -> None:
        self._tickets.clear()

    @property
    def named_database(self) -> str | None:
        return self.options.db if self.options.db is not None else os.environ.get("PITBOOK_DB") or None

    @property
    def address(self) -> str:
        named = self.named_database
        return self._default_address if named is None else named

    @cached_property
    def _default_address(self) -> str:
        """Found once, so that a script or a console never changes casino half way."""
        from cli.client import enrolments

        return enrolments.default_server() or credentials.default_database()

    @property
    def client(self) -> Client:
        address = self.address
        if address not in self._clients:
            self._clients[address] = self._connect(address, self.now)
        self.heads.used = self._clients[address]
        return self._clients[address]

    def use(self, client: Client | None) -> None:
        """For this address, in place of the usual one. None brings that back."""
        if former := self._clients.pop(self.address, None):
            former.close()
        self.forget_pins()
        self.heads.drop()
        self._clients |= {self.address: client} if client else {}

    @cached_property
    def terminal(self) -> str:
        return credentials.terminal_name()

    @property
    def dialog(self) -> Dialog | None:
        """A script's lines are never taken for answers."""
        return None if self.nested else on_this_terminal()

    @property
    def login_file(self) -> LoginFile:
        return LoginFile(self.client.identity)

    # Reading

    def ask(self, query: Query[R]) -> R:
        if query.tailored and (name := self._named) and self._needs_no_asking(name):
            # With a PIN that does not hold, they are shown what anyone is.
            with suppress(Refusal):
                self.ticket(name)
        return self._signed_in(partial(self.client.query, query, self.terminal))

    def follow(self, subscription: Subscription[R]) -> Iterator[R]:
        return self._signed_in(partial(self.client.subscribe, subscription, self.terminal))

    def _signed_in(self, attempt: Callable[[Asker], R], asker: str | None = None) -> R:
        """A PIN is asked for only once the service wants to know who asks, which a local one never does."""
        name = asker or self._named
        held = self._tickets.get((self.address, key(name)))
        try:
            return attempt(held if isinstance(held, Ticket) else Name(name) if name else None)
        except Refusal as refusal:
            if refusal.code != "no-actor" and refusal.facts.remedy != "give-pin":
                raise
        if isinstance(held, Ticket):
            del self._tickets[self.address, key(name)]
        return attempt(self.ticket(asker or self.actor))

    @property
    def currency(self) -> Currency:
        return self.ask(GetOverview()).currency

    def amount(self, text: str) -> int:
        return self.currency.parse(text)

    def maybe_amount(self, text: str | None) -> int | None:
        return None if text is None else self.amount(text)

    def chips(self, text: str) -> Chips:
        casino = self.ask(GetOverview())
        return casino.currency.parse_chips(text, casino.chips)

    def maybe_chips(self, text: str | None) -> Chips | None:
        return None if text is None else self.chips(text)

    # Writing

    def record(self, command: Command, private: Private = _NOTHING_PRIVATE, *, new_pin: Sequence[str] = ()) -> Receipt:
        """`new_pin` is the environment variables that may hold one."""
        return cast(Receipt, self._send(command, private, new_pin))

    def play(self, command: Play | Undo) -> Played:
        return cast(Played, self._send(command, _NOTHING_PRIVATE, ()))

    def record_in_person(
        self, command: Command, name: str, offer: Callable[[], Credential], *, new_pin: Sequence[str] = ()
    ) -> Receipt:
        """For a command that no ticket will do for. `offer` is called only if the command still needs it."""
        self.resume(command, [name])
        self.doing.actor, request = name, self._request(command, [Name(name)])
        first = self._before_asking(request, self.client.preview, must_ask=pin_variable(name) not in os.environ)
        return cast(Receipt, first or self._execute(replace(request, actor=offer()), new_pin))

    def preview(self, command: Command, private: Private = _NOTHING_PRIVATE) -> Receipt:
        return cast(Receipt, self._previewed(self._request(command, [Name(name) for name in self._people], private)))

    def _previewed(self, request: Request) -> Answer:
        return self._signed_in(lambda ticket: self.client.preview(replace(request, actor=ticket or request.actor)))

    def resume(self, command: Command, names: Sequence[str]) -> None:
        """Give a script's line its key, unless it has an --id of its own."""
        if self.script_key is None or self.doing.line is None or self.options.key is not None:
            return
        if self.address not in self.reruns:
            self.reruns[self.address] = Rerun(self.script_key, self._used_keys(f"{self.script_key}:", names[0]))
        request = self._request(command, [Name(name) for name in names])
        key, self.doing.resumes = self.reruns[self.address].key_of(request, self.doing.line)
        self.options = replace(self.options, key=key)

    def _used_keys(self, prefix: str, asker: str) -> list[UsedKey]:
        try:
            return self._signed_in(partial(self.client.query, ListKeys(prefix), self.terminal), asker)
        except Refusal as refusal:
            if refusal.code != "no-database":
                raise
            return []

    @property
    def _people(self) -> list[str]:
        return [self.actor, *self.options.signers]

    def _request(self, command: Command, people: Sequence[Credential], private: Private = _NOTHING_PRIVATE) -> Request:
        return Request(
            command=command,
            actor=people[0],
            signers=tuple(people[1:]),
            terminal=self.terminal,
            happened=self.options.happened,
            key=self.options.key,
            temporary=self.options.key_is_temporary,
            resumes=self.doing.resumes,
            private=private,
        )

    def _send(self, command: Command, private: Private, new_pin: Sequence[str]) -> Answer:
        names = self._people
        self.resume(command, names)
        if not all(isinstance(self._tickets.get((self.address, key(name))), Ticket) for name in names):
            unproved = self._request(command, [Name(name) for name in names], private)
            if first := self._before_asking(
                unproved, self._previewed, must_ask=not all(map(self._needs_no_asking, names))
            ):
                return first
        try:
            return self._execute(self._request(command, [self.ticket(name) for name in names], private), new_pin)
        except Refusal as refusal:
            if refusal.facts.remedy != "give-pin":
                raise
        self.forget_pins()
        return self._execute(self._request(command, [self.ticket(name) for name in names], private), new_pin)

    def _before_asking(
        self, unproved: Request, preview: Callable[[Request], Answer], *, must_ask: bool
    ) -> Answer | None:
        """A repeat needs no PIN, and nobody should type four to learn that the table's name was wrong."""
        try:
            if unproved.key:
                return self._recorded(unproved)
            if must_ask:
                preview(unproved)
        except Refusal as refusal:
            goes_on_the_record = refusal.facts.recorded and not unproved.key
            if refusal.code != "pin-needed" and not goes_on_the_record:
                raise
        return None

    def _execute(self, request: Request, new_pin: Sequence[str]) -> Answer:
        """A new PIN is asked for last, once the service has found nothing else wrong."""
        try:
            return self._recorded(request)
        except Refusal as refusal:
            if refusal.facts.remedy != "choose-pin":
                raise
            name = str(refusal.facts.name)
        private = replace(request.private, new_pin=self.new_pin(name, *new_pin))
        return self._recorded(replace(request, private=private))

    def _recorded(self, request: Request) -> Answer:
        answer = self.client.execute(request)
        self.doing.recorded = answer.position
        return answer

    # Who is who

    @property
    def _named(self) -> str:
        name = self.options.actor or os.environ.get("PITBOOK_AS")
        return name or (login.name if (login := self.login_file.read()) else "")

    @property
    def actor(self) -> str:
        if not (name := self._named):
            raise Refusal("no-actor", "Who is doing this? Add --as NAME, set PITBOOK_AS, or `pitbook login NAME`.")
        self.doing.actor = name
        return name

    def _needs_no_asking(self, name: str) -> bool:
        return (self.address, key(name)) in self._tickets or pin_variable(name) in os.environ or self._resumed(name)

    def _resumed(self, name: str) -> bool:
        login = self.login_file.read()
        ticket = self.ticket_for(login) if login and key(login.name) == key(name) else None
        if ticket:
            self._tickets[self.address, key(name)] = ticket
        return ticket is not None

    def ticket_for(self, login: Login) -> Ticket | None:
        """While it lasts."""
        try:
            return self.client.authenticate(login, self.terminal)
        except Refusal as refusal:
            if refusal.code != "pin-needed":
                raise
            return None

    def ticket(self, name: str) -> Ticket:
        """A PIN is checked once a name. So is a wrong one in the environment, or a script would lock the name."""
        who = self.address, key(name)
        if who not in self._tickets and (pin_variable(name) in os.environ or not self._resumed(name)):
            try:
                self._tickets[who] = self.client.authenticate(self.pin(name), self.terminal)
            except Refusal as refusal:
                if refusal.code != "wrong-pin" or pin_variable(name) not in os.environ:
                    raise
                self._tickets[who] = refusal
        found = self._tickets[who]
        if isinstance(found, Refusal):
            raise found
        return found

    def pin(self, name: str) -> Pin:
        return Pin(name, self.secret(f"{name}'s PIN", pin_variable(name)))

    def secret(self, what: str, variable: str) -> str:
        return os.environ[variable] if variable in os.environ else self.ask_secret(what, variable)

    def new_pin(self, name: str, *variables: str) -> str:
        if found := next((variable for variable in variables if variable in os.environ), None):
            return os.environ[found]
        pin = self.ask_secret(f"A new PIN for {name}", variables[0])
        if pin != self.ask_secret("The same PIN again", variables[0]):
            raise Refusal("bad-pin", "The two PINs differ. Try again.")
        return pin
