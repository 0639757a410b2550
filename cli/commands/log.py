from typing import Annotated

from cli.app import output
from cli.app.arguments import TableFilter, flag, number, option
from cli.app.reply import Reply, show
from cli.app.verbs import verb
from cli.client.session import Session
from engine.refusal import Refusal
from ledger.api import queries as q
from ledger.api.results.log import LoggedEvent


def _line(event: LoggedEvent) -> str:
    place = (event.table or "") + (f" #{event.round}" if event.round else "")
    told = event.text + (f" Late, for {event.happened:%m-%d %H:%M}." if event.happened else "")
    return f"{event.position:>5}  {event.time:%m-%d %H:%M}  {event.actor:<5} {place:<7} {told}"


@verb("log --table BJ1 --money", "log --type RoundVoided --by bob", "log --follow --json")
def log(
    session: Session,
    table: TableFilter = None,
    round: Annotated[int | None, number("--round", "NUMBER", "Only this round.")] = None,
    by: Annotated[str | None, option("--by", "NAME", "Only what this person made or signed.")] = None,
    types: Annotated[
        list[str] | None, option("--type", "EVENT", "Only this type, such as ChipsBought. Repeatable.")
    ] = None,
    money: Annotated[bool, flag("--money", "Only buy-ins, markers, tokes, slips and their reversals.")] = False,
    first: Annotated[int | None, number("--from", "POSITION", "Start here, not at the end.", most=2**62)] = None,
    last: Annotated[int | None, number("--to", "POSITION", "End here.", most=2**62)] = None,
    limit: Annotated[int, number("--limit", "N", "The most events to list.", most=1_000_000)] = 40,
    follow: Annotated[bool, flag("--follow", "Go on listing, until Ctrl-C. With --json, a line an event.")] = False,
) -> Reply:
    """List the latest events. With --json each has the event as `stored`, where amounts are in minor units."""
    if follow and (session.nested or last):
        raise Refusal("usage", "--follow never ends, so it cannot go with --to, or in a script or the console.")
    wanted = q.EventFilter(
        table=table, round=round, by=by, types=tuple(types or ()), money=money, first=first, last=last
    )
    if follow:
        for event in session.follow(q.FollowEvents(wanted, limit)):
            show(Reply(event, _line(event)), as_json=session.options.as_json)
            if output.failure():
                break
        return Reply(None)
    found = session.ask(q.ListEvents(wanted, limit))
    return Reply(found, "\n".join(map(_line, found.events)) or "No event fits.")
