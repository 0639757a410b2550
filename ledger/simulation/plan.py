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
    "chips-missing",
]
FAULTS: tuple[Fault, ...] = get_args(Fault)
Ruse = Literal["false", "skipped", "invented"]
RUSES: tuple[Ruse, ...] = get_args(Ruse)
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
    hole_carders: float = 0
    """The share of patrons who see the dealer's hole card, where the rules have one."""
    short_shoes: int = 0
    """How many tables' shoes lack a quarter of their tens."""
    faults: tuple[Fault, ...] = ()
    """Each is planted at a table of its own, in the last shift."""
    shortage: int | None = None
    """How much goes as missing chips."""
    slips: float = 0
    """The share of rounds with a keying error that nobody notices."""
    odd_errors: bool = False
    skimmer: str | None = None
    """A dealer who takes a few chips in most stints."""
    thief: str | None = None
    """A dealer who takes 400 a stint, and hides it by rounds of this `ruse`."""
    ruse: Ruse = "false"
    checks: int = 0
    """How many rounds of each shift are checked against the tape."""
    dealers: int | None = None
    """By default, enough for the tables and their breaks."""
    stint: int | None = None
    """The rounds that a dealer deals at a time. By default, an hour's."""
    stakes: tuple[int, ...] = (500, 1_000, 1_000, 1_500, 2_500, 2_500, 5_000)
    """The players' smallest bets."""
    highest_bet: int = 50_000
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
    amount: int = 0
    """How far it put the tray off."""
    neighbour: str | None = None
    """The other table that it put off."""
