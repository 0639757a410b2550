"""Rounds whose right answers come from elsewhere."""

import csv
from decimal import Decimal
from pathlib import Path

import pytest

from engine.blackjack.rules import parse_rules
from engine.commands.play import Play
from engine.commands.shifts import OpenShift
from engine.commands.tables import OpenTable
from engine.refusal import Status
from tests.service.casino import OPENER, chips, eur

ROUNDS = Path(__file__).parents[1] / "cases" / "rounds.tsv"


def nets(text):
    return {seat: Decimal(net) for seat, net in (each.split(":") for each in text.split())}


@pytest.mark.parametrize(
    "case", list(csv.DictReader(ROUNDS.read_text().splitlines(), delimiter="\t")), ids=lambda case: case["case"]
)
def test_a_round(casino, case):
    rules = parse_rules(f'extends = "{case["preset"]}"\n' + case["changed rules"].replace("; ", "\n"))
    casino(OpenShift("day"))
    opened = casino(OpenTable("BJ1", "rules.toml", rules, eur(5), eur(500), "dan", chips(OPENER)), "bob", "dan")
    if case["net"] == "refused":
        assert casino.status(Play("BJ1", case["words"])) == Status.REFUSED
        assert casino.head == opened.position
    else:
        assert casino.play(case["words"]).net == nets(case["net"])
