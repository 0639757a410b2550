from typing import Annotated

from msgspec.structs import asdict

from cli.app.arguments import argument
from cli.app.options import KEYED
from cli.app.reply import Reply
from cli.app.verbs import verb
from cli.client.session import Session
from engine.commands.staff import LogIn, LogOut
from ledger.api.credentials import Login
from ledger.api.results.receipts import Receipt


class LoginReceipt(Receipt, kw_only=True):
    name: str | None = None
    """Who is now logged in on this terminal."""


@verb("login bob", takes=KEYED)
def login(session: Session, name: Annotated[str | None, argument("NAME", "Who. Default: --as.")] = None) -> Reply:
    """Give your PIN once, and act on this terminal without --as until the login expires."""
    new = Login.new(name or session.actor)
    receipt = session.record_in_person(LogIn(new.id), new.name, lambda: session.pin(new.name))
    # A repeat of an earlier login has a token that was never recorded.
    if ticket := session.ticket_for(new):
        session.login_file.write(Login(ticket.name, new.token))
    return Reply.recorded(LoginReceipt(**asdict(receipt), name=ticket.name if ticket else new.name))


@verb("logout", takes=KEYED)
def logout(session: Session) -> Reply:
    """End this terminal's login."""
    held = session.login_file.read()
    if held is None:
        return Reply.recorded(LoginReceipt(None, "Nobody is logged in on this terminal.", []))
    session.login_file.remove()
    session.forget_pins()
    return Reply.recorded(LoginReceipt(**asdict(session.record_in_person(LogOut(held.id), held.name, lambda: held))))
