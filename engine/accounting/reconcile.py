"""What people counted, against what the log says happened. Whatever is unknown is None."""

from collections.abc import Iterator
from decimal import Decimal

from msgspec import Struct

from engine.money import percent
from engine.table.state import INTO_BOX, Count, Stretch, Table


class Span(Struct, frozen=True):
    """A stretch that has both of its counts."""

    number: int
    stretch: Stretch
    end: Count

    @property
    def swing(self) -> int:
        """What the counts show and the log does not: a variance, or with the log off, the win."""
        return self.end.total - self.stretch.count.total - self.stretch.tray_change

    @property
    def swing_before_corrections(self) -> int:
        return self.end.first - self.stretch.count.first - (self.stretch.tray_change - self.stretch.corrected)


def spans(table: Table) -> Iterator[Span]:
    for number, (stretch, end) in enumerate(zip(table.stretches, table.counts[1:], strict=False)):
        yield Span(number, stretch, end)


def unlogged(table: Table) -> list[Span]:
    """Those whose swing is their win. Where not every buy-in is keyed, only the box can tell the win."""
    return [] if table.money_only else [span for span in spans(table) if not span.stretch.logged]


def variance_so_far(table: Table) -> int | None:
    """At the latest count. Unknown when no logged stretch has been counted."""
    logged = [span.swing for span in spans(table) if span.stretch.logged]
    return sum(logged) if logged else None


class GameSheet(Struct, kw_only=True):
    """A table's line of the master game sheet. Counts are blind: an expected figure waits for its count."""

    opener: int
    fills: int
    credits: int
    markers_issued: int
    markers_repaid_chips: int
    markers_repaid_cash: int
    rulings: int
    goodwill: int
    coupon_wins: int
    """These three left the tray, so each win is after them."""
    win_logged: int | None = None
    win_unlogged: int = 0
    """The part of the win that is taken from counts, because the log was off."""
    closer: int | None = None
    tray_expected: int | None = None
    tray_variance: int | None = None
    tray_variance_before: int | None = None
    box: int | None = None
    buy_ins: int | None = None
    buy_ins_unkeyed: int | None = None
    """At a table that is run for its money, the part of `buy_ins` that only the box shows."""
    box_expected: int | None = None
    box_variance: int | None = None
    box_variance_before: int | None = None
    coupons: int | None = None
    coupons_expected: int | None = None
    coupon_variance: int | None = None
    drop: int | None = None
    win_counted: int | None = None

    @property
    def hold_percent(self) -> Decimal | None:
        return None if self.win_counted is None else percent(self.win_counted, self.drop or 0)


def reconcile(table: Table) -> GameSheet:
    sheet = GameSheet(
        opener=table.counts[0].total,
        fills=table.flow("fills"),
        credits=table.flow("credits"),
        markers_issued=table.flow("markers_issued"),
        markers_repaid_chips=table.flow("markers_repaid_chips"),
        markers_repaid_cash=table.flow("markers_repaid_cash"),
        rulings=table.flow("rulings"),
        goodwill=table.flow("goodwill"),
        coupon_wins=table.flow("coupon_wins"),
        win_unlogged=sum(span.swing for span in unlogged(table)),
    )
    if any(stretch.logged for stretch in table.stretches):
        won = sum(stretch.won for stretch in table.stretches)
        sheet.win_logged = won - sheet.rulings - sheet.goodwill + sheet.win_unlogged
    if not table.closer:
        return sheet

    sheet.closer = table.closer.total
    if sheet.win_logged is not None:
        sheet.tray_expected = (
            sheet.opener + sum(stretch.tray_change for stretch in table.stretches) + sheet.win_unlogged
        )
        sheet.tray_variance = sheet.closer - sheet.tray_expected
        sheet.tray_variance_before = sum(span.swing_before_corrections for span in spans(table) if span.stretch.logged)
    if table.drop_box.cash is None:
        return sheet

    keyed = sum(table.flow(flow) for flow in INTO_BOX)
    unkeyed = max(table.drop_box.cash - keyed, 0) if table.money_only else 0
    sheet.box, sheet.buy_ins, sheet.buy_ins_unkeyed = table.drop_box.cash, table.flow("buy_ins") + unkeyed, unkeyed
    sheet.box_expected = keyed + unkeyed
    sheet.box_variance = sheet.box - sheet.box_expected
    sheet.box_variance_before = table.drop_box.cash - keyed - table.drop_box.corrected
    if table.money_only:
        sheet.box_variance_before = min(sheet.box_variance_before, 0)
        sheet.win_unlogged = sum(span.swing for span in spans(table)) + unkeyed
    # With the log off, coupons drop that nobody keyed.
    all_keyed, dropped = all(stretch.logged for stretch in table.stretches), table.flow("coupons")
    sheet.coupons, sheet.coupons_expected = (
        table.drop_box.coupons,
        dropped if all_keyed else max(dropped, table.drop_box.coupons),
    )
    sheet.coupon_variance = sheet.coupons - sheet.coupons_expected
    sheet.drop = sheet.box + sheet.markers_issued - sheet.markers_repaid_cash
    sheet.win_counted = (
        sheet.closer - sheet.opener + sheet.credits - sheet.fills + sheet.drop - sheet.markers_repaid_chips
    )
    return sheet


def tray_is_low(table: Table, share: int) -> bool:
    """By the log since the latest count, as a percentage of the opener. With no hands logged, it is a guess."""
    stretch = table.stretches[-1]
    holds = stretch.count.total + stretch.tray_change
    return not table.closer and 100 * holds < share * table.counts[0].total
