"""What to simulate, and what was planted."""

from datetime import date
from typing import Literal, get_args

from msgspec import Struct

from engine.blackjack.rules import PRESETS, Rules

Fault = Literal[
    "unlogged-buy-in",
    "unlogged-slip",
    "doubled-slip",
    "wrong-table",
    "miscounted-stack",
    "swapped-digits",
    "mispaid-round",
]
FAULTS: tuple[Fault, ...] = get_args(Fault)
PIN = "1234"


class Plan(Struct, frozen=True, kw_only=True):
    tables: int = 10
    rounds: int = 500
    """For each table and shift."""
    seed: int = 1
    shifts: int = 1
    day: date | None = None
    """Of the first shift. By default, early enough for the last to be over."""
    rules_name: str = "house"
    rules: Rules = PRESETS["house"]
    poor: float = 0
    counters: float = 0
    short_shoes: int = 0
    """How many tables' shoes lack a quarter of their tens."""
    faults: tuple[Fault, ...] = ()
    """Each is planted at a table of its own, in the last shift."""
    shortage: int | None = None
    """The least that a mispaid round must leave the tray short."""
    roulette: int = 0
    """How many roulette tables there are, beside the others."""
    riders: float = 0
    """The share of rounds with a bet behind, a bet for the dealer or a coupon."""
    word_by_word: bool = False
    hurried: float = 0
    """The share of rounds that are keyed as a person in a hurry would, and still come out right."""


class Planted(Struct, frozen=True):
    kind: Fault
    table: str
    shift: str
    detail: str
    round: int | None = None
