from datetime import datetime

from msgspec import Struct


class PitNoteLine(Struct, frozen=True):
    time: datetime
    by: str
    table: str | None
    round: int | None
    patron: str | None
    note: str
