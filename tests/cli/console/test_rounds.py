import pytest

from cli.console import quick

FIRST = "1=25 3=50 5=10 KS 5H 9D 6D 9C 6S 9H stand double TD stand 9S 8C"


def words(pit, number, table="BJ1"):
    return " ".join(pit(f"replay {table} {number}")["words"])


def test_a_round_on_a_live_shoe_in_words(pit, sit):
    console = sit()
    screen = console.through_the_pilot(*"1=25 3=50", "enter")
    assert "More bets, or the first card." in screen
    assert "Seat 1 may: hit, stand." in console.type("KS 5H 6D 9C 6S\n")
    screen = console.type("stand\ndouble TD\n9S 8C\n")
    assert pit("replay BJ1 1")["net"] == {"1": "25.00", "3": "100.00"}
    for shown in ("round 1 settled", "K♠", "23 bust", "+100", "8 of 312 out", "guest 2", "1:+25   3:+100"):
        assert shown in screen


def test_a_round_on_a_virtual_shoe(pit, sit):
    pit.open("BJ2", "eve", "--shoe virtual")
    console = sit("BJ2", quick=True)
    console.type("1=25\n ")
    while not (felt := pit("table show BJ2"))["settled"]:
        console.type(" " if felt["awaiting"] == "insurance" else "s")
    assert "round 1 settled" in console.screen
    assert "virtual" in console.type(" k")


def test_an_ordinary_round_of_three_seats_takes_twenty_keys_or_fewer(pit, sit):
    pit(f"play BJ1 {FIRST}")
    keys = " k596964sd0h5s98"
    assert len(keys) <= 20
    sit(quick=True).type(keys)
    assert words(pit, 2) == "1=25 3=50 5=10 K 5 9 6 9 6 4 stand double T hit 5 stand 9 8"


def test_keys_typed_far_ahead_mean_what_they_should_when_their_turn_comes(pit, sit):
    console = sit()
    console.press(*"1=10", "enter", "f2", *"t7ts0", *" t79s0" * 5, *"/buy-in --seat 1 --cash 50", "enter", *" a")
    assert [words(pit, number) for number in (1, 6, 7)] == ["1=10 T 7 T stand T", "1=10 T 7 9 stand T", "1=10 A"]
    assert pit("table show BJ1")["players"][0]["bought"] == "50.00"


@pytest.mark.parametrize("at_once", [True, False])
def test_keys_after_a_refused_one_are_held_and_never_played_blindly(pit, sit, at_once):
    pit("play BJ1 1=10 2=10 T T 7 2 9")
    console, head = sit(quick=True), pit.head
    for keys in ["d5sst"] if at_once else "d5sst":
        screen = console.type(keys)
    assert "cannot double on 12" in screen
    assert (console.line, pit.head) == ("d5sst", head)
    console.press("enter")
    assert (console.line, pit.head) == ("d5sst", head)
    console.press("home", "delete", "h", "enter")
    assert words(pit, 1) == "1=10 2=10 T T 7 2 9 hit 5 stand stand T"


def test_a_refused_line_is_kept_with_the_lines_typed_ahead_of_it(pit, sit):
    console = sit()
    assert "outside BJ1's limits" in console.type("1=2\n5\n7 9\n")
    assert console.line == "1=2⏎5⏎7 9⏎"
    console.press("home", "right", "right", "right", "5", "enter")
    assert (words(pit, 1), console.line) == ("1=25 5 7 9", "")


def test_quick_keys_for_insurance_the_peek_and_a_suit(pit, sit, tmp_path):
    (rules := tmp_path / "sides.toml").write_text('extends = "vegas"\npairs_pays = [25, 12, 6]\n')
    pit.open("BJ2", "eve", f"--rules {rules}")
    console = sit("BJ2", quick=True)
    assert "Its suit" in console.type("1=10 1.pairs=5\nk")
    console.press("left_shift", "caps_lock")
    console.type("HAkdi1  s9")
    assert words(pit, 1, "BJ2") == "1=10 1.pairs=5 KH A KD 1.insure clear stand 9"


def test_a_bet_keyed_after_the_first_card_says_what_happened(sit):
    assert "as a card" in " ".join(sit(quick=True).type("1=10\nk3=50\n").split())


def test_one_key_undoes(pit, sit):
    sit(quick=True).type("1=10\n9ut")
    replay = pit("replay BJ1 1")
    assert replay["words"] == ["1=10", "T"]
    assert quick.UNDO_REASON in replay["corrections"][0]["text"]


def test_a_new_console_opens_at_the_same_card(sit):
    first = sit(quick=True)
    screen = first.type("1=10 2=10\nt576")
    assert "Seat 2 is due a card." in screen
    assert sit(quick=True).screen == screen


def test_replay_steps_with_the_arrows_and_gives_way_to_play(pit, sit):
    pit(f"play BJ1 {FIRST}")
    pit("play BJ1 1=10 T 7 T stand T")
    console = sit(quick=True)
    assert "REPLAY of round 2" in console.press("f3")
    assert "K♠" not in console.press("up", "right", "right")
    assert "K♠" in console.press("right")
    assert "Step 3 of" in console.press("left")
    assert "18 against 23" in console.press("end")
    assert "REPLAY" not in console.type(" ")
    assert words(pit, 3) == "1=10"
    assert "has no round 9" in console.type("/replay 9\n")


def test_the_last_rounds_follow_corrections_however_long_the_shift(pit, sit, monkeypatch):
    monkeypatch.setattr("ledger.reports.live.MOST_ENTRIES", 7)
    for _ in range(6):
        pit("play BJ1 1=10 T 7")
        pit("play BJ1 T stand T")
    pit('void BJ1 --round 1 --reason "Misdeal" --sign dan')
    console = sit()
    pit('void BJ1 --round 5 --reason "Misdeal" --sign dan')
    console.sees("void")
    rounds = [(row.round, row.status) for row in console.scene.last_rounds]
    assert rounds == [(6, "settled"), (5, "void"), (4, "settled")]


def test_a_mispaid_round_is_drawn_with_what_was_really_paid(pit, sit, tmp_path):
    pit("play BJ1 1=10 T 9 T stand 9")
    pit("mispay BJ1 --round 1 --seat 1 --net 35 --reason overpaid --sign dan")
    pit(f"replay BJ1 1 --out {tmp_path}/round.html")
    for drawn in (sit().screen, pit.screen("table show BJ1"), (tmp_path / "round.html").read_text()):
        assert "+35" in drawn.partition("MISPAID")[2][:120]


def test_the_warning_about_the_dealer_goes_when_the_right_one_logs_in(sit):
    console = sit(actor="eve")
    assert "dealt by" in console.type("1=10\n")
    assert "dealt by" not in console.type("/login dan\n")
