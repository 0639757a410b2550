"""A slip, a marker or a count as a form to sign, with every value spelled out for its two templates."""

from decimal import Decimal

from cli.render.cells import TRAINING, show
from cli.render.document import Made
from cli.render.page_model import Paper
from ledger.api.results.report import Report
from ledger.reports.forms import Form, Part


def render(report: Report[Form], made: Made, reprint: int | None, suffix: str) -> bytes:
    """`reprint` is 0 for the original, and None for a printing that is not on the record."""
    form = report.figures
    page = {
        "title": show(form.title),
        "serial": show(form.serial),
        "casino": show(report.casino),
        "currency": report.currency,
        "training": TRAINING if report.training else "",
        "marks": [show(mark) for mark in (form.cancelled, _which_printing(form, reprint)) if mark],
        "particulars": [(label, show(value)) for label, value in form.particulars],
        "statement": show(form.statement),
        "parts": list(map(_part, form.parts)),
        "printed": f"Printed {show(made.time)} {made.zone}",
        "head": show(report.head),
    }
    if suffix == ".pdf":
        from cli.render.as_pdf import typeset

        return typeset("form.typ", page)
    from cli.render.as_html import templates

    return templates.get_template("form.html").render(page).encode()


def _which_printing(form: Form, reprint: int | None) -> str:
    if reprint is None:
        return "COPY: not to be signed"
    return f"REPRINT {reprint}: first printed by {form.first_printed_by}, {show(form.first_printed)}" if reprint else ""


def _part(part: Part) -> Paper:
    tallies = [
        {
            "title": tally.title,
            "entry": f"Entry {tally.entry}, {show(tally.time)}",
            "stacks": [[show(each.chip), _filled(each.count), _filled(each.value)] for each in tally.stacks],
            "amount": show(tally.amount),
        }
        for tally in part.tallies
    ]
    signatures = [
        (
            each.role.capitalize(),
            f"By PIN {show(each.time, dated=False)}" if each.name else "",
            list(map(show, each.signer)),
        )
        for each in part.signatures
    ]
    return {"name": part.name, "tallies": tallies, "signatures": signatures}


def _filled(value: int | Decimal | None) -> str:
    return "" if value is None else show(value)
