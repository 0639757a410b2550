"""The model of slips, against arithmetic and against a simulator that shares no code with it."""

from random import Random

import numpy as np
import pytest

from ledger.analysis.variances import rates
from ledger.analysis.variances.keying_errors import Leg, Noise, Rate
from ledger.analysis.variances.skimming import Watched, suspicions
from ledger.simulation.crew import CHIPS
from ledger.simulation.plan import Plan
from ledger.simulation.run import simulate
from ops.studies import skimming
from tests.floor import Floor

STAKES = {1_000: 300, 2_500: 200, 10_000: 100}
ONE_IN_100 = Rate(0.01, 8, 0.05)


def legs(*swings):
    return [Leg(swing, 150, STAKES) for swing in swings]


def test_the_chances_of_all_variances_add_up_to_one_and_go_both_ways():
    chances = Noise(Leg(0, 150, STAKES), 50, ONE_IN_100).chance(np.arange(-600_000, 600_001, 50))
    assert chances.sum() == pytest.approx(1, abs=0.02)
    assert np.allclose(chances, chances[::-1])


def test_the_range_grows_with_the_stakes_and_the_rounds_and_is_nothing_with_no_rounds():
    def reach(rounds, times=1):
        return Noise(Leg(0, rounds, {2_500 * times: 4 * rounds} if rounds else {}), 50, ONE_IN_100).reach(0.97)

    assert reach(0) == 0
    assert reach(300, 100) == pytest.approx(100 * reach(300), rel=0.05)
    # A sum of many slips spreads as the root of their number.
    assert reach(12_000) == pytest.approx(2 * reach(3_000), rel=0.1)


def test_one_huge_shortage_does_not_teach_that_keying_is_bad():
    clean, robbed = (rates.learned(rates.evidence(legs(*[0] * 30, last), 50)) for last in (0, -900_000))
    assert robbed.slips == pytest.approx(clean.slips, rel=0.1)
    assert robbed.faults > clean.faults
    assert 1 / clean.slips > 2_000
    assert 120 < 1 / rates.learned(rates.evidence((), 50)).slips < 180


@pytest.mark.long
def test_a_floor_that_runs_short_alike_names_nobody_and_two_thieves_are_both_named():
    luck, dealers = Random(1), [f"dealer{n}" for n in range(9)]
    crews = [luck.sample(dealers, 3) for _ in range(270)]

    def flagged(short):
        counts = [Watched(*legs(-2_500 * short(crew)), dict.fromkeys([*crew, "bob"], 1)) for crew in crews]
        return sorted(name for name, chance in suspicions(counts, CHIPS, 100_000)[1].items() if chance > 0.9)

    assert flagged(lambda crew: luck.choice((0, 0, 1, 2))) == []
    assert flagged(lambda crew: sum(luck.randint(0, 3) for name in crew if name in dealers[:2])) == dealers[:2]


@pytest.mark.parametrize(("thief", "named"), [("eve", ["eve"]), (None, [])])
def test_a_skimmer_is_named_among_slips_and_nobody_else(thief, named):
    assert skimming.named(100, False, thief, seed=1) == named


def test_a_morning_with_slips_and_a_report_that_never_changes(database, published_pins):
    plan = Plan(tables=6, rounds=100, shifts=2, seed=2, slips=0.01, faults=("chips-missing",), shortage=200_000)
    (planted,) = simulate(database, plan)
    with Floor(database) as floor:
        floor.now = floor.now.replace(year=2100)
        first, found = floor("audit reconcile day", status=4), floor("audit reconcile", status=4)
        judged = {table["table"]: table for table in found["tables"]}
        robbed = judged.pop(planted.table)
        assert (robbed["assessment"], found["morning"][0]["table"]) == ("investigate", planted.table)
        assert {table["assessment"] for table in judged.values()} <= {"exact", "ordinary"}
        ordinary = [table["table"] for table in judged.values() if table["assessment"] == "ordinary"]
        assert ordinary
        assert all(judged[name]["suspects"][0]["kind"] == "keying-slips" for name in ordinary)

        assert floor("audit explain --ordinary --as ada --id once") == floor(
            "audit explain --ordinary --as ada --id once"
        )
        findings = floor("audit reconcile", status=4)["findings"]
        assert [each["table"] for each in findings if each["explained_by"]] == ordinary
        assert floor.refused("audit explain --ordinary --as ada") == "nothing-to-explain"

        floor("table recount BJ1 --chips 5x1 --reason Later --sign mia")
        floor("settings set --manager-above 5 --chips 1,5 --as mia")
        assert floor("audit reconcile day", status=4)["tables"] == first["tables"]
        people = floor("report variances")["people"]
        assert (
            sum(each["rounds"] for each in people if each["role"] == "dealer")
            == floor("report day")["totals"]["rounds"]
        )
