"""Rating a player by eye, where their hands are not keyed."""

from engine import text
from engine.commands.command import Command
from engine.commands.fields import Amount, Spot
from engine.commands.recounts import not_signed_off
from engine.commands.seating import seat_meant, sitter_of
from engine.log import Stamp, Write
from engine.pit import Pit
from engine.refusal import Facts, Refusal
from engine.table import table_events as e
from engine.table.sittings import Sitting, sittings
from engine.table.state import Table


def _a_bet(average: int | None) -> int | None:
    if average == 0:
        raise Refusal("usage", "An average bet is more than nothing.", Facts("pause-rating"))
    return average


class Rate(Command, frozen=True, tag="Rate"):
    """With no `average`, the rating pauses or goes on at the one that it had.

    With an `average` and a `reason`, the rating so far was wrong, and this one holds for the whole sitting.
    """

    roles = ("boss",)
    table: str
    seat: Spot
    average: Amount | None = None
    paused: bool = False
    patron: str | None = None
    reason: str | None = None

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        table = pit.open_table(self.table)
        if self.patron is not None and not table.seats_of(id := pit.patron(self.patron).id):
            raise Refusal("seat-empty", f"{id} has no seat at {table.name}.", Facts("mend-visit"))
        name = sitter_of(table, seat_meant(pit, table, self.seat, self.patron))
        player = table.seating.players[name]
        if not (average := _a_bet(self.average) or player.average):
            raise Refusal("usage", f"{name} is not rated yet.", Facts("rate", table=table.name))
        renews = pit.revision.ends_ratings and self.average is not None and not self.paused
        if (average, self.paused) == (player.average, player.paused) and not renews:
            state = "paused" if self.paused else f"running, at {pit.casino.currency.show(average)}"
            raise Refusal("no-change", f"{name}'s rating is already {state}.")
        rated = e.PlayerRated(name, average, self.paused)
        if self.reason is None or self.average is None:
            return [Write(table.stream, [rated])]
        mended = e.VisitMended(name, table.stays.running[name].first, text.prose(self.reason, "The reason"), average)
        return [Write(table.stream, [mended, rated])]


class MendVisit(Command, frozen=True, tag="MendVisit"):
    """The patron's last sitting at the table that has ended, until its day is signed off."""

    roles = ("boss",)
    table: str
    patron: str
    reason: str
    average: Amount | None = None
    seen: Amount | None = None

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        id, reason = pit.patron(self.patron).id, text.prose(self.reason, "The reason")
        if self.average is None and self.seen is None:
            raise Refusal("usage", "Give the real average bet, or the chips that they left with.")
        (last, sitting), *earlier = _sat_through(pit, self.table, id)
        not_signed_off(pit, last)
        if self.seen is not None and sitting.ending == "moved":
            raise Refusal("usage", f"{id} moved on from {last.name}. Give their chips at the table that they left.")
        if not (self.average or sitting.averages):
            raise Refusal("usage", f"{id} was not rated at {last.name}, so give the average bet too.")
        rolled = [
            Write(table.stream, [e.VisitMended(id, part.first, reason, self.average)])
            for table, part in reversed(earlier)
            if self.average and not pit.shift(table.opened.shift).signed_off
        ]
        return [
            *rolled,
            Write(last.stream, [e.VisitMended(id, sitting.first, reason, _a_bet(self.average), self.seen)]),
        ]


def _sat_through(pit: Pit, name: str, patron: str) -> list[tuple[Table, Sitting]]:
    """The opening in which the sitting ended, and each earlier one that rolled with the patron in their seat."""
    found: list[tuple[Table, Sitting]] = []
    for table in pit.openings_backwards(name):
        every = sittings(table, pit.entries(table.stream)) if patron in table.seating.sat else []
        ended = [each for each in every if each.player == patron and each.ended and (found or each.ending != "rolled")]
        if ended:
            found.append((table, ended[-1]))
            if not ended[-1].rolled_in:
                break
        elif pit.shift(table.opened.shift).signed_off:
            break
    if not found:
        raise Refusal(
            "seat-empty",
            f"{patron} has not left {pit.table(name).name} on a day that is still to be signed off.",
            Facts("mend-rating", table=pit.table(name).name),
        )
    return found
