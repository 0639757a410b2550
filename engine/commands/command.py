"""What every command has in common, and the checks that all of them pass."""

from typing import ClassVar

from msgspec import Struct

from engine.blackjack import spots
from engine.controls.signatures import check_role, check_the_sum_of_corrections, in_good_standing
from engine.log import Stamp, Write
from engine.pit import Pit
from engine.refusal import Facts, Refusal
from engine.streams.day import day_of
from engine.streams.staff import Role
from engine.table.state import Table
from engine.table.table_events import TableClosed, TrayCounted
from engine.visits import with_the_sittings

_FIGURES = frozenset(("chips", "received", "seat", "to_seat", "same_as"))


class Command(Struct, frozen=True, tag_field="type", omit_defaults=True, forbid_unknown_fields=True):
    """It is stored beside its events, under its `tag`, so that the audit can decide it again."""

    roles: ClassVar[tuple[Role, ...]]
    """Who may act. Empty where the command is given before anyone has proved a PIN."""

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        """Changes nothing. The write that the command is chiefly about comes last."""
        raise TypeError(f"{type(self).__name__} must say how it decides")


def decide(command: Command, pit: Pit, stamp: Stamp) -> list[Write]:
    if command.roles:
        actor, *_ = [in_good_standing(pit.person(name), stamp.at) for name in stamp.people]
        check_role(actor, command.roles)
    if stamp.happened and stamp.happened > stamp.at:
        raise Refusal("outside-time", "That time is in the future.", Facts("key-late"))
    if pit.revision.checks_figures and command.roles:
        _check_the_figures(command, pit)
    writes = command.decide(pit, stamp)
    if stamp.happened:
        for write in writes:
            if isinstance(table := pit.state(write.stream), Table):
                _check_late(pit, table, write, stamp)
    if command.roles and stamp.signers and pit.settings.controls == "strict":
        check_the_sum_of_corrections(pit, writes, stamp)
    return with_the_sittings(pit, writes, stamp) if pit.revision.follows_visits else writes


def _check_the_figures(command: Command, pit: Pit) -> None:
    """What a range cannot say. The command line has checked it as it was typed, and another program may not have."""
    for name in _FIGURES.intersection(command.__struct_fields__):
        given, casino = getattr(command, name), pit.casino
        if given and name in ("chips", "received"):
            if casino.currency.parse_chips(casino.currency.spell_chips(given), casino.settings.chips) != given:
                raise Refusal("bad-chips", "Chips are listed with the highest denomination first.")
        elif given and spots.read(spots.name(given)) is None:
            raise Refusal("usage", f"{given} is neither a seat nor a spot beside one.")


def _check_late(pit: Pit, table: Table, write: Write, stamp: Stamp) -> None:
    """Booked on the wrong side of a count, it would put a false variance on both sides."""
    previous = table.opened.previous
    if previous and pit.opening(previous).counts[-1].came_after(stamp.happened):
        raise Refusal(
            "outside-time",
            f"That time is before {table.name} last closed or rolled, so it is no part of this tray. Check the time.",
            Facts("explain", table=table.name),
        )
    if table.counts[0].came_after(stamp.happened) and stamp.day < day_of(table.opened.shift):
        raise Refusal("outside-time", f"That time is on gaming day {stamp.day}, before {table.name} opened.")
    is_a_count = isinstance(write.events[0], TrayCounted | TableClosed)
    if is_a_count and len(table.counts) > 1 and table.counts[-1].came_after(stamp.happened):
        raise Refusal(
            "outside-time",
            f"That time is before {table.name}'s latest count, and counts are keyed in their order.",
            Facts("list-counts", table=table.name),
        )


def between_rounds(table: Table, doing: str) -> None:
    if table.deal.running:
        raise Refusal(
            "mid-round",
            f"{table.name} cannot {doing} while round {table.deal.number} is running.",
            Facts("finish-round", table=table.name, round=table.deal.number),
        )
