"""One of the staff: their roles, and whether their name may be used. PINs and details stay outside the log."""

from datetime import datetime
from typing import Literal, assert_never, get_args

from msgspec import Struct

from engine.event import Event, Quiet
from engine.log import Entry
from engine.table.tallies import Word
from engine.text import key

Role = Literal["manager", "boss", "dealer", "cashier", "runner", "counter", "auditor", "surveillance"]
ROLES: tuple[Role, ...] = get_args(Role)
SEES_ROUNDS: tuple[Role, ...] = tuple(role for role in ROLES if role != "surveillance")
"""A check of the tape is blind."""

DUTIES: dict[Role, str] = {
    "manager": "All that a boss may. Staff, PIN resets, patrons' credit, erasure and settings. "
    "Signs rulings, goodwill, large corrections, and those that reach back past a count.",
    "boss": "Shifts, tables, counts, limits, overrides, slips, markers, patrons, ratings, play and corrections.",
    "dealer": "Play, seats, buy-ins, tokes and notes. Signs their table's counts, slips and markers, and corrections.",
    "cashier": "Signs slips and their voids. Takes markers into the cage, and settles them.",
    "runner": "Signs for the chips that they carry.",
    "counter": "Counts drop boxes, with a second counter.",
    "auditor": "Notes, explanations and sign-offs. Never money.",
    "surveillance": "Checks the tape against a sample of rounds, and is shown no round and no report.",
}


class StaffHired(Quiet, frozen=True, tag="StaffHired"):
    """Someone joined the staff. `also` is their further roles.

    `pin` is the SHA-256 of the salted hash of their PIN, which is kept outside the log. `recovery` is the same for a
    new recovery code.
    """

    name: str
    role: Role
    also: tuple[Role, ...] = ()
    pin: str | None = None
    recovery: str | None = None


class RoleChanged(Quiet, frozen=True, tag="RoleChanged"):
    """Someone's roles changed."""

    name: str
    role: Role
    was: Role
    also: tuple[Role, ...] = ()
    was_also: tuple[Role, ...] = ()


class StaffDismissed(Quiet, frozen=True, tag="StaffDismissed"):
    """A name may no longer act or sign. It is never given to anyone else."""

    name: str
    reason: str


class StaffDetailsChanged(Quiet, frozen=True, tag="StaffDetailsChanged"):
    """Someone's full name or licence, which are kept outside the log, was changed."""

    name: str


class StaffDetailsErased(Quiet, frozen=True, tag="StaffDetailsErased"):
    """The full name and the licence of someone who was dismissed were erased."""

    name: str


class PinChanged(Event, frozen=True, tag="PinChanged"):
    """A new PIN, which ends any lock-out and every login."""

    name: str
    how: Literal["changed", "reset", "recovered"]
    pin: str | None = None
    recovery: str | None = None


class PinBound(Quiet, frozen=True, tag="PinBound"):
    """The digest of a PIN that was set before the log kept one, as it was first used."""

    name: str
    pin: str


class PinRefused(Quiet, frozen=True, tag="PinRefused"):
    """A wrong PIN or recovery code. Wrong ones before `forgiven` no longer count."""

    name: str
    forgiven: datetime


class LockedOut(Event, frozen=True, tag="LockedOut"):
    """Too many wrong PINs."""

    name: str
    until: datetime


class LoggedIn(Quiet, frozen=True, tag="LoggedIn"):
    """A terminal may act in this name. `login` is the SHA-256 of a random token that the terminal keeps."""

    name: str
    login: str
    until: datetime


class LoggedOut(Quiet, frozen=True, tag="LoggedOut"):
    """A login ended before its time."""

    name: str
    login: str


class WordConfirmed(Quiet, frozen=True, tag="WordConfirmed"):
    """A second person vouched for `amount`, which is all that had left the house on this person's word.

    `so_far` is what they had keyed in each shift that was not signed off, so that only what is added counts again.
    """

    name: str
    amount: int
    so_far: dict[str, Word]


StaffEvent = (
    WordConfirmed
    | StaffHired
    | RoleChanged
    | StaffDismissed
    | StaffDetailsChanged
    | StaffDetailsErased
    | PinChanged
    | PinBound
    | PinRefused
    | LockedOut
    | LoggedIn
    | LoggedOut
)


class Person(Struct):
    name: str
    roles: tuple[Role, ...]
    dismissed: bool = False
    pin_set: int = 0
    """The position at which the present PIN was set."""
    wrong_pins: list[datetime] = []
    locked_until: datetime | None = None
    logins: dict[str, datetime] = {}
    confirmed: int = 0
    """The position at which their word was last confirmed."""
    confirmed_so_far: dict[str, Word] = {}

    def may_be(self, *roles: Role) -> bool:
        return fills(self.roles, roles)

    def locked(self, now: datetime) -> bool:
        return self.locked_until is not None and now < self.locked_until


def fills(held: tuple[Role, ...], wanted: tuple[Role, ...]) -> bool:
    """A manager may stand in for a boss."""
    return not set(held).isdisjoint(wanted) or ("manager" in held and "boss" in wanted)


def stream(name: str) -> str:
    return f"staff/{key(name)}"


def begin(entry: Entry, event: StaffHired) -> Person:
    return Person(event.name, (event.role, *event.also), pin_set=entry.position)


def evolve(person: Person, entry: Entry[StaffEvent]) -> None:
    now = entry.stamp.at
    for event in entry.events:
        match event:
            case RoleChanged():
                person.roles = (event.role, *event.also)
            case StaffDismissed():
                person.dismissed, person.logins = True, {}
            case PinChanged():
                person.pin_set, person.wrong_pins, person.locked_until, person.logins = (
                    entry.position,
                    [],
                    None,
                    {},
                )
            case PinRefused():
                person.wrong_pins = [*(at for at in person.wrong_pins if at > event.forgiven), now]
            case LockedOut():
                person.wrong_pins, person.locked_until = [], event.until
            case LoggedIn():
                person.logins = {login: until for login, until in person.logins.items() if until > now}
                person.logins[event.login] = event.until
            case LoggedOut():
                person.logins.pop(event.login, None)
            case WordConfirmed():
                person.confirmed, person.confirmed_so_far = entry.position, event.so_far
            case StaffHired() | PinBound() | StaffDetailsChanged() | StaffDetailsErased():
                pass
            case _:
                assert_never(event)
