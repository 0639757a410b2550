"""Finds out who signs a command, by previewing it until the engine is content."""

from collections.abc import Sequence

from cli.client.dialog import Dialog
from cli.client.session import Session
from cli.render.ways_on import worded
from engine.commands.command import Command
from engine.refusal import Refusal
from engine.text import key
from ledger.api.requests import Private
from ledger.api.results.receipts import Answer, SlipReceipt
from ledger.reports.overview import GetOverview

_WRONG_PERSON = ("unknown-staff", "dismissed", "locked-out", "signature-needed")


def gather_signers(session: Session, dialog: Dialog, command: Command, private: Private) -> None:
    """Leaves them in the session's options. No PIN is asked for until they are all known."""
    named, error = bool(session.options.signers), ""
    outcome = _previewed(session, command, private, session.options.signers)
    while isinstance(outcome, Refusal):
        if outcome.code != "signature-needed":
            raise outcome
        (name,) = dialog.signers(outcome.message, [("name", _likely(session, outcome))], error)
        before = session.options.signers
        after = _previewed(session, command, private, (*before, name)) if name else outcome
        if isinstance(after, Refusal) and after.code in _WRONG_PERSON and not _gets_further(outcome, after):
            error = worded(after) if after.code != outcome.code else f"{name} cannot sign here." if name else ""
            session.options = session.options.under({"signers": before})
        else:
            outcome, error = after, ""
    if isinstance(outcome, SlipReceipt) and outcome.awaits and not named:
        _rest_of_the_slip(session, dialog, command, outcome)


def _gets_further(before: Refusal, after: Refusal) -> bool:
    return after.code == before.code and after.facts != before.facts


def _rest_of_the_slip(session: Session, dialog: Dialog, command: Command, slip: SlipReceipt) -> None:
    dealer, before, error = _dealer(session, slip.table), session.options.signers, ""
    due = [(role, dealer if role == "dealer" else "") for role in slip.awaits]
    text = f"{slip.amount:,} for {slip.table}. From the first name left empty, the slip waits."
    while True:
        names = [*dialog.signers(text, due, error), ""]
        outcome = _previewed(session, command, Private(), (*before, *names[: names.index("")]))
        if not isinstance(outcome, Refusal):
            return
        if outcome.code not in _WRONG_PERSON:
            raise outcome
        error = outcome.message


def _previewed(session: Session, command: Command, private: Private, signers: Sequence[str]) -> Answer | Refusal | None:
    """None for a refusal that goes on the record, and so must be sent all the same."""
    session.options = session.options.under({"signers": signers})
    try:
        return session.preview(command, private)
    except Refusal as refusal:
        return None if refusal.facts.recorded else refusal


def _likely(session: Session, refusal: Refusal) -> str:
    may_be_the_dealer = "dealer" in refusal.facts.roles
    name = refusal.facts.name or (_dealer(session, session.doing.table) if may_be_the_dealer else "")
    return "" if key(name) in map(key, (session.actor, *session.options.signers)) else name


def _dealer(session: Session, table: str | None) -> str:
    dealers = {key(name): dealer for name, dealer in session.ask(GetOverview()).tables.items()}
    return dealers.get(key(table or "")) or ""
