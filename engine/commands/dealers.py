"""Who deals where: a change of dealers, and the rotation that a boss has stored."""

from collections.abc import Mapping

from engine.commands.command import Command
from engine.controls.signatures import titles
from engine.log import Stamp, Write
from engine.pit import Pit
from engine.refusal import Facts, Refusal
from engine.streams import casino
from engine.streams.casino import Stop
from engine.table import table_events as e
from engine.table.state import table_of

MOST_STOPS = 200


def a_dealer(pit: Pit, name: str) -> str:
    person = pit.person(name)
    if person.dismissed:
        raise Refusal("dismissed", f"{person.name} has been dismissed. Name another dealer.")
    if not person.may_be("dealer"):
        raise Refusal("not-permitted", f"{person.name} is {titles(person.roles)}, not a dealer. Name a dealer.")
    return person.name


def _dealing(pit: Pit) -> dict[str, str]:
    return {table_of(post.opening): post.dealer for post in pit.floor.tables.values() if post.dealer}


def _changes(pit: Pit, posts: Mapping[str, str]) -> list[Write]:
    tables = map(pit.table, posts)
    return [
        Write(table.stream, [e.DealerChanged(posts[table.name], table.dealer)])
        for table in tables
        if posts[table.name] != table.dealer
    ]


def _kept_up(pit: Pit, stops: list[Stop]) -> list[Write]:
    return [] if tuple(stops) == pit.casino.rotation else [Write(casino.STREAM, [casino.RotationSet(tuple(stops))])]


class RotateDealers(Command, frozen=True, tag="RotateDealers"):
    """Pairs of table and dealer, who change in one step. With none, everyone moves on in the stored rotation."""

    roles = ("boss",)
    posts: tuple[tuple[str, str], ...]

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        if not self.posts:
            return _moved_on(pit)
        moves = {pit.open_table(table).name: a_dealer(pit, dealer) for table, dealer in self.posts}
        if len(moves) < len(self.posts):
            raise Refusal("usage", "A table is named twice. Give each table one dealer.")
        before = _dealing(pit)
        dealing = before | moves
        for table, dealer in moves.items():
            if other := next((name for name, who in dealing.items() if who == dealer and name != table), None):
                raise Refusal(
                    "dealer-busy",
                    f"{dealer} would be at both {table} and {other}. Give {other} a dealer in the same step: "
                    f"{other}=NAME.",
                )
        if dealing == before:
            raise Refusal("no-change", "Those dealers are already at those tables.")
        # Whoever is relieved takes the break of whoever was called back from one.
        relieved = [dealer for dealer in before.values() if dealer not in dealing.values()]
        stops = [
            Stop(resting=relieved.pop(0)) if stop.resting in moves.values() and relieved else stop
            for stop in pit.casino.rotation
        ]
        return [*_changes(pit, moves), *_kept_up(pit, stops)]


def _moved_on(pit: Pit) -> list[Write]:
    """A closed table is passed over. So is the break of someone who has since gone to a table, or left."""
    stops, dealing = list(pit.casino.rotation), _dealing(pit)
    if not stops:
        raise Refusal("usage", "No rotation is stored.", Facts("store-rotation"))
    who: dict[int, str] = {}
    for number, stop in enumerate(stops):
        if stop.table in dealing:
            who[number] = dealing[stop.table]
        elif stop.resting and stop.resting not in dealing.values():
            person = pit.person(stop.resting)
            if person.may_be("dealer") and not person.dismissed:
                who[number] = person.name
    order, posts = list(who), {}
    for earlier, number in zip(order[-1:] + order, order, strict=False):
        if table := stops[number].table:
            posts[table] = who[earlier]
        else:
            stops[number] = Stop(resting=who[earlier])
    if not (changes := _changes(pit, posts)):
        raise Refusal(
            "no-change",
            "Nobody can move on: the rotation needs an open table, and another or a dealer on a break.",
            Facts("store-rotation"),
        )
    return [*changes, *_kept_up(pit, stops)]


class StoreRotation(Command, frozen=True, tag="StoreRotation"):
    roles = ("boss",)
    stops: tuple[Stop, ...]

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        if not 1 < len(self.stops) <= MOST_STOPS or not any(stop.table for stop in self.stops):
            raise Refusal("usage", f"A rotation has 2 to {MOST_STOPS} stops, and a table.", Facts("store-rotation"))
        stops = [
            Stop(pit.table(stop.table).name) if stop.table else Stop(resting=a_dealer(pit, stop.resting or ""))
            for stop in self.stops
        ]
        for stop in stops:
            if stops.count(stop) > 1:
                raise Refusal("usage", f"{stop.table or stop.resting} is in the rotation twice.")
            if stop.resting and (table := pit.floor.table_dealt_by(stop.resting)):
                raise Refusal("dealer-busy", f"{stop.resting} is dealing {table}. Name whoever is on the break now.")
        if not (writes := _kept_up(pit, stops)):
            raise Refusal("no-change", "That is the stored rotation already.")
        return writes
