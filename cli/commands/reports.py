from typing import Annotated

from cli.app.arguments import DayName, Out, Period, ShiftName, TableFilter, flag
from cli.app.options import reads
from cli.app.reply import Reply
from cli.app.showing import report
from cli.client.session import Podium
from ledger.reports import books, paper, people
from ledger.reports.cash import cash_report
from ledger.reports.hold import hold_report
from ledger.reports.shift import day_report, exceptions_report, shift_report


@reads("report shift", "report shift 2026-12-25/swing --out swing.pdf")
def shift(podium: Podium, shift: ShiftName = None, out: Out = None) -> Reply:
    """The end-of-shift report. Default: the newest shift."""
    return report(podium, lambda clerk: shift_report(clerk, shift), out)


@reads("report day 2026-12-25 --out day.xlsx")
def day(podium: Podium, day: DayName = None, out: Out = None) -> Reply:
    """A gaming day: all of its shifts."""
    return report(podium, lambda clerk: day_report(clerk, day), out)


@reads("report hold")
def hold(podium: Podium, day: DayName = None, out: Out = None) -> Reply:
    """Hold by table: for the day, the month to date and the year to date."""
    return report(podium, lambda clerk: hold_report(clerk, day), out)


@reads("report exceptions 2026-12-25")
def exceptions(podium: Podium, period: Period = None, out: Out = None) -> Reply:
    """Corrections, overrides, late entries and all else that was out of the ordinary."""
    return report(podium, lambda clerk: exceptions_report(clerk, period), out)


@reads("report slips")
def slips(podium: Podium, period: Period = None, out: Out = None) -> Reply:
    """Fills and credits, with any gap in their serials."""
    return report(podium, lambda clerk: paper.slips_report(clerk, period), out)


@reads("report markers --out markers.csv")
def markers(podium: Podium, out: Out = None) -> Reply:
    """The markers that are owed now."""
    return report(podium, paper.markers_report, out)


@reads("report cash 2026-12-25 --out cash.csv")
def cash(
    podium: Podium,
    day: DayName = None,
    everyone: Annotated[bool, flag("--all", "List those under the threshold too.")] = False,
    out: Out = None,
) -> Reply:
    """Large cash: who brought it over a gaming day, across all tables."""
    return report(podium, lambda clerk: cash_report(clerk, day, everyone=everyone), out)


@reads("report balance")
def balance(podium: Podium, period: Period = None, out: Out = None) -> Reply:
    """The trial balance."""
    return report(podium, lambda clerk: books.trial_balance(clerk, period), out)


@reads("report journal --table BJ1 --out journal.xlsx")
def journal(podium: Podium, period: Period = None, table: TableFilter = None, out: Out = None) -> Reply:
    """The journal: every posting, with the entry that caused it."""
    return report(podium, lambda clerk: books.journal(clerk, period, table), out)


@reads("report staff")
def staff(podium: Podium, out: Out = None) -> Reply:
    """The staff, and what each may do."""
    return report(podium, people.staff_report, out)
