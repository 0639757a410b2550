"""The writer owns its state, and each query has a snapshot of its own."""

from concurrent.futures import ThreadPoolExecutor

from engine.commands.seating import BuyIn
from ledger.api.credentials import Name
from tests import queries as q
from tests.postgres import cluster, database, fresh, kind  # noqa: F401
from tests.service.casino import eur

PUSH = "1=10 T 9 9 stand T"


def test_a_snapshot_stays_as_it_was_while_the_same_service_writes(pit):
    with pit.service.snapshot() as snapshot:
        pit.play(PUSH)
        assert (snapshot.table("BJ1").rounds, pit.ask(q.ShowTable("BJ1")).rounds) == (0, 1)


def test_a_query_is_answered_while_the_writer_holds_the_lock(pit):
    with pit.service.source.writing(), ThreadPoolExecutor() as pool:
        assert pool.submit(pit.ask, q.ShowFloor()).result(timeout=120).shifts == ["2026-06-12/day"]


def test_no_read_or_preview_touches_the_writers_state(pit):
    pit.play(PUSH)
    with pit.service.source.writing() as writer:
        before = {name: (slot.state, slot.lookup(name)) for name, slot in writer.slots.items()}
    pit.ask(q.ReportShift())
    pit.service.preview(pit.request(BuyIn("BJ1", 2, eur(100)), Name("bob")))
    assert before.keys() == writer.slots.keys()
    for name, (state, saved) in before.items():
        assert writer.slots[name].state is state
        assert writer.slots[name].lookup(name) == saved


def test_many_threads_write_and_report_through_one_service(pit):
    since = pit.head

    def work(number):
        return pit.play(PUSH).round, pit.service.query(q.ReportShift(), "auditor")

    with ThreadPoolExecutor(4) as pool:
        done = list(pool.map(work, range(40)))
    assert sorted(number for number, _ in done) == list(range(1, 41))
    assert all(report.figures.totals.rounds == report.head.position - since for _, report in done)
