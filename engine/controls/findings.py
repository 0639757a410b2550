"""What stands between a shift and its sign-off."""

from collections.abc import Iterable
from typing import Literal, get_args

from msgspec import Struct
from msgspec.structs import replace

from engine.accounting.reconcile import reconcile
from engine.pit import Pit
from engine.streams import slip as slips
from engine.streams.day import Remark, Shift
from engine.table.state import Table

Status = Literal["open", "provisional", "final"]


class Finding(Struct, frozen=True):
    """Only a variance has an amount, and only a variance can be explained. The rest must be finished."""

    kind: Literal[
        "tray-variance", "box-variance", "coupon-variance", "opener-variance", "transit-variance",
        "uncounted-box", "unfinished-slip",
    ]  # fmt: skip
    opening: str
    amount: int | None = None
    serial: int | None = None
    explanation: Remark | None = None
    tolerated: bool = False

    @property
    def is_open(self) -> bool:
        return not (self.explanation or self.tolerated)

    @property
    def subject(self) -> str:
        return f"{self.kind} {slips.stream(self.serial) if self.serial else self.opening}"


def opener_variance(pit: Pit, table: Table) -> int | None:
    """Against the last closer and the slips since. A roll has only one count, and a new table no closer."""
    opening = table.opened
    if opening.carried or not opening.previous or not pit.revision_of(pit.shift(opening.shift)).checks_openers:
        return None
    return table.counts[0].total - pit.opening(opening.previous).counts[-1].total - opening.float_moved


def findings(pit: Pit, shift: Shift) -> list[Finding]:
    found = []
    for stream in shift.openings:
        sheet = reconcile(pit.opening(stream))
        if gap := opener_variance(pit, pit.opening(stream)):
            found.append(Finding("opener-variance", stream, gap))
        if sheet.tray_variance:
            found.append(Finding("tray-variance", stream, sheet.tray_variance))
        if sheet.box_variance:
            found.append(Finding("box-variance", stream, sheet.box_variance))
        if sheet.coupon_variance:
            found.append(Finding("coupon-variance", stream, sheet.coupon_variance))
        if sheet.box is None:
            found.append(Finding("uncounted-box", stream))
    for slip in map(pit.slip, shift.slips):
        if slip.awaits:
            found.append(Finding("unfinished-slip", slip.opening, serial=slip.serial))
        elif slip.variance and slip.shift == shift.name:
            found.append(Finding("transit-variance", slip.opening, slip.variance, slip.serial))
    tolerance = pit.casino.settings_at(shift.signed_off_at).tolerance
    return [
        replace(
            finding,
            explanation=shift.explanation(finding.subject, finding.amount),
            tolerated=finding.amount is not None and abs(finding.amount) <= tolerance,
        )
        for finding in found
    ]


def status(shift: Shift, found: list[Finding]) -> Status:
    if shift.closed is None:
        return "open"
    return "provisional" if any(finding.amount is None for finding in found) else "final"


def least_final(statuses: Iterable[Status]) -> Status:
    return min(statuses, key=get_args(Status).index, default="final")
