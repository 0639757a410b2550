"""What a command's numbers may be. The ranges are checked as a command is decoded, and published with the API."""

from typing import Annotated

from msgspec import Meta

from engine.log import MAX_POSITION
from engine.money import MAX_AMOUNT, MAX_CHIPS

_MOST = 1000 * MAX_AMOUNT

Amount = Annotated[int, Meta(ge=0, le=_MOST, description="In minor units, such as cents.")]
SignedAmount = Annotated[int, Meta(ge=-_MOST, le=_MOST, description="In minor units, such as cents.")]
Number = Annotated[int, Meta(ge=0, le=2**31 - 1)]
Position = Annotated[int, Meta(ge=0, le=MAX_POSITION // 2 + 1)]
Spot = Annotated[int, Meta(ge=0, le=307, description="A seat. Behind seat 3 is 103, its toke 203, its coupon 303.")]
Stacks = Annotated[
    tuple[tuple[Amount, Annotated[int, Meta(ge=1, le=MAX_CHIPS)]], ...],
    Meta(max_length=30, description="Pairs of denomination and count, the highest denomination first."),
]
Digest = Annotated[str, Meta(pattern="^[0-9a-f]{64}$", max_length=64, description="A SHA-256, in hexadecimal.")]
