import re
from typing import Annotated, Any

from msgspec.structs import replace

from cli.app.arguments import MaybeTable, number
from cli.app.options import PLAIN
from cli.app.reply import Reply
from cli.app.signing import gather_signers
from cli.app.verbs import verb
from cli.client.dialog import Cancelled, Dialog
from cli.client.session import Session
from cli.importers.rule_sets import rule_set
from cli.render import mends
from engine.blackjack import spots
from engine.blackjack.words import read_card
from engine.commands.command import Command
from engine.refusal import Refusal, quoted
from engine.text import prose
from ledger.api.requests import Private, describing
from ledger.api.results.mistakes import Ask, MendStep, Mistake
from ledger.reports.mistakes import ListMistakes

Fields = dict[str, Any]


@verb("fix BJ1 --as bob", "fix BJ1 --round 12 --as bob", takes=("signers", *PLAIN))
def fix(
    session: Session,
    table: MaybeTable = None,
    round: Annotated[int | None, number("--round", "NUMBER", "An earlier round than those that are listed.")] = None,
    limit: Annotated[int, number("--limit", "N", "How many entries to list.", most=200)] = 9,
) -> Reply:
    """Put a mistake right: choose one of the latest entries, say what was wrong, and be led to its correction.

    With no terminal, or with --json, it lists the entries and the command for each mistake, and records nothing.
    """
    found, dialog = session.ask(ListMistakes(table, round, limit)), session.dialog
    entries = found.figures.entries
    if session.options.as_json or dialog is None or not entries:
        return Reply(found.flat() | {"entries": mends.with_ways_on(entries)}, mends.listing(entries))
    session.actor  # noqa: B018 (nobody should answer five questions to learn that they must log in)
    entry = entries[dialog.choose("Which entry was wrong?", mends.lines(entries))] if round is None else entries[0]
    about = f"{entry.table}: {entry.told}"
    mistake = entry.mistakes[dialog.choose("What was wrong?", [each.said for each in entry.mistakes], about)]
    session.doing.table = entry.table
    return _mended(session, dialog, mistake)


def _mended(session: Session, dialog: Dialog, mistake: Mistake) -> Reply:
    first, *later = mistake.steps
    # What really happened is asked before why, and all of it before anything is recorded.
    then = [step.made_with(_answers(session, dialog, step.asks, step.given)) for step in later]
    for command in then:
        _check_the_figures(session, command)
    command, private = _settled(session, dialog, first)
    gather_signers(session, dialog, command, private)
    preview = "\n".join([session.preview(command, private).message, *("It is then keyed again." for _ in then)])
    if dialog.choose("Record this?", ["Yes", "No"], preview):
        raise Cancelled
    options, reply = session.options, Reply.recorded(session.record(command, private))
    for command in then:
        session.options = options
        reply = _keyed_again(session, dialog, command, reply)
    return reply


def _keyed_again(session: Session, dialog: Dialog, command: Command, so_far: Reply) -> Reply:
    try:
        gather_signers(session, dialog, command, Private())
        reply = Reply.recorded(session.record(command))
    except Refusal as refusal:
        said = f"{so_far.text}\nThat stands, and it is not yet keyed again. {refusal.message}"
        raise Refusal(refusal.code, said, replace(refusal.facts, recorded=True)) from None
    return replace(reply, text=f"{so_far.text}\n{reply.text}", warnings=[*so_far.warnings, *reply.warnings])


def _check_the_figures(session: Session, command: Command) -> None:
    """Any other refusal may go with the entry that is about to be taken out."""
    try:
        session.preview(command)
    except Refusal as refusal:
        if refusal.code in ("usage", "not-in-chips"):
            raise


def _settled(session: Session, dialog: Dialog, step: MendStep) -> tuple[Command, Private]:
    """With whatever more the service turns out to need."""
    fields = _answers(session, dialog, [ask for ask in step.asks if not ask.only_for], step.given)
    private = Private()
    if field := next((ask.field for ask in step.asks if ask.kind == "description"), None):
        private, fields[field] = describing(fields[field]), True
    try:
        session.preview(step.made_with(fields), private)
    except Refusal as refusal:
        more = [ask for ask in step.asks if ask.only_for and ask.only_for == refusal.facts.remedy]
        fields = _answers(session, dialog, more, fields, refusal.message)
    return step.made_with(fields), private


def _answers(session: Session, dialog: Dialog, asks: list[Ask], given: Fields, about: str = "") -> Fields:
    fields = dict(given)
    for ask in asks:
        if ask.choices:
            options = [each.said for each in ask.choices]
            fields |= ask.choices[dialog.choose(ask.question, options, about) if options[1:] else 0].given
        elif ask.kind == "card":
            fields[ask.field] = [*fields[ask.field], _asked(session, dialog, ask, about)]
        else:
            fields[ask.field] = _asked(session, dialog, ask, about)
    return fields


def _asked(session: Session, dialog: Dialog, ask: Ask, about: str) -> object:
    """Until it can be read."""
    question, error = f"{about} {ask.question}".strip(), ""
    while True:
        typed = (
            dialog.chips(question, error) if ask.kind == "chips" else dialog.answer(question, ask.default or "", error)
        )
        try:
            return _read(session, ask, typed)
        except Refusal as refusal:
            error = refusal.message


def _read(session: Session, ask: Ask, typed: str) -> object:
    match ask.kind:
        case "amount" | "net":
            return session.currency.parse(typed, signed=ask.kind == "net")
        case "chips":
            return session.chips(typed)
        case "rules":
            return rule_set(typed)
        case "card":
            return _or_else(read_card(typed), typed, "a card, such as 9, T or KS")
        case "seat":
            return _or_else(spots.read(typed), typed, "a seat's number")
        case "number":
            return _or_else(re.fullmatch("[0-9]{1,9}", typed) and int(typed), typed, "a round's number")
    return prose(typed, "The answer")


def _or_else(found: object, typed: str, what: str) -> object:
    if not found:
        raise Refusal("usage", f"{quoted(typed)} is not {what}.")
    return found
