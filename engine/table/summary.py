"""What a table keeps of its rounds and corrections, so that judging it and booking it need no replay of the hands."""

from msgspec import Struct

from engine.accounting import books
from engine.accounting.reconcile import reconcile
from engine.events import AnyEvent
from engine.log import Entry
from engine.table import events as e
from engine.table.state import Mend, Stint, Table

MOST_COSTLY = 12


def settled(table: Table, stretch: int) -> None:
    deal, stints, stakes = table.deal, table.stints, table.stretches[stretch].stakes
    dealer, lost, highest = deal.dealer or table.dealer, 0, 0
    for box in deal.round.spots.values():
        stakes[box.bet] = stakes.get(box.bet, 0) + 1
        lost, highest = lost + box.net, max(highest, box.bet)
    if not stints or stints[-1].dealer != dealer or stints[-1].stretch != stretch:
        stints.append(Stint(dealer, stretch, deal.number))
    stints[-1].rounds += 1
    stints[-1].won -= lost
    table.played.update(deal.bettors.values())
    if lost > 0 and (deal.calls[-1].by != dealer or highest > min(limits.maximum for limits in table.limits)):
        table.costliest = sorted([*table.costliest, (lost, deal.number)], reverse=True)[:MOST_COSTLY]


def post(table: Table, event: AnyEvent) -> None:
    books.add_up(table.posted, books.postings(event))
    if isinstance(event, e.MarkerIssued | e.MarkerRepaid | e.EntryReversed):
        flow, sign = (event.flow, -1) if isinstance(event, e.EntryReversed) else (e.flow_of(event), 1)
        if flow.startswith("markers"):
            more = sign * (event.amount if flow == "markers_issued" else -event.amount)
            table.drawn[event.player] = table.drawn.get(event.player, 0) + more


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
    sheet, opening, posted = reconcile(table), table.opening, books.Posted()
    if table.box is not None:
        posted = dict(table.posted)
        hands = books.transfer(books.WIN, books.TRAY, table.paid) + books.transfer(books.TRAY, books.WIN, table.taken)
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


def correcting(table: Table, entry: Entry, event: e.AnyCorrection) -> None:
    """Before the correction has changed the table."""
    if entry.stamp.signers:
        table.mends.append(Mend(entry.stamp.people, e.moved_by(event)))
    if not isinstance(event, e.RoundCorrection) or not (table.deal.settled or entry.round < table.deal.number):
        return
    stint = next(stint for stint in reversed(table.stints) if stint.first_round <= entry.round)
    reopens = isinstance(event, e.CallUndone)
    stint.rounds -= reopens or isinstance(event, e.RoundVoided)
    stint.won += sum(table.deal.round.net.values()) if reopens else -sum(change.net for change in event.changes)
