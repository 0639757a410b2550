import re
from typing import Annotated

from cli.app import output
from cli.app.arguments import Out, TableFilter, flag, number, option
from cli.app.reply import Reply, show
from cli.app.showing import asked, presented
from cli.app.verbs import verb
from cli.client.session import Session
from engine.refusal import Refusal, quoted
from ledger.api import queries as q
from ledger.api.results.log import LoggedEvent
from ledger.reports.event_list import ListEvents

MOST = 1_000_000


def _line(event: LoggedEvent) -> str:
    place = (event.table or "") + (f" #{event.round}" if event.round else "")
    told = event.text + (f" Late, for {event.happened:%m-%d %H:%M}." if event.happened else "")
    return f"{event.position:>5}  {event.time:%m-%d %H:%M}  {event.actor:<5} {place:<7} {told}"


def _followed(session: Session, subscription: q.FollowEvents) -> Reply:
    event = None
    try:
        events = session.follow(subscription)
        show(Reply(None, warnings=session.heads.compare(session.terminal)), as_json=session.options.as_json)
        for event in events:
            show(Reply(event, _line(event)), as_json=session.options.as_json)
            if output.failure():
                break
    except Refusal as refusal:
        if event is None or refusal.code == "unknown-position":
            raise
        raise refusal.at(f"It has stopped, and --from {event.position}:{event.hash} takes it up") from None
    return Reply(None)


def _start(typed: str | None) -> tuple[int | None, str | None]:
    if typed is None:
        return None, None
    if not (match := re.fullmatch(r"0*([1-9][0-9]{0,17})(?::([0-9a-f]{64}))?", typed.strip().lower())):
        raise Refusal("usage", f"--from takes a position such as 812, or a whole POSITION:HASH, not {quoted(typed)}.")
    return int(match[1]), match[2]


@verb("log --table BJ1 --money", "log --type RoundVoided --by bob", "log --follow --json")
def log(
    session: Session,
    table: TableFilter = None,
    round: Annotated[int | None, number("--round", "NUMBER", "Only this round.")] = None,
    by: Annotated[str | None, option("--by", "NAME", "Only what this person made or signed.")] = None,
    patron: Annotated[str | None, option("--patron", "ID", "Only what names this patron.")] = None,
    period: Annotated[str | None, option("--in", "PERIOD", "Only a gaming day, a month, or FIRST..LAST.")] = None,
    types: Annotated[
        list[str] | None, option("--type", "EVENT", "Only this type, such as ChipsBought. Repeatable.")
    ] = None,
    money: Annotated[bool, flag("--money", "Only buy-ins, markers, tokes, slips and their reversals.")] = False,
    start: Annotated[
        str | None, option("--from", "POSITION", "Start here. As POSITION:HASH, only if the log still has that entry.")
    ] = None,
    last: Annotated[int | None, number("--to", "POSITION", "End here.", most=2**62)] = None,
    limit: Annotated[
        int | None, number("--limit", "N", "The most events. Default: 40, or with --out, all.", most=MOST)
    ] = None,
    follow: Annotated[bool, flag("--follow", "Go on listing, until Ctrl-C. With --json, a line an event.")] = False,
    out: Out = None,
) -> Reply:
    """List the latest events. With --json each has the event as `stored`, where amounts are in minor units."""
    if follow and (session.nested or last or out):
        raise Refusal(
            "usage", "--follow never ends, so it cannot go with --to or --out, or in a script or the console."
        )
    first, hash = _start(start)
    wanted = q.EventFilter(
        table=table,
        round=round,
        by=by,
        patron=patron,
        period=period,
        types=tuple(types or ()),
        money=money,
        first=first,
        hash=hash,
        last=last,
    )
    if follow:
        return _followed(session, q.FollowEvents(wanted, limit or 40))
    if out:
        saved = asked(session, ListEvents(wanted, limit or MOST + 1), out)
        if len(saved.figures.events) > MOST:
            raise Refusal(
                "too-large", f"A file takes {MOST:,} events at most. Narrow it with --in, --table or --money."
            )
        return presented(session, saved, out)
    found = session.ask(ListEvents(wanted, limit or 40)).figures
    return Reply(found, "\n".join(map(_line, found.events)) or "No event fits.")
