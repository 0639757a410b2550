"""Shoes whose cards do not fit their decks. Cards go by value, since a bare T may be any ten-value."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from engine.cards import DECK, POINTS, Card, face
from ledger.analysis.chance import binomial_tail
from ledger.analysis.leads import Trial
from ledger.analysis.played import PlayedTable
from ledger.analysis.shoes import runs

FEWEST_CARDS = 500

_IN_A_DECK = Counter(POINTS[card] for card in DECK)
_NAMES = {1: "aces", 10: "ten-values"} | {points: f"{points}s" for points in range(2, 10)}
_LOOKS = 2 * len(_IN_A_DECK)

Surplus = tuple[str, int]
"""A card or a value that one shoe showed too often, and among how many of its like a keying error could fall."""


class Shown:
    """What one table showed in one shift."""

    def __init__(self) -> None:
        self.values = Counter[int]()
        self.surpluses = Counter[Surplus]()
        self.shoes = 0


class Decks:
    kind = "shoe"
    title = "Cards that do not fit the decks"
    needs = f"{FEWEST_CARDS} cards at a live table in a shift"

    def __init__(self) -> None:
        self.tables = defaultdict[str, Shown](Shown)

    def add(self, opening: PlayedTable) -> None:
        if opening.game.virtual:
            return
        shown, decks = self.tables[f"{opening.table} in {opening.shift}"], opening.game.rules.decks
        for run in runs(opening):
            shown.values.update(map(POINTS.__getitem__, run.cards))
            if run.cards and run.is_one_shoe:
                shown.shoes += 1
                shown.surpluses.update(_over(run.before + Counter(run.cards), decks) - _over(run.before, decks))

    def trials(self) -> Iterator[Trial]:
        for subject, shown in self.tables.items():
            cards = shown.values.total()
            if cards < FEWEST_CARDS:
                yield Trial(subject, cards, "cards")
                continue
            chance, evidence = min([*_shares(shown), *_surpluses(shown)])
            yield Trial(subject, cards, "cards", chance, evidence, _LOOKS + 1)


def _shares(shown: Shown) -> Iterator[tuple[float, str]]:
    """As if each card were put back. A real shoe varies less, so this holds whether or not shuffles are keyed."""
    cards = shown.values.total()
    for points, in_a_deck in _IN_A_DECK.items():
        seen, share = shown.values[points], in_a_deck / 52
        too_many = seen > cards * share
        chance = binomial_tail(seen, cards, share) if too_many else binomial_tail(cards - seen, cards, 1 - share)
        yield (
            chance,
            f"{seen:,} of the cards were {_NAMES[points]} ({seen / cards:.1%}), "
            f"where full decks would give about {cards * share:,.0f} ({share:.1%}).",
        )


def _surpluses(shown: Shown) -> Iterator[tuple[float, str]]:
    """One card too many is most likely mis-keyed. The same one, shoe after shoe, is not."""
    for (name, among), shoes in shown.surpluses.items():
        errors = sum(times for (_, like), times in shown.surpluses.items() if like == among)
        yield (
            among * binomial_tail(shoes, errors, 1 / among),
            f"{shoes} of {shown.shoes} shoes showed more {name} than their decks hold.",
        )


def _over(seen: Counter[Card], decks: int) -> set[Surplus]:
    values = Counter[int]()
    for card, times in seen.items():
        values[POINTS[card]] += times
    return {(face(card), len(DECK)) for card in DECK if seen[card] > decks} or {
        (_NAMES[points], len(_NAMES)) for points, times in values.items() if times > _IN_A_DECK[points] * decks
    }
