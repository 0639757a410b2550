from pathlib import Path
from typing import Annotated

from cli.app.arguments import MOST, TableName, argument, option, within
from cli.app.reply import Reply, suits_as_letters
from cli.app.verbs import verb
from cli.client.session import Session
from cli.render.released import released
from cli.render.save import write_file
from cli.render.steps import draw_replay
from engine.refusal import Refusal
from ledger.api import queries as q


@verb("replay BJ1 12", "replay BJ1 12 --out dispute.html")
def replay(
    session: Session,
    table: TableName,
    round: Annotated[int, argument("ROUND", "The round's number.", callback=within(1, MOST))],
    out: Annotated[Path | None, option("--out", "FILE.html", "Save a page that steps back and forth.")] = None,
) -> Reply:
    """Tell a round step by step, with its payouts' reasons, its corrections and its words."""
    if out and out.suffix.lower() != ".html":
        raise Refusal("usage", "A replay is saved as a page. End the name in .html.")
    told = session.ask(q.ReplayRound(table, round))
    if out is None:
        return Reply(released(told), picture=lambda width: draw_replay(told, letters=suits_as_letters()))
    from cli.render.replay_page import render

    write_file(out, render(told))
    return Reply(released(told) | {"file": str(out)}, f"Saved {out}")
