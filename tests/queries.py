"""Every question under one name, for tests that ask many."""

from typing import get_args

from ledger.api.queries import AnySubscription, EventFilter  # noqa: F401
from ledger.reports.catalogue import QUERIES

globals().update(QUERIES | {kind.__name__: kind for kind in get_args(AnySubscription)})
