"""What the releases promised still holds. Only `make freeze` writes a release's surface.txt.

To break a promise, delete its lines and give the upgrade step in CHANGELOG.md. A `stored` line is never deleted.
"""

import os
from unittest import mock

import msgspec
import pytest

from tests.frozen import surface
from tests.frozen.tour import Tour


def test_no_promise_is_broken(tmp_path):
    with mock.patch.dict(os.environ), Tour(tmp_path) as tour:
        tour.run(os.environ)
        tour("log --from 1 --limit 10000")
    broken = list(surface.broken(surface.read(), surface.surface(tour.answers)))
    assert not broken, "\n".join(broken)


def stored_as(*fields):
    (schema,), components = msgspec.json.schema_components([msgspec.defstruct("Tipped", fields)])
    return surface.gathered(surface.Schemas(components).facts(schema, "stored Tipped", sent=True))


@pytest.mark.parametrize(
    ("fields", "broken"),
    [
        ([("amount", int), ("seat", int, 0), ("note", str, "")], []),
        ([("amount", int, 5), ("seat", int | None, 0)], []),
        ([("amount", int)], [".seat: default 0 is gone", ".seat: integer is gone"]),
        ([("amount", str), ("seat", int, 0)], [".amount: integer is gone"]),
        ([("amount", int), ("seat", int, 1)], [".seat: default 0 is gone"]),
        ([("amount", int), ("seat", int)], [".seat: default 0 is gone", ".seat is now required"]),
        ([("amount", int), ("note", str), ("seat", int, 0)], [".note is now required"]),
    ],
)
def test_a_release_may_add_and_loosen_but_not_remove_or_demand(fields, broken):
    found = surface.broken(stored_as(("amount", int), ("seat", int, 0)), stored_as(*fields))
    assert [line.removeprefix("stored Tipped") for line in found] == broken
