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


def a_bug(error: BaseException) -> Refusal:
    return Refusal("bug", f"Pitbook's server has a bug: {type(error).__name__}. Its log shows where.")


def where(error: BaseException) -> str:
    """For the log. An exception's own message may repeat what was sent."""
    from traceback import format_tb

    return "".join(format_tb(error.__traceback__))
