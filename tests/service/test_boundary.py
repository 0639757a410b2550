"""Only data crosses between a door and the service, and none of it is changed by a trip through JSON."""

import json
import os
from typing import get_args
from unittest import mock

import msgspec
import pytest

from engine.commands.drop import CountBoxes
from engine.commands.drop_sheets import BoxCount
from engine.commands.markers import IssueMarker
from engine.commands.play import Play
from engine.commands.tables import CloseTable
from engine.refusal import Facts, Refusal
from ledger.api import wire
from ledger.api.credentials import Name
from ledger.api.errors import Failure
from ledger.api.queries import Query, Subscription, result_type
from ledger.api.requests import Request
from ledger.api.results.receipts import answer_type
from ledger.reports.catalogue import AnyQuestion
from ledger.service.service import Service
from tests import queries as q
from tests.frozen.tour import Tour
from tests.service.casino import TERMINAL, chips, eur


def through_json(value, kind):
    back = wire.decode(wire.encode(value), kind)
    assert back == value
    return back


def test_a_whole_day_runs_with_json_between_the_command_line_and_the_service(tmp_path, monkeypatch):
    execute, query, subscribe, asked = Service.execute, Service.query, Service.subscribe, set()

    def executed(service, request):
        try:
            return through_json(execute(service, through_json(request, Request)), answer_type(type(request.command)))
        except Refusal as refusal:
            raise through_json(Failure.of(refusal), Failure).refusal() from None

    def queried(service, question, terminal, asker=None):
        asked.add(type(question))
        return through_json(
            query(service, through_json(question, AnyQuestion), terminal, asker), result_type(type(question))
        )

    def subscribed(service, question, terminal, asker=None):
        asked.add(type(question))
        results = subscribe(service, through_json(question, q.AnySubscription), terminal)
        return (through_json(each, result_type(type(question))) for each in results)

    for name, method in {"execute": executed, "query": queried, "subscribe": subscribed}.items():
        monkeypatch.setattr(Service, name, method)
    with mock.patch.dict(os.environ), Tour(tmp_path) as tour:
        tour.run(os.environ)
        tour(f"audit seal --out {tmp_path}")
        tour(f"audit verify --bundle {tour(f'audit export --out {tmp_path}/day.zip')['file']}")
        assert tour.service.query(q.WasRecorded("late"), TERMINAL)
        assert tour.service.query(q.ReadNews(), TERMINAL).position == tour.head
        assert tour.service.query(q.ListKeys("lat:"), TERMINAL) == []
        assert tour.service.query(q.WatchTable("BJ1"), TERMINAL).rounds[0].net == {"1": 15}
        assert tour.service.query(q.ListNames("patron"), TERMINAL) == ["p1", "p2", "p3", "p8", "p9"]
        assert next(tour.service.subscribe(q.FollowEvents(limit=1), TERMINAL)).type == "SettingsChanged"
        assert next(tour.service.subscribe(q.FollowNews(), TERMINAL)).position == tour.head
        assert tour.service.query(q.FindPatrons("arta"), TERMINAL)[0].patron == "P1"
        for kind in set(q.QUERIES.values()) - asked:
            # One that needs an argument needs a line above.
            tour.service.query(kind(), TERMINAL)
    assert asked == {*q.QUERIES.values(), *get_args(q.AnySubscription)}
    assert asked == {*Query.__subclasses__(), *Subscription.__subclasses__()}


@pytest.mark.parametrize(
    ("command", "facts"),
    [
        (IssueMarker("BJ1", "P1", eur(100)), Facts("add-signer", table="BJ1", name="dan", roles=("dealer",))),
        (IssueMarker("BJ1", "P1", eur(6000)), Facts("raise-credit", patron="P1", expected=eur(5000), given=eur(6000))),
        (Play("BJ1", "3=600"), Facts("override", seat=3, expected=eur(500), given=eur(600))),
        (Play("BJ1", "3=10 staked=20"), Facts(expected=eur(10), given=eur(20))),
    ],
)
def test_a_refusal_carries_its_facts_and_a_repeat_has_them_too(pit, command, facts):
    assert pit.refusal(command, key="a").facts == pit.refusal(command, key="a").facts == facts


def test_a_preview_keeps_counts_blind(pit):
    def previewed(command, *names):
        return json.loads(msgspec.json.encode(pit.service.preview(pit.request(command, *map(Name, names)))))

    close, count = CloseTable("BJ1", chips(31_263)), CountBoxes((BoxCount("BJ1", eur(419)),))
    seen = [previewed(close, "bob", "dan")]
    assert pit(close, "bob", "dan").tray_variance == -737
    seen.append(previewed(count, "cora", "cole"))
    assert pit(count, "cora", "cole").box_variance == 419
    assert not any(word in str(seen) for word in ("variance", "737", "short", "over", "agrees"))
