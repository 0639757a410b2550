"""No query or preview shows a blind figure, or a personal detail, to someone without the role."""

import re
from contextlib import closing
from random import Random

import msgspec
import pytest

from engine.commands.drop import CountBoxes
from engine.commands.drop_sheets import BoxCount
from engine.commands.markers import IssueMarker
from engine.commands.patrons import Exclude, Register
from engine.commands.pit_log import NotePit
from engine.commands.printing import Subject
from engine.commands.seating import BuyIn, Seat
from engine.commands.shifts import OpenShift
from engine.commands.tables import CloseTable, CountTray, ReopenTable
from engine.refusal import Refusal
from ledger.api.credentials import Name
from ledger.api.requests import Private
from ledger.service.service import Service
from tests import queries as q
from tests.floor import OPENER
from tests.service.casino import TERMINAL, Casino, chips, eur

FILLED_IN = {
    "table": ["BJ1", "BJ2"], "name": ["zq", "zqname", "bob"], "patron": ["P1", "P2"], "serial": [1], "round": [1],
    "kind": ["patron"], "day": ["2026-06-12"], "prefix": ["a:"], "key": ["a"], "subject": [Subject("marker", 1)],
}  # fmt: skip


@pytest.fixture(params=[0, *(pytest.param(seed, marks=pytest.mark.long) for seed in (1, 2))])
def night(request, database):
    """BJ1 has closed, and its box waits. BJ2 is open. Each amount is found nowhere by chance."""
    luck, pit = Random(request.param), Casino(database)
    box, open_box, won = (luck.randrange(3001, 4900, 2) for _ in range(3))
    pit(Register("P1", eur(5000)), "mia", private=Private(names={"P1": "Zqname One"}))
    pit(Register("P2"), private=Private(names={"P2": "Zqbarred Two"}))
    pit(Exclude("P2"), private=Private(reasons={"P2": "Zqreason"}))
    pit(OpenShift("day"))
    for table, dealer, cash in (("BJ1", "dan", box), ("BJ2", "eve", open_box)):
        pit.open(table, dealer, maximum=eur(6000))
        pit(Seat(table, 1, "P1"))
        pit(BuyIn(table, 1, eur(cash)))
        pit(NotePit("Zqnote", table))
        pit.play(f"1={won} lose", dealer, table=table)
    pit(IssueMarker("BJ2", "P1", eur(100)), "bob", "eve")
    pit(CloseTable("BJ1", chips(OPENER - box + won)), "bob", "dan")
    pit.box, pit.open_box, pit.tray = box, open_box, OPENER - open_box + won - 100
    with closing(pit.service):
        yield pit


def every_query(head):
    for kind in q.QUERIES.values():
        needed = [field.name for field in msgspec.structs.fields(kind) if field.required]
        for number in range(3):
            yield kind(**{name: FILLED_IN[name][number % len(FILLED_IN[name])] for name in needed})
    yield from (q.ShowTable(table, str(at)) for table in FILLED_IN["table"] for at in range(head - 14, head + 1))


def said(attempts):
    answers = []
    for attempt in attempts:
        try:
            answers.append(msgspec.json.encode(attempt()).decode())
        except Refusal as refusal:
            answers.append(refusal.message)
    return "\n".join(answers)


def shown(text, amount):
    return bool(re.search(rf"(?<![0-9a-f,.])({amount}\.00|{amount:,}\.00|{amount}00)(?![0-9a-f])", text))


def seen_by(pit, service, name):
    asker = name and service.authenticate(pit.request(None, name).actor, TERMINAL)
    return said(lambda query=query: service.query(query, TERMINAL, asker) for query in every_query(pit.head))


@pytest.mark.parametrize("on_a_file", [False, True])
def test_each_role_sees_only_its_own(night, on_a_file):
    with closing(Service(night.database, now=lambda: night.now, open_to_readers=on_a_file)) as service:
        for name in ("cora", "rick", "cara", "dan", *([] if on_a_file else [None])):
            seen = seen_by(night, service, name)
            rough = round(night.box, -2)
            assert not any(shown(seen, figure) for figure in (night.box, rough, night.tray)), name
            assert name == "dan" or not (shown(seen, night.open_box) or "Zqnote" in seen), name
            assert name == "cara" or not ("Zqbarred" in seen or "Zqreason" in seen), name
            assert name in ("cara", "dan") or "Zqname" not in seen, name
        # So that the search can find them.
        seen = seen_by(night, service, "bob")
        assert all(secret in seen for secret in ("Zqnote", "Zqbarred", "Zqreason", "Zqname"))
        assert shown(seen, night.box)
        assert shown(seen, night.open_box)


def test_a_name_alone_gets_no_estimate_on_a_file(night):
    def drop(asker):
        return night.service.query(q.ShowFloor(), TERMINAL, asker).figures.tables[0].drop_estimate

    assert (drop(None), drop(Name("bob"))) == (None, None)
    assert drop(night.ticket("bob")) == round(night.open_box + 100, -2)


def test_a_preview_of_a_count_is_the_same_whether_it_is_right_or_wrong(night):
    last_closer = int(night.ask(q.ListCounts("BJ1")).counts[-1].total)
    tries = {
        ("bob", "eve"): (night.tray, lambda total: CountTray("BJ2", chips(total))),
        ("mia", "eve"): (night.tray, lambda total: CloseTable("BJ2", chips(total))),
        ("bob", "dan"): (last_closer, lambda total: ReopenTable("BJ1", "dan", chips(total))),
        ("cora", "cole"): (night.box, lambda total: CountBoxes((BoxCount("BJ1", eur(total)),))),
    }
    for people, (right, command) in tries.items():
        answers = set()
        for total in (right, right + 1000):
            answer = msgspec.json.encode(night.service.preview(night.request(command(total), *people))).decode()
            answers.add(answer.replace(f"{total:,}", "N").replace(str(total), "N"))
        assert len(answers) == 1, answers


def test_a_terminal_with_nobody_signed_in_is_not_shown_the_pit_log(pit):
    pit("note Zqnote")
    assert [note["note"] for note in pit("status")["pit_log"]] == ["Zqnote"]
    pit.actor = None
    assert pit("status")["pit_log"] == pit("shift show")["pit_log"] == []
