"""What an earlier release stored opens, verifies and reports alike in this one."""

import json
import re
import shutil
from collections import Counter
from pathlib import Path

import pytest

from tests.floor import Floor, sealed_by
from tests.frozen.freeze import told
from tests.postgres import sql

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/pitbook.db"))
BEFORE_STRICTNESS = RELEASES[:2]
"""These had short PINs, and the usual controls."""
WORDING = {"detail", "verdict", "text", "why", "what", "standing", "prompt", "may", "results", "label", "limits"}


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture
def kept(release, database, request):
    if release in BEFORE_STRICTNESS:
        request.getfixturevalue("published_pins")
    shutil.copyfile(release / "pitbook.db", database)
    with Floor(database) as floor:
        floor.wait(minutes=30)
        floor("db upgrade")
        yield floor


def figures(sentence):
    """Its amounts with their signs, its times, and its other numbers."""
    return Counter(re.findall(r"[-+]?\d(?:[\d,.:]*\d)?", sentence))


def as_before(now, then, *, is_wording=False):
    """This release's answer, less the fields that it has added. A sentence may be reworded if it keeps its figures."""
    if isinstance(now, dict) and isinstance(then, dict):
        if then.get("closer") and then.get("assessment", "") is None:
            # A period's report once left these out.
            now = now | {name: then[name] for name in ("assessment", "ordinary_range", "suspects")}
        return {
            name: as_before(now[name], then[name], is_wording=is_wording or name in WORDING)
            for name in then
            if name in now
        }
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return [as_before(*pair, is_wording=is_wording) for pair in zip(now, then, strict=True)]
    if is_wording and isinstance(now, str) and isinstance(then, str) and figures(then) <= figures(now):
        return then
    return now


@pytest.mark.parametrize(
    ("now", "is_alike"),
    [("The tray of BJ1 was -1,250.00 at 10:05.", True), ("BJ1: +1,250.00", False), ("BJ1: -1,205.00", False)],
)
def test_a_sentence_may_change_its_words_but_not_its_figures(now, is_alike):
    then = {"detail": "BJ1: -1,250.00."}
    assert (as_before({"detail": now}, then) == then) == is_alike


def test_it_reports_alike_from_its_own_lookups_and_from_rebuilt_ones(release, kept):
    reports = json.loads((release / "reports.json").read_text(encoding="utf-8"))
    for _ in range(2):
        for line, then in reports.items():
            if line == "settings show" and "controls" in then:
                then["controls"] = "strict"
            now = kept(line)
            if line == "report staff":
                now["roles"] = now["roles"][: len(then["roles"])]  # Later releases add roles at the end.
            assert as_before(now, then) == then, line
        kept("rebuild")


def verify(release):
    """As it was verified then, which may name a stray entry that the tour planted."""
    return next(line for line in json.loads((release / "reports.json").read_bytes()) if line.startswith("audit verify"))


@pytest.mark.parametrize("on", ["sqlite", "postgresql"])
def test_it_is_restored_and_upgraded_and_its_seal_and_its_bundle_verify(release, on, fresh, tmp_path):
    with Floor(fresh(on)) as floor:
        floor(f"restore {shutil.copy(release / 'pitbook.db', tmp_path)}")
        floor("db upgrade")
        assert floor(f"{verify(release)} {sealed_by(release / 'head.seal')}")["verified"]
        assert floor("report day 2026-06-12")["signed_off"]
        reports = json.loads((release / "reports.json").read_bytes())
        for line in ("report day", "report shift day", "report shift swing", "report journal"):
            assert as_before(floor(line), reports[line]) == reports[line], line
        assert floor(f"audit verify --bundle {release / 'bundle.zip'}")["rounds"] > 0


def test_its_pins_and_its_keys_still_work_and_play_goes_on(release, kept):
    head = kept.head
    assert kept("buy-in BJ1 --seat 2 --cash 500 --happened 10:03 --id late")["position"] < head == kept.head
    kept("shift open grave")
    kept.open("BJ1", "dan")
    assert kept("play BJ1 1=10 A 9 K")["round"] == 6
    kept(verify(release))


def test_its_events_are_told_as_they_should_be(release, kept):
    """To reword a sentence, change its line. Its names and figures must stay the stored ones."""
    assert told(kept) == (release / "told.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize("release", BEFORE_STRICTNESS, ids=lambda folder: folder.name)
def test_its_controls_become_strict_and_each_pin_is_bound_as_it_is_used(kept):
    assert kept("settings show")["controls"] == "strict"
    assert kept("report day")["controls"] == "usual"
    kept("shift open grave")
    sql(kept.file, "UPDATE pins SET hash = (SELECT hash FROM pins WHERE name = 'dan') WHERE name = 'bob'")
    kept.session.forget_pins()
    assert kept.refused("shift close") == "pin-swapped"
