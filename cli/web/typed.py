"""What was typed into a form, read with the engine's own parsers. A mistake knows which field it is in."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from engine.blackjack import spots
from engine.money import Chips
from engine.refusal import Refusal, quoted
from ledger.reports.overview import Overview

MOST = 2**31 - 1


class Mistyped(Exception):
    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field, self.message = field, message


@contextmanager
def _in(field: str) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise Mistyped(field, refusal.message) from None


class Typed:
    def __init__(self, values: Mapping[str, str], casino: Overview) -> None:
        self.values, self.casino = values, casino

    def maybe(self, field: str) -> str | None:
        """A field may have presets to tap, beside its own box."""
        typed, tapped = (self.values.get(name, "").strip() for name in (field, f"{field}.preset"))
        if typed and tapped and typed != tapped:
            raise Mistyped(field, f"Both {quoted(tapped)} and {quoted(typed)} were given. Keep one.")
        return typed or tapped or None

    def text(self, field: str) -> str:
        if (found := self.maybe(field)) is None:
            raise Mistyped(field, "This is needed.")
        return found

    def amount(self, field: str, *, signed: bool = False) -> int:
        with _in(field):
            return self.casino.currency.parse(self.text(field), signed=signed)

    def maybe_amount(self, field: str) -> int | None:
        return None if self.maybe(field) is None else self.amount(field)

    def number(self, field: str, most: int = MOST) -> int:
        typed = self.text(field)
        if not (typed.isascii() and typed.isdigit() and len(typed) < 20 and 0 < int(typed) <= most):
            raise Mistyped(field, f"{quoted(typed)} is not a whole number from 1 to {most:,}.")
        return int(typed)

    def maybe_number(self, field: str) -> int | None:
        return None if self.maybe(field) is None else self.number(field)

    def spot(self, field: str) -> int:
        if not (spot := spots.read(self.text(field))):
            raise Mistyped(field, f"{quoted(self.text(field))} is not a seat's number.")
        return spot

    def maybe_chips(self, field: str) -> Chips | None:
        """There is one box for each denomination."""
        currency, stacks = self.casino.currency, []
        for chip in self.casino.chips:
            count = self.maybe(f"{field}.{chip}")
            if count and not (count.isascii() and count.isdigit()):
                raise Mistyped(field, f"{quoted(count)} is not a number of {currency.word(chip)} chips.")
            if count:
                stacks.append(f"{currency.word(chip)}x{count}")
        with _in(field):
            return currency.parse_chips(",".join(stacks), self.casino.chips) if stacks else None

    def chips(self, field: str) -> Chips:
        if (found := self.maybe_chips(field)) is None:
            raise Mistyped(field, "Give the number of chips of each denomination. For none at all, put a 0.")
        return found

    @property
    def table(self) -> str:
        return self.text("table")

    @property
    def seat(self) -> int:
        return self.spot("seat")
