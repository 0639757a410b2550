from typing import Annotated

from cli.app.arguments import MOST, MaybeTable, Out, number, option, seat_option
from cli.app.reply import Reply
from cli.app.showing import listing
from cli.app.verbs import verb
from cli.client.session import Session
from ledger.reports.rounds import FindRounds


@verb("rounds BJ1 --around 23:40", "rounds --patron P1 --won 500 --in 2026-12-25")
def rounds(
    session: Session,
    table: MaybeTable = None,
    around: Annotated[str | None, option("--around", "TIME", "Near this time.")] = None,
    minutes: Annotated[int, number("--minutes", "N", "How near.", most=100_000)] = 15,
    period: Annotated[str | None, option("--in", "PERIOD", "Default: a table's latest, or the newest day.")] = None,
    patron: Annotated[str | None, option("--patron", "ID", "That this patron played.")] = None,
    dealer: Annotated[str | None, option("--dealer", "NAME", "That this dealer dealt.")] = None,
    seat: Annotated[int | None, seat_option("--seat", "With a bet in this seat.")] = None,
    won: Annotated[str | None, option("--won", "AMOUNT", "Where a seat won this much or more.")] = None,
    lost: Annotated[str | None, option("--lost", "AMOUNT", "Where a seat lost this much or more.")] = None,
    limit: Annotated[int | None, number("--limit", "N", "The most to list. Default: 40, or with --out, all.")] = None,
    out: Out = None,
) -> Reply:
    """Find rounds: by table, rough time, patron, dealer, seat or size."""
    search = FindRounds(
        table=table, period=period, around=around, minutes=minutes, patron=patron, dealer=dealer, seat=seat,
        won=session.maybe_amount(won), lost=session.maybe_amount(lost), limit=limit or (MOST if out else 40),
    )  # fmt: skip
    by_seat = out is not None and out.suffix.lower() in (".csv", ".xlsx")
    return listing(session, search, out, by_seat=by_seat)
