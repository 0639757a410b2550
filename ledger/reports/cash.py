"""Each player's cash in over a gaming day. The pit sees only its own share, and files nothing."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date, datetime
from decimal import Decimal

from msgspec import Struct
from msgspec.structs import replace

from engine.any_event import AnyEvent
from engine.blackjack.spots import box_of
from engine.log import Entry
from engine.refusal import listed
from engine.streams.casino import Settings
from engine.streams.day import day_of
from engine.table import table_events as e
from engine.table.positions import ANYONE, in_the_end
from engine.table.state import INTO_BOX, table_of
from ledger.api.queries import PERSONAL, Query
from ledger.api.results.report import Added, Report, Verdict
from ledger.log.codec import to_entry
from ledger.narration.telling import tell
from ledger.reports.periods import reported
from ledger.state.periods import Period, read_days
from ledger.state.snapshot import Snapshot

NEARLY = 0.8
"""The share of the threshold from which an amount is just under it."""

_OF_CASH = (
    '"ChipsBought"',
    '"MarkerRepaid"',
    '"EntryReversed"',
    '"GuestIdentified"',
    '"SittingReassigned"',
    '"EntryReassigned"',
)
_KINDS = {e.ChipsBought: "buy-in", e.MarkerRepaid: "marker repaid", e.EntryReversed: "reversal"}


class CashLine(Struct):
    day: date
    player: str
    name: str | None
    cash_in: Decimal
    tables: list[str]
    large: bool


class CashTransaction(Struct):
    """A reversal has a minus. `keyed` differs from `time` for a late entry."""

    day: date
    position: int
    time: datetime
    keyed: datetime
    player: str
    table: str
    seat: int | None
    kind: str
    amount: Decimal
    by: tuple[str, ...]


class JustUnder(Struct):
    """Players who each stayed just under the threshold at one seat. Guests among them may be one person."""

    day: date
    table: str
    seat: int
    players: list[str]
    amounts: list[Decimal]
    total: Decimal


class LargeCash(Struct):
    """For several days, `day` and `threshold` are the last one's."""

    period: str
    day: date
    threshold: Decimal
    players: list[CashLine]
    just_under: list[JustUnder]
    transactions: list[CashTransaction]


class _Cash(Struct, frozen=True):
    day: date
    entry: Entry
    event: e.ChipsBought | e.MarkerRepaid | e.EntryReversed
    seat: int | None

    @property
    def amount(self) -> int:
        return -self.event.amount if isinstance(self.event, e.EntryReversed) else self.event.amount


class _Day:
    """One gaming day's cash, as it stood at the day's sign-off."""

    def __init__(
        self, pit: Snapshot, day: date, cash: list[_Cash], named: dict[str, tuple[Entry, e.GuestIdentified]]
    ) -> None:
        self.pit, self.day = pit, day
        then = pit.as_signed(pit.shifts_of(day, day))
        self.cash = [each for each in cash if each.entry.position <= then.position]
        self.settings = pit.casino.settings_at(then.position)
        if then.revision.reports_as_it_stood:
            self.settings = self._strictest()
            self.cash = _less_small_change(self.cash, self.settings)
        else:
            self.cash = [each for each in self.cash if each.event.player != ANYONE]
        guests = [named[guest] for guest in dict.fromkeys(each.event.player for each in cash) if guest in named]
        for _, event in guests:
            if event.patron in named and named[event.patron] not in guests:
                guests.append(named[event.patron])
        self.known = in_the_end(
            {event.guest: event.patron for entry, event in guests if entry.position <= then.position}
        )
        self.later: list[tuple[Entry, AnyEvent, int | None]] = [
            (entry, event, None) for entry, event in guests if entry.position > then.position
        ]
        self.later += [(each.entry, each.event, each.amount) for each in cash if each.entry.position > then.position]
        self.tables = defaultdict[str, Counter[str]](Counter)
        for each in self.cash:
            self.tables[self.whose(each)][table_of(each.entry.stream)] += each.amount

    def _strictest(self) -> Settings:
        """Of the thresholds that held while the day took cash. So raising one hides nothing."""
        pit, shifts = self.pit, self.pit.shifts_of(self.day, self.day)
        marks = [each.entry.position for each in self.cash if not isinstance(each.event, e.EntryReversed)]
        first = min(marks or [shift.opened for shift in shifts] or [pit.position])
        last = max([first, *marks, *(shift.closed or pit.position for shift in shifts)])
        held = [
            pit.casino.settings_at(each)
            for each in (first, *(at for at, _ in pit.casino.earlier if first < at <= last))
        ]
        return min(held, key=lambda each: (each.large_cash, each.large_cash_when != "at-least"))

    def whose(self, cash: _Cash) -> str:
        return self.known.get(cash.event.player, cash.event.player)

    def lines(self, *, everyone: bool) -> list[CashLine]:
        pit, is_large = self.pit, self.settings.is_large
        return [
            CashLine(
                self.day,
                player,
                pit.details(player).called,
                pit.money(tables.total()),
                sorted(+tables),
                is_large(tables.total()),
            )
            for player, tables in sorted(self.tables.items(), key=lambda each: -each[1].total())
            if tables.total() and (everyone or is_large(tables.total()))
        ]

    def just_under(self) -> Iterator[JustUnder]:
        seats = defaultdict[tuple[str, int], Counter[str]](Counter)
        for each in self.cash:
            if each.seat and not self.settings.is_large(self.tables[self.whose(each)].total()):
                seats[table_of(each.entry.stream), each.seat][self.whose(each)] += each.amount
        for (table, seat), players in seats.items():
            if near := {player: cash for player, cash in players.items() if cash >= NEARLY * self.settings.large_cash}:
                amounts = [self.pit.money(cash) for cash in near.values()]
                yield JustUnder(self.day, table, seat, list(near), amounts, self.pit.money(sum(near.values())))

    def transactions(self, players: set[str]) -> Iterator[CashTransaction]:
        for each in sorted(self.cash, key=lambda each: each.entry.stamp.time):
            if self.whose(each) in players:
                entry, time = each.entry, self.pit.time
                kind = _KINDS[type(each.event)]
                yield CashTransaction(
                    self.day, entry.position, time(entry.stamp.time), time(entry.stamp.at), self.whose(each),
                    table_of(entry.stream), each.seat, kind, self.pit.money(each.amount), entry.stamp.people,
                )  # fmt: skip

    def added(self) -> Iterator[Added]:
        pit = self.pit
        for entry, event, amount in self.later:
            told = f"{table_of(entry.stream)}: {tell(event, pit.casino)}"
            yield Added(
                self.day, entry.position, pit.time(entry.stamp.at), entry.stamp.people, "cash", pit.money(amount), told
            )


def _less_small_change(cash: list[_Cash], settings: Settings) -> list[_Cash]:
    """Nobody's buy-ins may be many people's, so they are not added up. One that is large by itself is one person's."""
    return [each for each in cash if each.event.player != ANYONE or settings.is_large(each.event.amount)]


def is_large(pit: Snapshot, day: date, player: str) -> bool:
    cash, named = _read(pit.present, day, day)
    found = _Day(pit.present, day, cash.get(day, []), named)
    return found.settings.is_large(found.tables[found.known.get(player, player)].total())


class ReportCash(Query[Report[LargeCash]], frozen=True):
    roles = PERSONAL
    day: str | None = None
    everyone: bool = False

    def answer(self, pit: Snapshot) -> Report[LargeCash]:
        """By default the latest day with cash, because a shift that stays open takes cash on days with no shift."""
        name, first, last = read_days(str(day_of(pit.shift().name)) if self.day is None else self.day)
        cash, named = _read(pit, first, date.max if self.day is None else last)
        days, earlier = [_Day(pit, day, cash[day], named) for day in sorted(cash)], []
        if self.day is None and days:
            earlier, days = [each.day for each in days[:-1] if each.lines(everyone=False)], days[-1:]
            name, first, last = read_days(str(days[0].day))
        lines, near, transactions = list[CashLine](), list[JustUnder](), list[CashTransaction]()
        for day in days:
            its, its_near = day.lines(everyone=self.everyone), list(day.just_under())
            lines, near = lines + its, near + its_near
            transactions += day.transactions({line.player for line in its}.union(*(each.players for each in its_near)))
        settings = _Day(pit, last, cash.get(last, []), named).settings
        threshold = f"{settings.large_cash_when.replace('-', ' ')} {pit.currency.show(settings.large_cash)}"
        large = sum(line.large for line in lines)
        said = f"{large or 'No'} {'players' if large > 1 else 'player'} brought {threshold} in cash"
        said += " in a day." if first < last else "."
        if near:
            said += f" At {len(near)} {'seats' if len(near) > 1 else 'seat'}, cash stayed just under that."
        if earlier:
            said += f" There was large cash on {listed(earlier)}: name a day to see it."
        return reported(
            pit,
            Period(name, first, last, pit.shifts_of(first, last)),
            LargeCash(name, last, pit.money(settings.large_cash), lines, near, transactions),
            Verdict("warn" if large or near or earlier else "good", said),
            [each for day in days for each in day.added()],
        )


def _read(
    pit: Snapshot, first: date, last: date
) -> tuple[dict[date, list[_Cash]], dict[str, tuple[Entry, e.GuestIdentified]]]:
    """To the log's end, because a late entry, a reversal or a guest's name may come at any time."""
    cash, named, seats = defaultdict[date, list[_Cash]](list), {}, dict[int, int]()
    reassigned = set[str]()
    for row in pit.rows(
        pit.position_before(first), rounds=False, prefix="table/", days=(first, last), having=_OF_CASH[2:]
    ):
        if not any(kind in row.events for kind in _OF_CASH):
            continue
        entry = to_entry(row)
        for event in entry.events:
            if isinstance(event, e.GuestIdentified):
                named[event.guest] = entry, event
            elif isinstance(event, e.SittingReassigned | e.EntryReassigned):
                reassigned.add(entry.stream)
            elif isinstance(event, e.EntryReversed) and event.flow in INTO_BOX:
                cash[event.day].append(_Cash(event.day, entry, event, seats.get(event.of)))
            elif isinstance(event, e.ChipsBought | e.MarkerRepaid) and e.flow_of(event) in INTO_BOX:
                if isinstance(event, e.ChipsBought) and event.seat:
                    seats[entry.position] = box_of(event.seat)
                cash[entry.stamp.day].append(_Cash(entry.stamp.day, entry, event, seats.get(entry.position)))
    return {
        day: [_as_reassigned(pit, each) if each.entry.stream in reassigned else each for each in its]
        for day, its in cash.items()
        if first <= day <= last
    }, named


def _as_reassigned(pit: Snapshot, cash: _Cash) -> _Cash:
    position = cash.event.of if isinstance(cash.event, e.EntryReversed) else cash.entry.position
    player = pit.present.opening(cash.entry.stream).whose(cash.event.player, position)
    return replace(cash, event=replace(cash.event, player=player))
