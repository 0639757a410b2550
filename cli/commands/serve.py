import os
import signal
import sys
from typing import Annotated

from cli.app.arguments import listening_at, option
from cli.app.logs import server_log
from cli.app.reply import Reply, show
from cli.app.verbs import verb
from cli.client.session import Session
from engine.refusal import Refusal
from ledger.api.wire import PORT


@verb("serve", "serve --listen 0.0.0.0:8443 --logs json", "serve --listen 0.0.0.0:8443 --name pit.example")
def serve(
    session: Session,
    listen: Annotated[str, option("--listen", "HOST:PORT", "Where to listen.")] = f"127.0.0.1:{PORT}",
    names: Annotated[
        list[str] | None, option("--name", "HOST", "A name or address by which tablets reach it. Repeat it for each.")
    ] = None,
) -> Reply:
    """Serve the casino of --db to enrolled terminals and tablets, over TLS, until it is stopped.

    Its keys are made at the first start, in your data folder or in PITBOOK_SERVER_KEYS. A --name that its certificate
    lacks makes a new authority, which each tablet must then install. PITBOOK_SERVER_NAMES is the default for --name.
    """
    if session.nested:
        raise Refusal("bad-script", "`serve` cannot be run from a script or the console.")
    place = listening_at(listen)
    from cli.web.app import application
    from ledger.server.serving import Server, tune_this_process

    with server_log(session.options.logs or os.environ.get("PITBOOK_LOGS") or "plain") as log:
        names = names or os.environ.get("PITBOOK_SERVER_NAMES", "").replace(",", " ").split()
        server = Server(session.address, place, log, session.now, names=names, pages=application)
        # Once it has stopped, uvicorn raises the signal again. A stop that was asked for is no failure.
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, server.handle_exit)
        tune_this_process()
        # Python would print a traceback for each stranger who asks for a host whose name is not ASCII.
        sys.unraisablehook = lambda what: log.warning("ignored-error", kind=what.exc_type.__name__)
        serving = {"url": server.url, "fingerprint": server.keys.public.tls, "keys": str(server.keys.folder)}
        text = f"Serving {server.service.address} at {server.url}\nKeys: {server.keys.folder}"
        if entrance := server.service.entrance:
            text += f"\nTablets: {entrance.url}"
        show(Reply(serving, text), as_json=session.options.as_json)
        log.info("serving", **serving)
        if server.keys.replaced_the_authority:
            log.warning(
                "new-authority", advice=f"Install {server.keys.authority} on each tablet, in place of the last."
            )
        if not server.is_certified_where_it_listens:
            log.warning("address-not-certified", advice="Browsers will refuse this address, until --name gives it.")
        server.serve_until_stopped()
        log.info("stopped")
    return Reply(None)
