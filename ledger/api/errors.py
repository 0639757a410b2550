"""A refusal as data."""

from typing import Self

from msgspec import Struct

from engine.refusal import Facts, Refusal


class Failure(Struct, frozen=True):
    code: str
    message: str
    facts: Facts = Facts()

    @classmethod
    def of(cls, refusal: Refusal) -> Self:
        return cls(refusal.code, refusal.message, refusal.facts)

    def refusal(self) -> Refusal:
        return Refusal(self.code, self.message, self.facts)
