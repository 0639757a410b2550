"""An opening's shoes, rebuilt from the logged cards, and the Hi-Lo count at each deal."""

from collections import Counter
from collections.abc import Iterator, Mapping

from msgspec import Struct

from engine.blackjack import round_events as e
from engine.cards import POINTS, Card
from ledger.analysis.played import Played, PlayedTable

HI_LO = {card: 1 if 2 <= points <= 6 else -1 if points in (1, 10) else 0 for card, points in POINTS.items()}


class Deal(Struct, frozen=True, gc=False):
    """A round, and the shoe just before its first card."""

    played: Played
    running_count: int
    unseen: int

    @property
    def true_count(self) -> float:
        return 52 * self.running_count / self.unseen


class Run:
    """From one logged shuffle to the next. `before` is what left the shoe ahead of `cards`."""

    def __init__(self, decks: int, before: Mapping[Card, int], *, from_the_top: bool = True) -> None:
        self.before, self.from_the_top = Counter(before), from_the_top
        self.cards: list[Card] = []
        self.deals: list[Deal] = []
        self.running_count = sum(HI_LO[card] * times for card, times in before.items())
        self.unseen = 52 * decks - self.before.total()

    def show(self, card: Card) -> None:
        self.cards.append(card)
        self.running_count += HI_LO[card]
        self.unseen -= 1

    @property
    def is_one_shoe(self) -> bool:
        """More cards than the decks hold mean a shuffle that nobody keyed, and nobody knows where."""
        return self.from_the_top and self.unseen >= 0


def runs(opening: PlayedTable) -> Iterator[Run]:
    decks = opening.game.rules.decks
    run = Run(decks, opening.seen)
    for played in opening.rounds:
        if played.after_a_gap:
            yield run
            run = Run(decks, {}, from_the_top=False)
        if opening.game.continuous:
            yield run
            run = Run(decks, {})
        if played.by_result:
            # Cards left the shoe unseen, so nothing is known of it until the next shuffle.
            yield run
            run = Run(decks, {}, from_the_top=False)
            continue
        felt: list[Card] = []
        for event in played.events:
            if type(event) is e.CardDealt:
                if not felt:
                    run.deals.append(Deal(played, run.running_count, run.unseen))
                felt.append(event.card)
                run.show(event.card)
            elif type(event) is e.CardBurned and event.card:
                run.show(event.card)
            elif type(event) in (e.ShoeShuffled, e.DiscardsShuffled):
                yield run
                run = Run(decks, Counter(felt) if type(event) is e.DiscardsShuffled else {})
    yield run
