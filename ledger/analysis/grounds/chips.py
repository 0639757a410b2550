"""Players' chips are conserved: what each bought, brought, won and left with must add up."""

from collections import Counter
from collections.abc import Iterator

from engine.refusal import listed
from engine.streams.day import Ground
from engine.table.state import Table
from ledger.analysis.grounds.inquiry import Inquiry

KIND = "players-chips"

_PLAYED_THROUGH = 10
"""A marker was for play if its patron staked at least one part in so many of it."""


def grounds(inquiry: Inquiry) -> Iterator[Ground]:
    yield from _purses(inquiry)
    yield from _markers(inquiry)


def _purses(inquiry: Inquiry) -> Iterator[Ground]:
    """The worst for each keyer, added up over their players, since a thief can invent any number of guests."""
    found: dict[tuple[str, str], list[tuple[int, str, str]]] = {}
    for table in inquiry.tables:
        for name, purse in table.tallies.purses.items():
            keyer, won = _keyer_of(table, name)
            if not purse.unknown and not _rolled_in_unlogged(inquiry, table, name):
                counted = {
                    "missing": _from(inquiry.large / 4, purse.missing),
                    "unbacked": _from(inquiry.large / 4, purse.unbacked and max(purse.unbacked, won)),
                    "unseen": _from(inquiry.limit, purse.unseen),
                    "brought": purse.on_brought,
                }
                for case, amount in counted.items():
                    if amount:
                        found.setdefault((keyer, case), []).append((amount, table.known_as(name), table.name))
    grounds = []
    for (keyer, case), players in found.items():
        amount = sum(amount for amount, _, _ in players)
        if amount >= (inquiry.limit if case == "brought" else inquiry.large):
            names = listed(dict.fromkeys(name for its, name, _ in sorted(players, reverse=True) if its > 0))
            grounds.append(Ground(KIND, case, keyer, amount, max(players)[2], facts={"names": names}))
    yield from {each.about: each for each in sorted(grounds, key=lambda each: each.amount)}.values()


def _from(least: float, amount: int) -> int:
    return amount if amount >= least else 0


def _keyer_of(table: Table, player: str) -> tuple[str, int]:
    """Who keyed the most of their result, and that whole result."""
    nets = [(crew.players[player].net, crew.keyer) for crew in table.tallies.crews if player in crew.players]
    keyers = [keyer for _, keyer in sorted(nets, reverse=True)] or [table.dealer]
    return keyers[0], sum(net for net, _ in nets)


def _rolled_in_unlogged(inquiry: Inquiry, table: Table, player: str) -> bool:
    opened = table.opened
    while opened.carried and opened.previous and player in opened.carried.players:
        before = inquiry.pit.opening(opened.previous)
        if not all(stretch.logged for stretch in before.stretches):
            return True
        opened = before.opened
    return False


def _markers(inquiry: Inquiry) -> Iterator[Ground]:
    """Whoever is still seated, or sat where hands were not logged, may yet be playing it."""
    drawn, staked, where, excused = Counter[str](), Counter[str](), dict[str, Table](), set[str]()
    for table in inquiry.tables:
        drawn.update(table.tallies.drawn)
        where |= dict.fromkeys(table.tallies.drawn, table)
        for crew in table.tallies.crews:
            for name, hands in crew.players.items():
                staked[table.known_as(name)] += sum(bet * times for bet, times in hands.bets.items())
        carried = inquiry.pit.opening(table.rolled_to).opened.carried if table.rolled_to else None
        excused.update(carried.players if carried else table.seating.players)
        if not all(stretch.logged for stretch in table.stretches):
            excused.update(table.seating.sat)
    idle = {name: drew for name, drew in drawn.items() if name not in excused and _PLAYED_THROUGH * staked[name] < drew}
    are_many = sum(idle.values()) > inquiry.limit
    for name, amount in idle.items():
        if are_many or name not in staked:
            yield Ground(KIND, "marker", f"patron {name}", amount, where[name].name, {"staked": staked[name]})
