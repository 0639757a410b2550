"""The sample of the tape: the draw, the blind check, and what the reports make of them."""

from datetime import timedelta
from decimal import Decimal

import msgspec
import pytest

from engine.commands.audit import SignOff
from engine.commands.corrections import Mispay, Void
from engine.commands.dealers import RotateDealers
from engine.commands.shifts import CloseShift, OpenShift
from engine.commands.staff import ChangeRole, Hire
from engine.commands.tape import CheckTape, SampleTape
from engine.refusal import Refusal
from ledger.api.credentials import Name
from ledger.api.requests import Private
from tests import queries as q
from tests.floor import OPENER
from tests.service.casino import TERMINAL, eur, pin


def deal(pit, rounds, seconds=60):
    """Seat 1 wins 25 in the odd rounds and loses it in the even ones, so the tray ends as it began."""
    dan = pit.ticket("dan")
    for number in range(1, rounds + 1):
        pit.wait(seconds=seconds - 1)
        pit.play("1=25 win" if number % 2 else "1=25 lose", dan)


def close(pit, closer=OPENER, dealer="dan"):
    pit.close(closer=closer, dealer=dealer)
    pit(CloseShift())
    pit(Hire("sam", "surveillance"), "mia", private=Private(new_pin=pin("sam").pin))


def truth(check):
    return eur(25 if check.round % 2 else -25)


def watch(pit, checks):
    sam = pit.ticket("sam")
    for check in checks:
        pit(CheckTape(check.check, truth(check)), sam)


def proof(pit, period=None):
    return pit.ask(q.ReportDay(period)).tape


@pytest.fixture
def ten(pit):
    """Ten rounds, a minute apart, in a shift that has closed."""
    deal(pit, 10)
    close(pit)
    return pit


def test_windows_leave_no_gap_from_the_opener_to_the_closer(ten):
    checks = ten(SampleTape(50), "ada").checks
    assert [(each.check, each.table, each.round) for each in checks] == [(n, "BJ1", n) for n in range(1, 11)]
    counts = ten.ask(q.ListCounts("BJ1")).counts
    assert [each.start for each in checks] == [counts[0].time, *(each.end for each in checks[:-1])]
    assert checks[-1].end == counts[-1].time
    assert ten.ask(q.ListChecks()).checks == checks


def test_rounds_that_were_keyed_at_once_share_a_window_and_say_which_they_are(pit):
    deal(pit, 2)
    pit.wait(minutes=3)
    deal(pit, 2, seconds=1)
    close(pit)
    _, second, third, fourth = pit(SampleTape(4), "ada").checks
    assert (second.place, third.place, fourth.place) == (None, (1, 2), (2, 2))
    assert second.end == third.start == fourth.start
    assert third.end == fourth.end > third.start + timedelta(minutes=3)


def test_a_round_from_paper_has_the_whole_of_its_minute(pit):
    pit.wait(hours=1)
    pit.play("1=25 win", "dan", happened="10:20")
    pit.play("1=25 lose", "dan", happened="10:22")
    close(pit)
    first, second = pit(SampleTape(2), "ada").checks
    assert f"{first.end:%H:%M:%S}" == f"{second.start:%H:%M:%S}" == "10:20:59"


def test_a_void_round_and_a_table_that_keyed_nothing_can_be_drawn(pit):
    pit.open("BJ2", "eve")
    deal(pit, 1)
    pit(Void("BJ1", 1, "Misdeal"), "bob", "dan")
    pit.close("BJ2", dealer="eve")
    close(pit)
    checks = {each.table: each for each in pit(SampleTape(5), "ada").checks}
    assert (checks["BJ1"].round, checks["BJ2"].round) == (1, None)
    assert [pit(CheckTape(each.check, eur(-80)), "sam").difference for each in checks.values()] == [80, 80]


def test_a_round_is_compared_as_it_was_corrected_and_cannot_be_corrected_once_drawn(pit):
    deal(pit, 1)
    pit(Mispay("BJ1", 1, 1, 0, "Paid as a push"), "bob", "dan")
    close(pit)
    pit(SampleTape(1), "ada")
    assert pit(CheckTape(1, eur(-25)), "sam").difference == 25
    assert pit.refused(Mispay("BJ1", 1, 1, eur(-25), "Was taken"), "mia", "dan") == "too-late"


def test_nobody_draws_again_while_checks_wait_and_a_further_draw_only_adds(ten):
    first = ten(SampleTape(4), "ada", key="draw")
    assert ten(SampleTape(4), "ada", key="draw").checks == first.checks
    assert ten.refused(SampleTape(4, "day"), "ada") == "checks-waiting"
    watch(ten, first.checks)
    assert ten.ask(q.ListChecks()).checks == []
    second = ten(SampleTape(100, "2026-06-12"), "ada").checks
    assert sorted(each.round for each in (*first.checks, *second)) == list(range(1, 11))
    assert [each.check for each in second] == list(range(5, 11))
    watch(ten, second)
    assert ten.refused(SampleTape(1), "ada") == "nothing-to-sample"
    assert (proof(ten).checks, proof(ten).misstated_at_most) == (10, 0)


def test_only_an_auditor_draws_and_only_from_a_closed_shift(ten):
    assert [ten.refused(SampleTape(1), name) for name in ("sam", "mia", "dan")] == ["not-permitted"] * 3
    ten(OpenShift("swing"))
    assert ten.refused(SampleTape(1, "swing"), "ada") == "shift-open"
    assert ten.refused(SampleTape(1, "2026-06"), "ada") == "bad-time"
    assert {each.shift for each in ten(SampleTape(3), "ada").checks} == {"2026-06-12/day"}


def test_a_preview_shows_neither_a_draw_nor_what_was_keyed(ten):
    assert ten.service.preview(ten.request(SampleTape(3), "ada")).checks is None
    ten(SampleTape(10), "ada")
    said = [msgspec.json.encode(ten.service.preview(ten.request(CheckTape(n, 0), "sam"))).decode() for n in (1, 2)]
    assert said[0].replace("Check 1", "Check 2") == said[1]
    assert "25.00" not in said[0]


def test_surveillance_is_shown_no_round_and_no_report(ten):
    ten(SampleTape(1), "ada")
    assert len(ten.service.query(q.ListChecks(), TERMINAL, Name("sam")).figures.checks) == 1
    for query in (q.ReplayRound("BJ1", 1), q.FindRounds(), q.ShowTable("BJ1", "20"), q.ReportDay(), q.ListEvents()):
        with pytest.raises(Refusal) as refused:
            ten.service.query(query, TERMINAL, Name("sam"))
        assert refused.value.code == "not-permitted"


def test_nobody_checks_a_table_that_they_worked(ten):
    ten(SampleTape(1), "ada")
    for name, role in (("dan", "dealer"), ("cora", "counter"), ("eve", "dealer")):
        ten(ChangeRole(name, role, ("surveillance",)), "mia")
    assert [ten.refused(CheckTape(1, 0), name) for name in ("dan", "cora", "bea")] == ["not-permitted"] * 3
    assert ten(CheckTape(1, 0), "eve").check == 1


def test_a_check_is_keyed_again_only_by_two_and_both_readings_are_reported(ten):
    (check,) = ten(SampleTape(1), "ada").checks
    assert ten.refused(CheckTape(2, 0), "sam") == "unknown-check"
    ten(CheckTape(1, -truth(check)), "sam")
    again = CheckTape(1, truth(check), "The sign was wrong")
    assert ten.refused(CheckTape(1, truth(check)), "ada", "sam") == "check-keyed"
    assert [ten.refused(again, *people) for people in (["sam"], ["ada"], ["sam", "mia"])] == ["signature-needed"] * 3
    assert ten.refused(again, "ada", "bob") == "not-permitted"
    ten(ChangeRole("bea", "auditor"), "mia")
    assert ten.refused(again, "bea", "mia") == "not-permitted"
    assert ten(again, "ada", "sam").difference == 0
    (line,) = proof(ten).lines
    assert line.detail == f"The tape agrees. sam had keyed {-truth(check) / 100:+.2f}. Reason: The sign was wrong"


def test_sixty_clean_checks_prove_what_the_tables_say_and_a_missing_tape_counts_against_it(pit):
    deal(pit, 120)
    close(pit)
    *checks, last = pit(SampleTape(60), "ada").checks
    assert proof(pit).statement.startswith("Nothing is proved yet")
    watch(pit, checks)
    waiting = proof(pit).bound_percent
    pit(CheckTape(last.check, None), "sam")
    # The binomial limit for 1 error in 60 is 7.66%, and the window itself is about 1 in 120.
    assert proof(pit).bound_percent == waiting == pytest.approx(Decimal("8.5"), abs=Decimal("0.4"))
    assert [line.detail for line in proof(pit).lines] == ["There is no tape."]
    pit(CheckTape(last.check, truth(last), "It was found"), "ada", "sam")
    for period in ("2026-06-12", "2026-06"):
        assert "With 95% confidence, at most 4.9% of the keyed results is misstated" in proof(pit, period).statement


def test_a_signed_off_day_stays_as_it_was_and_later_checks_are_added_to_it(ten):
    checks = ten(SampleTape(10), "ada").checks
    ten(SignOff(), "ada")
    signed = ten.ask(q.ReportDay())
    ten(CheckTape(1, eur(-25)), "sam")
    watch(ten, checks[1:])
    report = ten.service.query(q.ReportDay(), TERMINAL)
    assert report.figures == signed
    difference, in_all = (each.detail for each in report.added)
    assert difference.startswith(
        "Check 1, BJ1 round 1. The log gives the players 50.00 more than the tape, and the tray"
    )
    assert "10 tape checks found 1 difference" in in_all
    assert proof(ten, "2026-06").misstated_at_most == 50


@pytest.mark.parametrize(("closer", "said"), [(OPENER + 50, "is out to match"), (OPENER, "does not show it")])
def test_an_honest_error_is_told_from_a_false_round_by_the_tray(pit, closer, said):
    deal(pit, 2)
    close(pit, closer)
    pit(SampleTape(2), "ada")
    pit(CheckTape(1, eur(-25)), "sam")
    assert proof(pit).lines[0].detail.endswith(f"the tray {said}.")


def test_a_window_that_spans_a_rotation_belongs_to_both_dealers(pit):
    deal(pit, 1)
    pit.wait(minutes=1)
    pit(RotateDealers((("BJ1", "eve"),)))
    for words in ("1=25 lose", "1=25 push"):
        pit.wait(minutes=1)
        pit.play(words, "eve")
    close(pit, dealer="eve")
    for check in pit(SampleTape(3), "ada").checks:
        pit(CheckTape(check.check, None), "sam")
    assert [line.people for line in proof(pit).lines] == [("dan",), ("eve", "dan"), ("eve",)]
