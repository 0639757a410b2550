import ipaddress
import signal
from typing import Annotated

from cli.app.arguments import listening_at, option
from cli.app.reply import Reply, show
from cli.app.verbs import verb
from cli.client.session import Session
from engine.refusal import Refusal
from ledger.api.wire import is_a_server
from ledger.reports.overview import GetOverview


@verb("web", "web --listen 127.0.0.1:8080")
def web(
    session: Session,
    listen: Annotated[
        str, option("--listen", "HOST:PORT", "Where on this machine. Default: any free port.", show_default=False)
    ] = "127.0.0.1:0",
) -> Reply:
    """Show the casino of --db in a browser on this machine, until it is stopped. It prints a link that works once.

    For tablets, use `serve`.
    """
    if session.nested:
        raise Refusal("bad-script", "`web` cannot be run from a script or the console.")
    if is_a_server(session.address):
        raise Refusal("usage", "A server has the pages itself. `pitbook terminal add NAME` gives a link to them.")
    host, port = listening_at(listen)
    if not _is_loopback(host):
        said = "`web` has no TLS, so it listens only on this machine, as on 127.0.0.1. For other devices, use `serve`."
        raise Refusal("usage", said)
    session.ask(GetOverview())
    from cli.web.admission import JOIN
    from cli.web.app import application
    from cli.web.hosts import OneBrowser
    from ledger.server.serving import PlainServer

    browser = OneBrowser(session.client, session.terminal)
    server = PlainServer(application(browser), (host, port))
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, server.handle_exit)
    link = f"{server.url}{JOIN}{browser.token}"
    show(
        Reply({"url": link}, f"Open this link, which works once. Ctrl-C stops.\n{link}"),
        as_json=session.options.as_json,
    )
    server.run([server.socket])
    return Reply(None)


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
