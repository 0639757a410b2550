"""One reader's view of the pit, at one position. Every report is made from one, and it is then thrown away."""

from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import cached_property
from operator import itemgetter
from typing import TYPE_CHECKING, Any, TypeVar, overload

from msgspec import UNSET, Struct
from msgspec.structs import replace

from engine.accounting.summary import Summary
from engine.fold import fold
from engine.log import MAX_POSITION, Entry, stream_kind
from engine.money import Currency
from engine.refusal import Facts, Refusal
from engine.streams import day as days
from engine.streams import floor
from engine.streams import patron as patrons
from engine.streams.day import DaySignedOff, Shift, ShiftOpened, day_of
from engine.streams.patron import Patron
from engine.streams.staff import ROLES, Role, fills
from engine.table.keyed import Keyed
from engine.table.state import Table, table_of
from engine.text import key
from engine.times import is_of_days
from ledger.api.details import Details
from ledger.api.queries import AUDIT, PERSONAL, SEES_NAMES
from ledger.api.results.entrance import Entrance
from ledger.api.results.log import News
from ledger.api.results.report import Head, Report, Verdict
from ledger.log.chain import StoredEntry
from ledger.log.codec import instant, to_entry
from ledger.log.lookups import digest, digests_of
from ledger.state.clock import Calendar
from ledger.state.periods import Period, read_days
from ledger.state.present import MOST_NEWS, Present
from ledger.state.view import Slot
from ledger.store.rows import Only, Tip

if TYPE_CHECKING:
    from ledger.store.store import Store

F = TypeVar("F")

_OF_ACCESS = {"staff", "terminal"}


class Viewer(Struct, frozen=True):
    """Whom the answer is for. On a file a name is taken at its word, and whoever gives none has the run of the file."""

    roles: tuple[Role, ...] = ()
    proved: bool = False

    def may_be(self, *roles: Role) -> bool:
        return fills(self.roles, roles)

    @property
    def sees_estimates(self) -> bool:
        """They come close to what a count should find, so a name alone will not do."""
        return self.proved and self.may_be(*AUDIT)


NOBODY = Viewer()


def went_back(sign: str) -> Refusal:
    advice = "If a backup was restored, what you read since it was made may be gone. Start again from before then."
    return Refusal("unknown-position", f"{sign} {advice}")


class Snapshot(Present):
    def __init__(self, store: "Store", tip: Tip, now: datetime) -> None:
        super().__init__(store, tip)
        self.now, self.present = now, self
        self.viewer = Viewer(ROLES, proved=True)
        self.entrance: Entrance | None = None
        """Only a server knows it."""

    def details(self, player: str) -> Details:
        """A dealer needs only to know who is in a seat."""
        if not self.viewer.may_be(*SEES_NAMES):
            return Details()
        kept = super().details(player)
        return kept if self.viewer.may_be(*PERSONAL) else Details(name=kept.name, description=kept.description)

    def as_signed(self, shifts: Sequence[Shift]) -> "Snapshot":
        """If they are all signed off, the pit as it was then, with its clock, its settings and its markers.

        Only the floor stays as it is now, so names are to be looked up first.
        """
        sign_offs = [shift.signed_off for shift in shifts if shift.signed_off]
        if not shifts or len(sign_offs) < len(shifts):
            return self
        last = max(sign_offs, key=lambda remark: remark.position)
        then = Snapshot(self.store, self.tip, last.at)
        then.position, then.present, then.viewer = last.position, self.present, self.viewer
        then.revision = self.revision_of(next(shift for shift in shifts if shift.signed_off is last))
        then.slots = {
            name: slot for name, slot in self.slots.items() if slot.position <= last.position or name == floor.NAME
        }
        return then

    def over(self, typed: str | None, days: int = 1) -> tuple["Snapshot", Period]:
        """A period, and the pit as its reports see it."""
        period = self.period(typed, days)
        then = self.as_signed(period.shifts)
        return then, replace(period, shifts=[then.day(day_of(each.name)).shifts[each.name] for each in period.shifts])

    # The casino's way with money and time

    @cached_property
    def currency(self) -> Currency:
        return self.casino.currency

    @cached_property
    def calendar(self) -> Calendar:
        return Calendar.of(self.casino)

    @overload
    def money(self, amount: int) -> Decimal: ...
    @overload
    def money(self, amount: int | None) -> Decimal | None: ...
    def money(self, amount: int | None) -> Decimal | None:
        return self.currency.maybe(amount)

    @overload
    def time(self, at: datetime) -> datetime: ...
    @overload
    def time(self, at: datetime | None) -> datetime | None: ...
    def time(self, at: datetime | None) -> datetime | None:
        return None if at is None else self.calendar.local(at)

    def report(self, figures: F, verdict: Verdict | None = None) -> Report[F]:
        return Report(
            figures=figures,
            casino=self.casino.name,
            currency=self.currency.code,
            training=self.casino.training,
            controls=self.settings.controls,
            head=self.tip.head,
            verdict=verdict.text if verdict else UNSET,
            tone=verdict.tone if verdict else UNSET,
            way_on=verdict.way_on if verdict else UNSET,
        )

    # The log

    def rows(
        self,
        first: int = 1,
        last: int = MAX_POSITION,
        *,
        rounds: bool = True,
        prefix: str = "",
        backwards: bool = False,
        days: tuple[date, date] | None = None,
        having: Sequence[str] = (),
    ) -> Iterator[StoredEntry]:
        """Of the streams whose names have this prefix: all, or those of these gaming days or `having` any of these."""
        only = Only(days, having) if days or having else None
        return self.store.scan(
            first, min(last, self.position), rounds=rounds, prefix=prefix, backwards=backwards, only=only
        )

    def holds(self, head: Head) -> bool:
        """Whether the log has been through this head. After a restore it may have another entry there, or none."""
        row = self.tip if head.position == self.tip.position else self.store.row(head.position)
        return row is not None and row.hash == head.hash

    def check_it_reached(self, position: int, hash: str | None = None) -> None:
        """Going on from a place in another log would skip events in silence."""
        if position > self.position:
            said = f"The log ends at entry {self.position}, and has no entry {position}."
        elif hash and not self.holds(Head(position, hash)):
            said = f"The log's entry {position} is not the one with this hash."
        else:
            return
        raise went_back(said)

    def check_a_start(self, first: int | None, hash: str | None) -> None:
        """With no hash, it may be the entry that is to come next."""
        if hash or (first and first > self.position + 1):
            self.check_it_reached(first or 0, hash)

    def rows_of_a_round(self, stream: str, round: int) -> Iterator[StoredEntry]:
        return self.store.rows_of(stream, last=self.position, round=round)

    def news(self, after: int) -> News:
        """What has been touched since a position. After a long gap, anything may have been."""
        rows = [row for row in self.store.news(after + 1, MOST_NEWS) if row.position <= self.position]
        tables = {table_of(row.stream) for row in rows if stream_kind(row.stream) == "table"}
        # What a command is chiefly about is its last part.
        kinds = {stream_kind(row.stream) for row in rows if row.part == row.parts}
        unknown = len(rows) != self.position - after
        return News(
            self.position, sorted(tables), unknown or bool(kinds - {"table"}), unknown or bool(kinds & _OF_ACCESS)
        )

    def entries_backwards(self, stream: str) -> Iterator[Entry]:
        return map(to_entry, self.store.rows_backwards(stream))

    def last_position_of(self, stream: str, by: datetime | None = None) -> int:
        """Of a stream's last entry, or its last one recorded by a given time. 0 where there is none."""
        return self.store.last_position_of(stream, by=instant(by) if by else None)

    def state_at(self, stream: str, position: int) -> Any:
        return fold(stream, map(to_entry, self.store.rows_of(stream, last=position)))

    def replayed(self, stream: str) -> tuple[Any, list[Entry]]:
        """A stream's state from its hash-checked entries. From here on the snapshot has that in place of its lookup."""
        entries = self.entries(stream)
        if not entries:
            raise Refusal("damaged-entry", f"The log has lost {stream}.", Facts("verify"))
        self.slots[stream] = Slot(fold(stream, entries), entries[-1].position, len(entries))
        return self.slots[stream].state, entries

    def elsewhere(
        self, shifts: Sequence[Shift], *kinds: str, having: Sequence[str] = ()
    ) -> Iterator[tuple[str, Entry]]:
        """The entries of streams that no shift owns, such as the staff's, each with the shift that it counts in.

        That is the last to have opened, unless it was signed off by then. In that case it is the next.
        """
        if not shifts:
            return
        wanted, marks = {shift.name for shift in shifts}, [shift.opened for shift in shifts]
        opened, signed_off = (f'"{kind.__name__}"' for kind in (ShiftOpened, DaySignedOff))
        earlier = self._shift_before(min(marks))
        owner, waiting = None, []
        for row in self.rows(earlier, rounds=False, having=having and (*having, opened, signed_off)):
            kind = stream_kind(row.stream)
            if kind == "day" and (opened in row.events or signed_off in row.events):
                event = to_entry(row).events[0]
                if isinstance(event, ShiftOpened):
                    if row.position > max(marks):
                        return
                    owner = event.shift
                elif isinstance(event, DaySignedOff) and owner in event.shifts and event.concerns is not None:
                    owner = None
            if kind in kinds:
                waiting.append(row)
            if owner is not None:
                yield from ((owner, to_entry(each)) for each in waiting if owner in wanted)
                waiting = []

    def _shift_before(self, position: int) -> int:
        """Where the last shift before this position opened, or else the log's start."""
        began = [first for _, first in self.store.beginnings("day/", position - 1)]
        rows = self.rows(max(began, default=1), position - 1, rounds=False, having=['"ShiftOpened"'])
        return max((row.position for row in rows if stream_kind(row.stream) == "day"), default=1)

    def dated(self, first: date, last: date) -> Iterator[tuple[date, Entry]]:
        """What is booked on a gaming day of its own, which may have no shift: adjustments, and markers at the cage."""
        pit = self.present
        for each in pit.casino.adjustments:
            if first <= each.said.dated <= last and (entry := pit.entry(each.position)):
                yield each.said.dated, entry
        for row in pit.rows(pit.position_before(first), rounds=False, prefix="patron/", having=['"dated":']):
            entry = to_entry(row)
            day = next((event.dated for event in entry.events if isinstance(event, patrons.CageEvent)), None)
            if day and first <= day <= last:
                yield day, entry

    def shift_then(self, day: date, entry: Entry) -> str | None:
        """Of those of a gaming day, the one in which an entry counts."""
        shifts = [
            each for each in self.present.shifts_of(day, day) if entry.position < (each.signed_off_at or MAX_POSITION)
        ]
        begun = [each for each in shifts if each.opened_at <= entry.stamp.time]
        return next((each.name for each in (*reversed(begun), *shifts)), None)

    def position_before(self, day: date) -> int:
        """One that is before all that happened on this gaming day. A shift that was keyed late marks no beginning."""
        began = self.calendar.start_of(day)
        before = (shift for each in reversed(self.days(last=day)) for shift in self.day(each).shifts.values())
        return next(
            (shift.opened for shift in before if (entry := self.entry(shift.opened)) and entry.stamp.at < began), 1
        )

    @contextmanager
    def in_passing(self, streams: list[str]) -> Iterator[None]:
        """Fetches their states together, and lets go of them afterwards, so that a long period is never held whole."""
        self.prefetch(streams)
        yield
        for stream in streams:
            self.slots.pop(stream, None)

    def summaries(self, first: date, last: date) -> list[Summary]:
        since, until = digests_of("summary", first), digests_of("summary", last + timedelta(days=1))
        return list(self._states(self.store.lookups_from(since, until)))

    def summaries_in(self, shift: Shift) -> list[Summary]:
        return self._digests("summary", shift)

    def keyed_in(self, shift: Shift) -> list[Keyed]:
        """An opening's is empty until it closes."""
        return self._digests("keyed", shift)

    def _digests(self, kind: str, shift: Shift) -> list[Any]:
        return list(self._states(list(self.store.lookups_named([digest(kind, each) for each in shift.openings]))))

    def debtors(self, changed_since: int) -> list[Patron]:
        """All who owed anything at any time from this position on."""
        lately = [each for each in self.present.saved_states("patron/", changed_since) if each.markers]
        streams = sorted({patrons.stream(id) for id in (*(each.id for each in lately), *self.floor.borrowers)})
        self.prefetch(streams)
        return list(filter(None, map(self.state, streams)))

    # Finding what was typed

    def prefixes_of(self, table: str) -> list[str]:
        """Of its streams: one for each way that its name has been spelt."""
        earlier = (name for name in self.floor.respelt if key(name) == key(table))
        return [f"table/{name}/" for name in (self.table(table).name, *earlier)]

    def last_opening(self, table: str, had_begun: Callable[[Table], bool]) -> Table | None:
        found = (each for prefix in self.prefixes_of(table) for each in self.store.beginnings(prefix, self.position))
        streams = [stream for stream, _ in sorted(found, key=itemgetter(1))]
        begun = bisect(streams, False, key=lambda stream: not had_begun(self.opening(stream)))
        return self.opening(streams[begun - 1]) if begun else None

    def days(self, first: date = date.min, last: date = date.max) -> list[date]:
        """The gaming days on which a shift opened, oldest first."""
        return [day for day in self._days if first <= day <= last]

    @cached_property
    def _days(self) -> list[date]:
        return sorted(date.fromisoformat(name[4:]) for name, _ in self.store.beginnings("day/", self.position))

    def shifts_of(self, first: date, last: date) -> list[Shift]:
        found = self.days(first, last)
        self.prefetch(list(map(days.stream, found)))
        return [shift for day in found for shift in self.day(day).shifts.values()]

    def period(self, typed: str | None, days: int = 1) -> Period:
        """By default, the newest day. With more `days`, a day or a shift, and the same on the days before it."""
        if typed is not None and not is_of_days(typed):
            shift = self.shift(typed)
            period = Period(shift.name, day_of(shift.name), day_of(shift.name), [shift], one_shift=True)
        else:
            name, first, last = read_days(str(day_of(self.shift().name)) if typed is None else typed)
            period = Period(name, first, last, self.shifts_of(first, last))
            if not period.shifts and not any(self.dated(first, last)):
                raise Refusal(
                    "unknown-day", f"No shift opened {'on' if first == last else 'in'} {name}.", Facts("list-shifts")
                )
        if days == 1:
            return period
        if period.first != period.last:
            raise Refusal("usage", f"{period.name} has its own days, so leave out the number of days.")
        first, ending = period.last - timedelta(days=days - 1), period.name[10:].casefold()
        shifts = [shift for shift in self.shifts_of(first, period.last) if shift.name.casefold().endswith(ending)]
        return Period(f"{first} to {period.name}", first, period.last, shifts)

    def moment(self, typed: str) -> datetime:
        """A time of day is looked for where the log ends, which for an auditor may be last night."""
        ends = datetime.fromisoformat(self.tip.at)
        latest = self.now if timedelta(0) < self.now - ends < timedelta(hours=12) else ends
        return self.calendar.read(typed, latest + timedelta(minutes=15))
