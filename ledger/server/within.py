"""The server as its own pages see it. A tablet is a terminal like any other, with the same gate and queues."""

import asyncio
import time
from collections.abc import Callable, Coroutine, Iterator
from functools import partial
from typing import Any, TypeVar, cast
from urllib.parse import quote, unquote

from ledger.api import queries as q
from ledger.api import wire
from ledger.api.credentials import Asker, Login, Pin, Ticket, new_secret
from ledger.api.requests import Request
from ledger.api.results.receipts import Answer
from ledger.server.problems import noted, problem
from ledger.server.routes import Routes
from ledger.state.snapshot import Viewer

R = TypeVar("R")

RECENT_SECONDS = 3.0


class Within:
    """It is the host that `cli.web` asks for."""

    scheme = "https"

    def __init__(self, routes: Routes, is_called: Callable[[str], bool]) -> None:
        self.routes, self.is_called = routes, is_called
        self.client, self.recent = _Client(self), _Client(self, shares=True)
        self.loop: asyncio.AbstractEventLoop

    async def join(self, token: str, peer: str) -> str:
        self.routes.gate.count_a_stranger(peer)
        joined = await _told(self.routes.joined(token, secret := new_secret()))
        return f"{quote(joined.terminal, safe='')}:{secret}"

    async def terminal(self, secret: str, peer: str) -> str:
        self.loop = asyncio.get_running_loop()
        name, _, its_own = secret.partition(":")
        return await _told(self.routes.gate.admit(unquote(name), its_own, peer))


async def _told(work: Coroutine[Any, Any, R]) -> R:
    """A page is told of a failure only what a terminal would be."""
    try:
        return await work
    except Exception as error:
        raise problem(noted(error, "page")).refusal() from None


class _Client:
    """`ledger.api.client.Client` says what each method does. They are called from the pages' threads."""

    address = identity = "this server"

    def __init__(self, host: Within, *, shares: bool = False) -> None:
        self._host, self._routes, self._shares = host, host.routes, shares
        self._lately: dict[tuple[bytes, Viewer], tuple[float, asyncio.Task[Any]]] = {}

    def _wait_for(self, work: Coroutine[Any, Any, R]) -> R:
        return asyncio.run_coroutine_threadsafe(_told(work), self._host.loop).result()

    def authenticate(self, credential: Pin | Login, terminal: str) -> Ticket:
        check = partial(self._routes.service.authenticate, credential, terminal)
        return self._wait_for(self._routes.gate.with_secrets(terminal, check))

    def execute(self, request: Request) -> Answer:
        return self._wait_for(self._routes.executed(request))

    def withdraw(self, key: str, terminal: str) -> bool:
        return self._wait_for(self._routes.committer.in_turn(partial(self._routes.service.withdraw, key, terminal)))

    def preview(self, request: Request) -> Answer:
        return self._wait_for(asyncio.to_thread(self._routes.service.preview, request))

    def query(self, query: q.Query[R], terminal: str, asker: Asker = None) -> R:
        if query.cost == "tiny":
            return self._wait_for(asyncio.to_thread(self._routes.service.query, query, terminal, asker))
        return cast(R, self._wait_for(self._from_a_reader(query, terminal, asker)))

    async def _from_a_reader(self, query: q.Query[Any], terminal: str, asker: Asker) -> Any:
        """Each asker is checked. Those who may see the same, and ask at the same moment, then share one answer."""
        viewer, now = (
            await asyncio.to_thread(self._routes.service.check_asker, query, terminal, asker),
            time.monotonic(),
        )
        if not self._shares:
            return await self._read(query, terminal, viewer)
        self._lately = {
            key: (asked, task)
            for key, (asked, task) in self._lately.items()
            if now - asked < RECENT_SECONDS or not task.done()
        }
        if (key := (wire.encode(query), viewer)) not in self._lately:
            self._lately[key] = now, asyncio.create_task(self._read(query, terminal, viewer))
        return await asyncio.shield(self._lately[key][1])

    async def _read(self, query: q.Query[Any], terminal: str, viewer: Viewer) -> Any:
        result = await self._routes.readers_for(query).result(query, terminal, viewer)
        return await asyncio.to_thread(wire.decode, result, q.result_type(type(query)))

    def subscribe(self, subscription: q.Subscription[R], terminal: str, asker: Asker = None) -> Iterator[R]:
        return self._routes.service.subscribe(subscription, terminal, asker)

    def close(self) -> None:
        """The server closes all that this uses."""
