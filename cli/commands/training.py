import shutil
import sys
from pathlib import Path
from shlex import quote
from typing import Annotated, Any

from msgspec.structs import replace
from rich.console import Group, RenderableType
from rich.rule import Rule
from rich.text import Text

from cli.app.arguments import flag, number, option
from cli.app.options import reads
from cli.app.reply import Reply, progress, suits_as_letters
from cli.client.session import Podium
from cli.importers.rule_sets import rule_set
from cli.render import save
from cli.render.steps import draw_replay
from cli.render.terminal import draw
from engine.refusal import Refusal, did_you_mean, listed, quoted
from engine.text import harmless
from ledger.reports.replay import replay
from ledger.reports.shift import reconciliation, shift_report
from ledger.simulation import demo as demonstration
from ledger.simulation import run
from ledger.simulation.plan import FAULTS, PIN, Fault, Plan
from ledger.state.clock import read_day


def _fault(name: str) -> Fault:
    for fault in FAULTS:
        if fault == name.lower():
            return fault
    raise Refusal(
        "usage", f"{quoted(name)} cannot be planted.{did_you_mean(name, FAULTS)} The faults are {listed(FAULTS)}."
    )


@reads(
    "simulate --tables 10 --rounds 500 --seed 1 --db training.db",
    "simulate --shifts 3 --plant mispaid-round --db day.db",
)
def simulate(
    podium: Podium,
    tables: Annotated[int, number("--tables", "N", "How many tables.", most=1000)] = 10,
    rounds: Annotated[int, number("--rounds", "N", "Rounds a table, in each shift.", most=1_000_000)] = 500,
    seed: Annotated[int, number("--seed", "N", "The same seed deals the same cards.", 0, 2**63 - 1)] = 1,
    shifts: Annotated[int, number("--shifts", "N", "Three make a gaming day.", most=10_000)] = 1,
    day: Annotated[str | None, option("--day", "DAY", "The first gaming day. Default: so that it is all past.")] = None,
    rules: Annotated[str, option("--rules", "PRESET|FILE", "The rules of every table.")] = "house",
    poor: Annotated[int, number("--poor", "PERCENT", "The share of players who play badly.", 0, 100)] = 0,
    counters: Annotated[int, number("--counters", "PERCENT", "The share who count cards.", 0, 100)] = 0,
    short_shoes: Annotated[int, number("--short-shoes", "N", "Tables whose shoe lacks a quarter of its tens.", 0)] = 0,
    plant: Annotated[list[str] | None, option("--plant", "FAULT", f"Repeatable: {', '.join(FAULTS)}.")] = None,
    word_by_word: Annotated[bool, flag("--word-by-word", "Key each word in a call of its own.")] = False,
) -> Reply:
    """Play seeded shifts into a new database, which is marked as training data. Every PIN in it is 1234.

    Without --db, the database is pitbook-training.db in this folder.
    """
    name, read = rule_set(rules)
    plan = Plan(
        tables=tables,
        rounds=rounds,
        seed=seed,
        shifts=shifts,
        day=None if day is None else read_day(day),
        rules_name=name,
        rules=read,
        poor=poor / 100,
        counters=counters / 100,
        short_shoes=short_shoes,
        faults=tuple(map(_fault, plant or ())),
        word_by_word=word_by_word,
    )
    # Never the default database: the real casino is meant to live there.
    podium.options = podium.options.under({"db": podium.named_database or "pitbook-training.db"})
    with progress("Dealing", tables * rounds * shifts) as done:
        planted = run.simulate(podium.address, plan, done)
    with podium.clerk() as clerk:
        address, head = clerk.store.backend.address, clerk.pit.tip.head
    lines = [
        f"Played {tables * rounds * shifts:,} rounds at {tables} tables into {address}.",
        *(f"Planted at {fault.table} in {fault.shift}, {fault.kind}: {fault.detail}" for fault in planted),
        f"Next: pitbook report shift --db {quote(address)}",
    ]
    return Reply(
        {
            "database": address,
            "rounds": tables * rounds * shifts,
            "position": head.position,
            "head": head,
            "planted": planted,
        },
        "\n".join(lines),
    )


@reads("demo", "demo --out /tmp/pitbook-demo")
def demo(
    podium: Podium,
    out: Annotated[Path, option("--out", "FOLDER", "For its database and reports.")] = Path("pitbook-demo"),
) -> Reply:
    """See Pitbook work: a simulated shift with a planted shortage, and the audit that finds it.

    It takes seconds, and uses only its own database, whatever --db and PITBOOK_DB say.
    """
    podium.close()
    with progress("Dealing a shift", demonstration.ROUNDS) as done:
        database, planted = demonstration.play(out, done)
    podium.options = podium.options.under({"db": str(database)})
    with podium.clerk() as clerk:
        hand, reconciled, report = (
            replay(clerk, planted.table, planted.round or 1),
            reconciliation(clerk, None),
            shift_report(clerk, None),
        )
    from cli.render import replay_page

    files = [out / "shift-report.html", out / "shift-report.pdf", out / "replay.html"]
    for path in files[:2]:
        save.save(report, path)
    save.write_file(files[2], replay_page.render(hand))
    data: dict[str, Any] = {
        "database": str(database),
        "files": list(map(str, files)),
        "planted": planted,
        "reconciliation": reconciled.json(),
    }
    brief = replace(
        reconciled, sections=[section for section in reconciled.sections if "should hold" not in section.title]
    )

    def picture(width: int) -> RenderableType:
        return Group(
            Rule("1. Every hand can be replayed", align="left"),
            draw_replay(hand, letters=suits_as_letters()),
            "",
            Rule("2. At the end of the shift, the counts meet the log", align="left"),
            draw(brief, width),
            "",
            Text(f"What was planted, and never keyed: {planted.table}, round {planted.round}. {planted.detail}"),
            "",
            Rule("3. Your turn", align="left"),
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
        f"  export PITBOOK_DB={quote(str(database.resolve()))}\n" + "\n".join(f"  pitbook {line}" for line in YOUR_TURN)
    )


YOUR_TURN = (
    "login bob",
    "shift open evening",
    "table open BJ9 --min 5 --max 50 --dealer dan --chips 25x80 --sign dan",
    "play BJ9 1=25 3=50 KS 5H 6D 9C 6S stand double TD 9S 8C",
    "console BJ9",
)
