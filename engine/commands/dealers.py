"""Who deals where: a change of dealers, and the rotations that a boss has stored."""

from collections.abc import Mapping

from engine.commands.command import Command
from engine.controls.signatures import titles
from engine.log import Stamp, Write
from engine.pit import Pit
from engine.refusal import Facts, Refusal, listed
from engine.streams import casino
from engine.streams.casino import Rotation, Stop
from engine.table import table_events as e
from engine.table.state import table_of
from engine.text import key

MOST_STOPS = 200


def a_dealer(pit: Pit, name: str) -> str:
    person = pit.person(name)
    if person.dismissed:
        raise Refusal("dismissed", f"{person.name} has been dismissed. Name another dealer.")
    if not person.may_be("dealer"):
        raise Refusal("not-permitted", f"{person.name} is {titles(person.roles)}, not a dealer. Name a dealer.")
    return person.name


def dealing(pit: Pit) -> dict[str, str]:
    """Each open table's dealer."""
    return {table_of(post.opening): post.dealer for post in pit.floor.tables.values() if post.dealer}


def _changes(pit: Pit, posts: Mapping[str, str]) -> list[Write]:
    tables = map(pit.table, posts)
    return [
        Write(table.stream, [e.DealerChanged(posts[table.name], table.dealer)])
        for table in tables
        if posts[table.name] != table.dealer
    ]


def kept_up(pit: Pit, rotations: Mapping[int, Rotation]) -> list[Write]:
    """Stores those that differ."""
    events = []
    for number, stops in rotations.items():
        if stops != (was := pit.casino.rotations.get(number, ())):
            events.append(casino.RotationSet(stops, number, was if pit.revision.runs_several_rotations else ()))
    return [Write(casino.STREAM, events)] if events else []


def _tables(stops: Rotation) -> set[str]:
    return {key(stop.table) for stop in stops if stop.table}


def _rotation_of(pit: Pit, table: str) -> int:
    name = pit.table(table).name
    for number, stops in pit.casino.rotations.items():
        if key(name) in _tables(stops):
            return number
    raise Refusal("usage", f"{name} is in no rotation.", Facts("rotate-or-store", table=name))


def _first_tables(pit: Pit, numbers: list[int]) -> str:
    return listed(next(stop.table for stop in pit.casino.rotations[number] if stop.table) for number in numbers)


def at_each_stop(pit: Pit, stops: Rotation, dealers: Mapping[str, str]) -> dict[int, str]:
    """A closed table is passed over. So is the break of someone who has since gone to a table, or left."""
    who: dict[int, str] = {}
    for number, stop in enumerate(stops):
        if stop.table:
            if dealer := pit.floor.tables[key(stop.table)].dealer:
                who[number] = dealer
        elif stop.resting and stop.resting not in dealers.values():
            person = pit.person(stop.resting)
            if person.may_be("dealer") and not person.dismissed:
                who[number] = person.name
    return who


def moved_on(who: Mapping[int, str]) -> dict[int, str]:
    """Who comes to each stop next."""
    dealers = list(who.values())
    return dict(zip(who, dealers[-1:] + dealers[:-1], strict=True))


class RotateDealers(Command, frozen=True, tag="RotateDealers"):
    """Pairs of table and dealer, who change in one step.

    With none, everyone moves on in the stored rotations that have the tables `of`, or else in the only one.
    """

    roles = ("boss",)
    posts: tuple[tuple[str, str], ...]
    of: tuple[str, ...] = ()

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        if not self.posts:
            return self._moved_on(pit)
        if self.of:
            raise Refusal("usage", f"{listed(self.of)} has no dealer named. Name one for each table, or for none.")
        moves = {pit.open_table(table).name: a_dealer(pit, dealer) for table, dealer in self.posts}
        if len(moves) < len(self.posts):
            raise Refusal("usage", "A table is named twice. Give each table one dealer.")
        before = dealing(pit)
        after = before | moves
        for table, dealer in moves.items():
            if other := next((name for name, who in after.items() if who == dealer and name != table), None):
                raise Refusal(
                    "dealer-busy",
                    f"{dealer} would be at both {table} and {other}. Give {other} a dealer in the same step: "
                    f"{other}=NAME.",
                )
        if after == before:
            raise Refusal("no-change", "Those dealers are already at those tables.")
        return [*_changes(pit, moves), *kept_up(pit, _breaks_swapped(pit, before, moves))]

    def _moved_on(self, pit: Pit) -> list[Write]:
        numbers = [_rotation_of(pit, table) for table in self.of] or list(pit.casino.rotations)
        if not numbers:
            raise Refusal("usage", "No rotation is stored.", Facts("store-rotation"))
        if len(numbers) > 1 and not self.of:
            said = f"There are {len(numbers)} rotations: those of {_first_tables(pit, numbers)}."
            raise Refusal("usage", said, Facts("name-rotation"))
        dealers, changes, rotations = dealing(pit), list[Write](), dict[int, Rotation]()
        for number in dict.fromkeys(numbers):
            stops, posts = list(pit.casino.rotations[number]), {}
            for place, dealer in moved_on(at_each_stop(pit, tuple(stops), dealers)).items():
                if table := stops[place].table:
                    posts[pit.table(table).name] = dealer
                else:
                    stops[place] = Stop(resting=dealer)
            if not (its := _changes(pit, posts)):
                raise Refusal(
                    "no-change",
                    "Nobody can move on: the rotation needs an open table, and another or a dealer on a break.",
                    Facts("store-rotation"),
                )
            changes, rotations[number] = changes + its, tuple(stops)
        return [*changes, *kept_up(pit, rotations)]


def _breaks_swapped(pit: Pit, before: dict[str, str], moves: dict[str, str]) -> dict[int, Rotation]:
    """Whoever is relieved takes the break of whoever was called back from one, unless they have their own."""
    rotations, after, relieves = pit.casino.rotations, before | moves, dict[str | None, str]()
    relieved = [dealer for dealer in before.values() if dealer not in after.values()]
    if pit.revision.runs_several_rotations:
        have_a_break = {stop.resting for stops in rotations.values() for stop in stops}
        relieved = [dealer for dealer in relieved if dealer not in have_a_break]
        relieves = {dealer: before[table] for table, dealer in moves.items()}

    def swapped(stop: Stop) -> Stop:
        if stop.resting not in moves.values() or not relieved:
            return stop
        own = relieves.get(stop.resting, "")
        return Stop(resting=relieved.pop(relieved.index(own) if own in relieved else 0))

    return {number: tuple(map(swapped, stops)) for number, stops in rotations.items()}


class StoreRotation(Command, frozen=True, tag="StoreRotation"):
    """It runs beside the others, or replaces the one that it shares a table with."""

    roles = ("boss",)
    stops: tuple[Stop, ...]

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        if not 1 < len(self.stops) <= MOST_STOPS or not any(stop.table for stop in self.stops):
            raise Refusal("usage", f"A rotation has 2 to {MOST_STOPS} stops, and a table.", Facts("store-rotation"))
        stops = tuple(
            Stop(pit.table(stop.table).name) if stop.table else Stop(resting=a_dealer(pit, stop.resting or ""))
            for stop in self.stops
        )
        for stop in stops:
            if stops.count(stop) > 1:
                raise Refusal("usage", f"{stop.table or stop.resting} is in the rotation twice.")
            if stop.resting and (table := pit.floor.table_dealt_by(stop.resting)):
                raise Refusal("dealer-busy", f"{stop.resting} is dealing {table}. Name whoever is on the break now.")
        # Whoever rests here gives up their break in any other.
        others = {
            number: tuple(stop for stop in its if stop not in stops) for number, its in pit.casino.rotations.items()
        }
        if not (writes := kept_up(pit, others | {self._number(pit, stops): stops})):
            raise Refusal("no-change", "That is the stored rotation already.")
        return writes

    def _number(self, pit: Pit, stops: Rotation) -> int:
        if not pit.revision.runs_several_rotations:
            return 1
        stored = pit.casino.rotations
        shared = [number for number, its in stored.items() if _tables(its) & _tables(stops)]
        if len(shared) > 1:
            said = f"That has tables of {len(shared)} rotations: those of {_first_tables(pit, shared)}."
            raise Refusal("usage", said, Facts("end-rotation"))
        return shared[0] if shared else min(set(range(1, len(stored) + 2)) - stored.keys())


class EndRotation(Command, frozen=True, tag="EndRotation"):
    """Forgets the stored rotations that have these tables. Every dealer stays where they are."""

    roles = ("boss",)
    of: tuple[str, ...]

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        if not self.of:
            raise Refusal("usage", "Name a table of the rotation that ends.")
        return kept_up(pit, {_rotation_of(pit, table): () for table in self.of})
