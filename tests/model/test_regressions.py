"""The shortest form of each fault that the walk, or reading for it, has found."""

from tests.floor import OPENER, chips

WIN = "1=25 T 7 T stand T"


def alerted(answer):
    return any("Large cash" in warning for warning in answer["warnings"])


def test_a_round_in_which_every_box_takes_even_money_replays(pit):
    pit("play BJ1 1=50 A A K 1.even")
    assert pit("replay BJ1 1")["net"] == {"1": "50.00"}


def test_what_happened_before_a_roll_is_not_booked_after_it(pit):
    pit.wait(minutes=30)
    pit("shift open swing")
    pit(f"table roll BJ1 --chips {chips(OPENER - 500)} --sign dan")
    assert pit.refused("buy-in BJ1 --seat 1 --cash 500 --happened 10:15") == "outside-time"
    assert pit.refused(f"play BJ1 {WIN} --happened 10:15") == "outside-time"
    pit("buy-in BJ1 --seat 1 --cash 500 --happened 10:30")


def test_counts_are_keyed_in_their_order(pit):
    pit.wait(minutes=30)
    pit(f"table count BJ1 --chips {chips(OPENER)} --sign dan")
    for verb in ("count BJ1", "log BJ1 off", "close BJ1"):
        assert pit.refused(f"table {verb} --chips {chips(OPENER)} --sign dan --happened 10:15") == "outside-time"


def test_a_late_count_takes_its_place_among_what_was_keyed_before_it(pit):
    pit(f"play BJ1 {WIN}")
    pit.wait(minutes=30)
    pit("buy-in BJ1 --seat 1 --cash 500 --happened 10:20")
    wrong = pit("buy-in BJ1 --seat 1 --cash 70 --happened 10:21")["position"]
    pit("fill BJ1 --chips 100x10 --sign cara --sign rick --sign dan --happened 10:22")
    won = float(pit(f"play BJ1 {WIN} --happened 10:23")["net"]["1"])
    assert pit.refused("table log BJ1 off --chips 5x1 --sign dan --happened 10:10") == "signature-needed"
    off = pit(f"table log BJ1 off --chips {chips(OPENER - won)} --sign dan --sign mia --happened 10:10")
    assert (off["tray_variance"], off["warnings"]) == ("0.00", [])
    pit(f"reverse {wrong} --reason Twice --sign dan")
    sheet = pit.close(closer=OPENER - 2 * won - 500 + 1000 + 25, box=500)
    assert (sheet["tray_variance"], sheet["win_unlogged"]) == ("0.00", "25.00")
    pit("audit verify")


def test_the_cash_report_knows_a_guest_who_is_identified_days_later(pit):
    pit("buy-in BJ1 --seat 1 --cash 500")
    pit.wait(days=2)
    pit("shift open swing")
    pit("seat BJ1 1 --patron P1")
    assert [row["player"] for row in pit("report cash 2026-06-12 --all")["players"]] == ["P1"]


def test_a_guests_cash_of_yesterday_still_counts_for_yesterday(pit):
    pit("buy-in BJ1 --seat 1 --cash 4000")
    pit.wait(hours=21)
    pit("buy-in BJ1 --seat 1 --cash 100")
    pit("buy-in BJ1 --seat 1 --cash 4000 --happened 05:30")
    pit("seat BJ1 1 --patron P1")
    assert alerted(pit("buy-in BJ1 --seat 1 --cash 2500 --happened 05:40"))


def test_a_reversal_follows_a_guest_to_another_table(pit):
    pit.open("BJ2", "eve")
    wrong = pit("buy-in BJ1 --seat 1 --cash 9000")["position"]
    pit("move BJ1 1 1 --to BJ2")
    pit(f"reverse {wrong} --reason Mistake --sign mia")
    assert not alerted(pit("buy-in BJ2 --seat 1 --cash 9000"))
    assert alerted(pit("buy-in BJ2 --seat 1 --cash 2000"))


def test_a_reversal_mends_the_cash_of_a_patron_who_was_identified_elsewhere(pit):
    pit.open("BJ2", "eve")
    wrong = pit("buy-in BJ1 --seat 1 --cash 9000")["position"]
    pit("move BJ1 1 1 --to BJ2")
    pit("seat BJ2 1 --patron P1")
    pit("shift open swing")
    pit(f"table roll BJ2 --chips {chips(OPENER)} --sign eve")
    pit(f"reverse {wrong} --reason Mistake --sign mia")
    assert not alerted(pit("buy-in BJ2 --seat 1 --cash 9000"))
    assert pit("audit verify")["findings"] == []


def test_the_felt_has_the_amended_seats_after_a_mispay(pit):
    pit(f"play BJ1 {WIN}")
    pit("mispay BJ1 --round 1 --seat 1 --net 50 --reason Overpaid --sign dan")
    pit("amend BJ1 --round 1 2=25 T 9 9 stand T --reason Seat --sign dan")
    assert pit("table show BJ1")["net"] == pit("replay BJ1 1")["net"] == {"2": "0.00"}
