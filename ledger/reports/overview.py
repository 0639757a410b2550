from datetime import date, datetime
from typing import Literal

from msgspec import Struct

from engine.commands.fields import Position
from engine.money import Currency
from engine.table.positions import is_guest
from engine.table.state import table_of
from ledger.api.queries import Query
from ledger.api.results.log import News
from ledger.api.results.report import Head
from ledger.state.snapshot import Snapshot


class Overview(Struct):
    """What a door needs to read typed amounts and names, and to tell whether anything has happened."""

    casino: str
    currency: Currency
    chips: tuple[int, ...]
    training: bool
    time: datetime
    zone: str
    """What the casino's clocks are called now, such as CEST. JSON keeps only a time's offset."""
    day: date
    head: Head
    tables: dict[str, str | None]
    """Each table's dealer, or None while it is closed."""
    went_back: bool = False
    """The log no longer has the head that was `seen`."""


class GetOverview(Query[Overview], frozen=True):
    cost = "tiny"
    seen: Head | None = None

    def answer(self, pit: Snapshot) -> Overview:
        casino, dealers = pit.casino, {table_of(post.opening): post.dealer for post in pit.floor.tables.values()}
        return Overview(
            casino.name,
            casino.currency,
            casino.settings.chips,
            casino.training,
            pit.time(pit.now),
            f"{pit.time(pit.now):%Z}",
            pit.calendar.gaming_day(pit.now),
            pit.tip.head,
            dealers,
            went_back=self.seen is not None and not pit.holds(self.seen),
        )


class ListNames(Query[list[str]], frozen=True):
    """For completion."""

    cost = "brief"
    kind: Literal["table", "staff", "patron"]
    only: str | None = None
    """To learn whether a patron has this id, without the cost of listing them all."""

    def answer(self, pit: Snapshot) -> list[str]:
        if self.only is not None:
            found = pit.record(self.only) if self.kind == "patron" and not is_guest(self.only) else None
            return [found.id] if found else []
        return pit.floor.table_names if self.kind == "table" else list(pit.names(self.kind))


class ReadNews(Query[News], frozen=True):
    """Where the log has been touched since a position. With none, it only says where the log ends."""

    cost = "tiny"
    after: Position | None = None

    def answer(self, pit: Snapshot) -> News:
        return pit.news(pit.position if self.after is None else min(self.after, pit.position))
