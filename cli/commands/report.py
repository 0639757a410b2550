from typing import Annotated

from cli.app.arguments import Days, Out, Period, ShiftName, ShiftOrDay, TableFilter, argument, flag, number, option
from cli.app.reply import Reply
from cli.app.showing import report
from cli.app.verbs import verb
from cli.client.session import Session
from engine.refusal import Refusal
from ledger.reports.balance import ReportBalance
from ledger.reports.cash import ReportCash
from ledger.reports.chips import ReportChips
from ledger.reports.day import ReportDay
from ledger.reports.exceptions import ReportExceptions
from ledger.reports.floor import ReportFloor
from ledger.reports.hold import ReportHold
from ledger.reports.journal import ReportJournal, SummariseJournal
from ledger.reports.markers import ListMarkers, ReportMarkers
from ledger.reports.people import ReportPeople
from ledger.reports.ratings import ReportRatings
from ledger.reports.shift import ReportShift
from ledger.reports.slips import ReportSlips
from ledger.reports.staff import ReportStaff
from ledger.reports.variances import ReportVariances
from ledger.reports.watch import ReportWatch

DaysBack = Annotated[int, number("--days", "N", "That day or shift on N gaming days, ending with it.", most=366)]
AMonthBack = Annotated[
    int | None, number("--days", "N", "How many gaming days, ending with it. Default: 30.", most=366)
]


@verb("report floor", "report floor swing --as bob")
def floor(session: Session, shift: ShiftOrDay = None, out: Out = None) -> Reply:
    """How the floor is doing: drop, win and hold by table, game and hour. Default: the shift in play.

    Until a box is counted its figures are rounded estimates, for a boss or an auditor who gives their PIN.
    """
    return report(session, ReportFloor(shift), out)


@verb("report shift", "report shift 2026-12-25/swing --out swing.pdf")
def shift(session: Session, shift: ShiftName = None, out: Out = None) -> Reply:
    """The end-of-shift report. Default: the newest shift."""
    return report(session, ReportShift(shift), out)


@verb("report day 2026-12-25 --out day.xlsx", "report day 2026-06 --out june.pdf")
def day(session: Session, day: Days = None, out: Out = None) -> Reply:
    """A gaming day with all of its shifts, or the money of a month or a range of days."""
    return report(session, ReportDay(day), out)


@verb("report hold")
def hold(session: Session, day: Days = None, out: Out = None) -> Reply:
    """Hold by table, by shift and by day, beside the period before, the month to date and the year to date."""
    return report(session, ReportHold(day), out)


@verb("report exceptions 2026-12-25")
def exceptions(session: Session, period: Period = None, out: Out = None) -> Reply:
    """Corrections, overrides, late entries and all else that was out of the ordinary."""
    return report(session, ReportExceptions(period), out)


@verb("report slips")
def slips(session: Session, period: Period = None, out: Out = None) -> Reply:
    """Fills and credits, with any gap in their serials."""
    return report(session, ReportSlips(period), out)


@verb("report markers", "report markers 2026-06-30 --out markers.csv")
def markers(
    session: Session,
    day: Annotated[str | None, argument("DAY", "As at the end of this gaming day or month. Default: now.")] = None,
    out: Out = None,
) -> Reply:
    """The markers that are owed, and how old they are."""
    return report(session, ListMarkers() if day is None else ReportMarkers(day), out)


@verb("report cash 2026-12-25 --out cash.csv")
def cash(
    session: Session,
    day: Annotated[
        str | None, argument("DAY", "A gaming day or a period. Default: the newest day, or a later one that has cash.")
    ] = None,
    everyone: Annotated[bool, flag("--all", "List those under the threshold too.")] = False,
    out: Out = None,
) -> Reply:
    """Large cash: who brought it over a gaming day, across all tables."""
    return report(session, ReportCash(day, everyone), out)


@verb("report chips", "report chips 2026-12-25/swing")
def chips(session: Session, period: Period = None, out: Out = None) -> Reply:
    """Large chips: who took them in colour-ups, and how many left each tray."""
    return report(session, ReportChips(period), out)


@verb("report balance")
def balance(session: Session, period: Period = None, out: Out = None) -> Reply:
    """The trial balance, with opening and closing balances, and the way from the game sheets to the books."""
    return report(session, ReportBalance(period), out)


@verb("report journal --table BJ1 --out journal.xlsx", "report journal 2026-06 --summary --out june.csv")
def journal(
    session: Session,
    period: Period = None,
    table: TableFilter = None,
    summary: Annotated[bool, flag("--summary", "One posting for each account and day, for a general ledger.")] = False,
    closing: Annotated[bool, flag("--closing", "The summary of only what was booked --into a month.")] = False,
    out: Out = None,
) -> Reply:
    """The journal: every posting, with the entry that caused it."""
    if (summary or closing) and table:
        raise Refusal("usage", "The summarised journal is the whole pit's, so leave out --table.")
    if summary or closing:
        return report(session, SummariseJournal(period, closing), out)
    return report(session, ReportJournal(period, table), out)


@verb("report staff")
def staff(session: Session, out: Out = None) -> Reply:
    """The staff, and what each may do."""
    return report(session, ReportStaff(), out)


@verb("report ratings", "report ratings 2026-12-25 --days 7 --patron P1")
def ratings(
    session: Session,
    period: Period = None,
    days: DaysBack = 1,
    patron: Annotated[str | None, option("--patron", "ID", "Only this patron.")] = None,
    out: Out = None,
) -> Reply:
    """Rate each patron's visits: average bet, theoretical win, mistakes and comps."""
    return report(session, ReportRatings(period, days, patron), out)


@verb("report watch", "report watch --days 7 --out watch.pdf")
def watch(session: Session, period: Period = None, days: DaysBack = 1, out: Out = None) -> Reply:
    """Game protection: look for counting, odd wins, odd corrections, short shoes."""
    return report(session, ReportWatch(period, days), out)


@verb("report variances", "report variances --days 90 --out variances.pdf")
def variances(
    session: Session,
    period: Period = None,
    days: AMonthBack = None,
    out: Out = None,
) -> Reply:
    """Look across shifts: every variance, and whether shortages follow a dealer or a boss."""
    return report(session, ReportVariances(period, days or (1 if period else 30)), out)


@verb("report people", "report people --days 90 --out people.pdf")
def people(session: Session, period: Period = None, days: AMonthBack = None, out: Out = None) -> Reply:
    """Who needs a look: each person's shortages, results, tape checks and corrections."""
    return report(session, ReportPeople(period, days or (1 if period else 30)), out)
