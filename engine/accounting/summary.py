"""What a table has posted, kept beside it so that a month's books need no replay of the hands."""

from msgspec import Struct

from engine.accounting import books
from engine.accounting.reconcile import reconcile
from engine.blackjack.round_events import RiderSettled
from engine.log import Entry
from engine.table import table_events as e
from engine.table.state import Table


def post(table: Table, entry: Entry) -> None:
    """What the hands won and lost, the table tallies by itself."""
    is_play = entry.round and not isinstance(entry.events[0], e.Correction)
    for event in entry.events:
        if not is_play or type(event) is RiderSettled:
            books.add_up(table.tallies.posted, books.postings(event))


class Summary(Struct, frozen=True, array_like=True, gc=False):
    """An opening in a few hundred bytes, for reports over months. What waits for a count is None or empty."""

    opening: str
    game: str
    opener: int
    closer: int | None
    previous: str | None
    """The opening whose closer the opener is checked against."""
    float_moved: int
    fills: int
    credits: int
    drop: int | None
    win: int | None
    variance: int
    """Of the tray and the box together."""
    posted: books.Posted


def summary_of(table: Table) -> Summary:
    sheet, opening, posted = reconcile(table), table.opened, books.Posted()
    if table.drop_box.cash is not None:
        posted = dict(table.tallies.posted)
        hands = books.transfer(books.WIN, books.TRAY, table.tallies.paid) + books.transfer(
            books.TRAY, books.WIN, table.tallies.taken
        )
        books.add_up(posted, hands + books.closing_postings(sheet))
    return Summary(
        table.stream,
        opening.game_name,
        sheet.opener,
        sheet.closer,
        None if opening.carried else opening.previous,
        opening.float_moved,
        sheet.fills,
        sheet.credits,
        sheet.drop,
        sheet.win_counted,
        (sheet.tray_variance or 0) + (sheet.box_variance or 0),
        posted,
    )
