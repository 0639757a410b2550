"""What a round's own corrections show of its keying: whose typos they were, and any stake that rose too late."""

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal

from msgspec import Struct

from engine.blackjack import spots
from engine.blackjack.round import Round
from engine.log import Entry
from engine.money import Currency
from engine.table import table_events as e
from engine.table.history import History

_LATER = _INSURANCE, _ADDED = "insurance", "double or split"


class TypoLine(Struct):
    """One keyer's. `reopened` came after a settlement. `to_players` is their gain over what had been paid before."""

    name: str
    typos: int
    reopened: int
    moved: Decimal
    to_players: Decimal


class _Tally(Struct):
    typos: int = 0
    reopened: int = 0
    moved: int = 0
    to_players: int = 0


class Typos:
    def __init__(self) -> None:
        self._by_keyer = defaultdict[str, _Tally](_Tally)

    def add(self, history: History) -> None:
        """A seat whose payout a typo changed is measured from what it had then to the round's next settlement."""
        so_far, had = History(history.number), dict[int, tuple[_Tally, int]]()
        for entry in history.entries:
            first = entry.events[0]
            if isinstance(first, e.RoundCorrection) and e.is_a_typo(first):
                tally, nets = self._by_keyer[entry.stamp.actor], so_far.round.net
                tally.typos += 1
                tally.reopened += so_far.settled
                tally.moved += sum(abs(change.net) for change in first.changes)
                for seat in (
                    (*spots.SEATS, *spots.RIDER_AT) if so_far.settled else (change.seat for change in first.changes)
                ):
                    had.setdefault(seat, (tally, nets.get(seat, 0)))
            so_far.add(entry)
            if had and (so_far.settled or entry is history.entries[-1]):
                nets = so_far.round.net
                for seat, (tally, was) in had.items():
                    tally.to_players += nets.get(seat, 0) - was
                had = {}

    def lines(self, currency: Currency) -> list[TypoLine]:
        return [
            TypoLine(name, each.typos, each.reopened, currency.decimal(each.moved), currency.decimal(each.to_players))
            for name, each in sorted(self._by_keyer.items(), key=lambda keyer: -keyer[1].typos)
        ]


def raised_stakes(history: History, currency: Currency) -> Iterator[tuple[str, Entry]]:
    """However it was done: by an amendment, or by taking the cards back and keying them again."""
    so_far, seen = History(history.number), dict[tuple[int, str], int]()
    for entry in history.entries:
        so_far.add(entry)
        round = so_far.round
        stakes = dict(_stakes(round))
        if seen:
            # A spot that had no bet when the cards came out had a stake of nothing.
            seen = {(seat, bet): 0 for seat, bet in stakes if bet not in _LATER} | seen
        amended = isinstance(entry.events[0], e.RoundAmended)
        # A double and insurance follow an amended stake, and are no second rise.
        follow = {
            seat
            for (seat, bet), stake in stakes.items()
            if amended and bet == "stake" and stake != seen.get((seat, bet))
        }
        seen = {(seat, bet): stake for (seat, bet), stake in seen.items() if not (seat in follow and bet in _LATER)}
        for spot, stake in stakes.items():
            if stake > seen.get(spot, stake):
                was, now = currency.show(seen[spot]), currency.show(stake)
                yield (
                    f"Seat {spots.name(spot[0])}'s {spot[1]} rose from {was} to {now} after the cards were seen.",
                    entry,
                )
                seen[spot] = stake
        seen |= {spot: stakes.get(spot, 0) for spot in _closed(round)}


def _stakes(round: Round) -> Iterator[tuple[tuple[int, str], int]]:
    for seat, box in round.boxes.items():
        yield (seat, "stake"), box.bet
        yield from (((seat, f"{side} bet"), stake) for side, stake in box.sides.items())
        yield (seat, _INSURANCE), box.insurance
        # Only a double or a split wins more than a natural can.
        won = box.resolved.total if box.resolved and not box.sides and box.resolved.total >= 2 * box.bet else 0
        yield (seat, _ADDED), max(box.added, won - box.bet)
    for spot, riding in round.riders.items():
        yield (spot, "stake"), riding.bet
        yield (spot, _ADDED), sum(riding.stakes) - riding.bet


def _closed(round: Round) -> Iterator[tuple[int, str]]:
    """The stakes whose time has passed, because a card has since been shown that bears on them."""
    if not (round.dealt or round.by_result):
        return
    for (seat, bet), _ in _stakes(round):
        box = round.boxes[spots.box_of(seat)]
        played = box.resolved or len(round.dealer) > 1 or all(len(hand.cards) > 2 for hand in box.hands)
        if {_INSURANCE: box.resolved or round.cleared or len(round.dealer) > 1, _ADDED: played}.get(bet, True):
            yield seat, bet
