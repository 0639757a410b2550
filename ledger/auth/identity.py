"""From credentials to principals. Hashing is slow, so it happens before the write lock is taken."""

import hmac
import secrets
from collections.abc import Callable
from contextlib import AbstractContextManager
from datetime import datetime
from typing import assert_never

from msgspec import Struct
from msgspec.structs import replace

from engine.commands.command import Command
from engine.commands.staff import ChangePin, LogIn, LogOut, RecoverPin
from engine.controls.signatures import in_good_standing
from engine.refusal import Facts, Refusal
from engine.streams import staff
from ledger.api.credentials import Credential, Login, Name, Pin, RecoveryCode, Ticket, digest
from ledger.api.requests import Request
from ledger.auth import binding, pins, terminals
from ledger.log.codec import to_json
from ledger.state.present import Present
from ledger.state.snapshot import Snapshot


class Principal(Struct, frozen=True):
    """Someone who has proved who they are, and what that proof rests on."""

    name: str
    pin_set: int | None = None
    login: str | None = None
    recovery_hash: str | None = None
    until: int | None = None
    unbound: str | None = None
    enrolment: tuple[str, str] | None = None
    """The terminal at which it was given, and which joining of that terminal's that was."""

    def check_it_holds(self, pit: Present, now: datetime) -> None:
        """Under the write lock, because a PIN may have changed or a login ended since it was checked."""
        person = pit.person(self.name)
        if (
            self.pin_set not in (None, person.pin_set)
            or (self.login and person.logins.get(self.login, now) <= now)
            or (self.until is not None and self.until <= now.timestamp())
            or (self.enrolment and self.enrolment[1] != terminals.enrolment(pit, self.enrolment[0]))
            or (self.recovery_hash and self.recovery_hash != pit.pin_hash(pins.RECOVERY))
        ):
            raise _lapsed(person.name)


class WrongSecret(Exception):
    """The service puts it on the record, and only then refuses."""

    def __init__(self, name: str, what: str) -> None:
        super().__init__(what)
        self.name, self.what = name, what


class Authenticator:
    def __init__(self, snapshot: Callable[[], AbstractContextManager[Snapshot]], shared_key: bytes | None) -> None:
        """With a `shared_key`, a ticket outlives this process, and so it must end by itself."""
        self._snapshot, self._tickets_end = snapshot, shared_key is not None
        self._ticket_key = shared_key or secrets.token_bytes(32)

    def admit(self, request: Request) -> list[Principal]:
        """The actor, and then each signer."""
        if request.command.roles and any(isinstance(each, Name) for each in request.people):
            # Nobody should be asked for a PIN that could not help.
            with self._snapshot() as pit:
                for each in request.people:
                    in_good_standing(pit.person(each.name), pit.now)
        actor = self._actor(request.command, request.actor, request.terminal)
        return [actor, *(self.principal(signer, request.terminal) for signer in request.signers)]

    def _actor(self, command: Command, offered: Credential, terminal: str) -> Principal:
        match command, offered:
            case RecoverPin(), RecoveryCode():
                return self._by_recovery_code(offered)
            case RecoverPin(), _:
                raise Refusal("pin-needed", "This takes the recovery code.", Facts(name=offered.name))
            case LogOut(), Login() if offered.id == command.login:
                # Whoever holds a token may give it up, even after it has expired.
                return Principal(offered.name)
            case LogOut(), _:
                raise Refusal("pin-needed", "Only the terminal that holds a login can end it.")
            case ChangePin() | LogIn(), Login() | Ticket():
                # A terminal that was left open must neither give a PIN away nor stay open for good.
                raise _needed(offered.name, f"This takes {offered.name}'s PIN itself.")
        return self.principal(offered, terminal)

    def principal(self, offered: Credential, terminal: str) -> Principal:
        match offered:
            case Ticket():
                enrolment = offered.signature.partition(".")[0]
                signed = self._signature(offered, terminal, enrolment)
                if not hmac.compare_digest(signed.encode(errors="replace"), offered.signature.encode(errors="replace")):
                    raise _lapsed(offered.name)
                at = (terminal, enrolment) if enrolment else None
                return Principal(
                    offered.name,
                    offered.pin_set,
                    offered.login,
                    until=offered.until,
                    unbound=offered.unbound,
                    enrolment=at,
                )
            case Pin() | Login():
                return self.principal(self.ticket(offered, terminal), terminal)
            case Name() | RecoveryCode():
                raise _needed(offered.name, f"{offered.name}'s PIN is needed.")
            case _:
                assert_never(offered)

    def ticket(self, offered: Pin | Login, terminal: str) -> Ticket:
        if isinstance(offered, Pin):
            login, (person, unbound) = None, self._by_pin(offered)
        else:
            login, person, unbound = offered.id, self._by_login(offered), None
        until, enrolment = None, ""
        if self._tickets_end:
            with self._snapshot() as pit:
                until = int(pit.now.timestamp()) + 60 * pit.casino.settings.login_minutes
                enrolment = terminals.enrolment(pit, terminal)
                if login and enrolment and not terminals.has_the_login(pit, terminal, person.name, login):
                    raise _lapsed(person.name)
        ticket = Ticket(person.name, person.pin_set, login, until, "", unbound)
        return replace(ticket, signature=self._signature(ticket, terminal, enrolment))

    def _signature(self, ticket: Ticket, terminal: str, enrolment: str) -> str:
        """It carries the enrolment, so that it can be checked with no read."""
        signed = [ticket.name, ticket.pin_set, ticket.login, ticket.until, ticket.unbound, terminal, enrolment]
        return f"{enrolment}.{hmac.digest(self._ticket_key, to_json(signed).encode(), 'sha256').hex()}"

    def _by_pin(self, offered: Pin) -> tuple[staff.Person, str | None]:
        with self._snapshot() as pit:
            person = in_good_standing(pit.person(offered.name), pit.now)
            hashed, is_bound = binding.pin_hash(pit, person.name), binding.logged_digest(pit, person.name)
        if not pins.matches(hashed, offered.pin):
            raise WrongSecret(person.name, f"That is not {person.name}'s PIN.")
        return person, None if is_bound else digest(str(hashed))

    def _by_login(self, offered: Login) -> staff.Person:
        with self._snapshot() as pit:
            person: staff.Person | None = pit.state(staff.stream(offered.name))
        if person is None or person.logins.get(offered.id, pit.now) <= pit.now:
            raise _lapsed(offered.name)
        return person

    def _by_recovery_code(self, offered: RecoveryCode) -> Principal:
        with self._snapshot() as pit:
            name, hashed = pit.person(offered.name).name, binding.recovery_hash(pit)
        if not pins.matches(hashed, pins.recovery_pin(offered.code)):
            raise WrongSecret(name, "That is not the recovery code.")
        return Principal(name, recovery_hash=hashed)


def _needed(name: str, message: str) -> Refusal:
    return Refusal("pin-needed", message, Facts("give-pin", name=name))


def _lapsed(name: str) -> Refusal:
    return _needed(name, f"{name}'s PIN has changed, or their login has ended.")
