"""The shift and the gaming day that things are booked to."""

import zoneinfo
from datetime import UTC, datetime
from importlib.resources import files

import pytest
import tzdata

from ledger.state import clock
from tests.floor import OPENER, Floor, chips


def alerts(pit):
    return [alert["kind"] for alert in pit("status")["alerts"]]


def exceptions(pit, kind, when=""):
    return [line["detail"] for line in pit(f"report exceptions {when}")["exceptions"] if line["kind"] == kind]


def test_a_shift_left_open_takes_no_table_and_is_an_alert(pit):
    pit.wait(days=3)
    assert pit.refused("table open BJ2 --min 5 --max 50 --dealer eve --chips 5x1 --sign eve") == "shift-stale"
    assert "stale-shift" in alerts(pit)


def test_a_night_shift_may_run_past_the_start_of_the_day(casino):
    casino.wait(hours=14)
    casino("shift open grave")
    casino.wait(hours=8)
    assert (casino.open("BJ1", "dan")["warnings"], alerts(casino)) == ([], [])


def test_a_shift_keyed_late_takes_its_place_in_time(casino):
    casino("shift open day")
    casino("shift open day --happened '2026-06-09 08:00'")
    assert casino.open("BJ1", "dan")["shift"] == "2026-06-12/day"
    assert casino("shift close")["shift"] == "2026-06-09/day"
    assert casino("report shift")["shift"] == casino("report shift day")["shift"] == "2026-06-12/day"
    casino("audit verify")


def test_a_bare_cash_report_shows_todays_cash_in_yesterdays_shift(pit):
    pit.wait(days=1)
    pit("buy-in BJ1 --seat 1 --cash 12000")
    report = pit("report cash")
    assert (report["day"], [line["cash_in"] for line in report["players"]]) == ("2026-06-13", ["12000.00"])
    pit.wait(days=1)
    pit("buy-in BJ1 --seat 1 --cash 10")
    assert "large cash on 2026-06-13" in pit("report cash")["verdict"]


def test_a_marker_is_an_exception_on_each_day_that_it_was_overdue_even_once_it_is_repaid(pit):
    pit("marker issue BJ1 --patron P1 --amount 500 --sign dan")
    for _ in range(4):
        pit.wait(hours=23)
        pit("shift open day" if pit.now.day != 13 else "shift open grave")
        pit(f"table roll BJ1 --chips {chips(OPENER - 500)} --sign dan")
        pit("shift close")
        if pit.now.day == 15:
            pit("marker repay BJ1 --patron P1 --amount 500 --in cash --sign dan")
    found = [len(exceptions(pit, "overdue-marker", f"2026-06-{day}")) for day in range(12, 17)]
    assert found == [0, 1, 1, 1, 0]


def test_a_patron_who_is_barred_while_seated_plays_the_hand_out_and_cannot_bet_again(pit):
    pit("seat BJ1 1 --patron P1")
    pit("play BJ1 1=10 A 9 K")
    assert (alerts(pit), exceptions(pit, "excluded-patron")) == ([], [])
    pit("play BJ1 1=10 5 9 5")
    assert "cannot bet again" in pit("patron exclude P1 --reason asked --as mia")["warnings"][0]
    pit("play BJ1 double T 9")
    assert [pit.refused(f"play BJ1 {words}") for words in ("1=10", "same", "2=5 1=5 win win")] == [
        "patron-excluded"
    ] * 3
    pit("play BJ1 2=10 win")
    assert alerts(pit) == ["turned-away", "excluded-patron"]
    assert "P1, who was excluded, played round 2." in exceptions(pit, "excluded-patron")


def test_the_machines_own_zone_files_are_not_used(tmp_path):
    (tmp_path / "Europe").mkdir()
    (tmp_path / "Europe/Tirane").write_bytes((files(tzdata) / "zoneinfo/Asia/Tokyo").read_bytes())
    zoneinfo.reset_tzpath([tmp_path])
    try:
        assert zoneinfo.ZoneInfo.no_cache("Europe/Tirane").tzname(datetime(2026, 6, 12, tzinfo=UTC)) == "JST"
        zoneinfo.ZoneInfo.clear_cache()
        clock.zone.cache_clear()
        assert datetime(2026, 6, 12, 8, tzinfo=UTC).astimezone(clock.zone("Europe/Tirane")).hour == 10
    finally:
        zoneinfo.reset_tzpath()


def test_doctor_shows_the_version_of_the_zone_rules(pit):
    assert f"tzdata {tzdata.IANA_VERSION}" in pit.screen("doctor")


@pytest.mark.parametrize("zone", ["localtime", "posixrules", "right/UTC", "../zones"])
def test_a_new_casino_needs_a_zone_that_is_the_same_everywhere(database, zone):
    with Floor(database) as floor:
        line = f"init --casino Example --currency EUR --timezone {zone} --chips 5 --manager mia"
        assert floor.refused(line, status=2) == "bad-setting"


@pytest.mark.parametrize(("typed", "hour"), [("02:45+02:00", 0), ("02:45+01:00", 1), ("00:45Z", 0)])
def test_an_offset_settles_the_hour_that_comes_twice(casino, typed, hour):
    """The clocks went back from 03:00 to 02:00, at 01:00 UTC."""
    casino.now = datetime(2026, 10, 25, 3, tzinfo=UTC)
    casino(f"shift open grave --happened {typed}")
    happened = casino("log --limit 1")["events"][0]["happened"]
    assert datetime.fromisoformat(happened) == datetime(2026, 10, 25, hour, 45, tzinfo=UTC)
