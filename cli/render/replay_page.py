"""A round as one page that draws the felt and steps back and forth, with no other file and no network."""

from base64 import b64encode
from functools import partial
from hashlib import sha256

from msgspec.structs import asdict

from cli.render.as_html import templates
from cli.render.cells import TRAINING, show
from cli.render.document import Cells
from cli.render.felt import short_name, total
from engine.blackjack.spots import SEATS
from engine.cards import SUITS
from ledger.api.results.report import Report
from ledger.reports.replay import Replay


def render(report: Report[Replay]) -> bytes:
    """Every step's felt is drawn here. The script only chooses which one shows, so it never handles typed text."""
    replay = report.figures
    script = templates.get_template("replay.js").render()
    page = templates.get_template("replay.html").render(
        asdict(report) | asdict(replay),
        training=TRAINING if report.training else "",
        results=_results(replay),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        seats=SEATS,
        suits=SUITS,
        show=show,
        short_name=partial(short_name, table=replay.table),
        total=total,
    )
    return page.encode()


def _results(replay: Replay) -> list[Cells]:
    players = {str(box.seat): box.player for box in replay.felts[-1].boxes}
    players |= {
        f"{box.seat}.{each.bet}": each.player or box.player for box in replay.felts[-1].boxes for each in box.extras
    }
    rows = []
    for seat, paid in (replay.net or {}).items():
        due = paid if replay.void or not replay.due else replay.due[seat]
        rows.append({"seat": seat, "player": players.get(seat), "due": due, "paid": paid, "difference": paid - due})
    return rows
