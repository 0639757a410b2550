"""How a request can end, other than with an answer."""

from typing import Self

from msgspec import Struct

from engine.refusal import Facts, Refusal


class InterruptedCommit(KeyboardInterrupt):
    """Ctrl-C came once the commit had begun, so the command may or may not be recorded."""


class Failure(Struct, frozen=True):
    """A refusal as data."""

    code: str
    message: str
    facts: Facts = Facts()

    @classmethod
    def of(cls, refusal: Refusal) -> Self:
        return cls(refusal.code, refusal.message, refusal.facts)

    def refusal(self) -> Refusal:
        return Refusal(self.code, self.message, self.facts)
