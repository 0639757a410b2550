import re
from random import Random

from ledger.analysis.played import Counted, Mishap, openings
from ledger.analysis.shoes import runs
from ledger.simulation.dealing import LiveShoe
from ledger.simulation.punters import Punter
from ops.studies.watch import HOUSE
from tests.analysis.rounds import LOSES, WINS
from tests.floor import OPENER, chips


def on_record(pit):
    with pit.service.snapshot() as snapshot:
        return list(openings(snapshot, snapshot.period(None).shifts))


def test_a_floor_with_no_play_has_too_few_hands(pit):
    assert pit("report watch")["verdict"] == "Too few hands to test anything."


def test_a_guest_who_counts_is_a_lead_with_its_evidence_and_no_accusation(pit, tmp_path):
    shoe = LiveShoe(HOUSE, Random(1))
    punters = {1: Punter(1_000, "counter"), 2: Punter(1_000, "random"), 3: Punter(1_000)}
    for _ in range(300):
        pit(f"play BJ1 {' '.join(shoe.deal(punters, 50_000)[0])}")
    pit(f"play BJ1 4=10 {WINS}")

    report = pit(f"report watch --out {tmp_path / 'watch.html'}")
    [lead] = report["leads"]
    assert (lead["kind"], lead["subject"], lead["sample"], lead["tests"]) == ("count", "guest BJ1-1", 300, 3)
    assert {"kind": "count", "subject": "guest BJ1-4", "sample": 1, "unit": "rounds"} in report["too_few"]
    assert "guest BJ1-1" in (tmp_path / "watch.html").read_text()
    screen = pit.screen("report watch")
    assert "a reason to look" in screen
    assert not re.search("cheat|counter|theft|steal|fraud|collu|suspect|guilt", screen, re.IGNORECASE)


def test_the_count_goes_on_across_a_roll(pit):
    pit(f"play BJ1 1=10 {LOSES}")  # Three tens and a nine.
    pit("shift open swing")
    pit(f"table roll BJ1 --chips {chips(OPENER + 10)} --sign dan")
    pit(f"play BJ1 1=10 {LOSES}")
    [run] = runs(on_record(pit)[1])
    assert [(deal.running_count, deal.unseen) for deal in run.deals] == [(-3, 308)]


def test_the_count_is_lost_while_the_log_is_off_until_the_next_shuffle(pit):
    pit(f"play BJ1 1=10 {LOSES}")
    for switch in ("off", "on"):
        pit(f"table log BJ1 {switch} --chips {chips(OPENER + 10)} --reason terminal --sign dan")
    pit(f"play BJ1 1=10 {LOSES}")
    pit(f"play BJ1 shuffle 1=10 {LOSES}")
    assert [(len(run.deals), run.is_one_shoe) for run in runs(on_record(pit)[0])] == [(1, True), (1, False), (1, True)]


def test_a_void_in_mid_round_and_a_mispay_put_right_stay_on_their_dealers_record(pit):
    pit(f"play BJ1 1=10 {WINS}")
    for net in (25, 10):
        pit(f"mispay BJ1 --round 1 --seat 1 --net {net} --reason overpaid --sign dan")
    pit("dealer rotate BJ1=eve")
    pit("play BJ1 1=10 T 9")
    pit("void BJ1 --round 2 --reason misdeal --sign eve")
    assert [(round.dealer, round.mishaps) for round in on_record(pit)[0].rounds] == [
        ("dan", [Mishap("mispay", ("bob", "dan"), 0)]),
        ("eve", [Mishap("void", ("bob", "eve"), 0)]),
    ]


def test_a_shortage_belongs_to_those_who_dealt_since_the_last_count(pit):
    pit(f"table count BJ1 --chips {chips(OPENER)} --sign dan")
    pit("dealer rotate BJ1=eve")
    pit("buy-in BJ1 --seat 1 --cash 100")
    pit(f"table close BJ1 --chips {chips(OPENER - 125)} --sign eve")
    pit("drop count BJ1 --cash 80 --as cora --sign cole")
    assert on_record(pit)[0].counts == [
        Counted("tray", ["dan"], ("bob", "dan"), 0),
        Counted("tray", ["dan", "eve"], ("bob", "eve"), -2_500),
        Counted("box", ["dan", "eve"], ("cora", "cole"), -2_000),
    ]


def test_voids_that_are_all_one_dealers_are_a_lead_that_names_the_rounds(pit):
    pit.open("BJ2", "eve")
    for _ in range(40):
        for table in ("BJ1", "BJ2"):
            pit(f"play {table} shuffle 1=10 {LOSES}")
    assert pit("report watch")["leads"] == []
    for number in range(1, 13):
        pit(f"void BJ1 --round {number} --reason misdeal --sign dan")
    leads = pit("report watch")["leads"]
    assert [lead["subject"] for lead in leads] == ["dan", "bob and dan"]
    assert "12 of the floor's 12 voided rounds, with 50% of its rounds" in leads[0]["evidence"]
    assert "-120.00. See BJ1 round 1, " in leads[0]["evidence"]
