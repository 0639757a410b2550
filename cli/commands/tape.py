from typing import Annotated, cast

from msgspec.structs import replace

from cli.app.arguments import MOST, Out, argument, flag, number, option, within
from cli.app.options import SIGNED
from cli.app.reply import Reply
from cli.app.showing import listing, stacked
from cli.app.verbs import verb
from cli.client.session import Session
from cli.render.layouts.tape import checks_to_make
from engine.commands.tape import MOST_CHECKS, CheckTape, SampleTape
from engine.refusal import Refusal
from ledger.api.results.receipts import SampleReceipt
from ledger.reports.tape import ListChecks


@verb("tape sample --size 60 --as ada", "tape sample 2026-12-25/swing --size 20 --as ada")
def sample(
    session: Session,
    period: Annotated[
        str | None, argument("DAY|SHIFT", "A gaming day or a shift. Default: the day of the newest closed shift.")
    ] = None,
    size: Annotated[int, number("--size", "N", "How many rounds to draw.", most=MOST_CHECKS)] = 20,
) -> Reply:
    """Draw rounds of closed shifts at random, to be checked against the surveillance tape. The draw is recorded."""
    drawn = cast(SampleReceipt, session.record(SampleTape(size, period)))
    return replace(Reply.recorded(drawn), picture=lambda width: stacked([checks_to_make(drawn.checks or ())], width))


@verb(
    "tape check 12 --net -150 --as sam",
    "tape check 13 --no-tape --as sam",
    'tape check 12 --net 150 --reason "The sign was wrong" --as ada --sign sam',
    takes=SIGNED,
)
def check(
    session: Session,
    check: Annotated[int, argument("CHECK", "Its number.", callback=within(1, MOST))],
    net: Annotated[
        str | None, option("--net", "AMOUNT", "All that the players won in the window; negative for a loss.")
    ] = None,
    no_tape: Annotated[bool, flag("--no-tape", "The tape is missing, or cannot be read.")] = False,
    reason: Annotated[str | None, option("--reason", "TEXT", "Why a check is keyed again. Two people sign.")] = None,
) -> Reply:
    """Record what the tape shows for a check. What was keyed is shown only afterwards.

    It is for an auditor or surveillance, and never for someone who worked the table.
    """
    if no_tape == (net is not None):
        raise Refusal("usage", "Give either --net AMOUNT or --no-tape.")
    seen = None if net is None else session.currency.parse(net, signed=True)
    return Reply.recorded(session.record(CheckTape(check, seen, reason)))


@verb("tape list", "tape list --out checks.pdf")
def list_checks(session: Session, out: Out = None) -> Reply:
    """The checks that wait, oldest first."""
    return listing(session, ListChecks(), out)
