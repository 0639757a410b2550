"""A command, with who gives it, where, and what must stay out of the log."""

from typing import TYPE_CHECKING, Union

from msgspec import Struct

from engine.catalogue import COMMANDS
from engine.commands.casino import FoundCasino
from engine.commands.command import Command
from engine.commands.staff import RefusePin
from engine.refusal import Refusal
from ledger.api.credentials import Credential

MAX_KEY = 200
MAX_TERMINAL = 64

PUBLIC_COMMANDS = frozenset(COMMANDS.values()) - {FoundCasino, RefusePin}
"""Only the service itself founds a casino, or records a wrong PIN."""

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

    def __repr__(self) -> str:
        return "Private(...)"


class Request(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    command: PublicCommand
    actor: Credential
    terminal: str
    signers: tuple[Credential, ...] = ()
    happened: str | None = None
    """As typed, so that a retry tomorrow is the same request."""
    key: str | None = None
    private: Private = Private()

    def __post_init__(self) -> None:
        if self.key is not None and not (0 < len(self.key) <= MAX_KEY and self.key.isprintable()):
            raise Refusal("usage", f"An --id has 1 to {MAX_KEY} printable characters.")
        check_terminal(self.terminal)

    @property
    def people(self) -> tuple[Credential, ...]:
        return (self.actor, *self.signers)


def check_terminal(terminal: str) -> None:
    if not (0 < len(terminal) <= MAX_TERMINAL and terminal.isprintable()):
        raise Refusal("usage", f"A terminal's name has 1 to {MAX_TERMINAL} printable characters.")
