"""Drop, win and hold at any moment: counted where the box is, and until then estimated.

An estimate is close to what a count should find. So it is rounded, and only a boss or an auditor who has given a PIN
sees it.
"""

from collections.abc import Iterable
from decimal import Decimal
from typing import Literal

from msgspec import Struct

from engine.accounting.reconcile import reconcile
from engine.money import percent
from engine.table.state import Table
from ledger.state.snapshot import Snapshot

Basis = Literal["counted", "estimated"]


class Taken(Struct, frozen=True):
    drop: int = 0
    win: int = 0
    is_counted: bool = True


class Takings(Struct):
    """`hold` is a percentage, and `basis` is that of all three."""

    drop: Decimal
    win: Decimal
    hold: Decimal | None
    basis: Basis


def roughly(amount: int, like: int | None = None) -> int:
    """To two figures, its own or another amount's: enough to run a pit by, and nothing to copy onto a count sheet."""
    return round(amount, 2 - len(str(abs(amount if like is None else like))))


def taken_at(table: Table) -> Taken:
    """The tray is taken to hold its latest count, with all that the log has moved since."""
    if table.drop_box.cash is not None:
        sheet = reconcile(table)
        return Taken(sheet.drop or 0, sheet.win_counted or 0)
    last, flow = table.stretches[-1], table.flow
    tray = table.closer.total if table.closer else last.count.total + last.tray_change
    drop = flow("buy_ins") + flow("markers_issued")
    win = tray - table.stretches[0].count.total + flow("credits") - flow("fills") + drop - flow("markers_repaid_chips")
    return Taken(roughly(drop), roughly(win), is_counted=False)


def in_all(parts: Iterable[Taken]) -> Taken:
    every = list(parts)
    drop, win = sum(each.drop for each in every), sum(each.win for each in every)
    return Taken(drop, win, all(each.is_counted for each in every))


def takings(pit: Snapshot, taken: Taken) -> Takings:
    basis: Basis = "counted" if taken.is_counted else "estimated"
    return Takings(pit.money(taken.drop), pit.money(taken.win), percent(taken.win, taken.drop), basis)
