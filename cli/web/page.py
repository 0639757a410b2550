"""One request for a page: who asks, what they typed, and the service in their name."""

import secrets
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, TypeVar
from urllib.parse import quote, urlencode

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from cli.render.cells import TRAINING, byline, show
from cli.web.sign_ins import IDLE_SECONDS, Flash, SignedIn
from engine.catalogue import COMMANDS
from engine.streams.staff import Role, fills
from ledger.api.client import Client
from ledger.api.queries import Query
from ledger.reports.catalogue import QUERIES
from ledger.reports.overview import GetOverview, Overview

R = TypeVar("R")

SCRIPT = "Pitbook-Script"
"""The header by which the page's own script says that it `refreshes` the page, or `submits` a form."""

View = Callable[["Page"], Response]
VIEWS: dict[str, View] = {}
"""By path. A module of `cli.web.pages` adds its own."""


def view(path: str) -> Callable[[View], View]:
    return lambda function: VIEWS.setdefault(path, function)


def url(*parts: object, **given: object) -> str:
    """Whatever the parts and the values hold stays in its own place."""
    query = urlencode({name: value for name, value in given.items() if value not in (None, "")})
    return "/" + "/".join(quote(str(part), safe="") for part in parts) + (f"?{query}" if query else "")


def new_key() -> str:
    return secrets.token_urlsafe(16)


templates = Environment(
    loader=ChoiceLoader([PackageLoader("cli.web"), PackageLoader("cli.render")]),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.globals.update(url=url, new_key=new_key, idle_seconds=IDLE_SECONDS, training=TRAINING, byline=byline)
templates.filters["show"] = show
templates.filters["show_lines"] = lambda text: "\n".join(map(show, text.split("\n")))

_MENU: tuple[tuple[str, str, tuple[Role, ...]], ...] = (
    ("Floor", "/floor", ("boss", "dealer", "auditor")),
    ("Cage", "/cage", ("boss", "cashier", "runner", "dealer")),
    ("Count room", "/count-room", ("boss", "counter")),
    ("Dealers", "/dealers", ("boss", "dealer")),
    ("Hand-over", "/hand-over", ("boss",)),
    ("Audit", "/audit", ("boss", "auditor")),
    ("Tape", "/tape", ("auditor", "surveillance")),
    ("Devices", "/devices", ("manager",)),
    ("Reports", "/reports", ("boss", "auditor", "cashier")),
)


class Page:
    def __init__(self, request: Request, client: Client, person: SignedIn | None, posted: Mapping[str, str]) -> None:
        self.request, self.client, self.person, self.posted = request, client, person, posted
        self.terminal: str = request.state.terminal
        self.given: dict[str, str] = {**request.query_params, **request.path_params}

    def ask(self, query: Query[R]) -> R:
        return self.client.query(query, self.terminal, self.person.ticket if self.person else None)

    @cached_property
    def casino(self) -> Overview:
        return self.ask(GetOverview())

    @property
    def training(self) -> bool:
        return self.person is not None and self.person.training

    @property
    def name(self) -> str:
        return self.person.ticket.name if self.person else ""

    def may_be(self, *roles: Role) -> bool:
        return self.person is not None and fills(self.person.roles, roles)

    def may(self, kind: str) -> bool:
        """Give the command or ask the query of this name. It decides what is offered, and the service what is done."""
        roles = (COMMANDS.get(kind) or QUERIES[kind]).roles
        return not roles or self.may_be(*roles)

    @property
    def menu(self) -> list[tuple[str, str]]:
        return [(label, path) for label, path, roles in _MENU if self.may_be(*roles)]

    @property
    def here(self) -> str:
        query = self.request.url.query
        return quote(self.request.scope["path"]) + (f"?{query}" if query else "")

    def flash(self, tone: str, text: str) -> None:
        """The latest only, and once, though a form was sent twice."""
        if self.person and Flash(tone, text) not in self.person.flashes:
            self.person.flashes = [*self.person.flashes, Flash(tone, text)][-10:]

    def show(self, template: str, status: int = 200, **values: Any) -> Response:
        flashes: list[Flash] = []
        if self.person and self.request.headers.get(SCRIPT) != "refreshes":
            flashes, self.person.flashes = self.person.flashes, []
        return HTMLResponse(templates.get_template(template).render(values, page=self, flashes=flashes), status)

    @staticmethod
    def within(path: str) -> str:
        """A path that was posted leads only ever to a page of this site."""
        is_here = path.startswith("/") and path[1:2] not in ("/", "\\") and path.isascii() and path.isprintable()
        return path if is_here else "/"

    def go_to(self, path: str) -> Response:
        path = self.within(path)
        if SCRIPT in self.request.headers:
            return Response(status_code=204, headers={"Location": path})
        return RedirectResponse(path, 303)
