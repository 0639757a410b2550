"""One box of the felt, as roomy as its share of the screen allows."""

from collections.abc import Iterator, Sequence

from textual.strip import Strip

from cli.console.draw.styles import (
    BADGE,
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
    padded,
    styled,
)
from cli.render.felt import total
from engine.cards import face
from ledger.api.results.felt import Extra, ShownBox, ShownHand

FACE_DOWN = "?"
_OUTCOMES = {"dealer-bust": "win", "dealer-blackjack": "lose", "even-money": "even"}
_EXTRAS = {"insurance": "ins", "pairs": "pair", "three": "3c", "added": "back", "behind": "bhd", "match": "cpn"}


def _card(card: str, width: int, letters: bool, *, foot: bool = False) -> Strip:
    if card == FACE_DOWN:
        return styled(("▒" * width, CARD_BACK))
    text = "" if foot else card if letters else face(card)
    return styled((text.ljust(width), RED_CARD if card[1:] in ("H", "D") else BLACK_CARD))


def tall_cards(cards: Sequence[str], width: int, letters: bool) -> list[Strip]:
    for size in (3, 2):
        if len(cards) * (size + 1) - 1 <= width:
            rows = ([_card(card, size, letters, foot=foot) for card in cards] for foot in (False, True))
            return [styled(*flow(row, width)) for row in rows]
    return flow((_card(card, 2, letters) for card in cards), width)


def _roomy(box: ShownBox, turn: int, width: int, letters: bool) -> Iterator[Strip]:
    for number, hand in enumerate(box.hands, 1):
        mark = "▸ " if number == turn else ""
        yield from tall_cards(hand.cards, width, letters)
        yield styled((mark + total(hand), GOLD if mark else BOLD))
        yield from flow([_stake(hand), styled(("dbl" if hand.doubled else "", CHALK))], width)
        if hand.outcome and hand.net is not None:
            yield from flow([styled(_OUTCOMES.get(hand.outcome, hand.outcome)), gain(hand.net)], width)


def _tight(box: ShownBox, turn: int, width: int, letters: bool) -> Iterator[Strip]:
    for number, hand in enumerate(box.hands, 1):
        mark, cards = "▸" if number == turn else "", hand.cards
        yield from flow((_card(card, 2, letters) for card in cards), width, " " if 3 * len(cards) - 1 <= width else "")
        count = styled((mark + total(hand).replace("soft ", "s"), GOLD if mark else BOLD))
        yield from flow([count, _stake(hand) if hand.net is None else gain(hand.net)], width)


def _stake(bet: ShownHand | Extra) -> Strip:
    return styled(("●", GOLD), amount(bet.stake))


def _extras(box: ShownBox, width: int) -> Iterator[Strip]:
    for extra in box.extras:
        money = _stake(extra) if extra.net is None else gain(extra.net)
        yield from flow([styled((_EXTRAS.get(extra.bet, extra.bet), CHALK)), money], width)
    if box.paid is not None:
        yield from flow([styled(("MISPAID", BADGE)), gain(box.paid)], width)


def contents(box: ShownBox, turn: int, width: int, room: int, letters: bool) -> list[Strip]:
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
        styled((corners[0] + f" {seat} ".center(width, across) + corners[1], style)),
        *(styled((side, style), centred(row, width), (side, style)) for row in padded(rows, room)),
        styled((corners[2] + across * width + corners[3], style)),
    ]


def _around_the_turn(rows: list[Strip], room: int) -> list[Strip]:
    marked = next((y for y, row in enumerate(rows) if row.text.startswith("▸")), 0)
    top = max(0, marked + 2 - room)
    return [*rows[top : top + room - 1], styled("more…")]
