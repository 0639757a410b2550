import shutil
import sys
from pathlib import Path
from shlex import quote
from typing import Annotated

from rich.console import Group, RenderableType
from rich.rule import Rule
from rich.text import Text

from cli.app.arguments import option
from cli.app.reply import Reply, progress, suits_as_letters
from cli.app.showing import made_now, stacked
from cli.app.verbs import verb
from cli.client.session import Session
from cli.render import save
from cli.render.as_text import draw
from cli.render.felt import draw_round
from cli.render.layouts import laid_out
from cli.render.reports import document
from engine.text import harmless
from ledger.reports.people import ReportPeople
from ledger.reports.reconcile import Reconcile
from ledger.reports.replay import ReplayRound
from ledger.reports.shift import ReportShift
from ledger.simulation import demo as demonstration
from ledger.simulation.plan import PIN


@verb("demo", "demo --out /tmp/pitbook-demo")
def demo(
    session: Session,
    out: Annotated[Path, option("--out", "FOLDER", "For its database and reports.")] = Path("pitbook-demo"),
) -> Reply:
    """See Pitbook work: a simulated shift with keying errors, a shortage and a thief, which the audit tells apart.

    It takes seconds, and uses only its own database, whatever --db and PITBOOK_DB say.
    """
    session.options = session.options.under({"db": str(out / "demo.db")})
    session.use(None)
    with progress("Dealing a shift", demonstration.ROUNDS) as done:
        database, planted = demonstration.play(out, done)
    from cli.render import replay_page

    hand, reconciled = session.ask(ReplayRound(planted.table, planted.round or 1)), session.ask(Reconcile())
    shift = document(session.ask(ReportShift()), made := made_now(session))
    people = session.ask(ReportPeople())
    files = [out / "shift-report.html", out / "shift-report.pdf", out / "replay.html"]
    for path in files[:2]:
        save.save(shift, path)
    save.write_file(files[2], replay_page.render(hand))
    data = {
        "database": str(database),
        "files": list(map(str, files)),
        "planted": planted,
        "reconciliation": reconciled.flat(),
        "people": people.flat(),
    }
    brief = document(reconciled, made, laid_out(reconciled, in_full=False))

    def picture(width: int) -> RenderableType:
        return Group(
            draw(brief, width),
            "",
            Text(f"What was planted, and never keyed, at {planted.table}: {planted.detail}"),
            Text("Every table had keying errors too."),
            "",
            Rule("The tape finds what no count can", align="left"),
            stacked(laid_out(people).sections[:1], width),
            "",
            Text(
                f"What was planted: {demonstration.PLAN.thief} took about 400 in each stint, and keyed false rounds so "
                f"that the tray agreed. Surveillance checked {demonstration.PLAN.checks} of the "
                f"{demonstration.ROUNDS} rounds, drawn at random."
            ),
            "",
            Rule("Every hand can be replayed", align="left"),
            draw_round(hand.figures, hand.figures.felts[-1], letters=suits_as_letters()),
            "",
            Rule("Your turn", align="left"),
            Text(harmless(_your_turn(database, files)), no_wrap=True, overflow="ignore"),
        )

    return Reply(data, picture=picture)


def _your_turn(database: Path, files: list[Path]) -> str:
    folder = Path(sys.argv[0]).resolve().parent
    on_path = "" if shutil.which("pitbook") else f'  export PATH={quote(str(folder))}:"$PATH"\n'
    return (
        "Saved: "
        + "\n       ".join(map(str, files))
        + f"\nRun a table in the same database. Every PIN is {PIN}.\n\n{on_path}"
        f"  export PITBOOK_DB={quote(str(database.resolve()))}\n"
        + "\n".join(f"  pitbook {line}" for line in YOUR_TURN)
        + "\n\nOr see this shift in a browser, as ada or bob:\n\n  pitbook web"
    )


YOUR_TURN = (
    "login bob",
    "shift open evening",
    "table open BJ9 --min 5 --max 50 --dealer dan --chips 25x80 --sign dan",
    "play BJ9 1=25 3=50 KS 5H 6D 9C 6S stand double TD 9S 8C",
    "console BJ9",
)
