"""A log of release 1.0.0 that is full of what later releases would refuse, or decide otherwise.

It has a bet typed as 12.000, a shuffle in mid-round that freed the cards on the felt, a sheet that picked one of two
boxes, an excluded 4217 beside the patron 004217, a table in a shift that was keyed late, and a script that got stuck.
"""

import shutil
from pathlib import Path

import pytest

from tests.floor import PIN, Floor

SCRIPT = """buy-in BJ1 --seat 1 --cash 100
marker issue BJ1 --patron P1 --amount 500 --sign dan
buy-in BJ1 --seat 1 --cash 200
"""


@pytest.fixture
def kept(database, published_pins):
    shutil.copyfile(Path(__file__).with_name("1.0.0") / "corrected.db", database)
    with Floor(database) as floor:
        floor.wait(minutes=30)
        floor("db upgrade")
        yield floor


def test_it_verifies_and_its_round_stands(kept):
    assert kept("audit verify")["verified"]
    assert kept("table show BJ1")["net"] == {"1": "12.00"}


def test_new_entries_in_it_follow_the_new_rules(kept):
    assert kept.refused("play BJ1 1=12.000", status=2) == "bad-amount"
    kept("play BJ1 shuffle 1=10 3S 6H 4C")
    assert "cannot hold another" in kept("play BJ1 shuffle hit 3S")["warnings"][0]
    assert kept.open("BJ2", "eve")["shift"] == "2026-06-12/day"
    assert kept("audit verify")["verified"]


@pytest.mark.parametrize("title", ["", "# The night's paper\n\n"])
def test_its_stuck_script_goes_on_and_repeats_nothing(kept, tmp_path, title):
    (tmp_path / "night.pit").write_text(title + SCRIPT)
    kept("patron add P1 --name Example --credit 1000 --as mia")
    kept(f"run {tmp_path}/night.pit --id night")
    assert kept("table show BJ1")["players"][0]["bought"] == "300.00"
    assert kept("patron show P1")["owed"] == "500.00"


def test_its_founding_can_be_repeated_though_there_are_more_settings_now(kept, monkeypatch):
    monkeypatch.setenv("PITBOOK_PIN_MIA", PIN)
    line = "init --casino Example --currency EUR --timezone Europe/Tirane --chips 0.5,5,100 --manager mia --id founding"
    assert kept(line)["position"] == 2
    assert kept.refused(line.replace("EUR", "USD")) == "id-reused"
