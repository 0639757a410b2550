"""A new PIN. Its hash is saved outside the log, in the transaction of the entry that it goes with.

The events say whose PIN is saved. A request only offers the value.
"""

from collections.abc import Sequence
from typing import Self

from msgspec import Struct

from engine.commands.casino import FoundCasino
from engine.commands.command import Command
from engine.commands.staff import RecoverPin
from engine.givens import Givens
from engine.log import Write
from engine.refusal import Facts, Refusal
from engine.streams import staff
from engine.text import key
from ledger.api.credentials import digest
from ledger.api.requests import Request
from ledger.auth import pins
from ledger.state.writer import Writer


def makes_a_recovery_code(command: Command) -> bool:
    return isinstance(command, RecoverPin) or (isinstance(command, FoundCasino) and not command.training)


class Prepared(Struct, frozen=True):
    """A request's new PIN, checked and hashed before the write lock is taken."""

    pin_hash: str | None = None
    pin_is_easy: bool = False
    recovery_code: str | None = None
    recovery_hash: str | None = None

    @classmethod
    def of(cls, request: Request, strength: pins.Strength) -> Self:
        private = request.private
        if private.new_pin is None:
            return cls()
        pin = pins.hash_pin(private.new_pin, strength), pins.is_easy(private.new_pin)
        if not makes_a_recovery_code(request.command):
            return cls(*pin)
        code = pins.new_recovery_code()
        return cls(*pin, code, pins.hash_pin(pins.recovery_pin(code), strength))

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
        for event in (event for write in writes if not write.round for event in write.events):
            if isinstance(event, staff.StaffHired | staff.PinChanged):
                # A founding has been checked already, and has no casino yet.
                self.check_the_pin(training=not pit.position or pit.casino.training)
                pit.keep_pin_hashes(self._hashes(event.name))

    def _hashes(self, name: str) -> dict[str, str]:
        if self.pin_hash is None:
            raise Refusal("pin-needed", f"A new PIN for {name} is needed.", Facts("choose-pin", name=name))
        return {key(name): self.pin_hash} | ({pins.RECOVERY: self.recovery_hash} if self.recovery_hash else {})
