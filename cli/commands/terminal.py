import os
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from textwrap import wrap
from typing import TYPE_CHECKING, Annotated, cast
from urllib.parse import quote, urlsplit

from msgspec.structs import asdict, replace

from cli.app.arguments import MaybeReason, Reason, argument, flag
from cli.app.options import SIGNED
from cli.app.reply import Reply, can_print
from cli.app.showing import listing
from cli.app.verbs import verb
from cli.client import credentials, enrolments
from cli.client.connecting import connect_as_the_server, last_entrance, server_keys
from cli.client.session import Session
from engine.commands.terminals import AddTerminal, ReplaceServerKeys, RevokeTerminal
from engine.refusal import Refusal
from ledger.api.credentials import digest, new_secret
from ledger.api.results.entrance import Entrance
from ledger.api.results.receipts import TokenReceipt
from ledger.api.wire import Token, is_a_server
from ledger.reports.terminals import ListTerminals

if TYPE_CHECKING:
    from rich.console import RenderableType

TerminalName = Annotated[str, argument("NAME", "The terminal's name, such as podium1. It goes on each of its entries.")]


@verb("terminal add podium1 --as mia", "terminal add surveillance --read-only --as mia", takes=SIGNED)
def add(
    session: Session,
    name: TerminalName,
    read_only: Annotated[bool, flag("--read-only", "It may ask and follow, and never record.")] = False,
) -> Reply:
    """Get a token with which one machine can join the server, within an hour. For a manager.

    Once the server has run, the token also comes as a link and a QR code, for a tablet.
    """
    server = session.ask(ListTerminals()).figures
    if is_a_server(session.address):
        keys, entrance = None, server.entrance
    else:
        keys, entrance = None if server.fingerprint else server_keys(session.address), last_entrance(session.address)
    secret = new_secret()
    command = AddTerminal(name, digest(secret), read_only, keys.public if keys else None)
    receipt = cast(TokenReceipt, session.record(command))
    if receipt.token_id != digest(secret):
        said = "The token was shown the first time. Without --id, you get another."
        return Reply.recorded(receipt, said, token=None, link=None, entrance=entrance)
    token = str(Token(receipt.terminal, receipt.fingerprint, secret))
    then = [f"Token: {token}", "On that machine, run `pitbook terminal join https://HOST:PORT`, and give it the token."]
    if keys:
        then.append(f"The server's keys are in {keys.folder}. Run `pitbook serve` here, and keep a copy of them safe.")
    link = f"{entrance.url}/join/{quote(token, safe='')}" if entrance else None
    reply = Reply.recorded(
        receipt, "\n".join([*then, *_for_a_tablet(entrance, link)]), token=token, link=link, entrance=entrance
    )
    if link and sys.stdout.isatty() and can_print("▀"):
        return replace(reply, picture=partial(_qr, link))
    return reply


def _for_a_tablet(entrance: Entrance | None, link: str | None) -> Iterator[str]:
    if entrance is None:
        yield "A tablet needs a link. Add it while the server runs, with a --name that the server's certificate is for."
        return
    yield ""
    if entrance.authority:
        yield "A tablet must first install this file, once. Send it from the server's machine:"
        yield f"  {entrance.authority}"
        yield "It is the server's authority. Check that the tablet shows this SHA-256:"
        yield from wrap(entrance.authority_fingerprint or "", 50, initial_indent="  ", subsequent_indent="  ")
    if urlsplit(entrance.url).hostname in ("localhost", "127.0.0.1", "::1"):
        yield "This link works only on the server's own machine. `pitbook serve --listen 0.0.0.0:8443` lets tablets in."
    yield f"Link for a tablet: {link}"


def _qr(link: str, width: int) -> "RenderableType":
    from cli.render.qr import draw_qr

    return draw_qr(link, width)


@verb("terminal join https://pit.example:8443")
def join(session: Session, url: Annotated[str, argument("URL", "The server: https://HOST:PORT.")]) -> Reply:
    """Enrol this machine, with a manager's token. It is asked for, or read from PITBOOK_JOIN_TOKEN.

    The server's key is pinned, and this terminal's secret is kept in your own folder. The server becomes the
    default, unless that would hide a database in your data folder. --db and PITBOOK_DB still come first.
    """
    from cli.client import remote

    address = remote.Remote(url).address
    own = credentials.default_database()
    is_default = enrolments.default_server() is not None or not Path(own).exists()
    joined = remote.join(address, Token.read(session.secret("The token", "PITBOOK_JOIN_TOKEN")), as_default=is_default)
    session.doing.recorded = joined.position
    only = ", which may only read" if joined.read_only else ""
    return Reply(
        asdict(joined) | {"server": address, "file": str(enrolments.path()), "default": is_default, "warnings": []},
        f"This is now terminal {joined.terminal} of {joined.casino}{only}.\n{_where_to(address, own, is_default)}",
    )


def _where_to(server: str, own: str, is_default: bool) -> str:
    named = os.environ.get("PITBOOK_DB")
    if named and named != server:
        way_on = "unset PITBOOK_DB" if is_default else f"export PITBOOK_DB={server}"
        return f"PITBOOK_DB names something else, and commands still go there. To use the server: {way_on}"
    if is_default or named:
        return f"Commands here now go to {server}."
    return f"Commands still go to this machine's own database, {own}. To use the server: export PITBOOK_DB={server}"


@verb("terminal list")
def list_terminals(session: Session) -> Reply:
    """List the terminals, and the server's fingerprint."""
    return listing(session, ListTerminals())


@verb('terminal revoke podium1 --reason "Stolen" --as mia', takes=SIGNED)
def revoke(session: Session, name: TerminalName, reason: MaybeReason = None) -> Reply:
    """Shut a terminal out, at once. For a manager."""
    return Reply.recorded(session.record(RevokeTerminal(name, reason)))


@verb('terminal rekey --reason "The disk was lost" --sign ada --as mia', takes=SIGNED)
def rekey(session: Session, reason: Reason) -> Reply:
    """Make the keys in the server's folder the casino's, after they were lost or replaced. What is missing is made.

    For a manager and a second signer, on the server's machine. It lets anyone write again, until the server next
    starts with a terminal. If the TLS key is new, each terminal must be added again.
    """
    if session.nested:
        raise Refusal("bad-script", "`terminal rekey` cannot be run from a script or the console.")
    keys = server_keys(session.address, anew=True)
    session.use(connect_as_the_server(session.address, session.now, keys))
    try:
        receipt = session.record(ReplaceServerKeys(keys.public, reason))
    finally:
        session.use(None)
    return Reply.recorded(receipt, f"They are in {keys.folder}. Restart the server.", fingerprint=keys.public.tls)
