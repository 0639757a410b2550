from shlex import quote
from typing import Annotated

from cli.app.arguments import flag, number, option
from cli.app.reply import Reply, progress
from cli.app.verbs import verb
from cli.client.session import Session
from cli.importers.rule_sets import rule_set
from engine.commands.tape import MOST_CHECKS
from engine.refusal import Refusal, did_you_mean, listed, quoted
from engine.times import read_day
from ledger.reports.overview import GetOverview
from ledger.simulation import run
from ledger.simulation.plan import FAULTS, Fault, Plan


def _fault(name: str) -> Fault:
    for fault in FAULTS:
        if fault == name.lower():
            return fault
    raise Refusal(
        "usage", f"{quoted(name)} cannot be planted.{did_you_mean(name, FAULTS)} The faults are {listed(FAULTS)}."
    )


@verb(
    "simulate --tables 10 --rounds 500 --seed 1 --db training.db",
    "simulate --tables 4 --roulette 2 --riders 10 --db pit.db",
    "simulate --shifts 3 --slips 100 --plant chips-missing --db day.db",
    "simulate --shifts 45 --tables 6 --rounds 150 --slips 100 --skimmer eve --db month.db",
    "simulate --shifts 30 --tables 4 --rounds 150 --slips 100 --thief eve --checks 20 --db thief.db",
)
def simulate(
    session: Session,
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
    one_in: Annotated[int | None, number("--slips", "N", "One round in N has a keying error that nobody sees.")] = None,
    skimmer: Annotated[
        str | None, option("--skimmer", "DEALER", "A dealer, such as dan, who takes 25 to 100 in most stints.")
    ] = None,
    thief: Annotated[
        str | None, option("--thief", "DEALER", "A dealer who takes 400 a stint, and keys false rounds to hide it.")
    ] = None,
    checks: Annotated[int, number("--checks", "N", "Tape checks in each shift.", 0, MOST_CHECKS)] = 0,
    roulette: Annotated[int, number("--roulette", "N", "Roulette tables, beside the others.", 0, 100)] = 0,
    riders: Annotated[
        int, number("--riders", "PERCENT", "The share of rounds with a bet behind, a toke bet or a coupon.", 0, 100)
    ] = 0,
    word_by_word: Annotated[bool, flag("--word-by-word", "Key each word in a call of its own.")] = False,
    hurried: Annotated[
        int, number("--hurried", "PERCENT", "The share of rounds keyed by result, or mended.", 0, 100)
    ] = 0,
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
        slips=1 / one_in if one_in else 0,
        skimmer=skimmer and skimmer.lower(),
        thief=thief and thief.lower(),
        checks=checks,
        roulette=roulette,
        riders=riders / 100,
        word_by_word=word_by_word,
        hurried=hurried / 100,
    )
    # Never the default database: the real casino is meant to live there.
    session.options = session.options.under({"db": session.named_database or "pitbook-training.db"})
    with progress("Dealing", tables * rounds * shifts) as done:
        planted = run.simulate(session.address, plan, done)
    address, head = session.client.address, session.ask(GetOverview()).head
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
