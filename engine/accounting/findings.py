"""What stands between a shift and its sign-off."""

from typing import Literal

from msgspec import Struct

from engine.accounting.reconcile import reconcile
from engine.pit import Pit
from engine.streams import slip as slips
from engine.streams.day import Remark, Shift
from engine.table.state import shift_of

Status = Literal["open", "provisional", "final"]


class Finding(Struct, frozen=True):
    """Only a variance has an amount, and only a variance can be explained. The rest must be finished."""

    kind: Literal[
        "tray-variance", "box-variance", "coupon-variance", "transit-variance", "uncounted-box", "unfinished-slip"
    ]
    opening: str
    amount: int | None = None
    serial: int | None = None
    explanation: Remark | None = None

    @property
    def subject(self) -> str:
        return f"{self.kind} {slips.stream(self.serial) if self.serial else self.opening}"


def findings(pit: Pit, shift: Shift) -> list[Finding]:
    found = []
    for stream in shift.openings:
        sheet = reconcile(pit.opening(stream))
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
        elif slip.variance and shift_of(slip.opening) == shift.name:
            found.append(Finding("transit-variance", slip.opening, slip.variance, slip.serial))
    return [_explained(finding, shift) for finding in found]


def _explained(finding: Finding, shift: Shift) -> Finding:
    remark = shift.explained.get(finding.subject)
    if remark is None or remark.amount != finding.amount:
        return finding
    return Finding(finding.kind, finding.opening, finding.amount, finding.serial, remark)


def status(shift: Shift, found: list[Finding]) -> Status:
    if shift.closed is None:
        return "open"
    return "provisional" if any(finding.amount is None for finding in found) else "final"
