"""Each table as it stands. Counts are blind, so nothing here adds up to an expected figure."""

from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import asdict

from engine.accounting.reconcile import reconcile, spans
from engine.blackjack import spots
from engine.blackjack.settlement import ShoeKind
from engine.refusal import Facts, Refusal
from engine.streams.staff import SEES_ROUNDS
from engine.table.state import Table
from engine.table.table_events import CountKind
from ledger.api.queries import AUDIT, ON_THE_FLOOR, Query
from ledger.api.results.felt import Felt
from ledger.api.results.report import Report
from ledger.reports.felt import felt_between_calls
from ledger.reports.takings import roughly
from ledger.state.snapshot import Snapshot


class TableLine(Struct):
    table: str
    status: Literal["open", "closed"]
    shift: str
    dealer: str | None
    players: int
    minimum: Decimal
    maximum: Decimal
    limits: str
    game: str
    rules: str
    shoe_kind: ShoeKind
    log: Literal["hands", "none", "money"]
    rounds: int
    pace: int
    drop_estimate: Decimal | None
    win_logged: Decimal | None


class TableList(Struct):
    tables: list[TableLine]


class PlayerLine(Struct):
    seats: list[int]
    behind: list[int]
    """The boxes that they bet behind."""
    player: str
    brought: Decimal | None
    bought: Decimal | None
    won: Decimal | None
    tipped: Decimal | None
    repaid: Decimal | None
    position: Decimal | None
    """These are for the floor's staff, and for nobody while the box waits for its count."""
    average: Decimal | None
    """The bet that a boss has rated them at."""
    paused: bool


class TableView(Felt):
    """The felt, with the table's line beside it."""

    status: Literal["open", "closed"]
    shift: str
    minimum: Decimal
    maximum: Decimal
    limits: str
    game: str
    rules: str
    shoe_kind: ShoeKind
    log: Literal["hands", "none", "money"]
    rounds: int
    pace: int
    drop_estimate: Decimal | None
    win_logged: Decimal | None
    players: list[PlayerLine]
    last_dealer: str
    position: int
    past: bool


class CountLine(Struct):
    position: int
    time: datetime
    count: CountKind
    total: Decimal
    variance: Decimal | None
    chips: str
    stacks: list[str]


class CountList(Struct):
    table: str
    shift: str
    counts: list[CountLine]


def _box_waits(pit: Snapshot, table: Table) -> bool:
    """Whatever moment the table is shown at."""
    return table.stream in pit.floor.uncounted


def shows_chips(pit: Snapshot, table: Table) -> bool:
    """The players' buy-ins add up to what the box should hold."""
    return pit.viewer.may_be(*ON_THE_FLOOR) and not _box_waits(pit, table)


def table_line(pit: Snapshot, table: Table, at: datetime | None = None) -> TableLine:
    limits, until = table.limits[-1], table.closer.time if table.closer else at or pit.now
    hours = max((until - table.counts[0].time).total_seconds(), 600) / 3600
    return TableLine(
        table=table.name,
        status="closed" if table.closer else "open",
        shift=table.opened.shift,
        dealer=None if table.closer else table.dealer,
        players=len(table.seating.players),
        minimum=pit.money(limits.minimum),
        maximum=pit.money(limits.maximum),
        limits=f"{pit.currency.word(limits.minimum)}-{pit.currency.word(limits.maximum)}",
        rules=table.opened.rules_name,
        game=table.opened.game_name,
        shoe_kind=table.game.shoe,
        log="hands" if table.logged else "money" if table.money_only else "none",
        rounds=table.rounds,
        pace=round(table.rounds / hours),
        drop_estimate=None
        if table.closer or _box_waits(pit, table) or not pit.viewer.sees_estimates
        else pit.money(roughly(table.flow("buy_ins") + table.flow("markers_issued"))),
        win_logged=pit.money(reconcile(table).win_logged) if pit.viewer.may_be(*AUDIT) else None,
    )


class ListTables(Query[Report[TableList]], frozen=True):
    tailored = True
    cost = "brief"

    def answer(self, pit: Snapshot) -> Report[TableList]:
        return pit.report(TableList([table_line(pit, pit.opening(post.opening)) for post in pit.floor.tables.values()]))


def table_at(pit: Snapshot, name: str, at: str | None) -> tuple[Table, int]:
    """The table after a position or at a time, replayed from the log, and the position that it stands at."""
    by_time = at is not None and not (at.isascii() and at.isdigit())
    head = pit.position
    last = head if at is None or by_time else int(at[:19])
    if last > head:
        raise Refusal("unknown-position", f"The log ends at position {head}.")
    # A time that is typed to the second or the minute takes in that whole second.
    by = pit.moment(at) + timedelta(milliseconds=999) if at is not None and by_time else None

    def had_begun(table: Table) -> bool:
        opened = pit.entry(table.counts[0].position)
        return opened is not None and (opened.stamp.at <= by if by else opened.position <= last)

    opening = pit.last_opening(name, had_begun)
    if opening is None:
        first = pit.last_opening(name, lambda table: table.opened.previous is None) or pit.table(name)
        raise Refusal(
            "unknown-position",
            f"{first.name} had not opened by then: it first opened at entry {first.counts[0].position}.",
        )
    last = pit.last_position_of(opening.stream, by) if by else last
    return pit.state_at(opening.stream, last), last


def _players(pit: Snapshot, table: Table) -> list[PlayerLine]:
    def money(amount: int | None) -> Decimal | None:
        return pit.money(amount) if shows_chips(pit, table) else None

    return [
        PlayerLine(
            seats=[seat for seat in table.seats_of(name) if seat not in spots.RIDER_AT],
            behind=[spots.box_of(seat) for seat in table.seats_of(name) if seat in spots.RIDER_AT],
            player=name,
            brought=money(player.brought),
            bought=money(player.bought),
            won=money(player.won),
            tipped=money(player.tipped),
            repaid=money(player.repaid),
            position=money(player.position),
            average=money(player.average or None),
            paused=player.paused,
        )
        for name, player in sorted(table.seating.players.items(), key=lambda seated: table.seats_of(seated[0]))
    ]


class ShowTable(Query[Report[TableView]], frozen=True):
    tailored = True
    cost = "tiny"
    table: str
    at: str | None = None
    """A position or a time."""

    def answer(self, pit: Snapshot) -> Report[TableView]:
        if self.at is not None and not pit.viewer.may_be(*SEES_ROUNDS):
            said = "A table's past shows its rounds, so it is for the staff who may replay them."
            raise Refusal(
                "not-permitted" if pit.viewer.roles else "no-actor", said, Facts("name-actor", roles=SEES_ROUNDS)
            )
        table, position = table_at(pit, self.table, self.at)
        then = None if self.at is None else pit.entry(position)
        line = table_line(pit, table, then.stamp.at if then else None)
        own: dict[str, Any] = {
            "players": _players(pit, table),
            "last_dealer": table.dealer,
            "position": position,
            "past": bool(self.at),
        }
        return pit.report(TableView(**asdict(line) | asdict(felt_between_calls(table)) | own))


class ListCounts(Query[Report[CountList]], frozen=True):
    cost = "tiny"
    table: str
    shift: str | None = None

    def answer(self, pit: Snapshot) -> Report[CountList]:
        tables = [pit.table(self.table)] if self.shift is None else pit.openings(self.table, pit.shift(self.shift))
        lines = []
        for table in tables:
            swings = [None, *(span.swing if span.stretch.logged else None for span in spans(table))]
            lines += [
                CountLine(
                    position=count.position,
                    time=pit.time(count.time),
                    count=table.count_kind(number),
                    total=pit.money(count.total),
                    variance=pit.money(swings[number]),
                    chips=pit.currency.spell_chips(count.chips),
                    stacks=pit.currency.spell_chips(count.chips).split(","),
                )
                for number, count in enumerate(table.counts)
            ]
        return pit.report(CountList(tables[0].name, tables[0].opened.shift, lines))
