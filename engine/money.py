"""Amounts are integers of the currency's minor unit. Decimals exist only to be shown."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal

from msgspec import Struct

from engine.refusal import Facts, Refusal, listed, quoted

MAX_AMOUNT = 10**12  # in whole units
MAX_CHIPS = 1_000_000  # of one denomination, in one count

Chips = tuple[tuple[int, int], ...]
"""Pairs of denomination and count, the highest denomination first."""

_AMOUNT = re.compile(r"([-+]?)(?=\.?[0-9])([0-9]*)(?:\.([0-9]+))?")
_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}\.[0-9]{3}")
_STACK = re.compile(r"([^x×*]+?) *[x×*] *([0-9]{1,12})", re.IGNORECASE)


class Currency(Struct, frozen=True, cache_hash=True):
    code: str
    digits: int

    def parse(self, text: str, *, signed: bool = False) -> int:
        """Every amount that a person types comes through here."""
        if self.digits < 3 and _MAYBE_THOUSANDS.fullmatch(text.strip()):
            raise Refusal(
                "bad-amount",
                f"{quoted(text)} may have a thousands mark. Write {text.strip().replace('.', '')} if it does, "
                f"and no more than {self.digits} decimals if it does not.",
            )
        return self.read(text, signed=signed)

    def read(self, text: str, *, signed: bool = False) -> int:
        """A point is the decimal mark, whatever follows it."""
        match = _AMOUNT.fullmatch(text.strip())
        if not match or (match[1] and not signed):
            example = "1250.50" if self.digits else "1250"
            raise Refusal(
                "bad-amount",
                f"{quoted(text)} is not an amount. Write it like {example}, "
                f"with no thousands marks{'' if signed else ' and no sign'}.",
            )
        whole, fraction = match[2].lstrip("0"), (match[3] or "").rstrip("0")
        if len(fraction) > self.digits:
            raise Refusal(
                "bad-amount",
                f"{quoted(text)} is finer than this casino's {self.code}, which has {self.digits} decimals.",
                Facts(None if self.digits else "more-decimals"),
            )
        minor = self.bounded(int("0" + whole[:20] + fraction.ljust(self.digits, "0")))
        return -minor if match[1] == "-" else minor

    def parse_list(self, text: str) -> tuple[int, ...]:
        return tuple(map(self.parse, text.split(",")))

    def bounded(self, minor: int) -> int:
        if abs(minor) > self.whole(MAX_AMOUNT):
            raise Refusal("too-large", f"An amount may be {MAX_AMOUNT:,} {self.code} at most.")
        return minor

    def whole(self, units: int) -> int:
        return units * int(10**self.digits)

    def decimal(self, minor: int) -> Decimal:
        return Decimal(f"{minor}E-{self.digits}")

    def maybe(self, minor: int | None) -> Decimal | None:
        return None if minor is None else self.decimal(minor)

    def show(self, minor: int) -> str:
        return f"{self.decimal(minor):,}"

    def signed(self, minor: int) -> str:
        return f"{self.decimal(minor):+,}" if minor else self.show(0)

    def word(self, minor: int) -> str:
        """The shortest spelling that `parse` reads back."""
        text = str(self.decimal(minor))
        return text.rstrip("0").rstrip(".") if self.digits else text

    def parse_chips(self, text: str, denominations: Sequence[int]) -> Chips:
        """Read `100x200,25x400`. An empty tray is `0`."""
        if text.strip() == "0":
            return ()
        counts: dict[int, int] = {}
        for stack in text.split(","):
            match = _STACK.fullmatch(stack.strip())
            if not match:
                raise Refusal(
                    "bad-chips",
                    f"{quoted(stack)} is not a denomination and a count. Write chips like 100x200,25x400.",
                )
            chip, count = self.parse(match[1]), int(match[2])
            if chip not in denominations:
                raise Refusal(
                    "bad-chips",
                    f"This casino has no {self.word(chip)} chip, only {listed(map(self.word, denominations))}. "
                    "The denomination comes first: 100x20 is twenty chips of 100.",
                )
            if chip in counts:
                raise Refusal("bad-chips", f"The {self.word(chip)} chip is listed twice. Give it one count.")
            if count > MAX_CHIPS:
                raise Refusal("too-large", f"A count may have {MAX_CHIPS:,} chips of a denomination at most.")
            counts[chip] = count
        chips = stacked(counts)
        self.bounded(value(chips))
        return chips

    def spell_chips(self, chips: Chips) -> str:
        return ",".join(f"{self.word(chip)}x{count}" for chip, count in chips) or "0"


def stacked(counts: dict[int, int]) -> Chips:
    return tuple(sorted(((chip, count) for chip, count in counts.items() if count), reverse=True))


def value(chips: Chips) -> int:
    return sum(chip * count for chip, count in chips)


def total(amounts: Iterable[int | None]) -> int | None:
    """Unknown if any part is."""
    so_far = 0
    for amount in amounts:
        if amount is None:
            return None
        so_far += amount
    return so_far


def percent(part: int, whole: int) -> Decimal | None:
    """To two decimals, halves away from zero. Unknown when there is no whole."""
    if not whole:
        return None
    hundredths = (20_000 * abs(part) + abs(whole)) // (2 * abs(whole))
    return Decimal(f"{hundredths if (part < 0) == (whole < 0) else -hundredths}E-2")
