"""The terminals and tablets. Once only the server may record, a manager with only a tablet adds the others here."""

from typing import cast

from starlette.responses import Response

from cli.web.forms import Field, Form, action
from cli.web.page import Page, url, view
from engine.commands.terminals import AddTerminal, RevokeTerminal
from ledger.api.credentials import digest, new_secret
from ledger.api.results.receipts import Answer, TokenReceipt
from ledger.api.wire import Token
from ledger.reports.terminals import ListTerminals


@view("/devices")
def devices(page: Page) -> Response:
    return page.show("devices.html", found=page.ask(ListTerminals()).figures)


def _the_token(page: Page, answer: Answer) -> str:
    receipt, entrance = cast(TokenReceipt, answer), page.ask(ListTerminals()).figures.entrance
    token = Token(receipt.terminal, receipt.fingerprint, page.posted["secret"])
    link = f"\nA tablet opens this link: {entrance.url}{url('join', token)}" if entrance else ""
    return f"A terminal joins with this token, within an hour: {token}{link}"


@action("/devices/add", lambda typed: AddTerminal(typed.text("name"), digest(typed.text("secret"))), _the_token)
def add(page: Page) -> Form:
    fields = [Field("name", "Its name, such as podium1"), Field("secret", "Secret", "hidden", value=new_secret())]
    return Form("Add a device", "/devices", fields, button="Add it")


@action("/devices/{name}/revoke", lambda typed: RevokeTerminal(typed.text("name"), typed.maybe("reason")))
def revoke(page: Page) -> Form:
    about = "It is shut out at once."
    return Form(f"Revoke {page.given['name']}", "/devices", [Field("reason", "Why")], about=about, button="Revoke it")
