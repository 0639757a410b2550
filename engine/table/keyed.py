"""What was keyed at one opening, in a few hundred bytes, so that a month of results can be tested at once."""

from collections import Counter, defaultdict

from msgspec import Struct

from engine.blackjack.rules import Rules
from engine.blackjack.side_bets import SideBet
from engine.table.positions import is_guest
from engine.table.state import Table
from engine.table.tallies import Crew, Hands, Word


class Line(Struct, frozen=True, array_like=True, gc=False):
    """One player's hands with a crew, or with no `player`, all of that crew's."""

    keyer: str
    dealer: str
    player: str | None
    hands: Hands


class Keyed(Struct, frozen=True, array_like=True, gc=False):
    table: str
    lines: list[Line]
    word: dict[str, Word]
    rules: Rules | None
    """Only where there were side bets, whose odds depend on them."""


def keyed_at(table: Table, *, with_guests: bool = False) -> Keyed:
    """A guest is somebody else in the next shift. A virtual shoe's results are nobody's word."""
    if table.game.virtual:
        return Keyed(table.name, [], table.tallies.word, None)
    lines = []
    for crew in table.tallies.crews:
        lines.append(Line(crew.keyer, crew.dealer, None, _in_all(crew)))
        for name, hands in crew.players.items():
            if with_guests or not is_guest(table.known_as(name)):
                lines.append(Line(crew.keyer, crew.dealer, table.known_as(name), hands))
    has_sides = any(line.hands.sides for line in lines)
    return Keyed(table.name, lines, table.tallies.word, table.game.rules if has_sides else None)


def keyed_at_the_close(table: Table) -> Keyed:
    return keyed_at(table) if table.closer else Keyed(table.name, [], {}, None)


def _in_all(crew: Crew) -> Hands:
    bets, sides, every = Counter[int](), defaultdict[SideBet, Counter[int]](Counter), crew.players.values()
    for hands in every:
        bets.update(hands.bets)
        for side, amounts in hands.sides.items():
            sides[side].update(amounts)
    return Hands(
        crew.rounds,
        sum(hands.net for hands in every),
        dict(bets),
        {side: dict(amounts) for side, amounts in sides.items()},
        crew.together,
        max((hands.best for hands in every), default=(0, 0)),
        sum(hands.signed for hands in every),
    )
