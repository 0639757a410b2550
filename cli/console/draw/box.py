"""One box of the felt, as roomy as its share of the screen allows."""

from collections.abc import Iterator, Sequence

from textual.strip import Strip

from cli.console.draw.styles import (
    BLACK_CARD,
    BOLD,
    CARD_BACK,
    CHALK,
    GOLD,
    RED_CARD,
    amount,
    centred,
    flow,
    gain,
    ink,
    padded,
)
from cli.render.felt import total
from engine.blackjack.cards import face
from ledger.reports.felt import Felt

FACE_DOWN = "?"
_OUTCOMES = {"dealer-bust": "win", "dealer-blackjack": "lose", "even-money": "even"}
_EXTRAS = {"insurance": "ins", "pairs": "pair", "three": "3c", "added": "back"}


def _card(card: str, width: int, letters: bool, *, foot: bool = False) -> Strip:
    if card == FACE_DOWN:
        return ink(("▒" * width, CARD_BACK))
    text = "" if foot else card if letters else face(card)
    return ink((text.ljust(width), RED_CARD if card[1:] in ("H", "D") else BLACK_CARD))


def tall_cards(cards: Sequence[str], width: int, letters: bool) -> list[Strip]:
    for size in (3, 2):
        if len(cards) * (size + 1) - 1 <= width:
            rows = ([_card(card, size, letters, foot=foot) for card in cards] for foot in (False, True))
            return [ink(*flow(row, width)) for row in rows]
    return flow((_card(card, 2, letters) for card in cards), width)


def _roomy(box: Felt, turn: int, width: int, letters: bool) -> Iterator[Strip]:
    for number, hand in enumerate(box["hands"], 1):
        mark = "▸ " * (number == turn)
        yield from tall_cards(hand["cards"], width, letters)
        yield ink((mark + total(hand), GOLD if mark else BOLD))
        yield from flow([_stake(hand), ink(("dbl" * hand["doubled"], CHALK))], width)
        if hand["outcome"]:
            yield from flow([ink(_OUTCOMES.get(hand["outcome"], hand["outcome"])), gain(hand["net"])], width)


def _tight(box: Felt, turn: int, width: int, letters: bool) -> Iterator[Strip]:
    for number, hand in enumerate(box["hands"], 1):
        mark, cards = "▸" * (number == turn), hand["cards"]
        yield from flow((_card(card, 2, letters) for card in cards), width, " " * (3 * len(cards) - 1 <= width))
        count = ink((mark + total(hand).replace("soft ", "s"), GOLD if mark else BOLD))
        yield from flow([count, gain(hand["net"]) if hand["outcome"] else _stake(hand)], width)


def _stake(bet: Felt) -> Strip:
    return ink(("●", GOLD), amount(bet["stake"]))


def _extras(box: Felt, width: int) -> Iterator[Strip]:
    for extra in box["extras"]:
        money = gain(extra["net"]) if extra["outcome"] else _stake(extra)
        yield from flow([ink((_EXTRAS[extra["bet"]], CHALK)), money], width)


def contents(box: Felt, turn: int, width: int, room: int, letters: bool) -> list[Strip]:
    """`turn` is the hand whose turn it is, or 0."""
    extras = list(_extras(box, width))
    rows = [*_roomy(box, turn, width, letters), *extras]
    return rows if len(rows) <= room else [*_tight(box, turn, width, letters), *extras]


def framed(seat: int, rows: list[Strip], width: int, room: int, *, its_turn: bool) -> list[Strip]:
    if len(rows) > room:
        rows = _around_the_turn(rows, room)
    corners, across, side = ("┏┓┗┛", "━", "┃") if its_turn else ("╭╮╰╯", "─", "│")
    style = GOLD if its_turn else CHALK
    return [
        ink((corners[0] + f" {seat} ".center(width, across) + corners[1], style)),
        *(ink((side, style), centred(row, width), (side, style)) for row in padded(rows, room)),
        ink((corners[2] + across * width + corners[3], style)),
    ]


def _around_the_turn(rows: list[Strip], room: int) -> list[Strip]:
    marked = next((y for y, row in enumerate(rows) if row.text.startswith("▸")), 0)
    top = max(0, marked + 2 - room)
    return [*rows[top : top + room - 1], ink("more…")]
