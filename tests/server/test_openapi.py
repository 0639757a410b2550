"""Every route against the OpenAPI document. PITBOOK_TEST_EXAMPLES=100 takes a longer look."""

import json
import os
import re
from collections import Counter

import pytest
import requests
import schemathesis
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from ledger.server import gate, openapi

EXAMPLES = int(os.environ.get("PITBOOK_TEST_EXAMPLES", "2"))
CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
ENDLESS = ("/v1/events", "/v1/streams/FollowEvents", "/v1/streams/FollowNews")
REAL = {"table": "BJ1", "patron": "P1", "dealer": "eve", "shift": "day", "reason": "Why", "serial": 1, "round": 1}
SIGNERS = ("bob", "dan", "cara", "rick", "cora", "cole", "ada")


def with_real_names(fields):
    """Or nearly every request would end at an unknown table."""
    return fields | {name: REAL[name] for name in fields.keys() & REAL.keys() if fields[name] is not None}


@pytest.mark.filterwarnings("ignore::urllib3.exceptions.InsecureRequestWarning")
def test_every_route_answers_as_it_is_described_and_the_log_still_verifies(pit, program, monkeypatch):
    for limit in ("_of_a_terminal", "_of_a_stranger"):
        monkeypatch.setattr(pit.server.routes.gate, limit, gate.Rate(10**6))
    for line in ("seat BJ1 1 --patron P1", "play BJ1 1=10 T 9 T stand 9", "fill BJ1 --chips 5x20"):
        pit(line)
    pit("marker issue BJ1 --patron P1 --amount 100 --sign dan")
    cage, session, done = program(), requests.Session(), Counter()
    session.trust_env = False
    headers, tickets = cage.headers | cage.asking("mia"), {name: cage.ticket(name) for name in ("mia", *SIGNERS)}
    schema = schemathesis.openapi.from_dict(cage("/v1/openapi.json")[1])
    operations = [each.ok() for each in schema.get_all_operations()]

    def fuzz(operation):
        @settings(max_examples=EXAMPLES, phases=[Phase.generate])
        @given(operation.as_strategy(), st.sampled_from(["mia", "bob", "ada", "cara", "cole", "cora"]))
        def one(case, actor):
            if isinstance(case.body, dict) and "command" in case.body:
                people = {"actor": tickets[actor], "signers": [tickets[name] for name in ("mia", *SIGNERS)]}
                usual = {"command": with_real_names(case.body["command"]), "private": {"new_pin": "730195"}} | people
                case.body = case.body | {"actor": tickets["mia"], "signers": []} if actor == "cora" else usual
            elif "/queries/" in operation.path:
                case.body = with_real_names(case.body)
            response = case.call(pit.database, session, headers=headers, verify=False)
            case.validate_response(response, checks=CHECKS)
            done[response.status_code] += 1

        one()

    # A preview takes and gives the same as its command, so one will do.
    for operation in sorted(operations, key=lambda each: "/commands/" in each.path):
        if operation.path not in ENDLESS and ("/previews/" not in operation.path or operation.path.endswith("/Play")):
            fuzz(operation)
    assert done[200] > 40
    for line in ("audit verify", "report day", "report journal", "report ratings", "log --from 1", "status"):
        pit(f"{line} --db {pit.file}")


def test_the_document_has_every_route(casino):
    described = json.loads(openapi.document())["paths"]
    routed = {route.path for route in casino.server.config.app.routes} - {"/v1/openapi.json"}
    assert {path if path.count("/") < 3 else f"{path.rpartition('/')[0]}/{{name}}" for path in described} == routed


def test_the_document_has_nothing_that_the_generators_of_clients_trip_over():
    """openapi-python-client names a class by the letters of its title, and takes no `false` for a schema."""
    text = openapi.document().decode()
    schemas = json.loads(text)["components"]["schemas"]
    names = Counter(re.sub(r"\W|_", "", schema["title"]) for schema in schemas.values())
    assert [name for name, count in names.items() if count > 1] == []
    assert '"items":false' not in text
    # It cannot merge a choice that both a report's figures and its heading have.
    choices = {name for name, field in schemas["Heading"]["properties"].items() if "anyOf" in field}
    for figures in re.findall(r'"allOf":\[{"\$ref":"#/components/schemas/(\w+)"', text):
        assert choices.isdisjoint(schemas[figures]["properties"]), figures
    # openapi-typescript would make these required.
    assert not [field for each in schemas.values() for field in each["properties"].values() if "default" in field]
    assert "Default: false." in schemas["Call_BuyIn_"]["properties"]["temporary"]["description"]
