"""Rounds of the house game, with their payouts worked out from the rules and not by the engine."""

from decimal import Decimal

# The words after the bets, cut wherever a call may end. Beside each part: what it pays to each box, in bets.
ONE_BOX = [
    [("T 7 T", 0), ("stand", 0), ("T", 1)],
    [("T T 8", 0), ("stand", 0), ("9", -1)],
    [("T 9", 0), ("9 stand", 0), ("burn T", 0)],
    [("A 9", 0), ("K", 1.5)],
    [("T 7 6", 0), ("hit", 0), ("T", -1)],
    [("6 5 5", 0), ("double 9", 0), ("T", 0), ("8", 2)],
    [("8 6 8", 0), ("split T hit", 0), ("9", -1), ("3 stand T", 0), ("T", 1)],
    [("T A T", 0), ("{0}.insure", 0), ("stand", 0), ("K", 0)],
    [("A A K", 0), ("{0}.even", 1)],
    [("blackjack", 1.5)],
    [("T 9", 0), ("double-lose", -2)],
    [("7 6 5", 0), ("double 9 --override --reason Stood", 0), ("T", 0), ("4", 2)],
    [("T 7 T", 0), ("stand", 0), ("T 4 --override --reason Stood", -1)],
    [("T 6 2", 0), ("stand T", 0), ("stand --override --reason Stood", -1)],
]
TWO_BOXES = [
    [("K 5 6 9 6", 0, 0), ("stand double T", 0, 0), ("9", 0, 0), ("8", 1, 2)],
    [("A T 9 K 6", 1.5, 0), ("hit", 0, 0), ("T", 0, -1)],
    [("T 9 T 5 9", 0, 0), ("hit K", -1, 0), ("stand", 0, 0), ("7", 0, 1)],
    [("A 9 T K 9", 1.5, 0), ("stand", 0, 0), ("A", 0, -1)],
    [("win", 1, 0), ("lose", 0, -1)],
    [("T 9 T 5 9", 0, 0), ("hit K", -1, 0), ("push", 0, 0)],
    [("T 9 T 5 9", 0, 0), ("hit K", -1, 0), ("{0}.dead --override --reason Stood", 1, 0), ("stand 7", 0, 1)],
    [("T 9 T 5 2", 0, 0), ("{1}.card=9 --override --reason Stood", 0, 0), ("stand stand 7", -1, 1)],
]


def spelled(bets):
    return " ".join(f"{seat}={bet}" for seat, bet in bets.items())


def script(rng, bets):
    """The parts of a whole round: the words of each, and what it pays to each seat."""
    first = min(bets)
    second_thoughts = rng.choice(["", "", f" {first}=0 {first}={bets[first]}"])
    parts = [(spelled(bets) + second_thoughts, dict.fromkeys(bets, 0))]
    for words, *times in rng.choice(ONE_BOX if len(bets) == 1 else TWO_BOXES):
        paid = {seat: bets[seat] * Decimal(each) for seat, each in zip(bets, times, strict=True)}
        parts.append((words.format(*bets), paid))
    return parts


def joined(parts):
    return " ".join(words for words, _ in parts), {seat: sum(paid[seat] for _, paid in parts) for seat in parts[0][1]}


def total(cards):
    points = sum(min("A23456789TJQK".index(card[0]) + 1, 10) for card in cards)
    return points + 10 if points <= 11 and any(card[0] == "A" for card in cards) else points


def is_natural(cards):
    return len(cards) == 2 and total(cards) == 21


def paid_so_far(box, bet, dealer, settled):
    """For a virtual shoe, from the cards that it has shown."""
    hands = box["hands"]
    if len(hands) == 1 and is_natural(hands[0]["cards"]):
        waits_or_pushes = dealer[0][0] == "A" and (not settled or is_natural(dealer))
        return 0 if waits_or_pushes else bet * Decimal("1.5")
    return sum(bet * (1 + hand["doubled"]) * _sign(total(hand["cards"]), dealer, settled) for hand in hands)


def _sign(points, dealer, settled):
    if points > 21 or is_natural(dealer):
        return -1
    if not settled:
        return 0
    return 1 if total(dealer) > 21 else (points > total(dealer)) - (points < total(dealer))
