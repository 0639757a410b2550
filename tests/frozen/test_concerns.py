"""A day that release 1.1.0 signed off with every kind of concern that it had. They are no longer judged so."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from tests.floor import Floor

KEPT = Path(__file__).with_name("1.1.0")
THEN = json.loads((KEPT / "concerns.json").read_bytes())


@pytest.fixture
def kept(database):
    shutil.copyfile(KEPT / "concerns.db", database)
    with Floor(database) as floor:
        floor.wait(minutes=30)
        floor("db upgrade")
        yield floor


def test_it_has_all_thirteen_kinds():
    assert len({each["kind"] for each in THEN["report shift"]["concerns"]}) == 13


def test_it_verifies_without_any_judgement_being_made(kept, monkeypatch):
    monkeypatch.setitem(sys.modules, "ledger.analysis.concerns", None)
    assert kept("audit verify")["verified"]


@pytest.mark.parametrize("line", ["report shift", "report day", "audit reconcile", "report day 2026-06"])
def test_it_reads_the_same_to_the_word(kept, line):
    now, then = kept(line), THEN[line]
    assert now["verdict"] == then["verdict"]
    assert [{name: each[name] for name in then["concerns"][0]} for each in now["concerns"]] == then["concerns"]
