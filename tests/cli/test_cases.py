"""Inputs whose right answers come from elsewhere."""

import csv
import json
import os
from decimal import Decimal
from pathlib import Path

import pytest

from tests.floor import OPENER, Floor, process

CASES = Path(__file__).parents[1] / "cases"
RECORDED = os.environ.get("PITBOOK_TEST_ROUNDS")


def rows(path):
    return list(csv.DictReader(path.read_text().splitlines(), delimiter="\t"))


def nets(text):
    return dict(seat.split(":") for seat in text.split())


def test_the_worked_shift_from_a_folder_with_packages_of_the_same_names(tmp_path):
    for name in ("cli", "engine", "ledger", "migrations"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "__init__.py").write_text("raise SystemExit('the wrong package')")
    ran = process("run", CASES / "worked-shift.pit", "--db", "pit.db", "--json", cwd=tmp_path)
    assert ran.returncode == 0, ran.stdout
    report = json.loads(ran.stdout.splitlines()[-1])
    figures = {
        "table": "BJ1",
        "rounds": 3,
        "opener": "50000.00",
        "fills": "10000.00",
        "credits": "2000.00",
        "closer": "48500.00",
        "box": "9000.00",
        "drop": "13000.00",
        "win_counted": "1500.00",
        "win_logged": "1500.00",
        "hold_percent": "11.54",
        "markers_issued": "5000.00",
        "markers_repaid_chips": "2000.00",
        "markers_repaid_cash": "1000.00",
        "fills_in_transit": "0.00",
        "credits_in_transit": "0.00",
        "tray_expected": "48500.00",
        "tray_variance": "0.00",
        "box_expected": "9000.00",
        "box_variance": "0.00",
        "suspects": [],
    }
    assert report["status"] == "final"
    assert {name: report["tables"][0][name] for name in figures} == figures


@pytest.mark.skipif(not RECORDED, reason="These rounds have no licence. docs/rules.md says how to bring them.")
def test_ten_thousand_rounds_that_another_program_settled(database, tmp_path):
    recorded, rules, script = rows(Path(RECORDED)), tmp_path / "rules.toml", tmp_path / "rounds.pit"
    rules.write_text('extends = "atlantic-city"\ndealer_hits_soft_17 = true')
    script.write_text("\n".join(f"play BJ1 {row['words']}" for row in recorded))
    with Floor(database) as pit:
        pit.found()("shift open day")
        pit.open("BJ1", "dan", f"--rules {rules}")
        ran = process("run", script, "--db", database, "--as", "dan", "--json", timeout=300)
        answers = list(map(json.loads, ran.stdout.splitlines()))
        assert [answer["net"] for answer in answers] == [nets(row["net"]) for row in recorded]
        assert not any(answer["warnings"] for answer in answers[1:])

        pit.close(closer=OPENER - sum(Decimal(nets(row["net"])["1"]) for row in recorded))
        pit("shift close")
        (sheet,) = pit("audit reconcile")["tables"]
        assert (sheet["rounds"], sheet["tray_variance"], sheet["box_variance"]) == (10_000, "0.00", "0.00")
        assert pit("audit verify")["rounds"] == 10_000
