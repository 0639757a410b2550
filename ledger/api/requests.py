"""A command, with who gives it, where, and what must stay out of the log."""

from hashlib import sha256
from typing import TYPE_CHECKING, Union

import msgspec
from msgspec import Struct

from engine import text
from engine.blackjack.words import spelled_out
from engine.catalogue import COMMANDS
from engine.commands.alerts import EndAlert, RaiseAlert
from engine.commands.casino import FoundCasino
from engine.commands.command import Command
from engine.commands.patrons import EndExclusion
from engine.commands.staff import BindPin, LogIn, RefusePin
from engine.commands.terminals import AddTerminal, JoinTerminal, NoteStrays, RegisterServer
from engine.refusal import Refusal
from ledger.api.credentials import Credential
from ledger.api.details import A_GUEST, Details

MAX_KEY = 200
MAX_TERMINAL = 64

BY_THE_SERVER = (BindPin, EndAlert, EndExclusion, RaiseAlert, JoinTerminal, NoteStrays, RegisterServer)
PUBLIC_COMMANDS = frozenset(COMMANDS.values()) - {FoundCasino, RefusePin, *BY_THE_SERVER}
"""Only the service itself founds a casino, records a wrong PIN, or writes in the server's name."""

if TYPE_CHECKING:
    PublicCommand = Command
else:
    PublicCommand = Union[*PUBLIC_COMMANDS]


class Private(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """What must be secret or erasable. Each part is kept only where the command's own events call for it."""

    new_pin: str | None = None
    names: dict[str, str] = {}
    reasons: dict[str, str] = {}
    """Why each is excluded or reinstated. Both are by the patron's id."""
    details: dict[str, Details] = {}
    """By a patron's id, or by a staff name."""

    def __repr__(self) -> str:
        return "Private(...)"


class Provided(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What the sender was shown of a table. If it is no longer so when the request's turn comes, that is refused."""

    table: str
    seats: dict[int, str | None] = {}
    """Who is in each of these, if anyone."""
    round: int | None = None
    """The one that is to be keyed next."""


class Request(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    command: PublicCommand
    actor: Credential
    terminal: str
    signers: tuple[Credential, ...] = ()
    happened: str | None = None
    """As typed, so that a retry tomorrow is the same request."""
    key: str | None = None
    temporary: bool = False
    """The key is only for retries, and is forgotten after a day."""
    resumes: bool = False
    """The key is that of a line which an earlier run recorded, so the gist of the command is all that must agree."""
    private: Private = Private()
    provided: Provided | None = None

    def __post_init__(self) -> None:
        if self.key is not None:
            check_key(self.key)
        check_terminal(self.terminal)

    @property
    def people(self) -> tuple[Credential, ...]:
        return (self.actor, *self.signers)

    @property
    def fingerprint(self) -> str:
        actor, *signers = (text.key(each.name) for each in self.people)
        # Each try at a login or an enrolment has a token of its own, and is the same request all the same.
        command = LogIn("") if isinstance(self.command, LogIn) else self.command
        if isinstance(command, AddTerminal):
            command = AddTerminal(command.name, "", command.read_only)
        return sha256(msgspec.json.encode([command, actor, sorted(signers), self.happened])).hexdigest()


def gist(command: Command) -> str:
    """The same for two commands that do the same thing, whatever their reasons, overrides or letter case."""
    fields = msgspec.to_builtins(command)
    for incidental in ("reason", "override", "login", "token", "server"):
        fields.pop(incidental, None)
    if "words" in fields:
        fields["words"] = [spelled_out(word) for word in fields["words"].split()]
    return sha256(text.key(msgspec.json.encode(fields).decode()).encode()).hexdigest()


def check_key(key: str) -> None:
    if not (0 < len(key) <= MAX_KEY and key.isprintable()):
        raise Refusal("usage", f"A request's key has 1 to {MAX_KEY} printable characters.")


def check_terminal(terminal: str) -> None:
    if not (0 < len(terminal) <= MAX_TERMINAL and terminal.isprintable()):
        raise Refusal("usage", f"A terminal's name has 1 to {MAX_TERMINAL} printable characters.")


def describing(description: str) -> Private:
    """A guest, for the command that goes with it."""
    return Private(details={A_GUEST: Details(description=description)})
