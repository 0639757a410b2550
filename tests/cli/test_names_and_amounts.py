"""What people type reaches the patron, and is the amount, that they meant."""

import subprocess

import pytest

from tests.floor import PIN, PITBOOK, Floor


@pytest.mark.parametrize(
    "line",
    [
        "buy-in BJ1 --seat 1 --cash 12.000",
        "patron add P2 --name Example --credit 5.000 --as mia",
        "fill BJ1 --chips 1.000x5",
        "play BJ1 1=1.000",
        "play BJ1 1=10 1.pairs=1.000",
        "play BJ1 1=10 staked=1.000",
        "table limits BJ1 --max 1.000",
        "marker issue BJ1 --patron P1 --amount 1.500 --sign dan",
        "settings set --large-cash 10.000 --as mia",
    ],
)
def test_a_point_that_may_be_a_thousands_mark_is_refused_everywhere(pit, line):
    assert "thousands mark" in pit(line, status=2)["error"]["message"]


@pytest.mark.parametrize(("typed", "cash"), [("12.00", "12.00"), ("0.500", "0.50"), ("1200.000", "1200.00")])
def test_a_point_that_cannot_be_one_is_read(pit, typed, cash):
    pit(f"buy-in BJ1 --seat 1 --cash {typed}")
    assert pit("table show BJ1")["players"][0]["bought"] == cash


def init(currency, more=""):
    return f"init --casino Example --currency {currency} --timezone Europe/Tirane --manager mia {more or '--chips 100'}"


def test_init_says_what_it_chose(database):
    with Floor(database) as floor:
        assert floor.refused(init("XXX"), status=2) == "bad-setting"
        assert "--decimals" in floor(init("ALL", "--chips 0.5"), status=2)["error"]["message"]
        screen = floor.screen(init("JPY"))
    assert all(said in screen for said in ("0 decimals", "--large-cash 10000 ", "--manager-above 1000 "))


@pytest.mark.parametrize(
    ("search", "patron"), [("cela", "P2"), ("WOJCIK pawel", "P3"), ("Wójcik", "P3"), ("strauss", "P4")]
)
def test_search_ignores_accents_and_case(pit, search, patron):
    for id, name in (("P2", "Zoë Çela"), ("P3", "Paweł Wójcik"), ("P4", "Example Strauß")):
        pit(f"patron add {id} --name '{name}' --as mia")
    assert [line["patron"] for line in pit(f"patron list '{search}'")["patrons"]] == [patron]


def test_a_name_with_combining_marks_gives_its_pin_through_a_shell(pit, monkeypatch):
    variable = "PITBOOK_PIN__092A_094D_0930_093F_092F_093E"
    with monkeypatch.context() as patch:
        patch.setenv(variable, PIN)
        pit("staff add प्रिया --role boss --as mia")
    line = f'{variable}={PIN} "$0" shift open swing --as प्रिया --db "$1"'
    subprocess.run(["/bin/sh", "-c", line, PITBOOK, pit.database], check=True, capture_output=True)
    assert pit("log --limit 1")["events"][0]["actor"] == "प्रिया"


@pytest.mark.parametrize("name", ["\u093fa", "bob\ufe0f", "bob\u034f"], ids=ascii)
def test_a_mark_cannot_start_a_name_or_make_one_that_looks_like_another(pit, name):
    assert pit.refused(f"patron add {name} --name Example --as mia", status=2) == "bad-name"


@pytest.fixture
def exclude(pit, tmp_path):
    def line(*ids):
        (tmp_path / "barred.csv").write_text("\n".join(["id", *ids]))
        return f"patron import {tmp_path}/barred.csv --exclude --as mia"

    return line


def test_an_id_that_lost_its_zeros_is_refused(pit, exclude):
    pit("patron add 004217 --name Example --as mia")
    assert "004217" in pit(exclude("4217"), status=2)["error"]["message"]


def test_an_exclusion_list_says_which_ids_were_unknown(pit, exclude):
    answer = pit(exclude("P1", "4217"))
    assert (answer["unknown"], "4217" in answer["warnings"][0]) == (["4217"], True)
    assert "4217 is excluded" in pit("patron add 004217 --name Example --as mia")["warnings"][0]
