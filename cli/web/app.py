"""The application: each view in a thread of its own, once a device is admitted and unlocked."""

import asyncio
import pkgutil
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from importlib import import_module
from urllib.parse import parse_qsl

from sse_starlette import EventSourceResponse
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Mount, Route, Router
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from cli.render.cells import without_commands
from cli.web import pages
from cli.web.admission import Admission, cookie, peer_of, set_cookie
from cli.web.hosts import Host
from cli.web.page import SCRIPT, VIEWS, Page, View, templates, url
from cli.web.pulse import Pulse
from cli.web.sign_ins import SignedIn, SignIns
from cli.web.typed import Mistyped
from engine.refusal import Refusal, Status
from ledger.api import telemetry
from ledger.api.credentials import Pin
from ledger.api.errors import a_bug, where
from ledger.reports.staff import ListStaff

MOST_BYTES, MOST_FIELDS, BODY_SECONDS = 2**16, 500, 30
THREADS = 32
_STATUSES = {Status.BAD_INPUT: 400, Status.REFUSED: 404, Status.UNAVAILABLE: 503, Status.BUG: 500}


def application(host: Host, sign_ins: SignIns | None = None) -> ASGIApp:
    for module in pkgutil.iter_modules(pages.__path__):
        import_module(f"{pages.__name__}.{module.name}")
    site = _Site(host, sign_ins or SignIns())
    routes = [
        Route("/unlock", site.serving(site.unlock, locked=False), methods=["GET", "POST"]),
        Route("/lock", site.serving(site.lock, locked=False), methods=["POST"]),
        Route("/awake", site.serving(lambda page: Response(status_code=204)), methods=["POST"]),
        Route("/news", site.news),
        Route("/static/pictures.css", _pictures),
        Mount("/static", _static),
        *(Route(path, site.serving(view), methods=["GET", "POST"]) for path, view in VIEWS.items()),
        Route("/{anything:path}", site.serving(_no_page), methods=["GET", "POST"]),
    ]
    return Admission(Router(routes), host)


_FILES = StaticFiles(packages=[("cli.web", "static")])


async def _static(scope: Scope, receive: Receive, send: Send) -> None:
    """These hold nothing personal, so a browser may keep them, and asks whether they have changed."""
    response: Response = PlainTextResponse("There is no such file.", 404)
    with suppress(HTTPException, ValueError):
        response = await _FILES.get_response(_FILES.get_path(scope), scope)
        response.headers["Cache-Control"] = "private, no-cache"
    await response(scope, receive, send)


def _pictures(request: Request) -> Response:
    """The charts are the reports' own, and so is their style."""
    style = templates.get_template("pictures.css").render()
    return Response(style, media_type="text/css", headers={"Cache-Control": "private, max-age=3600"})


def _no_page(page: Page) -> Response:
    raise Refusal("no-route", "There is no such page.")


class _Site:
    def __init__(self, host: Host, sign_ins: SignIns) -> None:
        self.host, self.sign_ins, self.pulse = host, sign_ins, Pulse(host.client)
        self._threads = ThreadPoolExecutor(THREADS, "page")

    def _person(self, request: Request, *, is_a_touch: bool) -> SignedIn | None:
        return self.sign_ins.find(request.state.terminal, cookie(request, "person"), is_a_touch=is_a_touch)

    def serving(self, view: View, *, locked: bool = True) -> Callable[[Request], Awaitable[Response]]:
        async def serve(request: Request) -> Response:
            refreshes = request.method == "GET" and request.headers.get(SCRIPT) == "refreshes"
            try:
                posted = await _posted(request) if request.method == "POST" else {}
            except (ValueError, TimeoutError, ClientDisconnect):
                return PlainTextResponse("That form is too large, or cannot be read. Nothing was recorded.", 400)
            person = self._person(request, is_a_touch=not refreshes)
            page = Page(request, self.host.recent if refreshes else self.host.client, person, posted)
            if locked and person is None:
                return _to_the_lock(page)
            return await asyncio.get_running_loop().run_in_executor(
                self._threads, copy_context().run, self._answer, view, page
            )

        return serve

    def _answer(self, view: View, page: Page) -> Response:
        try:
            return view(page)
        except Mistyped as mistake:
            refusal = Refusal("usage", mistake.message)
        except Refusal as refused:
            refusal = refused
        except Exception as error:
            telemetry.error("bug", route="page", error=type(error).__name__, where=where(error))
            refusal = a_bug(error)
        if refusal.facts.remedy == "give-pin" or refusal.code in ("dismissed", "locked-out"):
            self.sign_ins.end(page.terminal)
            return _to_the_lock(page)
        status = 403 if refusal.code in ("not-permitted", "no-actor") else _STATUSES.get(refusal.status, 400)
        status = 404 if refusal.code == "no-route" else status
        return page.show("refused.html", status, said=without_commands(refusal.message), back="/")

    def unlock(self, page: Page) -> Response:
        staff = {each.name: each for each in page.ask(ListStaff()).figures.staff if each.status != "dismissed"}
        name, pin, error = page.posted.get("name", ""), page.posted.get("pin", ""), ""
        if name in staff and pin:
            try:
                ticket = page.client.authenticate(Pin(name, pin), page.terminal)
            except Refusal as refusal:
                error = without_commands(refusal.message)
            else:
                response = page.go_to(page.given.get("next", "/"))
                secret = self.sign_ins.begin(
                    page.terminal, ticket, tuple(staff[name].roles), training=page.casino.training
                )
                set_cookie(page.request, response, "person", secret)
                set_cookie(page.request, response, "device", cookie(page.request, "device"))
                return response
        elif page.request.method == "POST":
            error = "Choose your name, and give your PIN."
        page.person = None
        return page.show("unlock.html", 422 if error else 200, names=sorted(staff, key=str.casefold), error=error)

    def lock(self, page: Page) -> Response:
        self.sign_ins.end(page.terminal)
        return page.go_to(url("unlock", next=page.posted.get("next")))

    async def news(self, request: Request) -> Response:
        async def may_go_on() -> bool:
            try:
                await self.host.terminal(cookie(request, "device"), peer_of(request))
            except Refusal as refusal:
                if refusal.code == "not-enrolled":
                    return False
            return self._person(request, is_a_touch=False) is not None

        async def messages() -> AsyncIterator[dict[str, str]]:
            # With the database away the stream ends, and the page says that its figures are old.
            with suppress(Refusal):
                async for message in self.pulse.messages(request.state.terminal, table, may_go_on):
                    yield message

        table = request.query_params.get("table") or None
        return EventSourceResponse(messages(), ping=3600, send_timeout=BODY_SECONDS)


def _to_the_lock(page: Page) -> Response:
    """A form that was sent to a locked device is not kept, and the lock says so."""
    was_a_form = page.request.method == "POST" and "key" in page.posted
    return page.go_to(url("unlock", next=page.posted.get("back") or page.here, lost=1 if was_a_form else None))


async def _posted(request: Request) -> dict[str, str]:
    body = b""
    async with asyncio.timeout(BODY_SECONDS):
        async for chunk in request.stream():
            body += chunk
            if len(body) > MOST_BYTES:
                raise ValueError
    return dict(parse_qsl(body.decode(), errors="strict", max_num_fields=MOST_FIELDS))
