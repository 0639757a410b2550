"""Each figure of the sheet and each account of the books, from a table where one kind of thing happened."""

import pytest

from tests.floor import OPENER, chips

WIN, LOSS = "1=100 T 9 T stand 9", "1=100 T 9 7 stand 9"
SIGNED = "--reason Mis-keyed --sign mia"
EVERYONE = "--sign dan --sign rick --sign cara"


def balances(pit):
    """The accounts that are not at zero. A debit is positive."""
    return {row["account"]: row["balance"] for row in pit("report balance")["accounts"] if row["balance"] != "0.00"}


def positions(pit):
    return [player["position"] for player in pit("table show BJ1")["players"]]


def count(pit, total):
    return pit(f"table count BJ1 --chips {chips(total)} --sign dan")


def switch_log(pit, to, total):
    return pit(f"table log BJ1 {to} --chips {chips(total)} --reason Down --sign dan")


def test_markers_and_slips_in_the_drop_the_win_and_the_books(pit):
    pit("seat BJ1 1 --patron P1")
    pit("buy-in BJ1 --seat 1 --cash 200")
    pit("marker issue BJ1 --patron P1 --amount 1000 --sign dan")
    pit(f"play BJ1 {LOSS}")
    pit("marker repay BJ1 --patron P1 --amount 300 --in chips --sign dan")
    pit("marker repay BJ1 --patron P1 --amount 50 --in cash --sign dan")
    pit(f"fill BJ1 --chips 100x20 {EVERYONE}")
    pit(f"credit BJ1 --chips 100x7 {EVERYONE}")
    sheet = pit.close(closer=OPENER - 200 - 1000 + 100 + 300 + 2000 - 700, box=250)
    figures = {
        "drop": "1200.00", "win_counted": "100.00", "hold_percent": "8.33",
        "tray_variance": "0.00", "box_variance": "0.00",
    }  # fmt: skip
    assert {name: sheet[name] for name in figures} == figures
    assert balances(pit) == {
        "cage": "-1300.00",
        "count room": "250.00",
        "markers in the pit": "650.00",
        "table floats": "500.00",
        "win": "-100.00",
    }


def test_a_marker_settled_at_the_cage_becomes_the_cages_money(pit):
    pit("marker issue BJ1 --patron P1 --amount 1000 --sign dan")
    pit("marker transfer --patron P1 --sign cara")
    pit("marker settle --patron P1 --amount 400 --as cara")
    pit.close(closer=OPENER - 1000)
    assert balances(pit) == {"cage": "400.00", "markers at the cage": "600.00", "table floats": "-1000.00"}


def test_a_toke_is_owed_to_the_dealers_and_is_not_the_trays(pit):
    pit("seat BJ1 1 --patron P1")
    pit("toke BJ1 --seat 1 --amount 5")
    pit.close()
    assert balances(pit) == {"toke box": "5.00", "tokes owed to dealers": "-5.00"}


def test_a_credit_that_reaches_the_cage_short_is_booked_as_short(pit):
    pit("credit BJ1 --chips 100x10 --sign dan --sign rick")
    pit("slip sign 1 --received 100x9 --as cara")
    pit.close(closer=OPENER - 1000)
    assert balances(pit) == {"cage": "900.00", "over and short": "100.00", "table floats": "-1000.00"}


@pytest.mark.parametrize("slip", ["fill BJ1 --sign cara", "credit BJ1 --sign dan"])
def test_a_voided_slip_leaves_nothing_in_the_books(pit, slip):
    pit(f"{slip} --chips 100x10")
    pit("slip void 1 --reason Wrong --as cara --sign bea")
    pit.close()
    assert balances(pit) == {}


def test_a_short_tray_is_booked_as_short(pit):
    pit.close(closer=OPENER - 25)
    assert balances(pit) == {"over and short": "25.00", "table floats": "-25.00"}


def test_a_win_with_no_hand_log_is_booked_from_the_counts(pit):
    pit.open("BJ2", "eve", "--log none")
    pit.close("BJ2", OPENER + 300, dealer="eve")
    assert balances(pit) == {"table floats": "300.00", "win": "-300.00"}


def test_a_table_is_not_in_the_books_or_the_hold_until_its_box_is_counted(pit):
    pit("buy-in BJ1 --seat 1 --cash 100")
    pit(f"table close BJ1 --chips {chips(OPENER - 100)} --sign dan")
    assert (balances(pit), pit.sheet()["hold_percent"]) == ({}, None)


def test_recounts_of_a_spot_count_a_closer_and_a_box_leave_the_books_as_if_counted_right(pit):
    pit("buy-in BJ1 --seat 1 --cash 100")
    spot = count(pit, OPENER - 170)["position"]
    pit.close(closer=OPENER - 600, box=40)
    pit(f"table recount BJ1 --chips {chips(OPENER - 100)} {SIGNED}")
    pit(f"table recount BJ1 --count {spot} --chips {chips(OPENER - 100)} {SIGNED}")
    pit("drop recount BJ1 --cash 100 --reason Stuck --as cora --sign cole")
    assert balances(pit) == {"count room": "100.00", "table floats": "-100.00"}


def test_what_moved_while_the_log_was_off_is_win_and_no_variance(pit):
    switch_log(pit, "off", OPENER - 25)
    switch_log(pit, "on", OPENER + 275)
    assert count(pit, OPENER + 275)["tray_variance"] == "-25.00"
    sheet = pit.close(closer=OPENER + 275)
    assert (sheet["tray_variance_before"], sheet["tray_variance"]) == ("-25.00", "-25.00")


def test_a_spot_count_with_no_hand_log_has_no_variance(pit):
    pit.open("BJ2", "eve", "--log none")
    assert pit(f"table count BJ2 --chips {chips(OPENER + 300)} --sign eve")["tray_variance"] is None


def test_a_low_tray_is_judged_from_the_latest_count(pit):
    count(pit, 12_800)  # 40% of the opener
    assert pit("buy-in BJ1 --seat 1 --cash 0.5")["warnings"] != []


def test_nobody_can_tell_that_a_tray_is_low_with_the_log_off(pit):
    pit.open("BJ2", "eve", "--log none")
    assert [pit(f"buy-in BJ2 --seat {seat} --cash 9000")["warnings"] for seat in (1, 2, 3)] == [[], [], []]


def test_the_logged_win_takes_in_every_box_and_every_round(pit):
    pit("play BJ1 1=100 2=25  T T 9 T T  stand stand  9")
    pit(f"play BJ1 {LOSS}")
    sheet = pit.close(closer=OPENER - 25)
    assert (sheet["rounds"], sheet["win_logged"], sheet["tray_variance"]) == (2, "-25.00", "0.00")


@pytest.mark.parametrize(
    "correction", ["void BJ1 --round 1", "mispay BJ1 --round 1 --seat 1 --net 0", "amend BJ1 --round 1 1=100 T 9 8 s 9"]
)
def test_the_variance_before_corrections_shows_what_a_correction_hid(pit, correction):
    pit(f"play BJ1 {LOSS}")
    pit(f"{correction} {SIGNED}")
    sheet = pit.close()
    assert (sheet["tray_variance_before"], sheet["tray_variance"]) == ("-100.00", "0.00")


def test_a_round_undone_twice_over_still_counts_as_corrected(pit):
    for words in ("1=100 T 9 7", "stand", "9"):
        pit(f"play BJ1 {words}")
    pit(f"undo BJ1 {SIGNED}")
    pit(f"undo BJ1 {SIGNED}")
    pit("play BJ1 hit 3 stand 9")
    sheet = pit.close(closer=OPENER - 100)
    assert (sheet["tray_variance_before"], sheet["tray_variance"]) == ("-200.00", "0.00")


def test_the_box_variance_before_corrections_takes_in_every_correction(pit):
    pit("marker issue BJ1 --patron P1 --amount 1000 --sign dan")
    for line in ("buy-in BJ1 --seat 1 --cash 100", "marker repay BJ1 --patron P1 --amount 30 --in cash --sign dan"):
        pit(f"reverse {pit(line)['position']} {SIGNED}")
    pit.close(closer=OPENER - 1000, box=7)
    pit("drop recount BJ1 --cash 0 --reason Stuck --as cora --sign cole")
    sheet = pit.sheet()
    assert (sheet["box_variance_before"], sheet["box_variance"]) == ("-123.00", "0.00")  # 7 found, 130 expected
    assert (sheet["tray_variance_before"], sheet["tray_variance"]) == ("100.00", "0.00")


def test_a_void_round_paid_nothing(pit):
    pit(f"play BJ1 {WIN}")
    pit(f"void BJ1 --round 1 {SIGNED}")
    assert pit("replay BJ1 1")["net"] == {"1": "0.00"}


def test_a_void_after_an_undone_settlement_takes_nothing_back_twice(pit):
    pit("play BJ1 1=100 T 9 T stand")
    pit("play BJ1 9")
    pit(f"undo BJ1 {SIGNED}")
    assert pit(f"void BJ1 --round 1 {SIGNED}")["changes"] == {}
    assert pit.close()["tray_variance"] == "0.00"


def test_a_mispay_that_was_put_right_does_not_outlast_an_amendment(pit):
    pit(f"play BJ1 {WIN}")
    pit(f"mispay BJ1 --round 1 --seat 1 --net 150 {SIGNED}")
    pit(f"mispay BJ1 --round 1 --seat 1 --net 100 {SIGNED}")
    assert pit(f"amend BJ1 --round 1 {LOSS} {SIGNED}")["changes"] == {"1": "-200.00"}


def test_an_amendment_that_drops_a_mispaid_seat_takes_back_what_it_really_got(pit):
    pit(f"play BJ1 {WIN}")
    pit(f"mispay BJ1 --round 1 --seat 1 --net 150 {SIGNED}")
    assert pit(f"amend BJ1 --round 1 2=50 T 9 T stand 9 {SIGNED}")["changes"] == {"1": "-150.00", "2": "50.00"}
    assert pit("replay BJ1 1")["net"] == {"2": "50.00"}


def test_the_felt_shows_the_real_results_of_its_own_round(pit):
    pit(f"play BJ1 {WIN}")
    pit("play BJ1 1=100 2=25  T T 9 T T  stand stand  9")
    shown = []
    for round, seat, net in ((1, 1, 0), (2, 1, 150), (2, 2, 30), (1, 1, 100)):
        pit(f"mispay BJ1 --round {round} --seat {seat} --net {net} {SIGNED}")
        shown.append(list(pit("table show BJ1")["net"].values()))
    assert shown == [["100.00", "25.00"], ["150.00", "25.00"], ["150.00", "30.00"], ["150.00", "30.00"]]


@pytest.mark.parametrize(("happened", "variances"), [("10:29", ["100.00", "0.00"]), ("10:30", ["0.00", "100.00"])])
@pytest.mark.parametrize("line", ["buy-in BJ1 --seat 1 --cash 100", f"play BJ1 {WIN}"])
def test_a_late_entry_falls_before_a_count_only_if_its_minute_does(pit, line, happened, variances):
    pit.wait(minutes=30)
    count(pit, OPENER)
    pit.wait(minutes=5)
    pit(f"{line} --happened {happened}")
    assert [stretch["variance"] for stretch in pit.close()["stretches"]] == variances


def test_new_limits_bind_the_next_bet(pit):
    pit("table limits BJ1 --min 200 --max 1000")
    assert pit.refused("play BJ1 1=100") == "outside-limits"
    pit("play BJ1 1=1000")


def test_same_repeats_every_box_of_a_player_who_moved_both(pit):
    for seat in (1, 2):
        pit(f"seat BJ1 {seat} --patron P1")
    pit("play BJ1 1=100 2=25  T T 9 T T  stand stand  9")
    pit("move BJ1 1 5")
    pit("move BJ1 2 6")
    boxes = pit("play BJ1 same")["boxes"]
    assert [(box["seat"], box["hands"][0]["stake"]) for box in boxes] == [(5, "100.00"), (6, "25.00")]


def test_a_second_seat_adds_to_what_a_player_brought(pit):
    pit("seat BJ1 1 --patron P1 --brought 50")
    pit("seat BJ1 2 --patron P1 --brought 20")
    assert positions(pit) == ["70.00"]


def test_a_dealer_who_only_stood_at_a_table_may_not_count_its_box(pit):
    pit("dealer rotate BJ1=eve")
    pit("dealer rotate BJ1=dan")
    pit(f"table close BJ1 --chips {chips(OPENER)} --sign dan")
    pit("staff role eve --role counter --as mia")
    assert pit.refused("drop count BJ1 --cash 0 --as cora --sign eve") == "not-permitted"


def test_the_felt_shows_a_round_as_it_was_amended(pit):
    pit(f"play BJ1 {WIN}")
    pit(f"amend BJ1 --round 1 1=50 T 9 7 stand 9 {SIGNED}")
    assert pit("table show BJ1")["net"] == {"1": "-50.00"}
    assert pit("play BJ1 same")["boxes"][0]["hands"][0]["stake"] == "50.00"


def test_same_follows_an_amendment_to_another_seat(pit):
    pit("seat BJ1 2 --patron P1")
    pit(f"play BJ1 {WIN}")
    pit(f"amend BJ1 --round 1 2=100 T 9 T stand 9 {SIGNED}")
    assert [box["seat"] for box in pit("play BJ1 same")["boxes"]] == [2]


def test_a_guest_who_turns_out_to_be_a_seated_patron_adds_to_the_patrons_position(pit):
    pit("seat BJ1 1 --patron P1 --brought 1000")
    pit("seat BJ1 2 --brought 2000")
    for seat, cash, toke in ((1, 300, 1), (2, 400, 2)):
        pit(f"buy-in BJ1 --seat {seat} --cash {cash}")
        pit(f"toke BJ1 --seat {seat} --amount {toke}")
    pit("play BJ1 1=10 2=25  T T 9 T T  stand stand  9")
    pit("seat BJ1 2 --patron P1 --brought 5000")
    assert positions(pit) == ["8732.00"]  # 8,000 brought, 700 bought, 35 won, 3 tipped
    pit(f"void BJ1 --round 1 {SIGNED}")
    assert positions(pit) == ["8697.00"]


def test_every_toke_and_every_repayment_in_chips_comes_off_a_position(pit):
    pit("seat BJ1 1 --patron P1")
    pit("marker issue BJ1 --patron P1 --amount 1000 --sign dan")
    for _ in range(2):
        pit("toke BJ1 --seat 1 --amount 5")
        pit("marker repay BJ1 --patron P1 --amount 100 --in chips --sign dan")
    assert positions(pit) == ["790.00"]


def test_a_reversed_buy_in_comes_off_the_cash_of_a_guest_who_changed_tables(pit):
    pit.open("BJ2", "eve")
    bought = pit("buy-in BJ1 --seat 1 --cash 6000")["position"]
    pit("move BJ1 1 4 --to BJ2")
    pit(f"reverse {bought} {SIGNED}")
    assert pit("buy-in BJ2 --seat 4 --cash 4001")["warnings"] == []


def test_whoever_signed_at_a_table_may_not_count_its_box(pit):
    pit(f"fill BJ1 --chips 100x10 {EVERYONE}")
    pit(f"table close BJ1 --chips {chips(OPENER + 1000)} --sign dan")
    pit("staff role rick --role counter --as mia")
    assert pit.refused("drop count BJ1 --cash 0 --as cora --sign rick") == "not-permitted"


def test_the_felt_shows_a_seat_that_an_amendment_added_to_a_mispaid_round(pit):
    pit(f"play BJ1 {WIN}")
    pit(f"mispay BJ1 --round 1 --seat 1 --net 150 {SIGNED}")
    pit(f"amend BJ1 --round 1 1=100 2=25  T T 9 T T  stand stand  9 {SIGNED}")
    assert pit("table show BJ1")["net"] == {"1": "150.00", "2": "25.00"}


def test_guests_never_share_a_position(pit):
    pit("buy-in BJ1 --seat 1 --cash 100")
    pit("play BJ1 2=10 3=25  T T 9 T T  stand stand  9")
    assert positions(pit) == ["100.00", "10.00", "25.00"]
