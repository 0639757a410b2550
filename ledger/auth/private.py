"""What must be secret or erasable. It is saved outside the log, in the transaction of the entry that it goes with.

The events say whose PIN or details are saved. A request only offers the values.
"""

import re
from collections.abc import Sequence
from typing import Self

from msgspec import Struct

from engine.commands.casino import FoundCasino
from engine.commands.command import Command
from engine.commands.staff import RecoverPin
from engine.givens import Givens
from engine.log import Write
from engine.refusal import Facts, Refusal
from engine.streams import patron, staff
from engine.text import key, prose
from ledger.api.credentials import digest
from ledger.api.requests import Private, Request
from ledger.auth import pins
from ledger.state.present import Present
from ledger.state.writer import Writer


def makes_a_recovery_code(command: Command) -> bool:
    return isinstance(command, RecoverPin) or (isinstance(command, FoundCasino) and not command.training)


class Prepared(Struct, frozen=True):
    """A request's private part, checked and hashed before the write lock is taken."""

    names: dict[str, str] = {}
    reasons: dict[str, str] = {}
    pin_hash: str | None = None
    pin_is_easy: bool = False
    recovery_code: str | None = None
    recovery_hash: str | None = None

    @classmethod
    def of(cls, request: Request, strength: pins.Strength) -> Self:
        private = request.private
        names = {key(id): prose(name, "The name") for id, name in private.names.items()}
        reasons = {key(id): prose(reason, "The reason") for id, reason in private.reasons.items()}
        if private.new_pin is None:
            return cls(names, reasons)
        pin = pins.hash_pin(private.new_pin, strength), pins.is_easy(private.new_pin)
        if not makes_a_recovery_code(request.command):
            return cls(names, reasons, *pin)
        code = pins.new_recovery_code()
        return cls(names, reasons, *pin, code, pins.hash_pin(pins.recovery_pin(code), strength))

    @property
    def givens(self) -> Givens:
        return Givens(self.pin_hash and digest(self.pin_hash), self.recovery_hash and digest(self.recovery_hash))

    def check_the_pin(self, *, training: bool) -> None:
        if self.pin_is_easy and not training:
            raise Refusal(
                "bad-pin",
                f"A PIN has at least {pins.SHORTEST} digits or letters, and is not a run or a repeat, such as 123456 "
                "or 121212. Choose another.",
            )

    def save(self, pit: Writer, writes: Sequence[Write]) -> None:
        names: dict[str, str | None] = {}
        exclusions: dict[str, str | None] = {}
        erases = False
        for event in (event for write in writes if not write.round for event in write.events):
            match event:
                case staff.StaffHired(name) | staff.PinChanged(name):
                    # A founding has been checked already, and has no casino yet.
                    self.check_the_pin(training=not pit.position or pit.casino.training)
                    pit.keep_pin_hashes(self._hashes(name))
                case patron.PatronRegistered(id) | patron.DetailsChanged(id):
                    names[key(id)] = self.names.get(key(id))
                case patron.CreditLimitSet(id) if key(id) in self.names:
                    _check_it_is_them(id, pit.details(id).name, self.names[key(id)])
                case patron.PatronExcluded(id) | patron.PatronReinstated(id):
                    exclusions[key(id)] = self.reasons.get(key(id))
                case patron.DetailsErased(id):
                    names[key(id)] = exclusions[key(id)] = None
                    erases = True
        if names or exclusions:
            pit.keep_details(names, exclusions, erases=erases)

    def _hashes(self, name: str) -> dict[str, str]:
        if self.pin_hash is None:
            raise Refusal("pin-needed", f"A new PIN for {name} is needed.", Facts("choose-pin", name=name))
        return {key(name): self.pin_hash} | ({pins.RECOVERY: self.recovery_hash} if self.recovery_hash else {})


def _check_it_is_them(id: str, known: str | None, listed: str) -> None:
    """A sheet from another system may use the same ids for other people. A name that was only respelt shares a word."""
    from anyascii import anyascii

    words = [set(re.findall(r"\w+", anyascii(name).lower())) for name in (known or "", listed)]
    if all(words) and words[0].isdisjoint(words[1]):
        said = f"The sheet has another name for {id} than the casino has, so that credit may be someone else's."
        raise Refusal("bad-sheet", said, Facts("show-patron", patron=id))


def names_another(private: Private, pit: Present, position: int | None) -> bool:
    """Whether a repeated request has another name for its patron. A fingerprint of a name could not be erased."""
    if len(private.names) != 1 or position is None:
        return False
    ((id, name),) = private.names.items()
    about = [
        entry.position
        for entry in pit.entries(patron.stream(id))
        if isinstance(entry.events[0], patron.PatronRegistered | patron.DetailsChanged | patron.DetailsErased)
    ]
    return about[-1:] == [position] and pit.details(id).name != prose(name, "The name")
