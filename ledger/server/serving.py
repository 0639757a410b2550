"""Starting and stopping the server."""

import asyncio
import gc
import resource
import socket
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any, cast

import uvicorn
from starlette.types import ASGIApp
from structlog.typing import FilteringBoundLogger
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from engine.commands.terminals import RegisterServer
from engine.log import SERVER
from engine.refusal import Facts, Refusal
from ledger.server import entrance, hosts
from ledger.server.app import application
from ledger.server.keys import keys_for
from ledger.server.readers import Reader
from ledger.server.revoked import Revoked
from ledger.server.routes import Routes
from ledger.server.within import Within
from ledger.service.service import Service
from ledger.state import clock

IDLE_SECONDS, STUCK_SECONDS, STOPPING_SECONDS = 3600, 30, 30
GRACE_SECONDS, RENEWAL_SECONDS = 2, 60


class Server(uvicorn.Server):
    def __init__(
        self,
        address: str,
        listen: tuple[str, int],
        log: FilteringBoundLogger,
        now: Callable[[], datetime] = clock.now,
        idle_readers: list[Reader] | None = None,
        names: Sequence[str] = (),
        pages: Callable[[Within], ASGIApp] | None = None,
    ) -> None:
        """From here on it listens, and `serve_until_stopped` answers."""
        self._names, self._host, self._log = [hosts.read(name) for name in names], listen[0], log
        self.socket, self.keys = _listening(*listen), keys_for(address, self._names, self._host)
        self.service = Service(address, now=now, signing_key=self.keys.signing, served=True)
        with self.service.snapshot() as pit:
            joined = (each.name for each in pit.saved_states("terminal/") if each.records_at(self.keys.public.tls))
            register = RegisterServer(self.keys.public, next(joined, None))
            is_due = register.is_due(pit)
        if is_due:
            self.service.record_by_itself(register, SERVER)
        self._find_the_entrance()
        self.routes = Routes(self.service, Revoked(self.keys.folder), [] if idle_readers is None else idle_readers)
        self._stuck: dict[object, object] = {}
        super().__init__(
            uvicorn.Config(
                application(self.routes, log, pages(Within(self.routes, self._is_called)) if pages else None),
                ssl_certfile=self.keys.certificate,
                ssl_keyfile=self.keys.tls_key,
                http=HttpToolsProtocol,
                ws="none",
                log_config=None,
                log_level="critical",
                access_log=False,
                proxy_headers=False,
                server_header=False,
                timeout_keep_alive=IDLE_SECONDS,
                timeout_graceful_shutdown=STOPPING_SECONDS,
            )
        )
        self.config.load()
        assert self.config.ssl
        self.config.ssl.sni_callback = self.keys.choose

    @property
    def url(self) -> str:
        return hosts.url(*self.socket.getsockname()[:2])

    @property
    def is_certified_where_it_listens(self) -> bool:
        """False once the machine has moved to an address that a local authority does not have."""
        own = [*self._names, *hosts.reaching(self._host)]
        return not (own and self.keys.authority) or any(hosts.is_among(each, self.keys.names) for each in own)

    def _is_called(self, name: str) -> bool:
        return hosts.is_among(name, self.keys.names)

    def _find_the_entrance(self) -> None:
        found = entrance.entrance_of(self.keys, self._names, self._host, self.socket.getsockname()[1])
        entrance.note(self.keys.folder, found)
        self.service.entrance = found

    def renew(self, now: datetime) -> None:
        """Connections that are open keep the certificate that they have."""
        try:
            self.keys.renew(now)
            self._find_the_entrance()
        except Refusal as refusal:
            self._log.error("certificate-not-renewed", cause=refusal.message)

    def serve_until_stopped(self) -> None:
        try:
            self.run([self.socket])
        finally:
            self.service.close()

    async def on_tick(self, counter: int) -> bool:
        """Ten times a second."""
        if counter % (10 * STUCK_SECONDS) == 0:
            self._drop_the_stuck()
        if counter and counter % (10 * RENEWAL_SECONDS) == 0:
            await asyncio.to_thread(self.renew, clock.now())
        return await super().on_tick(counter)

    def _drop_the_stuck(self) -> None:
        """uvicorn times only the wait between requests, and not a request's own head."""
        before, self._stuck = self._stuck, {}
        for each in cast("set[HttpToolsProtocol]", set(self.server_state.connections)):
            if not each.timeout_keep_alive_task and (not each.cycle or each.cycle.response_complete):
                self._stuck[each] = each.cycle
                if each in before and before[each] is each.cycle:
                    each.transport.abort()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Streams end now. Commands that have arrived are committed and answered first."""
        self.routes.feed.end()
        hanging_up = asyncio.create_task(self._hang_up())
        await super().shutdown(sockets)
        hanging_up.cancel()

    async def _hang_up(self) -> None:
        """Closing TLS waits for a goodbye that an idle terminal never says. Reports and slow links get a moment."""
        deadline = time.monotonic() + GRACE_SECONDS
        while True:
            is_over = time.monotonic() > deadline and not self.routes.committer.is_busy
            transports = [each.transport for each in self.server_state.connections]
            done = [each for each in transports if is_over or (each.is_closing() and not each.get_write_buffer_size())]
            await asyncio.sleep(0.05)
            for transport in done:
                transport.abort()


class PlainServer(uvicorn.Server):
    """For pages on loopback, which need no TLS."""

    def __init__(self, app: ASGIApp, listen: tuple[str, int]) -> None:
        self.socket = _listening(*listen)
        self.url = hosts.url(*self.socket.getsockname()[:2]).replace("https", "http", 1)
        quiet: dict[str, Any] = {"log_config": None, "log_level": "critical", "access_log": False}
        plain: dict[str, Any] = {"ws": "none", "lifespan": "off", "proxy_headers": False, "server_header": False}
        super().__init__(uvicorn.Config(app, timeout_graceful_shutdown=GRACE_SECONDS, **quiet, **plain))


def tune_this_process() -> None:
    """For a process that does nothing but serve."""
    # Each terminal holds a connection or two, and many systems allow a process only 1,024 files.
    with suppress(ValueError, OSError):
        _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    # The writer's thread gives way at each statement, and by default then waits 5 ms for its next turn.
    sys.setswitchinterval(0.001)
    gc.freeze()
    # Every terminal waits during a collection, so each is kept small.
    gc.set_threshold(5000, 1, 100)


def _listening(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, UnicodeError, TypeError) as error:
        why = getattr(error, "strerror", None) or "that is no address"
        raise Refusal(
            "cannot-listen", f"The server cannot listen on port {port} of {host}: {why}.", Facts("listen-elsewhere")
        ) from None
    # Only the kernel can tell an answer that is read slowly from one that is not read at all.
    if hasattr(socket, "TCP_USER_TIMEOUT"):
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, round(2000 * STUCK_SECONDS))
    return listener
