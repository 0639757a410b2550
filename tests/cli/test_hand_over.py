import pytest

from tests.pdfs import pages
from tests.served import direct_only

pytestmark = direct_only


@pytest.mark.parametrize("many", [1, 40])
def test_the_hand_over_is_one_page_with_both_bosses_however_busy_the_night(pit, tmp_path, many):
    pit("seat BJ1 1 P1")
    for number in range(many):
        pit("marker issue BJ1 P1 100 --sign dan")
        pit("fill BJ1 --chips 100x1")
        pit(f'note "Note {number}, which goes on for long enough to need a second line of the page to itself"')
    pit(f"shift handover --out {tmp_path}/handover.pdf")
    (page,) = pages(tmp_path / "handover.pdf")
    assert all(each in page for each in ("Markers in the pit", f"Note {many - 1},", "The boss who takes over"))
