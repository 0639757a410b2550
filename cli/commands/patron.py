from typing import Annotated

from cli.app.arguments import MaybeReason, PatronId, argument, flag, number, option
from cli.app.importing import DecimalMark, DryRun, Encoding, File, Worksheet, imported
from cli.app.in_parts import in_parts
from cli.app.options import SIGNED
from cli.app.reply import Reply
from cli.app.showing import listing
from cli.app.verbs import verb
from cli.client.session import Session
from cli.importers.dates import AN_END, BIRTH, read_date
from engine.commands.patrons import (
    A_PART,
    ChangeDetails,
    EraseDetails,
    Exclude,
    ImportPatrons,
    Listing,
    Register,
    Reinstate,
    SetCredit,
)
from engine.refusal import Refusal
from ledger.api.details import Details
from ledger.api.requests import Private
from ledger.api.results.receipts import Receipt
from ledger.reports.overview import GetOverview
from ledger.reports.patrons import ListPatrons, ShowPatron

_NAME = option("--name", "NAME", "The person's name. It is kept outside the log, and can be erased.")
Name = Annotated[str, _NAME]
Born = Annotated[str | None, option("--born", "DATE", "Their birth date, such as 1980-05-17 or 17 May 1980.")]
Document = Annotated[str | None, option("--document", "TEXT", "Their identity document and its number.")]
Why = Annotated[str, option("--reason", "TEXT", "Why. It is a personal detail: kept outside the log, and erasable.")]


@verb(
    'patron add P1 --name "Example Patron" --credit 5000 --as mia',
    'patron add P2 --name "Example Visitor" --born 1980-05-17 --document "Passport X1234567" --as bob',
    takes=SIGNED,
)
def add(
    session: Session,
    patron: PatronId,
    name: Name,
    credit: Annotated[str, option("--credit", "AMOUNT", "Their credit limit, which needs a manager.")] = "0",
    born: Born = None,
    document: Document = None,
) -> Reply:
    """Register a patron. The id stays in the log for good, so do not make it their name."""
    private = Private(details={patron: Details(name=name, born=read_date(born, BIRTH), document=document)})
    return Reply.recorded(session.record(Register(patron, session.amount(credit)), private))


@verb(
    "patron import members.csv --as mia",
    'patron import barred.xlsx --exclude --reason "State list" --as mia',
    takes=SIGNED,
)
def import_sheet(
    session: Session,
    file: File,
    exclude: Annotated[bool, flag("--exclude", "The sheet is an exclusion list: exclude everyone on it.")] = False,
    reason: Annotated[str, option("--reason", "TEXT", "For exclusions whose row gives none.")] = "On an imported list",
    dry_run: DryRun = False,
    decimal: DecimalMark = None,
    encoding: Encoding = None,
    sheet: Worksheet = None,
) -> Reply:
    """Register patrons, set credit limits or exclude, from a sheet. For a manager.

    Its columns are `id`, and any of `name`, `born`, `document`, `credit`, `excluded`, `excluded until` and `reason`.
    It never lifts or shortens an exclusion. For a known patron it adds details, and replaces none.
    Nothing is recorded unless every row is right. While a table is open, a long sheet is then recorded in parts.
    """
    from cli.importers.patron_sheet import read_patron_sheet, without_ended_exclusions

    read = read_patron_sheet(file, session.currency, exclude=exclude, decimal=decimal, encoding=encoding, sheet=sheet)
    casino = session.ask(GetOverview())
    rows = without_ended_exclusions(read, casino.day)
    command = ImportPatrons(tuple(Listing(row.patron, row.credit, bool(row.excluded), bool(row.until)) for row in rows))
    details = {
        row.patron: Details(
            name=row.name,
            born=row.born,
            document=row.document,
            exclusion=row.reason or reason,
            excluded_until=row.until,
        )
        for row in rows
    }
    answer: Receipt
    if any(casino.tables.values()) and len(rows) > A_PART:
        answer = in_parts(session, command, Private(details=details), dry_run=dry_run)
    else:
        answer = (session.preview if dry_run else session.record)(command, Private(details=details))
    return imported(answer, len(rows), read.notes, dry_run=dry_run)


@verb("patron credit P1 10000 --as mia", "patron credit P1 12000 --today --as mia", takes=SIGNED)
def credit(
    session: Session,
    patron: PatronId,
    limit: Annotated[str, argument("AMOUNT", "The most that they may owe.")],
    today: Annotated[bool, flag("--today", "Extend it for this gaming day only.")] = False,
) -> Reply:
    """Set a patron's credit limit. For a manager."""
    return Reply.recorded(session.record(SetCredit(patron, session.amount(limit), today)))


@verb("patron edit P1 --born 1980-05-17 --as bob", takes=SIGNED)
def edit(
    session: Session,
    patron: PatronId,
    name: Annotated[str | None, _NAME] = None,
    born: Born = None,
    document: Document = None,
) -> Reply:
    """Add or correct a patron's personal details. Those that you leave out stay as they are."""
    details = Details(name=name, born=read_date(born, BIRTH), document=document)
    if details == Details():
        raise Refusal("usage", "Give --name, --born or --document.")
    return Reply.recorded(session.record(ChangeDetails(patron), Private(details={patron: details})))


@verb('patron rename P1 --name "Example Patron" --as bob', takes=SIGNED)
def rename(session: Session, patron: PatronId, name: Name) -> Reply:
    """Correct a patron's name."""
    return Reply.recorded(session.record(ChangeDetails(patron), Private(names={patron: name})))


@verb('patron exclude P1 --reason "Self-exclusion" --until 2031-12-31 --as mia', takes=SIGNED)
def exclude(
    session: Session,
    patron: PatronId,
    reason: Why,
    until: Annotated[str | None, option("--until", "DATE", "Its last gaming day. They may play from the next.")] = None,
) -> Reply:
    """Bar a patron from sitting, buying in and drawing credit.

    Given again, it takes the place of the exclusion that stands. A new end then needs a manager.
    """
    private = Private(details={patron: Details(exclusion=reason, excluded_until=read_date(until, AN_END))})
    return Reply.recorded(session.record(Exclude(patron, for_a_term=until is not None), private))


@verb('patron reinstate P1 --reason "The term has ended" --as mia', takes=SIGNED)
def reinstate(session: Session, patron: PatronId, reason: Why) -> Reply:
    """Lift an exclusion. For a manager."""
    return Reply.recorded(session.record(Reinstate(patron), Private(reasons={patron: reason})))


@verb("patron erase P1 --as mia", takes=SIGNED)
def erase(session: Session, patron: PatronId, reason: MaybeReason = None) -> Reply:
    """Erase a patron's personal details for good. The id, the money and any exclusion stay. For a manager.

    It needs a reason if they owe money, or are in a large-cash report.
    """
    return Reply.recorded(session.record(EraseDetails(patron, reason)))


@verb("patron list", "patron list arta")
def list_patrons(
    session: Session,
    search: Annotated[str | None, argument("TEXT", "Only those whose id or name has this.")] = None,
    excluded: Annotated[bool, flag("--excluded", "Only the excluded.")] = False,
) -> Reply:
    """List or find patrons."""
    return listing(session, ListPatrons(search, excluded))


@verb("patron show P1")
def show(
    session: Session,
    patron: PatronId,
    days: Annotated[int, number("--days", "N", "How far back to list visits and notes.", most=366)] = 31,
) -> Reply:
    """Show a patron: credit, markers, where they sit, their visits and the notes on them."""
    return listing(session, ShowPatron(patron, days))
