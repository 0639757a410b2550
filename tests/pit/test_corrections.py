import pytest

from tests.floor import OPENER, chips

WIN, LOSS = "1=100 T 9 T stand 9", "1=100 T 9 7 stand 9"
SIGNED = "--reason Mis-keyed --sign dan"


@pytest.fixture(autouse=True)
def the_log_still_verifies(pit):
    yield
    pit("audit verify")


def position(pit, seat=1):
    return next(player["position"] for player in pit("table show BJ1")["players"] if seat in player["seats"])


def test_undo_in_a_running_round_needs_one_signature_and_goes_back_to_its_start(pit):
    pit(f"play BJ1 {WIN}")
    pit("play BJ1 1=25 2=25")
    pit("play BJ1 A 5 9 K 6")
    assert pit("undo BJ1 --reason Slip --as dan")["dealer"]["cards"] == []
    assert position(pit) == "100.00"  # the natural's 37.50 went back
    assert pit("undo BJ1 --reason Slip --as dan")["boxes"] == []
    assert pit.refused(f"undo BJ1 {SIGNED}") == "nothing-to-undo"
    again = pit("play BJ1 same")
    assert (again["round"], [box["seat"] for box in again["boxes"]], again["shoe"]["dealt"]) == (2, [1], 4)
    assert [player["seats"] for player in pit("table show BJ1")["players"]] == [[1]]


def test_undo_of_a_settlement_reopens_the_round_and_counts_only_the_difference_as_corrected(pit):
    pit("play BJ1 1=100 T 9 9 stand")
    pit("play BJ1 A")
    assert pit.refused("undo BJ1 --reason Slip --as dan") == "signature-needed"
    reopened = pit(f"undo BJ1 {SIGNED}")
    assert (reopened["round"], reopened["settled"], reopened["awaiting"]) == (1, False, "card")
    assert pit("play BJ1 8")["net"] == {"1": "100.00"}
    sheet = pit.close(closer=OPENER - 100)
    assert (sheet["rounds"], sheet["tray_variance_before"], sheet["tray_variance"]) == (1, "-200.00", "0.00")


def test_undo_never_goes_past_a_count_or_another_correction(pit):
    pit(f"play BJ1 {WIN}")
    pit(f"table count BJ1 --chips {chips(OPENER - 100)} --sign dan")
    assert pit.refused("undo BJ1 --reason Slip --sign mia") == "nothing-to-undo"
    pit(f"play BJ1 {WIN}")
    pit(f"mispay BJ1 --round 2 --seat 1 --net 0 {SIGNED}")
    assert pit.refused(f"undo BJ1 {SIGNED}") == "nothing-to-undo"


def test_a_wrong_card_found_three_rounds_later(pit):
    for words in (LOSS, WIN, WIN, "1=5 T"):
        pit(f"play BJ1 {words}")
    assert pit(f"amend BJ1 --round 1 {WIN} {SIGNED}")["changes"] == {"1": "200.00"}
    replay = pit("replay BJ1 1")
    assert (" ".join(replay["words"]), " ".join(replay["keyed_words"]), replay["net"]) == (WIN, LOSS, {"1": "100.00"})
    assert position(pit) == "300.00"
    assert pit("play BJ1 9 T stand T")["round"] == 4


def test_an_amendment_must_be_a_whole_and_different_round_within_the_limits_of_its_time(pit):
    pit(f"play BJ1 {WIN}")
    pit("table limits BJ1 --min 200 --max 1000")
    assert pit.refused(f"amend BJ1 --round 1 1=100 T 9 {SIGNED}") == "round-unfinished"
    assert pit.refused(f"amend BJ1 --round 1 {WIN} {SIGNED}") == "no-change"
    assert pit.refused(f"amend BJ1 --round 1 1=600 T 9 T stand 9 {SIGNED}") == "outside-limits"
    assert pit.refused(f"amend BJ1 --round 2 {LOSS} {SIGNED}") == "unknown-round"
    assert pit(f"amend BJ1 --round 1 2=50 T 9 T stand 9 {SIGNED}")["changes"] == {"1": "-100.00", "2": "50.00"}


def test_an_amendment_mends_the_shoe(pit):
    pit.open("BJ2", "eve", "--rules single-deck")
    pit("play BJ2 1=10 TS 9S TH stand 9H")
    pit(f"amend BJ2 --round 1 1=10 TC 9S TH stand 9H {SIGNED}")
    assert pit("play BJ2 1=10 TS")["warnings"] == []
    assert "cannot hold another T♣" in pit("play BJ2 TC")["warnings"][0]


def test_a_void_gives_everything_back_and_its_number_is_not_used_again(pit):
    pit(f"play BJ1 {WIN}")
    pit("play BJ1 1=10 2=10 T T 6 5 3 hit 9")
    assert pit(f"void BJ1 --round 2 {SIGNED}")["changes"] == {"1": "10.00"}
    assert pit(f"void BJ1 --round 1 {SIGNED}")["changes"] == {"1": "-100.00"}
    assert pit.refused(f"void BJ1 --round 1 {SIGNED}") == "round-void"
    assert pit(f"play BJ1 {LOSS}")["round"] == 3
    sheet = pit.close(closer=OPENER + 100)
    assert (sheet["rounds"], sheet["win_logged"], sheet["tray_variance"]) == (1, "100.00", "0.00")


def test_the_tray_follows_a_mispay_and_then_its_putting_right(pit):
    pit(f"play BJ1 {LOSS}")
    pit(f"mispay BJ1 --round 1 --seat 1 --net 100 {SIGNED}")
    replay = pit("replay BJ1 1")
    assert (replay["due"], replay["net"], pit.sheet()["win_logged"]) == ({"1": "-100.00"}, {"1": "100.00"}, "-100.00")
    assert pit(f"table count BJ1 --chips {chips(OPENER - 100)} --sign dan")["tray_variance"] == "0.00"
    pit("mispay BJ1 --round 1 --seat 1 --net -100 --reason Repaid --sign mia")
    assert [stretch["variance"] for stretch in pit.close(closer=OPENER + 100)["stretches"]] == ["0.00", "0.00"]


def test_a_void_of_a_mispaid_round_takes_back_what_was_really_paid(pit):
    pit(f"play BJ1 {WIN}")
    pit(f"mispay BJ1 --round 1 --seat 1 --net 150 {SIGNED}")
    assert pit(f"void BJ1 --round 1 {SIGNED}")["changes"] == {"1": "-150.00"}


@pytest.mark.parametrize(
    ("net", "signers", "status"),
    [
        (1100, "--sign dan", 0),
        (1100.5, "--sign dan", 3),
        (1100.5, "--sign mia", 0),
        (0, "", 3),
        (0, "--sign cara", 3),
        (0, "--as dan --sign eve", 3),
    ],
)
def test_who_must_sign_a_correction(pit, net, signers, status):
    pit(f"play BJ1 {WIN}")
    pit(f"mispay BJ1 --round 1 --seat 1 --net {net} --reason Slip {signers}", status)


def test_reaching_back_past_a_count_needs_a_manager_and_mends_that_stretch(pit):
    pit(f"play BJ1 {LOSS}")
    assert pit(f"table count BJ1 --chips {chips(OPENER - 100)} --sign dan")["tray_variance"] == "-200.00"
    assert pit.refused(f"amend BJ1 --round 1 {WIN} {SIGNED}") == "signature-needed"
    pit(f"amend BJ1 --round 1 {WIN} --reason Slip --sign mia")
    assert [stretch["variance"] for stretch in pit.close(closer=OPENER - 100)["stretches"]] == ["0.00", "0.00"]


def test_a_buy_in_keyed_ten_times_too_big(pit):
    pit("seat BJ1 1 --patron P1")
    wrong = pit("buy-in BJ1 --seat 1 --cash 15000")
    pit(f"reverse {wrong['position']} --reason Zero --sign mia")
    assert pit.refused(f"reverse {wrong['position']} --reason Zero --sign mia") == "not-reversible"
    assert pit("buy-in BJ1 --seat 1 --cash 1500")["warnings"] == []
    assert (position(pit), pit("report cash")["players"]) == ("1500.00", [])
    sheet = pit.close(closer=OPENER - 1500, box=1500)
    assert (sheet["tray_variance_before"], sheet["box_variance_before"]) == ("15000.00", "-15000.00")
    assert (sheet["tray_variance"], sheet["box_variance"]) == ("0.00", "0.00")
    assert {row["name"]: row["moved"] for row in pit("report shift")["corrections_by_signer"]} == {
        "bob": "15000.00",
        "mia": "15000.00",
    }


def test_a_reversal_mends_the_patrons_credit(pit):
    issued = pit("marker issue BJ1 --patron P1 --amount 1000 --sign dan")["position"]
    repaid = pit("marker repay BJ1 --patron P1 --amount 400 --in cash --sign dan")["position"]
    assert pit.refused(f"reverse {issued} {SIGNED}") == "not-reversible"
    assert pit(f"reverse {repaid} {SIGNED}")["owed"] == "1000.00"
    pit("marker transfer --patron P1 --sign cara")
    assert pit(f"reverse {issued} {SIGNED} --sign cara")["owed"] == "0.00"
    assert pit.close()["drop"] == "0.00"
    assert {row["balance"] for row in pit("report balance")["accounts"]} == {"0.00"}


def test_only_money_outside_a_round_is_reversed(pit):
    played = pit(f"play BJ1 {WIN}")["position"]
    assert pit.refused(f"reverse {played} {SIGNED}") == "not-reversible"
    assert pit.refused(f"reverse {played + 1} {SIGNED}") == "unknown-position"


@pytest.mark.parametrize("how", ["close", "roll"])
def test_rounds_and_money_are_corrected_only_until_the_table_closes_or_rolls(pit, how):
    bought = pit("buy-in BJ1 --seat 1 --cash 100")["position"]
    pit(f"play BJ1 {WIN}")
    pit("shift open swing")
    pit(f"table {how} BJ1 --chips {chips(OPENER)} --sign dan")
    for command in (
        f"reverse {bought}",
        "void BJ1 --round 1",
        f"amend BJ1 --round 1 {LOSS}",
        "mispay BJ1 --round 1 --seat 1 --net 0",
    ):
        assert pit.refused(f"{command} --reason Late --sign mia") == "too-late"


def test_a_recount_of_a_roll_mends_its_closer_and_its_opener(pit):
    pit("shift open swing")
    pit(f"table roll BJ1 --chips {chips(OPENER - 500)} --sign dan")
    pit(f"table recount BJ1 --chips {chips(OPENER)} {SIGNED}")
    day, swing = pit.sheet(shift="day"), pit.close()
    assert (day["closer"], day["tray_variance_before"], day["tray_variance"]) == ("32000.00", "-500.00", "0.00")
    assert (swing["opener"], swing["tray_variance_before"], swing["tray_variance"]) == ("32000.00", "500.00", "0.00")


def test_a_recount_of_an_earlier_count_needs_a_manager(pit):
    counted = pit(f"table count BJ1 --chips {chips(OPENER + 100)} --sign dan")["position"]
    pit.close()
    assert pit.refused(f"table recount BJ1 --count {counted} --chips {chips(OPENER)} {SIGNED}") == "signature-needed"
    pit(f"table recount BJ1 --count {counted} --chips {chips(OPENER)} --reason Slip --sign mia")
    assert [count["variance"] for count in pit("table counts BJ1")["counts"]] == [None, "0.00", "0.00"]


def test_recounts_end_with_the_sign_off(pit):
    pit("buy-in BJ1 --seat 1 --cash 100")
    pit.close(closer=OPENER - 100, box=50)
    pit("drop recount BJ1 --cash 100 --reason Stuck --as cora --sign cole")
    assert (pit.sheet()["box_variance_before"], pit.sheet()["box_variance"]) == ("-50.00", "0.00")
    pit("shift close")
    pit("audit sign-off --as ada")
    assert pit.refused("drop recount BJ1 --cash 90 --reason Again --as cora --sign cole") == "too-late"
    assert pit.refused(f"table recount BJ1 --chips {chips(OPENER)} {SIGNED}") == "too-late"


def test_a_virtual_card_is_never_taken_back(pit):
    pit.open("V1", "eve", "--shoe virtual")
    pit("play V1 1=10")
    pit("undo V1 --reason Slip")
    assert len(pit("play V1 1=10 go")["boxes"][0]["hands"][0]["cards"]) == 2
    assert pit.refused(f"undo V1 {SIGNED}") == pit.refused(f"amend V1 --round 1 {WIN} {SIGNED}") == "virtual-shoe"
    pit(f"void V1 --round 1 {SIGNED}")
