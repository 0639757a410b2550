"""The latest entries as `fix` lists them, and each mistake's mend as a line that could be typed."""

from collections.abc import Sequence
from typing import Any

import msgspec

from engine.blackjack import spots
from engine.text import harmless
from ledger.api.results.mistakes import Mistake, MistakeKind
from ledger.reports.mistakes import LatestEntry

_AGAIN = "reverse {position} --reason TEXT, and key it again"
LINES: dict[MistakeKind, str] = {
    "last-call": "undo {table} --reason TEXT",
    "stake": "amend {table} --round {round} --seat SEAT --stake AMOUNT",
    "card": "amend {table} --round {round} --card KEYED=REAL",
    "words": "amend {table} --round {round} WORDS --reason TEXT",
    "payout": "mispay {table} --round {round} --seat SEAT --net AMOUNT --reason TEXT",
    "misdeal": "void {table} --round {round} --reason TEXT",
    "doubt": "flag {table} --round {round} NOTE",
    "owed": "pay TABLE --dealt-at {dealt_at} --round {round} --seat SEAT --amount AMOUNT --reason TEXT",
    "amount": _AGAIN,
    "buyer": _AGAIN,
    "other-table": _AGAIN,
    "rating": "rate {table} {seat} --average AMOUNT --reason TEXT",
    "never-happened": "reverse {position} --reason TEXT",
    "seat": "move {table} {seat} SEAT",
    "never-sat": "leave {table} {seat} --box-only",
    "still-there": "seat {table} {seat}, with --brought and any --patron",
    "chips-seen": "rate {table} --patron {patron} --with AMOUNT --reason TEXT",
    "average": "rate {table} --patron {patron} --average AMOUNT --reason TEXT",
    "patron": "reassign {sitting} --to ID --reason TEXT",
    "guest": "reassign {sitting} --guest DESCRIPTION --reason TEXT",
    "other-seat": "reassign --entry {position} --to-seat SEAT --reason TEXT",
    "other-patron": "reassign --entry {position} --to ID --reason TEXT",
    "game": "table mend {table} --game NAME --reason TEXT",
    "rules": "table mend {table} --rules PRESET|FILE --reason TEXT",
    "shoe": "table mend {table} --shoe KIND --reason TEXT",
    "limits": "table limits {table} --min AMOUNT --max AMOUNT",
    "miscount": "table recount {table} --count {position} --chips CHIPS --reason TEXT",
    "wrong-table": "table resume {table} --reason TEXT",
    "box-miscount": "drop recount {table} --shift {shift} --opening {opening} --cash AMOUNT --reason TEXT",
    "too-soon": "dealer mend {table} --reason TEXT",
    "other-time": "dealer mend {table} --first-round NUMBER --reason TEXT",
    "received": "slip recount {serial} --received CHIPS --reason TEXT",
    "never-moved": "slip void {serial} --twice --reason TEXT",
}


def way_on(mistake: Mistake) -> str:
    given = mistake.steps[0].given
    sitting = (
        f"--entry {given['position']}"
        if "position" in given
        else f"{given.get('table')} --patron {given.get('patron')}"
    )
    return "pitbook " + LINES[mistake.kind].format_map(
        given | {"seat": spots.name(given.get("seat", 0)), "sitting": sitting}
    )


def lines(entries: Sequence[LatestEntry]) -> list[str]:
    """The table is named only where there are several."""
    names = {each.table for each in entries}
    width = max(map(len, names)) + 2 if len(names) > 1 else 0
    return [f"{each.time:%H:%M}  {each.table if width else '':<{width}}{each.told}" for each in entries]


def listing(entries: Sequence[LatestEntry]) -> str:
    parts = [
        f"{each.table}, entry {each.position}, at {each.time:%H:%M} by {each.by}. {each.told}\n"
        + "\n".join(f"  {mistake.said}\n      {way_on(mistake)}" for mistake in each.mistakes)
        for each in entries
    ]
    return harmless("\n\n".join(parts)) or "There is nothing here that you could still mend."


def with_ways_on(entries: Sequence[LatestEntry]) -> list[dict[str, Any]]:
    return [
        msgspec.to_builtins(entry)
        | {"mistakes": [msgspec.to_builtins(each) | {"way_on": way_on(each)} for each in entry.mistakes]}
        for entry in entries
    ]
