"""Other games, riders, payments and the pit log, as a boss keys them. The opener is always 32,000."""

import pytest

from tests.floor import OPENER, chips

COUNTERS = "--as cora --sign cole"


@pytest.fixture(autouse=True)
def verified(pit):
    yield
    assert pit("audit verify")["findings"] == []


def balances(pit):
    report = pit("report balance")
    assert report["balanced"]
    return {row["account"]: row["balance"] for row in report["accounts"]}


def kinds(lines):
    return [line["kind"] for line in lines]


def test_another_games_box_is_its_drop_and_the_day_signs_off(pit):
    pit.open("AR1", "eve", "--game Roulette")
    pit("buy-in AR1 --cash 500")
    pit("seat AR1 12 --patron P1")
    pit("marker issue AR1 --patron P1 --amount 1000 --sign eve")
    wheel = pit.close("AR1", closer=29_000, box=4000, dealer="eve")
    pit.close()
    pit("shift close")
    assert [wheel[name] for name in ("drop", "win_counted", "box_variance", "buy_ins_unkeyed", "tray_variance")] == [
        "5000.00", "2000.00", "0.00", "3500.00", None,
    ]  # fmt: skip
    report = pit("report shift")
    at_tables = [line for line in report["exceptions"] if line["table"]]
    assert (report["findings"], at_tables, report["totals"]["win_logged"]) == ([], [], "0.00")
    assert [(each["game"], each["win_counted"]) for each in report["games"]] == [
        ("blackjack", "0.00"), ("roulette", "2000.00"),
    ]  # fmt: skip
    assert [each["hold_percent"] for each in pit("report hold")["games"]["month"]] == [None, "40.00"]
    assert balances(pit)["win"] == "-2000.00"
    assert "over and short" not in balances(pit)
    assert "All roulette" in pit.screen("report shift")
    pit("audit sign-off --as ada")


@pytest.mark.parametrize("options", ["--game 'three card poker'", "--log money"])
def test_a_box_below_what_was_keyed_is_a_finding(pit, options):
    pit.open("T1", "eve", options)
    pit("buy-in T1 --cash 500")
    assert pit.close("T1", box=300, dealer="eve")["box_variance"] == "-200.00"
    assert "box-variance" in kinds(pit("report shift")["findings"])
    assert balances(pit)["over and short"] == "200.00"


def test_blackjack_with_no_hand_log_still_answers_for_every_buy_in(pit):
    pit.open("BJ2", "eve", "--log none")
    assert pit.refused("buy-in BJ2 --cash 500", status=2) == "usage"
    assert pit.close("BJ2", box=300, dealer="eve")["box_variance"] == "300.00"


def test_large_cash_adds_up_for_a_known_player_and_one_large_buy_in_counts_whoever_made_it(pit):
    pit.open("AR1", "eve", "--game roulette")
    assert [pit("buy-in AR1 --cash 6000")["warnings"] for _ in range(2)] == [[], []]
    pit("buy-in AR1 --patron P1 --cash 6000")
    assert "Large cash" in pit("buy-in AR1 --patron p1 --cash 6000")["warnings"][0]
    assert "counted for nobody" in pit("buy-in AR1 --cash 10500")["warnings"][0]
    assert [(each["player"], each["cash_in"]) for each in pit("report cash --all")["players"]] == [
        ("P1", "12000.00"),
        ("a player", "10500.00"),
    ]


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("play AR1 1=10", "no-hand-log"),
        ("table log AR1 on --chips 5x1 --sign eve", "no-hand-log"),
        ("table open AR2 --game craps --rules vegas --min 1 --max 5 --dealer fay --chips 5x1 --sign fay", "usage"),
        ("table open AR2 --game ' ' --min 1 --max 5 --dealer fay --chips 5x1 --sign fay", "bad-text"),
        ("table open AR2 --dealer fay --chips 5x1 --sign fay", "usage"),
        ("seat BJ1 8", "usage"),
        ("seat AR1 100", "usage"),
        ("seat AR1 1.behind", "usage"),
        ("seat BJ1 1.toke", "usage"),
        ("buy-in AR1 --seat 1 --patron P1 --cash 5", "usage"),
        ("rate AR1 1 --average 50", "seat-empty"),
        ("rate AR1 1", "usage"),
        ("rate AR1 --patron P1 --average 5 --reason Late", "seat-empty"),
        ("settings set --game craps --pace 30 --as mia", "bad-setting"),
        ("settings set --game craps --pace 30 --edge 1,4 --as mia", "bad-setting"),
        ("settings set --pace 30 --as mia", "usage"),
        ("note Look --round 1", "usage"),
        ("note Look --table BJ1 --round 1", "unknown-round"),
        ("note Look --as cara", "not-permitted"),
        ("pay BJ1 --amount 5 --reason Owed --sign dan --sign mia", "usage"),
        ("dealer rotate", "usage"),
        ("dealer rotate --store BJ1 BJ1", "usage"),
        ("dealer rotate --store BJ1 break=eve", "dealer-busy"),
        ("patron credit P1 100 --today --as mia", "usage"),
        ("staff add gus --role boss --role chef --as mia", "usage"),
    ],
)
def test_bad_input_is_refused_with_nothing_recorded(pit, line, code):
    pit.open("AR1", "eve", "--game roulette")
    head = pit.head
    assert (pit.attempt(line)[1]["error"]["code"], pit.head) == (code, head)


def test_each_rider_reaches_its_own_player_its_own_box_and_the_books(pit):
    pit("seat BJ1 3.behind --patron P1 --brought 100")
    pit("buy-in BJ1 --seat 3 --cash 100")
    won = pit("play BJ1 3=20 3.behind=10 3.toke=5 3.match=25 T 7 T stand T")
    assert won["net"] == {"3": "20.00", "3.behind": "10.00", "3.toke": "5.00", "3.match": "25.00"}
    assert pit("play BJ1 same 3.toke=1 3.match=25 lose")["net"]["3.behind"] == "-10.00"
    assert pit("play BJ1 same win")["net"] == {"3": "20.00", "3.behind": "10.00"}
    pit("toke BJ1 --amount 2")
    guest, patron = pit("table show BJ1")["players"]
    assert (guest["position"], guest["tipped"], patron["behind"], patron["position"]) == (
        "139.00",
        "6.00",
        [3],
        "110.00",
    )
    (rated,) = pit("report ratings")["patrons"]
    assert (rated["rounds"], rated["average_bet"], rated["result"]) == (3, "10.00", "10.00")

    pit(f"table close BJ1 --chips {chips(OPENER - 100 - 60 + 31 - 30)} --sign dan")
    assert "coupons are 50.00 short" in pit(f"drop count BJ1 --cash 100 {COUNTERS}")["message"]
    assert kinds(pit("report shift")["findings"]) == ["coupon-variance"]
    pit(f"drop recount BJ1 --coupons 50 --reason Forgotten {COUNTERS}")
    sheet = pit.sheet()
    assert [sheet[name] for name in ("tray_variance", "coupon_variance", "drop", "tokes", "promotions")] == [
        "0.00", "0.00", "100.00", "12.00", "25.00",
    ]  # fmt: skip
    assert [balances(pit)[name] for name in ("win", "promotions", "toke box")] == ["34.00", "25.00", "12.00"]


def test_an_undo_and_a_mispay_reach_the_toke_box_and_the_coupons(pit):
    pit("play BJ1 1=20 1.behind=10 1.toke=5 1.match=25 win")
    pit("undo BJ1")
    assert pit("table show BJ1")["players"] == []
    pit("play BJ1 1=20 1.toke=5 1.match=25 lose")
    pit("amend BJ1 --round 1 --seat 1.match --stake 10")
    pit("mispay BJ1 --round 1 --seat 1.toke --net 5 --reason Paid --sign dan")
    pit(f"table close BJ1 --chips {chips(OPENER + 15)} --sign dan")
    pit(f"drop count BJ1 --cash 0 --coupons 10 {COUNTERS}")
    assert [pit.sheet()[name] for name in ("tray_variance", "coupon_variance", "tokes")] == ["0.00", "0.00", "10.00"]


def test_a_coupon_that_is_paid_by_mistake_drops(pit):
    pit("play BJ1 1=20 1.match=25 push")
    pit("mispay BJ1 --round 1 --seat 1.match --net 25 --reason Paid --sign dan")
    assert [each["round"] for each in pit("rounds BJ1 --seat 1.match")["rounds"]] == [1]
    assert pit.close(closer=OPENER - 25)["coupons_expected"] == "25.00"


def test_a_count_sheet_has_coupons_apart_from_cash(pit, tmp_path):
    pit("play BJ1 1=20 1.match=25 lose")
    pit(f"table close BJ1 --chips {chips(OPENER + 20)} --sign dan")
    (tmp_path / "drop.csv").write_text("Table;100;50;Match play\nBJ1;2;1;25,00\nTotal;2;1;25,00\n")
    pit(f"drop import {tmp_path}/drop.csv {COUNTERS}")
    assert [pit.sheet()[name] for name in ("box", "coupons", "coupon_variance")] == ["250.00", "25.00", "0.00"]


def test_a_note_is_seen_in_the_replay_in_the_report_and_by_the_next_boss(pit):
    pit("play BJ1 1=20 lose")
    pit('note "Says it was 20" --table bj1 --round 1 --patron p1 --as dan')
    assert "Says it was 20" in pit("shift open swing --as bea")["message"]
    for line in ("replay BJ1 1", "report shift day", "status", "patron show P1", "shift show day"):
        assert "Says it was 20" in pit.screen(line), line
    assert pit("report shift swing")["pit_log"] == []


def test_a_ruling_after_the_roll_is_paid_from_the_open_tray_and_points_to_its_round(pit):
    pit("seat BJ1 1 --patron P1")
    pit("play BJ1 1=20 2=10 lose lose")
    pit("leave BJ1 1")
    pit("shift open swing")
    pit(f"table roll BJ1 --chips {chips(OPENER + 30)} --sign dan")
    line = "pay BJ1 --round 1 --amount 40 --reason Tape --sign dan"
    assert pit.refused(f"{line} --sign mia") == "no-bet"
    assert pit.refused(f"{line} --patron P1") == "signature-needed"
    wrong = pit(f"{line} --patron P1 --sign mia")["position"]
    pit(f"reverse {wrong} --reason Twice --sign dan")
    assert pit(f"{line} --seat 1 --sign mia")["player"] == "P1"
    pit("pay BJ1 --goodwill --amount 5 --reason Drink --sign dan --as mia")
    assert len(pit("replay BJ1 1")["notes"]) == 3
    assert pit("patron show P1")["visits"][0]["result"] == "20.00"
    pit(f"drop count BJ1 --cash 0 {COUNTERS}")
    sheet = pit.close(closer=OPENER + 30 - 45)
    assert [sheet[name] for name in ("tray_variance", "win_logged", "rulings", "promotions")] == [
        "0.00", "-45.00", "40.00", "5.00",
    ]  # fmt: skip
    assert pit.sheet(shift="day")["win_logged"] == "30.00"
    assert kinds(pit("report exceptions swing")["exceptions"]) == ["ruling", "reversal", "ruling", "goodwill"]


def test_a_table_reopens_as_it_last_was_even_with_new_limits(pit):
    pit.open("BJ2", "eve", "--rules vegas --shoe continuous")
    pit("table limits BJ2 --min 25")
    pit.close("BJ2", dealer="eve")
    assert pit(f"table open bj2 --dealer fay --chips {chips(OPENER)} --sign fay")["warnings"] == []
    shown = pit("table show BJ2")
    assert (shown["rules"], shown["limits"], shown["shoe"]["kind"]) == ("vegas", "25-500", "continuous")
    pit.close("BJ2", dealer="fay")
    for options, limits in (("", "5-500"), ("--game roulette", None), ("--game blackjack --min 10 --max 50", "10-50")):
        pit.open("BJ2", "eve", options)
        shown = pit("table show BJ2")
        if limits:
            assert (shown["rules"], shown["limits"], shown["shoe"]["kind"]) == ("vegas", limits, "continuous")
        pit.close("BJ2", dealer="eve")


def test_a_stored_rotation_moves_everyone_on_and_passes_a_closed_table(pit):
    def dealers():
        return [table["dealer"] for table in pit("status")["tables"]]

    pit.open("BJ2", "eve")
    pit("dealer rotate --store BJ1 BJ2 break=fay")
    pit("dealer rotate")
    assert dealers() == ["fay", "dan"]
    pit("dealer rotate BJ2=eve")
    assert pit("status")["rotation"].endswith("(dan)")
    pit("dealer rotate")
    assert dealers() == ["dan", "fay"]
    pit.close("BJ2", dealer="fay")
    pit("dealer rotate")
    assert dealers() == ["eve"]


def test_someone_with_several_roles_signs_in_one_place_only(pit):
    pit("staff role bob --role boss --role dealer,runner,cashier --as mia")
    pit("staff role rick --role runner --role counter --as mia")
    pit("staff role dan --role dealer --role runner --as mia")
    assert pit("fill BJ1 --chips 100x1 --sign cara")["awaits"] == ["runner", "dealer"]
    for name in ("bob", "dan"):
        assert pit.refused(f"slip sign 1 --as {name}") == "signature-needed"
    pit("slip sign 1 --as rick")
    pit("slip sign 1 --as dan")
    assert pit("fill BJ1 --chips 100x1 --sign dan --sign cara --sign bea")["status"] == "finished"
    assert pit("slip show 2")["signed"] == ["bea", "cara", "bob", "dan"]

    pit("dealer rotate BJ1=bob")
    assert pit.refused("marker issue BJ1 --patron P1 --amount 100") == "signature-needed"
    pit("marker issue BJ1 --patron P1 --amount 100 --sign bea")
    assert pit.refused("marker transfer --patron P1") == "signature-needed"
    pit(f"table close BJ1 --chips {chips(OPENER + 100)} --sign bea")
    assert pit.refused("drop count BJ1 --cash 0 --as cora --sign rick") == "not-permitted"


def test_credit_that_is_extended_for_a_day_ends_with_it(pit):
    marker = "marker issue BJ1 --patron P1 --amount 3000 --sign dan"
    pit(marker)
    assert pit.refused("patron credit P1 9000 --today") == "not-permitted"
    pit("patron credit P1 9000 --today --as mia")
    pit(marker)
    assert pit("patron show P1")["available"] == "3000.00"
    pit.wait(days=1)
    assert pit.refused(marker) == "over-credit-limit"
    assert pit("patron show P1")["credit"] == "5000.00"
