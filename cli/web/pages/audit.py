"""The day's verdict and what answers it, and the tape's checks."""

from datetime import date

import msgspec
from starlette.responses import Response

from cli.render.layouts import judged, laid_out
from cli.web.forms import Field, Form, action
from cli.web.page import Page, url, view
from cli.web.sections import drawn
from cli.web.typed import Mistyped, Typed
from engine.commands.audit import AddNote, Explain, ReviewGrants, SignOff
from engine.commands.tape import MOST_CHECKS, CheckTape, SampleTape
from engine.log import MAX_POSITION
from engine.times import read_day
from ledger.reports.reconcile import Reconcile
from ledger.reports.shifts import ListShifts
from ledger.reports.tape import ListChecks

DAYS = 14
_NOTE = Field("note", "What happened", hint="It stays in the log for good.")
_SHOWN_ABOVE = ("For this morning", "Findings", "Concerns", "In view")


@view("/audit")
def audit(page: Page) -> Response:
    shifts = page.ask(ListShifts(DAYS)).figures.shifts
    closed = [each.shift for each in shifts if each.closed] or [each.shift for each in shifts]
    days = {each.shift[:10]: True for each in reversed(shifts)} | {
        each.shift[:10]: False for each in reversed(shifts) if not each.signed_off_by
    }
    if not (day := page.given.get("day") or (closed and closed[-1][:10])):
        return page.show("refused.html", said="No shift has opened yet.", back="/")
    report = page.ask(Reconcile(str(read_day(day))))
    found = report.figures
    unexplained = {(each.shift, each.table) for each in found.findings if each.amount and not each.explanation}
    ordinary = [
        (line.label, str(line.tray_variance))
        for line in found.tables
        if line.assessment == "ordinary" and (line.shift, line.table) in unexplained
    ]
    sections = [each for each in laid_out(report).sections if each.title not in _SHOWN_ABOVE]
    return page.show(
        "audit.html",
        report=report,
        found=found,
        day=day,
        days=days,
        last_shift=found.tables[-1].shift if found.tables else None,
        morning=[drawn(each, day) for each in judged.morning(found)],
        ordinary=msgspec.json.encode(ordinary).decode() if ordinary else "",
        sections=[drawn(each, day) for each in sections],
    )


def _back(page: Page) -> str:
    return page.posted.get("back") or url("audit", day=page.given["day"])


def _explained(typed: Typed) -> Explain:
    note, shift, kind = typed.text("note"), typed.text("shift"), typed.text("kind")
    if kind == "transit-variance":
        return Explain(note, slip=typed.number("serial"), shift=shift)
    return Explain(
        note, typed.table, only="tray" if kind in ("tray-variance", "opener-variance") else "box", shift=shift
    )


@action("/audit/{day}/explain", _explained)
def explain(page: Page) -> Form:
    return Form(
        "Explain a variance", _back(page), [_NOTE], button="Explain", carries=("shift", "kind", "table", "serial")
    )


def _ordinary(typed: Typed) -> Explain:
    try:
        shown = msgspec.json.decode(typed.text("trays"), type=list[tuple[str, str]])
    except ValueError:
        raise Mistyped("", "This form cannot be read. Open the day again.") from None
    trays = tuple((label, typed.casino.currency.read(amount, signed=True)) for label, amount in shown)
    return Explain("Within the range of keying errors", shift=typed.text("day"), trays=trays)


@action("/audit/{day}/ordinary", _ordinary)
def explain_the_ordinary(page: Page) -> Form:
    return Form("Explain the ordinary variances", _back(page), button="Explain", carries=("trays",))


@action(
    "/audit/{day}/answer",
    lambda typed: Explain(typed.text("note"), shift=typed.text("shift"), concern=typed.text("about")),
)
def answer(page: Page) -> Form:
    return Form("Answer a concern", _back(page), [_NOTE], button="Answer", carries=("shift", "about"))


@action("/audit/{day}/review", lambda typed: ReviewGrants(typed.number("through", MAX_POSITION)))
def review(page: Page) -> Form:
    return Form("Review the grants of authority", _back(page), button="Review", carries=("through",))


@action("/audit/{day}/note", lambda typed: AddNote(typed.text("note"), typed.maybe("shift")))
def note(page: Page) -> Form:
    return Form("Add a note", _back(page), [_NOTE])


def _day(typed: Typed) -> date:
    return read_day(typed.text("day"))


@action("/audit/{day}/sign-off", lambda typed: SignOff(_day(typed)))
def sign_off(page: Page) -> Form:
    about = "After this the day never changes. It is also your review of its grants of authority."
    return Form(f"Sign off {page.given['day']}", _back(page), about=about, button="Sign off")


@view("/tape")
def tape(page: Page) -> Response:
    return page.show("tape.html", checks=page.ask(ListChecks()).figures.checks)


@action("/tape/sample", lambda typed: SampleTape(typed.number("size", MOST_CHECKS), typed.maybe("day")))
def sample(page: Page) -> Form:
    size = Field("size", "How many rounds", "number", value="20")
    day = Field("day", "Gaming day", "date", value=page.given.get("day", ""), hint="Leave it empty for the latest.")
    return Form(
        "Draw rounds to check", "/tape", [size, day], about="A draw is recorded, and cannot be redone.", button="Draw"
    )


def _checked(typed: Typed) -> CheckTape:
    """The side is chosen apart from the amount, because a minus is easily left out."""
    check, side = typed.number("check"), typed.text("side")
    if side not in ("won", "lost", "even", "none") or (side in ("even", "none") and typed.maybe_amount("net")):
        raise Mistyped("side", "Say whether the players won or lost this amount.")
    if side in ("even", "none"):
        return CheckTape(check, 0 if side == "even" else None)
    return CheckTape(check, typed.amount("net") if side == "won" else -typed.amount("net"))


@action("/tape/{check}", _checked)
def check(page: Page) -> Form:
    waiting = {str(each.check): each for each in page.ask(ListChecks()).figures.checks}
    sides = [("won", "The players won"), ("lost", "The players lost"), ("even", "They broke even"), ("none", "No tape")]
    about = ""
    if found := waiting.get(page.given["check"]):
        about = f"{found.table}, {found.start:%Y-%m-%d}, from {found.start:%H:%M:%S} to {found.end:%H:%M:%S}. "
        about += (
            "Take round {} of the {} in it.".format(*found.place)
            if found.place
            else "Add up every round that ended in it."
        )
    fields = [Field("side", "The tape shows", "choice", sides), Field("net", "In all", "amount")]
    return Form(f"Check {page.given['check']}", "/tape", fields, about=about)
