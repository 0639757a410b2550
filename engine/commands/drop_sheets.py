"""Which drop box each row of a count sheet is for. A row goes to a box only when the sheet leaves no doubt."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date

from msgspec import Struct

from engine.commands.fields import Amount, Number
from engine.pit import Pit
from engine.refusal import Facts, Refusal, listed
from engine.streams.day import day_of, name_of
from engine.table.state import Table, is_of, label, shift_of
from engine.text import key


class BoxCount(Struct, frozen=True, omit_defaults=True):
    table: str
    cash: Amount
    shift: str | None = None
    row: Number | None = None
    day: date | None = None
    coupons: Amount = 0
    opening: Number | None = None
    """Which of a shift's boxes, where the table reopened. Only a count that is keyed gives it."""

    def is_in(self, table: Table) -> bool:
        return (table.drop_box.cash, table.drop_box.coupons) == (self.cash, self.coupons)


class _Place(Struct, frozen=True):
    """All that a row says about which box it is for."""

    table: str
    shift: str | None
    """A whole name, or one such as `swing`."""
    day: date | None
    chosen: str | None
    """The shift that was named for the whole sheet."""

    def fits(self, opening: str) -> bool:
        shift = shift_of(opening)
        return (
            is_of(opening, self.table)
            and self.shift in (None, key(shift), key(name_of(shift)))
            and self.day in (None, day_of(shift))
            and self.chosen in (None, shift)
        )

    @property
    def its_day(self) -> date | None:
        whole = self.chosen or (self.shift if "/" in (self.shift or "") else None)
        return day_of(whole) if whole else self.day

    @property
    def exactness(self) -> tuple[bool, bool]:
        return self.its_day is not None, self.shift is not None


def _place(pit: Pit, count: BoxCount, chosen: str | None) -> _Place:
    if count.shift is not None:
        pit.shift(count.shift)
    shift = None if count.shift is None else key(count.shift)
    return _Place(pit.table(count.table).name, shift, count.day, None if chosen is None else pit.shift(chosen).name)


def could_fill_a_box(pit: Pit, count: BoxCount) -> bool:
    return any(map(_place(pit, count, None).fits, pit.floor.uncounted))


def boxes_of(pit: Pit, counts: Sequence[BoxCount], chosen: str | None) -> list[tuple[BoxCount, Table]]:
    """In the sheet's order. A box that is already counted has the row's very amount, and is to be skipped."""
    places = defaultdict[_Place, list[BoxCount]](list)
    for count in counts:
        try:
            places[_place(pit, count, chosen)].append(count)
        except Refusal as refusal:
            raise refusal.at(f"Row {count.row}") from None
    found: dict[str, tuple[BoxCount, Table]] = {}
    # Rows that say more go first, so that the order of the rows never matters.
    for place in sorted(places, key=lambda place: place.exactness, reverse=True):
        rows, counted, new = places[place], list(_counted_lately(pit, place, len(places[place]))), []
        for count in rows:
            if same := next((box for box in counted if count.is_in(box) and box.stream not in found), None):
                found[same.stream] = count, same
            else:
                new.append(count)
        waiting = [stream for stream in pit.floor.uncounted if place.fits(stream) and stream not in found]
        if new and (len(new) != len(waiting) or len({(count.cash, count.coupons) for count in new}) > 1):
            raise _in_doubt(pit, place, new, waiting)
        found |= {stream: (count, pit.opening(stream)) for count, stream in zip(new, waiting, strict=False)}
    return sorted(found.values(), key=lambda each: each[0].row or 0)


def _counted_lately(pit: Pit, place: _Place, rows: int) -> Iterator[Table]:
    """Those of the row's gaming day. For rows with no date, as many as they are, and the rest of the same day."""
    table, since = pit.table(place.table), place.its_day
    while since is None or day_of(table.opened.shift) >= since:
        if table.drop_box.cash is not None and place.fits(table.stream):
            yield table
            rows -= 1
            if not rows and since is None:
                since = day_of(table.opened.shift)
        if table.opened.previous is None:
            return
        table = pit.opening(table.opened.previous)


def _in_doubt(pit: Pit, place: _Place, new: list[BoxCount], fitting: list[str]) -> Refusal:
    where = f"{'Rows' if len(new) > 1 else 'Row'} {listed(count.row for count in new)}"
    facts = Facts("choose-box", table=place.table)
    if len(fitting) >= len(new):
        return Refusal("ambiguous-box", f"{where} could be for the box of {named(fitting, 'or')}.", facts)
    of = "".join(f", for {said}" for said in (place.day, place.shift, place.chosen) if said)
    missing = f"{where}: {place.table} has {'only ' + str(len(fitting)) if fitting else 'no'} uncounted box{of}."
    if others := [stream for stream in pit.floor.uncounted if is_of(stream, place.table) and stream not in fitting]:
        return Refusal("no-box", f"{missing} What waits is {named(others, 'and')}.", facts)
    if pit.table(place.table).closer:
        return Refusal("no-box", missing, Facts("recount-box", table=place.table))
    return Refusal("no-box", f"{missing} A box is counted after its table closes or rolls.")


def named(openings: list[str], last: str) -> str:
    return listed((f"{label(stream)} of {shift_of(stream)}" for stream in openings), last)
