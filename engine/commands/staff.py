"""Hiring, roles, PINs and logins. The service checks the PINs; these commands record what came of it."""

from datetime import timedelta

from engine import text
from engine.any_event import AnyEvent
from engine.commands.command import Command
from engine.commands.fields import Digest
from engine.controls.signatures import titles
from engine.log import Stamp, Write
from engine.pit import Pit
from engine.refusal import Facts, Refusal
from engine.streams import staff, terminal
from engine.streams.staff import ROLES, Person, Role

NAMES_A_TERMINAL = 3
"""A terminal locks after as many wrong PINs as would lock this many names."""


def _about(person: Person, *events: AnyEvent) -> list[Write]:
    return [Write(staff.stream(person.name), events)]


def _employed(pit: Pit, name: str) -> Person:
    person = pit.person(name)
    if person.dismissed:
        raise Refusal("dismissed", f"{person.name} has been dismissed. To hire them again, add them under a new name.")
    return person


def _can_be_spared(pit: Pit, person: Person, keeps: tuple[Role, ...] = ()) -> None:
    if pit.floor.managers == {person.name} and "manager" not in keeps:
        raise Refusal("last-manager", f"{person.name} is the only manager. Make someone else a manager first.")
    if (table := pit.floor.table_dealt_by(person.name)) and "dealer" not in keeps:
        raise Refusal(
            "dealer-busy", f"{person.name} is dealing {table}.", Facts("rotate", table=table, name=person.name)
        )


def _further(role: Role, also: tuple[Role, ...]) -> tuple[Role, ...]:
    return tuple(each for each in ROLES if each in also and each != role)


class Hire(Command, frozen=True, tag="Hire"):
    roles = ("manager",)
    name: str
    role: Role
    also: tuple[Role, ...] = ()

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        name = text.staff_name(self.name)
        if taken := pit.state(staff.stream(name)):
            raise Refusal(
                "staff-exists",
                f"The name {taken.name} is taken by {titles(taken.roles)}, and a name is never used twice.",
                Facts("change-role", name=taken.name),
            )
        hired = staff.StaffHired(name, self.role, _further(self.role, self.also), pit.givens.pin)
        return [Write(staff.stream(name), [hired])]


class ChangeRole(Command, frozen=True, tag="ChangeRole"):
    roles = ("manager",)
    name: str
    role: Role
    also: tuple[Role, ...] = ()

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        person = _employed(pit, self.name)
        if set(person.roles) == {self.role, *self.also}:
            raise Refusal("no-change", f"{person.name} is already {titles(person.roles)}.")
        _can_be_spared(pit, person, keeps=(self.role, *self.also))
        was, also = person.roles, _further(self.role, self.also)
        return _about(person, staff.RoleChanged(person.name, self.role, was[0], also, was[1:]))


class Dismiss(Command, frozen=True, tag="Dismiss"):
    roles = ("manager",)
    name: str
    reason: str

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        person = _employed(pit, self.name)
        _can_be_spared(pit, person)
        return _about(person, staff.StaffDismissed(person.name, text.prose(self.reason, "The reason")))


class ChangeStaffDetails(Command, frozen=True, tag="ChangeStaffDetails"):
    roles = ("manager",)
    name: str

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        person = _employed(pit, self.name)
        return _about(person, staff.StaffDetailsChanged(person.name))


class EraseStaffDetails(Command, frozen=True, tag="EraseStaffDetails"):
    roles = ("manager",)
    name: str

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        person = pit.person(self.name)
        if not person.dismissed:
            raise Refusal("still-employed", f"{person.name} is still on the staff. Erase their details once dismissed.")
        return _about(person, staff.StaffDetailsErased(person.name))


class ChangePin(Command, frozen=True, tag="ChangePin"):
    roles = ROLES

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        return _about(pit.person(stamp.actor), staff.PinChanged(stamp.actor, "changed", pit.givens.pin))


class ResetPin(Command, frozen=True, tag="ResetPin"):
    roles = ("manager",)
    name: str

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        person = _employed(pit, self.name)
        if not stamp.signers:
            raise Refusal("signature-needed", "A PIN reset needs a second signature.", Facts("add-signer", roles=ROLES))
        return _about(person, staff.PinChanged(person.name, "reset", pit.givens.pin))


class RecoverPin(Command, frozen=True, tag="RecoverPin"):
    """The actor has shown the recovery code in place of a PIN."""

    roles = ()

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        person = _employed(pit, stamp.actor)
        if not person.may_be("manager"):
            raise Refusal(
                "not-permitted",
                "The recovery code is for a manager's PIN.",
                Facts("reset-pin", name=person.name),
            )
        return _about(person, staff.PinChanged(person.name, "recovered", pit.givens.pin, pit.givens.recovery))


class BindPin(Command, frozen=True, tag="BindPin"):
    roles = ()
    name: str
    pin: Digest

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        return _about(pit.person(self.name), staff.PinBound(self.name, self.pin))


class RefusePin(Command, frozen=True, tag="RefusePin"):
    """Someone gave a wrong PIN in the actor's name. It also counts against the `terminal`, if that is enrolled."""

    roles = ()
    terminal: str | None = None

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        person, settings = pit.person(stamp.actor), pit.casino.settings
        lock = timedelta(minutes=settings.lock_minutes)
        forgiven, until, writes = stamp.at - lock, stamp.at + lock, []
        if self.terminal:
            known = pit.terminal(self.terminal)
            locks = 1 + sum(at > forgiven for at in known.wrong_pins) >= NAMES_A_TERMINAL * settings.pin_tries
            wrong = terminal.WrongPinAtTerminal(known.name, forgiven, until if locks else None)
            writes.append(Write(terminal.stream(known.name), [wrong]))
        refused = staff.PinRefused(person.name, forgiven)
        if 1 + sum(at > forgiven for at in person.wrong_pins) < settings.pin_tries:
            return writes + _about(person, refused)
        return writes + _about(person, refused, staff.LockedOut(person.name, until))


class LogIn(Command, frozen=True, tag="LogIn"):
    roles = ROLES
    login: Digest

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        until = stamp.at + timedelta(minutes=pit.casino.settings.login_minutes)
        return _about(pit.person(stamp.actor), staff.LoggedIn(stamp.actor, self.login, until))


class LogOut(Command, frozen=True, tag="LogOut"):
    roles = ()
    login: Digest

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        person = pit.person(stamp.actor)
        return _about(person, staff.LoggedOut(person.name, self.login)) if self.login in person.logins else []
