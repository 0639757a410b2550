"""Where a stake can lie: on a box, or riding on a box's hand.

A spot has a number, so that whatever is kept by seat is kept for riders too: players, results and corrections.
A box's is its seat. Behind seat 3 is 103, the dealer's bet on it 203, and a match-play coupon 303.
"""

import re
from typing import Literal

SEATS = range(1, 8)

Rider = Literal["behind", "toke", "match"]
RIDERS: tuple[Rider, ...] = ("behind", "toke", "match")

_APART = 100


def spot(seat: int, rider: Rider) -> int:
    return seat + _APART * (1 + RIDERS.index(rider))


RIDER_AT: dict[int, Rider] = {spot(seat, rider): rider for rider in RIDERS for seat in SEATS}


def box_of(spot: int) -> int:
    return spot % _APART


def seat_of(spot: int) -> int:
    """Whose stake it is. Only a bet behind has a player of its own."""
    return spot if RIDER_AT.get(spot) == "behind" else box_of(spot)


def name(spot: int) -> str:
    """As it is typed: `3`, or `3.behind`."""
    return f"{box_of(spot)}.{RIDER_AT[spot]}" if spot in RIDER_AT else str(spot)


def read(typed: str) -> int | None:
    if re.fullmatch("[0-9]{1,2}", typed):
        return int(typed)
    return next((spot for spot in RIDER_AT if name(spot) == typed.lower()), None)


def in_order(spot: int) -> tuple[int, int]:
    """Each box, and then what rides on it."""
    return box_of(spot), spot
