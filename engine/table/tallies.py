"""What a table keeps of its rounds and corrections, so that judging it needs no replay of the hands."""

from engine.log import Entry
from engine.table import table_events as e
from engine.table.state import Mend, Stint, Table

MOST_COSTLY = 12


def settled(table: Table, stretch: int) -> None:
    deal, stints, stakes = table.deal, table.tallies.stints, table.stretches[stretch].stakes
    dealer, lost, highest = deal.dealer or table.dealer, 0, 0
    for box in deal.round.spots.values():
        stakes[box.bet] = stakes.get(box.bet, 0) + 1
        lost, highest = lost + box.net, max(highest, box.bet)
    if not stints or stints[-1].dealer != dealer or stints[-1].stretch != stretch:
        stints.append(Stint(dealer, stretch, deal.number))
    stints[-1].rounds += 1
    stints[-1].won -= lost
    table.tallies.played.update(deal.bettors.values())
    if lost > 0 and (deal.calls[-1].by != dealer or highest > min(limits.maximum for limits in table.limits)):
        table.tallies.costliest = sorted([*table.tallies.costliest, (lost, deal.number)], reverse=True)[:MOST_COSTLY]


def correcting(table: Table, entry: Entry, event: e.AnyCorrection) -> None:
    """Before the correction has changed the table."""
    if entry.stamp.signers:
        table.tallies.mends.append(Mend(entry.stamp.people, e.moved_by(event)))
    if not isinstance(event, e.RoundCorrection) or not (table.deal.settled or entry.round < table.deal.number):
        return
    stint = next(stint for stint in reversed(table.tallies.stints) if stint.first_round <= entry.round)
    reopens = isinstance(event, e.CallUndone)
    stint.rounds -= reopens or isinstance(event, e.RoundVoided)
    stint.won += sum(table.deal.round.net.values()) if reopens else -sum(change.net for change in event.changes)
