"""Birth dates, documents, licences and the ends of exclusions. It is 10:00 on 12 June 2026 at the casino."""

from datetime import date

import pytest

from engine.commands.casino import ChangeSettings
from engine.commands.patrons import ChangeDetails, EraseDetails, Exclude, ImportPatrons, Listing, Register
from engine.commands.seating import Seat
from engine.commands.shifts import OpenShift
from engine.commands.staff import ChangeStaffDetails, Dismiss, EraseStaffDetails
from engine.refusal import Refusal
from ledger.api.details import Details
from ledger.api.requests import Private
from tests import queries as q
from tests.postgres import contents
from tests.service.casino import TERMINAL

BORN = date(1980, 5, 17)


def about(id, **details):
    return Private(details={id: Details(**details)})


def codes(receipt):
    return [warning.code for warning in receipt.coded_warnings]


def bar(pit, id, until=None, *people):
    return pit(Exclude(id, until is not None), *people, private=about(id, exclusion="Asked", excluded_until=until))


def test_nobody_is_registered_before_the_birthday_on_which_they_come_of_age(pit):
    head = pit.head
    assert pit.refused(Register("P2"), private=about("P2", born=date(2008, 6, 13))) == "under-age"
    assert pit.refused(ChangeDetails("P1"), private=about("P1", born=date(2008, 6, 13))) == "under-age"
    sheet = ImportPatrons((Listing("P2"),))
    assert pit.refused(sheet, "mia", private=about("P2", born=date(2008, 6, 13))) == "under-age"
    with pytest.raises(Refusal, match="under 18"):
        pit.service.preview(pit.request(sheet, "mia", private=about("P2", born=date(2008, 6, 13))))
    for slip in (date(2080, 5, 17), date(1880, 5, 17)):
        assert pit.refused(Register("P2"), private=about("P2", born=slip)) == "bad-time"
    assert pit.head == head
    pit(Register("P2"), private=about("P2", born=date(2008, 6, 12)))
    pit(ChangeSettings({"minimum_age": 21}), "mia")
    assert pit.refused(Register("P3"), private=about("P3", born=date(2005, 6, 13))) == "under-age"


def test_details_are_in_one_table_only_and_an_erasure_empties_it(pit):
    pit(Register("P2"), private=about("P2", name="Zqname", born=BORN, document="Zqpass"), key="a")
    pit(Exclude("P2", True), private=about("P2", exclusion="Zqwhy", excluded_until=date(2031, 3, 9)), key="b")
    licensed = about("bea", name="Zqbea", licence="Zqlicence", licence_expires=date(2025, 2, 7))
    assert codes(pit(ChangeStaffDetails("bea"), "mia", private=licensed, key="c")) == ["licence"]
    secrets = ["Zqname", "1980-05-17", "Zqpass", "Zqwhy", "2031-03-09", "Zqbea", "Zqlicence", "2025-02-07"]
    stored = contents(pit.database)
    assert [each for each in secrets if each in str(stored["details"])] == secrets
    assert [each for each in secrets if each in str(stored | {"details": None})] == []
    assert pit.refused(EraseStaffDetails("bea"), "mia") == "still-employed"
    pit(Dismiss("bea", "Left"), "mia")
    pit(EraseStaffDetails("bea"), "mia")
    pit(EraseDetails("P2"), "mia")
    assert [each for each in secrets if each in str(contents(pit.database))] == []


def test_an_edit_keeps_what_it_leaves_out_and_a_key_is_not_reused_for_another_date(pit):
    first = pit(ChangeDetails("P1"), private=about("P1", born=BORN), key="a")
    assert pit(ChangeDetails("P1"), private=about("P1", born=BORN), key="a") == first
    assert pit.refused(ChangeDetails("P1"), private=about("P1", born=date(1980, 5, 18)), key="a") == "id-reused"
    shown = pit.ask(q.ShowPatron("P1"))
    assert (shown.name, shown.born) == ("Example Patron", BORN)


def test_an_exclusion_holds_through_its_last_gaming_day_and_then_ends_on_the_record(pit):
    assert pit.refused(Exclude("P1", True), private=about("P1", excluded_until=date(2026, 6, 11))) == "bad-time"
    assert pit.refused(Exclude("P1"), private=about("P1", excluded_until=date(2026, 6, 12))) == "usage"
    bar(pit, "P1", date(2026, 6, 12))
    pit.wait(hours=19, minutes=50)
    assert pit.refused(Seat("BJ1", 1, "P1")) == "patron-excluded"
    pit.wait(minutes=10)
    pit(Seat("BJ1", 1, "P1"))
    with pit.service.snapshot() as now:
        ended = now.entries("patron/p1")[-1]
    assert (ended.stamp.actor, ended.events[0].lapsed) == ("(server)", True)
    assert pit.ask(q.ShowPatron("P1")).excluded_until is None


@pytest.mark.parametrize("how", ["excluded again", "listed with no end", "listed with a later end", "erased"])
def test_an_exclusion_can_outlast_its_first_end(pit, how):
    bar(pit, "P1", date(2026, 6, 12))
    if how == "excluded again":
        bar(pit, "P1")
    elif how == "erased":
        pit(EraseDetails("P1"), "mia")
    else:
        until = date(2026, 7, 1) if "later" in how else None
        pit(ImportPatrons((Listing("P1", None, True, bool(until)),)), "mia", private=about("P1", excluded_until=until))
    pit.wait(days=1)
    assert pit.refused(Seat("BJ1", 1, "P1")) == "patron-excluded"


def test_only_a_manager_shortens_an_exclusion_and_a_sheet_never_does(pit):
    bar(pit, "P1", date(2027, 1, 1))
    sooner = about("P1", excluded_until=date(2026, 7, 1))
    assert pit(ImportPatrons((Listing("P1", None, True, True),)), "mia", private=sooner).position is None
    assert pit.refused(Exclude("P1", True), private=sooner) == "signature-needed"
    pit(Exclude("P1", True), "mia", private=sooner)
    assert pit.ask(q.ShowPatron("P1")).excluded_until == date(2026, 7, 1)


def test_a_sheet_adds_a_known_patrons_birth_date_once_and_never_after_an_erasure(pit):
    sheet, listed = ImportPatrons((Listing("P1"),)), about("P1", name="PATRON, E.", born=BORN)
    assert pit.refused(sheet, "mia", private=about("P1", name="Someone Else", born=BORN)) == "bad-sheet"
    assert pit(sheet, "mia", private=listed).position
    assert pit(sheet, "mia", private=listed).position is None
    assert pit.refused(sheet, "mia", private=about("P1", born=date(1981, 1, 1), document="X1")) == "bad-sheet"
    shown = pit.ask(q.ShowPatron("P1"))
    assert (shown.name, shown.born) == ("Example Patron", BORN)
    pit(EraseDetails("P1"), "mia")
    assert pit(sheet, "mia", private=listed).position is None


def test_an_excluded_patron_is_known_again_by_name_and_birth_date(pit):
    def twins(command, id, name, born=BORN):
        return codes(pit(command, "mia", private=about(id, name=name, born=born))).count("excluded-twin")

    assert twins(Register("B1"), "B1", "Zoë O'Example") == twins(Register("N0"), "N0", "Zoe OExample") == 0
    assert codes(bar(pit, "B1")) == ["excluded-twin"]
    assert twins(Register("N1"), "N1", "O'EXAMPLE, Zoe Ann") == 1
    assert twins(Register("N2"), "N2", "Zoë O'Example", date(1980, 5, 18)) == 0
    assert twins(Register("N3"), "N3", "Max O'Example") == 0
    assert twins(ChangeDetails("N3"), "N3", "Zoe O'Example", None) == 1
    assert twins(ImportPatrons((Listing("N4"),)), "N4", "zoe o'example") == 1
    told = sorted(each.detail for each in pit.ask(q.ListAlerts()).alerts)
    assert told == [f"N{n} has the name and the birth date of B1, who is excluded." for n in (0, 1, 3, 4)]


def test_a_boss_hears_of_licences_at_a_shifts_opening_and_when_a_dealer_goes_on(casino):
    ends = {"dan": date(2026, 6, 11), "bea": date(2026, 6, 12), "ada": date(2026, 7, 12), "mia": date(2026, 7, 13)}
    for name, end in ends.items():
        casino(ChangeStaffDetails(name), "mia", private=about(name, licence="L1", licence_expires=end))
    told = casino(OpenShift("day")).warnings
    assert told == [
        *(f"{name}'s licence expires within 30 days." for name in ("ada", "bea")),
        "dan's licence has expired.",
    ]
    assert codes(casino.open("BJ1", "dan")) == ["licence"]


@pytest.mark.parametrize(("asker", "sees"), [("bob", True), ("ada", True), ("dan", False), ("cara", False)])
def test_the_staff_list_has_licences_only_for_those_who_may_see_them(casino, asker, sees):
    casino(ChangeStaffDetails("bea"), "mia", private=about("bea", name="Zqbea", licence="Zqlicence"))
    assert ("Zq" in str(casino.service.query(q.ListStaff(), TERMINAL, casino.ticket(asker)))) == sees


def test_a_patron_is_found_by_id_by_the_beginnings_of_words_and_failing_that_by_any_part(pit):
    for id, name in (("N1", "Anna O'Example-Smith"), ("N10", "Joanna Smithson"), ("N2", "Zoë Smith")):
        pit(Register(id), private=about(id, name=name))

    def found(name):
        return [each.patron for each in pit.service.query(q.FindPatrons(name), TERMINAL)]

    assert found("n1") == found("ann") == found("smith oexample") == found("o'ex") == ["N1"]
    assert (found("smith"), found("zoe"), found("thson")) == (["N1", "N10", "N2"], ["N2"], ["N10"])
    assert found("%") == found("_") == found("zoe anna") == found("\0") == []
    assert [line.patron for line in pit.ask(q.ListPatrons("ANN")).patrons] == ["N1", "N10"]
    pit(ChangeDetails("N1"), private=about("N1", name="Bea"))
    assert (found("bea"), found("smith")) == (["N1"], ["N10", "N2"])
    assert "oexample" not in str(contents(pit.database))
    pit(EraseDetails("N2"), "mia")
    assert found("zoe") == []
    assert "zoe" not in str(contents(pit.database))
