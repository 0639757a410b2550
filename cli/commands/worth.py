from typing import Annotated

from cli.app.arguments import Out, argument, number, option
from cli.app.options import reads
from cli.app.reply import Reply
from cli.app.showing import report
from cli.client.session import Podium
from ledger.reports.ratings import ratings_report
from ledger.reports.watch import watch_report

Period = Annotated[str | None, argument("DAY|SHIFT", "2026-12-25, 2026-12-25/swing or swing. Default: the newest day.")]
Days = Annotated[int, number("--days", "N", "That day or shift on N gaming days, ending with it.", most=366)]


@reads("report ratings", "report ratings 2026-12-25 --days 7 --patron P1")
def ratings(
    podium: Podium,
    period: Period = None,
    days: Days = 1,
    patron: Annotated[str | None, option("--patron", "ID", "Only this patron.")] = None,
    out: Out = None,
) -> Reply:
    """Rate each patron's visits: average bet, theoretical win, mistakes and comps."""
    return report(podium, lambda clerk: ratings_report(clerk, period, days, patron), out)


@reads("report watch", "report watch --days 7 --out watch.pdf")
def watch(podium: Podium, period: Period = None, days: Days = 1, out: Out = None) -> Reply:
    """List leads for game protection: counting, odd wins, odd corrections, short shoes."""
    return report(podium, lambda clerk: watch_report(clerk, period, days), out)
