"""A second opinion: deals and settles rounds by docs/rules.md, with random legal moves. It imports none of Pitbook."""

from dataclasses import dataclass, replace
from decimal import Decimal


@dataclass(frozen=True)
class Terms:
    hole: str = "none"
    natural_waits_for: tuple = (1,)
    pays: Decimal = Decimal("1.5")
    hits_soft_17: bool = False
    doubles_any: bool = False
    doubles_after_split: bool = False
    most_hands: int = 2
    hits_split_aces: bool = True
    surrender: bool = False


EUROPEAN = Terms(natural_waits_for=(1, 10), doubles_after_split=True, most_hands=4, hits_split_aces=False)
VEGAS = replace(EUROPEAN, hole="peek", doubles_any=True, surrender=True)
VEGAS_H17 = replace(VEGAS, hits_soft_17=True, surrender=False)
GAMES = {
    "house": Terms(),
    "house-hole-card": Terms(hole="hidden"),
    "european": EUROPEAN,
    "vegas": VEGAS,
    "vegas-h17": VEGAS_H17,
    "atlantic-city": VEGAS,
    "single-deck": replace(VEGAS_H17, doubles_after_split=False, pays=Decimal("1.2")),
}
RANKS = "A23456789TJQK"


def points(card):
    return min(RANKS.index(card) + 1, 10)


def total(cards):
    low = sum(map(points, cards))
    return low + 10 if "A" in cards and low <= 11 else low


class Round:
    """`words` is what a keyer would type, and `net` is what each seat won."""

    def __init__(self, terms, rng):
        self.terms, self.rng = terms, rng
        seats = sorted(rng.sample(range(1, 8), rng.randint(1, 3)))
        self.bets = {seat: Decimal(rng.choice((5, 10, 25, 65))) for seat in seats}
        self.words = [f"{seat}={bet}" for seat, bet in self.bets.items()]
        self.net = dict.fromkeys(self.bets, Decimal(0))
        self.standing, self.naturals, self.insured = [], [], []

    def card(self, face=None):
        self.words.append(face or self.rng.choice(RANKS))
        return self.words[-1]

    def played(self):
        firsts = {seat: self.card() for seat in self.bets}
        up = self.card()
        hands = {seat: first + self.card() for seat, first in firsts.items()}
        hole = self.rng.choice(RANKS)
        has_blackjack = total(up + hole) == 21
        for seat, cards in hands.items():
            self.offer(seat, cards, up)
        to_play = {seat: cards for seat, cards in hands.items() if total(cards) < 21}
        peeks = self.terms.hole == "peek" and points(up) in (1, 10)
        if peeks and has_blackjack:
            self.standing = [(seat, cards, self.bets[seat]) for seat, cards in to_play.items()]
        else:
            if peeks:
                self.words.append("clear")
            for seat, cards in to_play.items():
                self.play_box(seat, cards)
        dealer = up
        if self.terms.hole != "none" or self.standing or self.naturals or self.insured:
            dealer += self.card(hole)
        while self.standing and self.must_draw(dealer):
            dealer += self.card()
        self.settle(total(dealer), has_blackjack)
        return self

    def offer(self, seat, cards, up):
        """Insurance and even money, and the naturals that are paid at once."""
        is_natural, takes = total(cards) == 21, up == "A" and self.rng.random() < 0.4
        if is_natural and takes and self.terms.pays == Decimal("1.5"):
            self.words.append(f"{seat}.even")
            self.net[seat] += self.bets[seat]
            return
        if takes:
            self.words.append(f"{seat}.insure")
            self.insured.append(seat)
        if is_natural and points(up) in self.terms.natural_waits_for:
            self.naturals.append(seat)
        elif is_natural:
            self.net[seat] += self.bets[seat] * self.terms.pays

    def play_box(self, seat, cards):
        waiting, hands = [cards], 1
        while waiting:
            cards, stake = waiting.pop(), self.bets[seat]
            if len(cards) == 1:
                cards += self.card()
            move = "hit"
            while move == "hit" and (moves := self.moves(cards, hands)):
                move = self.rng.choice(moves)
                self.words.append(move)
                if move in ("hit", "double"):
                    cards += self.card()
            if move == "double":
                stake *= 2
            if move == "split":
                waiting, hands = [*waiting, cards[1], cards[0]], hands + 1
            elif move == "surrender":
                self.net[seat] -= stake / 2
            elif total(cards) > 21:
                self.net[seat] -= stake
            else:
                self.standing.append((seat, cards, stake))

    def moves(self, cards, hands):
        terms, is_split = self.terms, hands > 1
        if total(cards) >= 21 or (is_split and cards[0] == "A" and not terms.hits_split_aces):
            return []
        moves = ["hit", "stand"]
        if len(cards) > 2:
            return moves
        if (terms.doubles_any or total(cards) in (9, 10, 11)) and (terms.doubles_after_split or not is_split):
            moves.append("double")
        if points(cards[0]) == points(cards[1]) and hands < terms.most_hands:
            moves += ["split", "split", "split"]
        if terms.surrender and not is_split:
            moves.append("surrender")
        return moves

    def must_draw(self, cards):
        is_soft = total(cards) != sum(map(points, cards))
        return total(cards) < 17 or (total(cards) == 17 and is_soft and self.terms.hits_soft_17)

    def settle(self, dealer, has_blackjack):
        for seat in self.insured:
            self.net[seat] += self.bets[seat] if has_blackjack else -self.bets[seat] / 2
        for seat in self.naturals:
            self.net[seat] += 0 if has_blackjack else self.bets[seat] * self.terms.pays
        for seat, cards, stake in self.standing:
            if has_blackjack or total(cards) < dealer <= 21:
                self.net[seat] -= stake
            elif total(cards) != dealer:
                self.net[seat] += stake
