import os
import re
import signal
from typing import Annotated

from cli.app.arguments import option
from cli.app.logs import server_log
from cli.app.reply import Reply, show
from cli.app.verbs import verb
from cli.client.session import Session
from engine.refusal import Refusal, quoted
from ledger.api.wire import PORT


@verb("serve", "serve --listen 0.0.0.0:8443 --logs json")
def serve(
    session: Session,
    listen: Annotated[str, option("--listen", "HOST:PORT", "Where to listen.")] = f"127.0.0.1:{PORT}",
) -> Reply:
    """Serve the casino of --db to enrolled terminals, over TLS, until it is stopped.

    Its keys are made at the first start, in your data folder or in PITBOOK_SERVER_KEYS.
    """
    if session.nested:
        raise Refusal("bad-script", "`serve` cannot be run from a script or the console.")
    place = re.fullmatch(r"\[?([^\s\[\]]+?)\]?:([0-9]{1,5})", listen)
    if not place or int(place[2]) > 65_535:
        raise Refusal("usage", f"{quoted(listen)} is not an address to listen on. Write it like 127.0.0.1:{PORT}.")
    from ledger.server.serving import Server, tune_this_process

    with server_log(session.options.logs or os.environ.get("PITBOOK_LOGS") or "plain") as log:
        server = Server(session.address, (place[1], int(place[2])), log, session.now)
        # Once it has stopped, uvicorn raises the signal again. A stop that was asked for is no failure.
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, server.handle_exit)
        tune_this_process()
        serving = {"url": server.url, "fingerprint": server.keys.public.tls, "keys": str(server.keys.folder)}
        text = f"Serving {server.service.address} at {server.url}\nKeys: {server.keys.folder}"
        show(Reply(serving, text), as_json=session.options.as_json)
        log.info("serving", **serving)
        server.serve_until_stopped()
        log.info("stopped")
    return Reply(None)
