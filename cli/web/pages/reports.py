"""Every report, to read or to download, and a round's replay."""

import re
from base64 import b64encode
from hashlib import sha256
from typing import Any, cast

import msgspec
from msgspec import Struct
from starlette.responses import HTMLResponse, Response

from cli.render import replay_page, save
from cli.render.cells import without_commands
from cli.render.document import Made
from cli.render.reports import document, signed
from cli.web.page import Page, view
from cli.web.sections import drawn
from cli.web.typed import Typed
from engine.refusal import Refusal, Status
from ledger.api.queries import EventFilter, Query
from ledger.api.results.report import Report
from ledger.reports.catalogue import QUERIES
from ledger.reports.event_list import ListEvents
from ledger.reports.replay import Replay, ReplayRound

FORMATS = {
    "pdf": "application/pdf",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "csv": "text/csv; charset=utf-8",
    "html": "text/html; charset=utf-8",
    "json": "application/json",
}
MOST_ROWS = 200
_LABELS = {
    "shift": "Shift",
    "day": "Day or month",
    "period": "Shift, day or month",
    "days": "Days",
    "search": "Name or id",
    "around": "Around, as 23:40",
    "first": "From entry",
    "last": "To entry",
}


class Listed(Struct, frozen=True):
    title: str
    query: str
    takes: str = ""
    about: str = ""
    """With none, it is reached only by a link."""
    usual: dict[str, object] = {}


REPORTS = {
    "floor": Listed("The floor", "ReportFloor", "shift", "Drop, win and hold by table, game and hour"),
    "players": Listed("Players", "ListPlayers", "", "Everyone on the floor, for their whole visit"),
    "shift": Listed("The shift", "ReportShift", "shift", "The report that is signed at its end"),
    "day": Listed("A day or a month", "ReportDay", "day", "All of its shifts"),
    "reconcile": Listed("Reconciliation", "Reconcile", "shift", "The counts against the log"),
    "exceptions": Listed("Exceptions", "ReportExceptions", "period", "All that was out of the ordinary"),
    "people": Listed("People", "ReportPeople", "days", "Who needs a look, and why", {"days": 30}),
    "variances": Listed("Variances", "ReportVariances", "period days", "Across shifts", {"days": 30}),
    "watch": Listed("Game protection", "ReportWatch", "period days", "Counting, odd wins and short shoes"),
    "rounds": Listed("Rounds", "FindRounds", "table period around patron dealer", "Find a round", {"limit": MOST_ROWS}),
    "patrons": Listed("Patrons", "ListPatrons", "search", "Find a patron"),
    "ratings": Listed("Ratings", "ReportRatings", "period days patron", "What each patron is worth"),
    "hold": Listed("Hold", "ReportHold", "day", "Beside the month and the year to date"),
    "slips": Listed("Fills and credits", "ReportSlips", "period", "With any gap in their serials"),
    "markers": Listed("Markers", "ListMarkers", "", "What is owed, and for how long"),
    "markers-then": Listed("Markers on a day", "ReportMarkers", "day", "What was owed at its end"),
    "cash": Listed("Large cash", "ReportCash", "day", "Who passed the threshold"),
    "balance": Listed("Trial balance", "ReportBalance", "period", "From the game sheets to the books"),
    "journal": Listed("Journal", "ReportJournal", "period table", "Every posting"),
    "ledger": Listed("Journal for a ledger", "SummariseJournal", "period", "One posting for each account and day"),
    "staff": Listed("Staff", "ReportStaff", "", "And what each role may do"),
    "alerts": Listed("Alerts", "ListAlerts", "", "Those that wait, and the latest answers", {"answered": True}),
    "log": Listed("The log", "ListEvents", "table period patron first last", "Its entries"),
    "hand-over": Listed("Hand-over", "ShowHandOver"),
    "patron": Listed("Patron", "ShowPatron", "patron"),
    "slip": Listed("Slip", "ShowSlip", "serial"),
    "marker": Listed("Marker", "ShowMarker", "serial"),
}


@view("/reports")
def reports(page: Page) -> Response:
    listed = {name: each for name, each in REPORTS.items() if each.about and page.may(each.query)}
    return page.show("reports.html", reports=listed)


def _query(page: Page, listed: Listed) -> Query[Report[Any]] | None:
    """None until it has all that it needs."""
    given: dict[str, object] = {name: page.given[name].strip() for name in listed.takes.split() if page.given.get(name)}
    kind: type[Query[Any]] = QUERIES[listed.query]
    if any(field.required and field.name not in given for field in msgspec.structs.fields(kind)):
        return None
    try:
        if kind is ListEvents:
            given |= {"types": page.given.get("types", "").split(), "money": "money" in page.given}
            return ListEvents(msgspec.convert(given, EventFilter, strict=False), MOST_ROWS)
        return cast("Query[Report[Any]]", msgspec.convert(listed.usual | given, kind, strict=False))
    except msgspec.ValidationError as error:
        name = str(error).rpartition(".")[2].rstrip("`")
        raise Refusal(
            "usage", f"{_LABELS.get(name, name.capitalize())} takes a whole number within its range."
        ) from None


@view("/reports/{name}")
def report(page: Page) -> Response:
    name = page.given["name"]
    if (listed := REPORTS.get(name)) is None:
        raise Refusal("no-route", "There is no such report.")
    shown: dict[str, Any] = {"name": name, "listed": listed, "labels": _LABELS, "formats": FORMATS}
    try:
        query = _query(page, listed)
        made = None if query is None else document(page.ask(query), Made(page.casino.time, page.casino.zone))
        if made and (suffix := page.given.get("as")) in FORMATS:
            file = re.sub("[^A-Za-z0-9]+", "-", made.title).strip("-").lower()
            disposition = {"Content-Disposition": f'attachment; filename="{file}.{suffix}"'}
            return Response(
                save.render(signed(made, page.ask), f".{suffix}"), media_type=FORMATS[suffix], headers=disposition
            )
    except Refusal as refusal:
        if (
            refusal.status not in (Status.BAD_INPUT, Status.REFUSED)
            or refusal.facts.roles
            or refusal.code == "pin-needed"
        ):
            raise
        return page.show("a_report.html", 422, **shown, made=None, sections=[], error=without_commands(refusal.message))
    period = page.given.get("period") or page.given.get("day") or (made and made.data.get("shift"))
    sections = [drawn(each, period or None, MOST_ROWS) for each in (*made.sections, *made.appendix)] if made else []
    return page.show("a_report.html", **shown, made=made, sections=sections, error="")


def _replayed(page: Page) -> Report[Replay]:
    typed = Typed(page.given, page.casino)
    return page.ask(ReplayRound(typed.table, typed.number("round")))


@view("/replay/{table}/{round}")
def replay(page: Page) -> Response:
    return page.show("replay_frame.html", replay=_replayed(page).figures)


@view("/replay/{table}/{round}/page")
def replay_itself(page: Page) -> Response:
    """It is the very page that `replay --out` saves, so its style and its script are allowed by their hashes."""
    html = replay_page.render(_replayed(page)).decode()
    allowed = "; ".join(f"{tag}-src '{_hash_of(tag, html)}'" for tag in ("style", "script"))
    policy = f"default-src 'none'; {allowed}; base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
    return HTMLResponse(html, headers={"Content-Security-Policy": policy})


def _hash_of(tag: str, html: str) -> str:
    inside = html.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0]
    return f"sha256-{b64encode(sha256(inside.encode()).digest()).decode()}"
