from pathlib import Path
from typing import Annotated

from cli.app.arguments import MOST, MaybeTable, Out, TableName, argument, number, option, within
from cli.app.options import reads
from cli.app.reply import Reply, suits_as_letters
from cli.app.showing import listing
from cli.client.session import Podium
from cli.render.save import write_file
from cli.render.steps import draw_replay
from engine.refusal import Refusal
from ledger.reports import replay as replays
from ledger.reports.rounds import Search, find_rounds


@reads("rounds BJ1 --around 23:40", "rounds --patron P1 --won 500 --in 2026-12-25")
def rounds(
    podium: Podium,
    table: MaybeTable = None,
    around: Annotated[str | None, option("--around", "TIME", "Near this time.")] = None,
    minutes: Annotated[int, number("--minutes", "N", "How near.", most=100_000)] = 15,
    period: Annotated[str | None, option("--in", "DAY|SHIFT", "Default: a table's latest, or the newest day.")] = None,
    patron: Annotated[str | None, option("--patron", "ID", "That this patron played.")] = None,
    dealer: Annotated[str | None, option("--dealer", "NAME", "That this dealer dealt.")] = None,
    seat: Annotated[int | None, number("--seat", "SEAT", "With a bet in this seat.", most=7)] = None,
    won: Annotated[str | None, option("--won", "AMOUNT", "Where a seat won this much or more.")] = None,
    lost: Annotated[str | None, option("--lost", "AMOUNT", "Where a seat lost this much or more.")] = None,
    limit: Annotated[int, number("--limit", "N", "The most to list.")] = 40,
    out: Out = None,
) -> Reply:
    """Find rounds: by table, rough time, patron, dealer, seat or size."""
    search = Search(
        table=table, period=period, around=around, minutes=minutes, patron=patron, dealer=dealer, seat=seat,
        won=podium.maybe_amount(won), lost=podium.maybe_amount(lost), limit=limit,
    )  # fmt: skip
    return listing(podium, lambda clerk: find_rounds(clerk, search), out)


@reads("replay BJ1 12", "replay BJ1 12 --out dispute.html")
def replay(
    podium: Podium,
    table: TableName,
    round: Annotated[int, argument("ROUND", "The round's number.", callback=within(1, MOST))],
    out: Annotated[Path | None, option("--out", "FILE.html", "Save a page that steps back and forth.")] = None,
) -> Reply:
    """Tell a round step by step, with its payouts' reasons, its corrections and its words."""
    if out and out.suffix.lower() != ".html":
        raise Refusal("usage", "A replay is saved as a page. End the name in .html.")
    with podium.clerk() as clerk:
        told = replays.replay(clerk, table, round)
    data = told | {"steps": list(map(replays.without_felt, told["steps"]))}
    if out is None:
        return Reply(data, picture=lambda width: draw_replay(told, letters=suits_as_letters()))
    from cli.render.replay_page import render

    write_file(out, render(told))
    return Reply(data | {"file": str(out)}, f"Saved {out}")
