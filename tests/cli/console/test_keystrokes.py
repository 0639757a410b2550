"""How many keys each of a dealer's jobs takes in quick mode, Enter included."""

import pytest

from tests.floor import PIN

BETS = "1=10 2=10 3=10 4=10"
CARDS = "tttt6t987sssst2"
NETS = {"1": "10.00", "2": "10.00", "3": "0.00", "4": "-10.00"}


@pytest.fixture
def console(pit, sit):
    """dan's, after one round with four seats."""
    pit(f"play BJ1 {BETS} push push push push")
    return sit(actor="dan", quick=True)


def job(console, keys, most):
    assert len(keys) <= most
    screen = console.type(keys)
    assert (console.line, console.scene.form, console.scene.question) == ("", None, ""), screen
    return screen


def table(pit):
    return pit("table show BJ1")


def test_a_round_with_the_same_bets(pit, console):
    job(console, f" {CARDS}", most=17)
    assert table(pit)["net"] == NETS


@pytest.mark.parametrize("seat", "1234")
def test_a_round_with_one_bet_changed(pit, console, seat):
    job(console, f" {seat}=20\n{CARDS}", most=22)
    assert table(pit)["net"] == NETS | {seat: NETS[seat].replace("10", "20")}
    assert pit("report exceptions")["typos_by_keyer"] == []


def test_a_first_card_that_could_be_a_seat_is_a_card_once_the_next_key_says_so(pit, console):
    assert "seat 5's bet" in console.type(" 5")
    assert pit("replay BJ1 2")["words"] == BETS.split()
    console.type("6")
    assert pit("replay BJ1 2")["words"] == [*BETS.split(), "5", "6"]


def test_the_same_bets_by_result(pit, console):
    job(console, " owwpl", most=6)
    assert table(pit)["net"] == NETS
    console.type("uobdwdlp")
    assert table(pit)["net"] == {"1": "15.00", "2": "20.00", "3": "-20.00", "4": "0.00"}


def test_a_buy_in_and_a_tip(pit, console):
    job(console, "+3100\n", most=7)
    job(console, "-35\n", most=5)
    assert [table(pit)["players"][2][name] for name in ("bought", "tipped")] == ["100.00", "5.00"]


def test_a_wrong_last_card(pit, console):
    console.type(f" {CARDS[:-1]}5")
    job(console, "u2", most=2)
    assert table(pit)["net"] == NETS


def test_a_wrong_stake_in_mid_round(pit, console):
    console.type(f" {CARDS[:10]}")
    job(console, "m2100\n", most=8)
    console.type(CARDS[10:])
    assert table(pit)["net"] == NETS | {"2": "100.00"}


def test_a_player_leaves(pit, console):
    job(console, "l3\n", most=4)
    assert [player["seats"] for player in table(pit)["players"]] == [[1], [2], [4]]


def test_the_next_dealer_takes_over(pit, console):
    pit("dealer rotate BJ1=eve")
    console.until(lambda: console.scene.live.line.dealer == "eve")
    console.press("f6", *PIN, "enter")
    console.type(" ")
    assert pit("log --limit 1")["events"][0]["actor"] == "eve"


def test_a_round_is_flagged_and_play_goes_on(pit, console):
    job(console, "f\n ", most=3)
    assert "dan flagged round 1" in pit.screen("status")


@pytest.mark.parametrize(("answer", "turn"), [("escape", 2), ("enter", 3)])
def test_a_stand_after_an_automatic_21_is_asked_about(pit, console, answer, turn):
    assert "Seat 1 has 21" in console.type(" 5ttt66987hts")
    assert table(pit)["turn"]["seat"] == 2
    console.press(answer)
    assert table(pit)["turn"]["seat"] == turn


def test_cancelling_a_signature_drops_its_key(pit, console):
    assert "Signatures" in console.type("u")
    console.press("escape")
    job(console, " ", most=1)
    assert table(pit)["round"] == 2


def test_a_patron_is_seated_and_shown_by_name(pit, console):
    pit("patron add P2 --name 'Zoë Çela' --as mia")
    pit("patron add P3 --name 'Zoë Example' --as mia")
    asked = console.type("@5zoe\n")
    assert ("could be more than one patron" in asked, "Zoë" in asked) == (True, False)
    console.type("cela\n")
    assert table(pit)["players"][-1]["player"] == "P2"
    assert "Zoë Çela" in console.press("escape")
