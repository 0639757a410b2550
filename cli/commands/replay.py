from pathlib import Path
from typing import Annotated

from cli.app.arguments import MOST, TableName, argument, option, seat_option, within
from cli.app.reply import Reply, suits_as_letters
from cli.app.showing import presented
from cli.app.verbs import verb
from cli.client.session import Session
from cli.render.save import write_file
from cli.render.steps import draw_replay
from engine.refusal import Refusal
from ledger.reports.replay import ReplayRound


@verb("replay BJ1 12", "replay BJ1 12 --out dispute.html", "replay BJ1 12 --seat 3 --out for-the-patron.pdf")
def replay(
    session: Session,
    table: TableName,
    round: Annotated[int, argument("ROUND", "The round's number.", callback=within(1, MOST))],
    seat: Annotated[int | None, seat_option("--seat", "Only this seat and the dealer, naming no other player.")] = None,
    out: Annotated[
        Path | None, option("--out", "FILE", "Save it as .pdf, or as an .html page that steps through it.")
    ] = None,
) -> Reply:
    """Tell a round step by step, with its payouts' reasons, its corrections and its words."""
    if out and out.suffix.lower() not in (".html", ".pdf"):
        raise Refusal("usage", "A replay is saved as a page or on paper. End the name in .html or .pdf.")
    told = session.ask(ReplayRound(table, round, seat))
    if out is None:
        return Reply(told.flat(), picture=lambda width: draw_replay(told, letters=suits_as_letters()))
    if out.suffix.lower() == ".pdf":
        return presented(session, told, out)
    from cli.render.replay_page import render

    write_file(out, render(told))
    return Reply(told.flat() | {"file": str(out)}, f"Saved {out}")
