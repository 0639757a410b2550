"""The application: which route is where, what runs beside them, and what becomes of a failure."""

import asyncio
import re
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from datetime import timedelta
from functools import partial

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request as Http
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send
from structlog.typing import FilteringBoundLogger

from engine.refusal import Refusal, quoted
from ledger.api import telemetry, wire
from ledger.server import gate, openapi
from ledger.server.problems import noted, refused
from ledger.server.routes import Routes

RETRIES_LAST = timedelta(days=1)
_AT_THE_DOOR = ("not-enrolled", "bad-token", "other-release", "too-large")

Handler = Callable[[Http], Awaitable[Response]]


def application(routes: Routes, log: FilteringBoundLogger, pages: ASGIApp | None = None) -> Starlette:
    async def described(http: Http) -> Response:
        routes.gate.count_a_stranger(gate.peer_of(http))
        return Response(await asyncio.to_thread(openapi.document), media_type="application/json")

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        tasks = [asyncio.create_task(routes.feed.watch()), asyncio.create_task(_forget_old_retries(routes))]
        yield
        for task in tasks:
            task.cancel()
        await routes.committer.close()
        routes.readers.close()
        routes.brief_readers.close()

    handlers: dict[tuple[str, str], Handler] = {
        ("POST", "/v1/commands/{name}"): routes.command,
        ("POST", "/v1/queries/{name}"): routes.query,
        ("POST", "/v1/previews/{name}"): routes.preview,
        ("POST", "/v1/streams/{name}"): routes.subscription,
        ("GET", "/v1/events"): routes.events,
        ("POST", "/v1/tickets"): routes.ticket,
        ("POST", "/v1/withdrawals"): routes.withdrawal,
        ("POST", "/v1/join"): routes.join,
        ("GET", "/v1/openapi.json"): described,
        ("GET", "/health"): routes.health,
        ("GET", "/metrics"): routes.scrape,
    }
    app = Starlette(
        routes=[
            Route(path, _attended(handler, path, routes), methods=[method])
            for (method, path), handler in handlers.items()
        ],
        exception_handlers={HTTPException: _no_route},
        middleware=[Middleware(_logging_to, log)],
        lifespan=lifespan,
    )
    app.router.redirect_slashes = False
    if pages:
        app.router.default = partial(_page_or_no_route, pages, app.router.default)
    return app


async def _page_or_no_route(pages: ASGIApp, no_route: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
    is_the_apis = re.match(r"/(v[0-9]+|health|metrics)(/|$)", scope["path"])
    await (no_route if is_the_apis else pages)(scope, receive, send)


def _logging_to(app: ASGIApp, log: FilteringBoundLogger) -> ASGIApp:
    """For the whole of each request, a stream's included, and for the tasks beside them."""

    async def logged(scope: Scope, receive: Receive, send: Send) -> None:
        with telemetry.logging_to(log):
            await app(scope, receive, send)

    return logged


def _attended(handler: Handler, path: str, routes: Routes) -> Handler:
    route = path.removesuffix("/{name}")
    seconds = routes.metrics.seconds.labels(route)

    async def attend(http: Http) -> Response:
        started, outcome = time.perf_counter(), "done"
        try:
            gate.check_the_release(http)
            return await handler(http)
        except Exception as error:
            refusal = noted(error, route)
            outcome = refusal.code
            if outcome in _AT_THE_DOOR:
                telemetry.warn("turned-away", route=route, outcome=outcome, client=http.client and http.client.host)
            return refused(refusal)
        finally:
            seconds.observe(time.perf_counter() - started)
            routes.metrics.requests.labels(route, outcome).inc()

    return attend


async def _no_route(http: Http, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    said = f"Pitbook {wire.RELEASE} has no route {http.method} {quoted(http.scope['path'], 80)}."
    response = refused(Refusal("no-route", f"{said} /v1/openapi.json lists those that it has."), error.status_code)
    response.headers.update(error.headers or {})
    return response


async def _forget_old_retries(routes: Routes) -> None:
    while True:
        await asyncio.sleep(30)
        with suppress(Refusal):
            await routes.committer.in_turn(partial(routes.service.forget_retries, RETRIES_LAST))
