"""`--out` on a slip, a marker or a count: a form to sign, whose printing goes on the record."""

from pathlib import Path
from typing import Annotated, cast

from cli.app.arguments import option
from cli.app.reply import Reply
from cli.app.showing import F, listing, made_now
from cli.client.session import Session
from engine.commands.printing import PrintPaper, Subject
from engine.refusal import Refusal
from ledger.api.queries import Query
from ledger.api.results.receipts import PrintReceipt
from ledger.api.results.report import Report
from ledger.reports.forms import GetForm

FormOut = Annotated[
    Path | None, option("--out", "FILE", "A form to sign, as .pdf or .html. Or its figures: .xlsx, .csv, .json, .txt.")
]

_NOBODY = "Nobody is named to act, so this is marked as a copy. For the original, log in or give --as."


def shown_or_printed(session: Session, query: Query[Report[F]], subject: Subject, out: Path | None) -> Reply:
    if out is None or out.suffix.lower() not in (".pdf", ".html"):
        return listing(session, query, out)
    from cli.render import forms
    from cli.render.save import writing

    data = session.ask(query).flat()
    # The file is opened first, so that a name that will not do cannot use up the original.
    with writing(out) as file:
        reprint = _recorded(session, subject)
        file.write(forms.render(session.ask(GetForm(subject)), made_now(session), reprint, out.suffix.lower()))
    said = f"Saved {out}" + (f", marked as reprint {reprint}." if reprint else "")
    reply = Reply(data | {"file": str(out), "reprint": reprint}, said)
    return reply.warned([_NOBODY] if reprint is None else [])


def _recorded(session: Session, subject: Subject) -> int | None:
    try:
        return cast(PrintReceipt, session.record(PrintPaper(subject))).reprint
    except Refusal as refusal:
        if refusal.code != "no-actor":
            raise
        return None
