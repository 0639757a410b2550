"""The tape's commands, as they are typed."""

from tests.floor import OPENER, chips


def test_a_round_is_drawn_checked_and_reported(pit):
    pit("play BJ1 1=25 win --as dan")
    pit(f"table close BJ1 --chips {chips(OPENER - 25)} --sign dan")
    pit("shift close")
    (check,) = pit("tape sample day --size 5 --as ada")["checks"]
    assert (check["check"], check["table"], check["round"]) == (1, "BJ1", 1)
    assert pit("tape list --as ada")["checks"] == [check]
    assert "25.00" not in pit.screen("tape list --as ada")
    assert [pit.refused(f"tape check 1 {how} --as ada", 2) for how in ("", "--net 5 --no-tape")] == ["usage"] * 2
    assert pit("tape check 1 --net -25 --as ada")["difference"] == "50.00"
    assert "With 95% confidence" in pit.screen("report day --as ada")
    assert "1 tape check found 1 difference" in " ".join(pit.screen("report people --days 7 --as ada").split())
