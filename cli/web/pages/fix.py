"""Putting a mistake right. The service says what could have been wrong, what to ask, and which commands mend it."""

from typing import Any

import msgspec
from msgspec.structs import replace
from starlette.responses import Response

from cli.web.forms import Field, Form, Order, Signer, action
from cli.web.page import Page, url, view
from cli.web.typed import Mistyped, Typed
from engine.blackjack.rules import PRESETS
from engine.blackjack.words import read_card
from engine.refusal import Refusal, quoted
from ledger.api.requests import Private, describing
from ledger.api.results.mistakes import Ask, MendStep, Mistake
from ledger.reports.mistakes import ListMistakes

LISTED = 15


def _asked(page: Page, limit: int) -> ListMistakes:
    return ListMistakes(page.given.get("table"), Typed(page.given, page.casino).maybe_number("round"), limit)


@view("/fix")
def fix(page: Page) -> Response:
    return page.show("fix.html", entries=page.ask(_asked(page, LISTED)).figures.entries)


def _posted(text: str) -> Mistake:
    try:
        return msgspec.json.decode(text, type=Mistake)
    except ValueError:
        raise Mistyped("", "This form cannot be read. Open it again.") from None


def _orders(typed: Typed) -> list[Order]:
    return [_order(typed, number, step) for number, step in enumerate(_posted(typed.text("mistake")).steps)]


def _order(typed: Typed, number: int, step: MendStep) -> Order:
    fields, private = dict(step.given), Private()
    for place, ask in enumerate(step.asks):
        name = f"ask.{number}.{place}"
        if ask.only_for and typed.maybe(name) is None:
            continue
        if ask.choices:
            fields |= ask.choices[typed.number(name, len(ask.choices)) - 1].given
        elif ask.kind == "description":
            private, fields[ask.field] = describing(typed.text(name)), True
        elif ask.kind == "card":
            fields[ask.field] = [*fields[ask.field], _answer(typed, name, ask)]
        else:
            fields[ask.field] = _answer(typed, name, ask)
    try:
        return Order(step.made_with(fields), private)
    except Refusal as refusal:
        raise Mistyped("", refusal.message) from None


def _answer(typed: Typed, name: str, ask: Ask) -> Any:
    match ask.kind:
        case "amount" | "net":
            return typed.amount(name, signed=ask.kind == "net")
        case "chips":
            return typed.chips(name)
        case "seat":
            return typed.spot(name)
        case "number":
            return typed.number(name)
        case "rules" if typed.text(name) in PRESETS:
            return typed.text(name), PRESETS[typed.text(name)]
        case "card" if card := read_card(typed.text(name)):
            return card
        case "rules" | "card":
            what = "a card, such as 9, T or KS" if ask.kind == "card" else "one of these rules"
            raise Mistyped(name, f"{quoted(typed.text(name))} is not {what}.")
    return typed.text(name)


def _field(name: str, ask: Ask) -> Field:
    field = Field(name, ask.question, value=ask.default or "", hint="Only if it applies." if ask.only_for else "")
    if ask.choices:
        options = [(str(number), each.said) for number, each in enumerate(ask.choices, 1)]
        return replace(field, kind="choice", options=options, value="" if options[1:] or ask.only_for else "1")
    match ask.kind:
        case "rules":
            return replace(field, kind="choice", options=[(each, each) for each in PRESETS])
        case "amount" | "chips" | "number":
            return replace(field, kind=ask.kind)
    return field


@action("/fix/{position}/{kind}", _orders)
def mend(page: Page) -> Form:
    if posted := page.posted.get("mistake"):
        mistake, about = _posted(posted), page.posted.get("about", "")
    else:
        mistake, about = _found(page)
    fields = [
        _field(f"ask.{number}.{place}", ask)
        for number, step in reversed(list(enumerate(mistake.steps)))
        for place, ask in enumerate(step.asks)
    ]
    fields += [
        Field("mistake", "Mistake", "hidden", value=msgspec.json.encode(mistake).decode()),
        Field("about", "About", "hidden", value=about),
    ]
    back = url("table", page.given["table"]) if "table" in page.given else "/fix"
    return Form(mistake.said, back, fields, [Signer()], about, "Put it right")


def _found(page: Page) -> tuple[Mistake, str]:
    for entry in page.ask(_asked(page, 4 * LISTED)).figures.entries:
        if str(entry.position) != page.given["position"]:
            continue
        for mistake in entry.mistakes:
            if (mistake.kind, mistake.said) == (page.given["kind"], page.given.get("said", mistake.said)):
                return mistake, f"{entry.table}: {entry.told}"
    raise Refusal("changed-meanwhile", "That entry can no longer be put right in this way. Look again.")
