"""Slips and markers: the paper that goes with chips and credit."""

from collections.abc import Iterable
from datetime import timedelta

from msgspec.structs import asdict

from engine.refusal import Refusal, listed
from engine.streams import patron as patrons
from engine.streams import slip as slips
from engine.streams.patron import Marker, Patron
from engine.streams.slip import Slip
from ledger.api.results.paper import (
    HistoryLine,
    MarkerLine,
    MarkerList,
    MarkerView,
    SlipLine,
    SlipList,
    SlipSeries,
    SlipView,
)
from ledger.api.results.report import Report, Verdict
from ledger.narration.events import tell
from ledger.state.snapshot import Snapshot

OVERDUE = timedelta(hours=24)


def slip_line(pit: Snapshot, slip: Slip) -> SlipLine:
    awaits = slip.awaits[0] if slip.awaits else None
    return SlipLine(
        serial=slip.serial,
        kind=slip.kind,
        table=slip.table,
        shift=slip.shift,
        raised=pit.time(slip.raised),
        chips=pit.currency.spell_chips(slip.chips),
        amount=pit.money(slip.amount),
        status=slip.status,
        signed=list(slip.signed),
        waits_for=f"dealer {pit.table(slip.table).dealer}"
        if awaits == "dealer" and not (slip.closed_in and pit.table(slip.table).closer)
        else awaits,
        variance=pit.money(slip.variance),
        void_reason=slip.void,
    )


def slip_lines(pit: Snapshot, serials: Iterable[int]) -> list[SlipLine]:
    return [slip_line(pit, pit.slip(serial)) for serial in sorted(serials)]


def slip_list(pit: Snapshot, *, everything: bool) -> Report[SlipList]:
    floor = pit.floor
    latest = range(max(floor.slips - 199, 1), floor.slips + 1) if everything else ()
    return pit.report(SlipList(slip_lines(pit, {*floor.unfinished, *latest})))


def history(pit: Snapshot, stream: str, serial: int | None = None) -> list[HistoryLine]:
    return [
        HistoryLine(entry.position, pit.time(entry.stamp.time), entry.stamp.people, tell(event, pit.casino))
        for entry in pit.entries(stream)
        for event in entry.events
        if serial is None or (isinstance(event, patrons.MarkerEvent) and event.serial == serial)
    ][-100:]


def slip_view(pit: Snapshot, serial: int) -> Report[SlipView]:
    return pit.report(SlipView(**asdict(slip_line(pit, pit.slip(serial))), history=history(pit, slips.stream(serial))))


def slip_series(pit: Snapshot, period: str | None) -> Report[SlipSeries]:
    name, shifts = pit.period(period)
    serials = {serial for shift in shifts for serial in shift.slips}
    # The series is checked against the log itself: another shift's slips may lie between these.
    series = range(min(serials), max(serials) + 1) if serials else range(0)
    gaps = [serial for serial in series if not pit.last_position_of(slips.stream(serial))]
    lines = slip_lines(pit, serials - set(gaps))
    unfinished = [line.serial for line in lines if line.waits_for]
    if gaps:
        verdict = Verdict("bad", f"The series has a gap: the log has no slip {listed(gaps)}.")
    else:
        whole = f"Serials {series[0]} to {series[-1]} run without a gap." if serials else "No slips were raised."
        verdict = (
            Verdict("warn", f"{whole} Unfinished: {listed(unfinished)}.") if unfinished else Verdict("good", whole)
        )
    return pit.report(SlipSeries(name, gaps, lines), verdict)


def marker_line(pit: Snapshot, debtor: Patron, marker: Marker) -> MarkerLine:
    state = "in the pit" if marker.in_pit else "at the cage" if marker.at_cage else "paid"
    return MarkerLine(
        serial=marker.serial,
        patron=debtor.id,
        table=marker.table,
        day=pit.calendar.gaming_day(marker.issued),
        issued=pit.time(marker.issued),
        amount=pit.money(marker.amount),
        in_pit=pit.money(marker.in_pit),
        at_cage=pit.money(marker.at_cage),
        status="reversed" if marker.cancelled else state,
        overdue=bool(marker.in_pit) and pit.now - marker.issued > OVERDUE,
    )


def marker_lines(pit: Snapshot, markers: Iterable[tuple[Patron, Marker]]) -> list[MarkerLine]:
    return sorted((marker_line(pit, *each) for each in markers), key=lambda line: line.serial)


def open_markers(pit: Snapshot) -> list[MarkerLine]:
    debtors = map(pit.patron, pit.floor.borrowers)
    return marker_lines(pit, ((debtor, each) for debtor in debtors for each in debtor.markers.values() if each.owed))


def marker_list(pit: Snapshot, *, everything: bool) -> Report[MarkerList]:
    if everything:
        debtors = pit.saved_states("patron/")
        lines = marker_lines(pit, ((debtor, marker) for debtor in debtors for marker in debtor.markers.values()))
    else:
        lines = open_markers(pit)
    overdue = [line.serial for line in lines if line.overdue]
    verdict = (
        Verdict("warn", f"Still in the pit after 24 hours: marker {listed(overdue)}.")
        if overdue
        else Verdict("good", "No marker has been in the pit for more than 24 hours.")
    )
    return pit.report(MarkerList(lines), verdict)


def debtor_of(pit: Snapshot, serial: int) -> Patron:
    debtor: Patron | None = next((debtor for debtor in pit.saved_states("patron/") if serial in debtor.markers), None)
    if debtor is None:
        raise Refusal("unknown-marker", f"There is no marker {serial}. `pitbook marker list --all` lists them.")
    return debtor


def marker_view(pit: Snapshot, serial: int) -> Report[MarkerView]:
    debtor = debtor_of(pit, serial)
    line = marker_line(pit, debtor, debtor.markers[serial])
    return pit.report(MarkerView(**asdict(line), history=history(pit, patrons.stream(debtor.id), serial)))
