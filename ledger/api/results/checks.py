"""A tape check, as it is shown to whoever is to make it."""

from datetime import datetime

from msgspec import Struct


class CheckToMake(Struct):
    """`round` is None where none was keyed. `place` is which round of how many, where several share the times."""

    check: int
    table: str
    shift: str
    round: int | None
    start: datetime
    end: datetime
    place: tuple[int, int] | None
